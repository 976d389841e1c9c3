heading: Gousseau and Roueff (2005)
headline: A photograph as fallen leaves
citation: Yann Gousseau and François Roueff, *A geometrical a priori for capturing the regularity of images*, 2005.
picture: gousseau2005/figure1
idea: |
  Drop opaque discs of random size and shade on a table until it is covered. The result has the sharp
  edges, the flat zones and the detail at every scale of a real scene, in which near things hide far
  ones. This is the **scaling dead leaves** model, or **SDL**. One number, **α** (alpha), says how much
  commoner small leaves are than large ones: near 2 the picture is mostly flat, and near 3 it is all
  texture. A second number, C, sets the overall amount of detail.

  The paper shows how to measure α and C on a noisy picture. From them it works out how large a wavelet
  coefficient must be, at each scale, to be worth keeping. That gives a denoiser with nothing to tune.
fitted: >-
  The paper does not say which scales its estimate of α uses, so we chose them to get its bias of +0.1.
  We chose the number of wavelet scales, and the range that the oracle searches, to get the order of
  the curves in its Figure 4. Verdicts that rest on these choices say *fitted*, and confirm nothing by
  holding.
# Each sentence of `found` must stand alone: one that a run has no evidence for is left out.
topics:
  - question: Can α be measured through noise?
    says: yes. On simulated leaves its estimate is about 0.1 too high, and noise hardly moves it.
    found:
      - The estimate is {{ higher(paper.value("bias"), "{:.2f}") }} than the truth.
      - Noise typically moves it by {{ "%.3f" % paper.value("robustness") | abs }}.
    why:
      "[br]*": The estimate depends on which scales it reads, and the finest are the noisiest.
    method: >-
      We simulate leaves with a known α, add noise, and estimate α again. The estimate is the α whose
      predicted variance at each scale best fits the picture's. The paper calls the misfit the *contrast*.
    claims: [bias, robustness]
    exhibits: [gousseau2005/figure2, gousseau2005/figure3]

  - question: Do photographs fit the model?
    says: that most have an α between 2 and 3, the range in which the model makes sense.
    found:
      - On Lena, the one image of the paper's that we have, α is {{ "%.2f" % paper.value("photographs") }}.
      - Of other images, {{ other.cases("photographs") }} are in the range.
    why:
      photographs: Close-ups of a texture have more fine detail than the model allows, and smooth or blurred images have less.
    method: We estimate α on each clean image. Panel (b) of the figure shows them all.
    claims: [photographs]
    exhibits: [gousseau2005/regularity]

  - question: Does the model make a better denoiser?
    says: >-
      that it does slightly better than hard thresholding in strong noise, but not than soft, when each
      method is tuned by an *oracle* that may see the clean image. Without the oracle, it stays close.
    found:
      - >-
        On Lena, its error is {{ higher(paper.value("sdl-beats-hard")) }} than hard thresholding's in strong
        noise, and {{ higher(paper.value("soft-beats-sdl")) }} than soft's.
      - >-
        On other images, its error is {{ higher(other.value("sdl-beats-hard")) }} than hard's and
        {{ higher(other.value("soft-beats-sdl")) }} than soft's. Without the oracle it is
        {{ higher(other.value("estimated-near-oracle")) }} than with it.
    why:
      estimated-near-oracle: >-
        α and C are measured on the coarser scales, and predict the finest one poorly. In weak noise,
        that scale matters most.
    method: >-
      Each image is denoised at several noise levels. For each noisy copy, an oracle finds the threshold,
      or the α and C, with the least error. *Estimated SDL* has to find α and C in the noisy image.
    claims: [sdl-beats-hard, soft-beats-sdl, estimated-near-oracle]
    exhibits: [gousseau2005/figure4]

  - question: Does it keep flat zones, such as sky, cleaner?
    says: >-
      that it leaves fewer blemishes there than hard thresholding. It adds an ambiguous remark on SURE,
      a soft thresholding that tunes itself, which we test in both readings.
    found:
      - >-
        We lack the paper's photograph. On other images, its flat zones are cleaner than hard
        thresholding's on {{ other.cases("flat-zones") }}, and cleaner than SURE's on
        {{ other.cases("flat-zones-over-sure") }}.
    why:
      sure-flat-zones: SURE keeps its thresholds low for the sake of the detail, which leaves specks of noise in flat zones.
    method: The paper judges by eye. We measure the error in the flattest quarter of each image.
    claims: ["*flat-zones*"]
    exhibits: [gousseau2005/figure5]

  - question: Are two numbers safer than a fit at every scale?
    says: that its two numbers can be estimated more robustly than rivals' parameters for each scale.
    found:
      - They vary less from one noisy copy to the next on {{ other.cases("two-parameters-steadier") }} other images.
    why:
      two-parameters-steadier: The finest scale has so many coefficients that a fit to it alone is already steady.
    method: The paper makes this remark without a test, so the experiment is ours.
    claims: [two-parameters-steadier]
    exhibits: [gousseau2005/steadiness]
