"""Training the learned denoiser, and its ablation."""
