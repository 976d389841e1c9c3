heading: Beyond the papers
headline: Going further
picture: beyond/quality_time
idea: |
  Each paper ends with open questions, and we followed some of them. *SDL posterior* replaces the first
  paper's approximation by the model's true statistics. *SVM + Wiener* gives the second paper's method a
  better way to tune itself, and a second pass. **leafnet** takes the leaves furthest: it is a small
  neural network that learnt to denoise from simulated leaves alone, and never from a photograph.
  The [experiments below](#beyond) have the details.
topics:
  - question: Why is the estimate of α too high?
    method: >-
      The first paper reports its bias without explaining it. We split it into its causes, and add a
      *calibrated* estimator, which was fitted to simulations.
    exhibits: [beyond/bias]
  - question: What do the model's coefficients really look like?
    method: >-
      The first paper assumes that a coefficient is exactly zero unless an edge crosses it, and leaves
      the true distribution open. We measure it by simulation, and build a denoiser on it.
    exhibits: [beyond/marginals]
  - question: What does the SVM itself contribute?
    method: >-
      The second paper credits its kernel, which ties neighbouring coefficients together. We take the
      kernel away, try others, and try other ways to choose the settings.
    exhibits: [beyond/svm_ablation]
  - question: Does the SVM adapt to other kinds of noise?
    method: The second paper expects it to, since it needs only a histogram of the noise, but does not try.
    exhibits: [beyond/other_noise]
  - question: What must leaves have, to teach a network?
    method: leafnet learns from richer leaves than the paper's, with texture, shading and blur. We add and remove each feature in turn.
    exhibits: [beyond/leafnet_ablation]
