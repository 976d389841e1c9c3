"""Any methods on any images: reading them, trials, scores and tables."""
