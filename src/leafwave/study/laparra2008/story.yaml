heading: Laparra et al. (2008)
headline: A denoiser that tunes itself
citation: >-
  Valero Laparra, Juan Gutiérrez, Gustavo Camps-Valls and Jesús Malo, *Recovering wavelet relations
  using SVM for image denoising*, 2008.
picture: laparra2008/overview
idea: |
  Thresholding judges each coefficient alone, but an edge raises a whole row of neighbours together.
  This paper splits the picture into *bands* of one scale and direction, with a wavelet transform called
  the steerable pyramid. It then fits a smooth surface to each small patch of coefficients with a
  **support vector machine** (**SVM**), a learning method that ignores small deviations.

  The SVM has three settings. To choose them without the clean image, the paper tries many, and keeps
  the one for which *what was removed* looks most like noise. The likeness of the two histograms is
  measured by their Kullback-Leibler divergence, or **KLD**, which is 0 if they agree.
fitted: >-
  The paper does not say which part of each image it used, nor how it set its rivals. We chose the crops,
  the rivals' wavelet and thresholds, and two details of the SVM (dropping the finest band, and which
  pairs of pixels the KLD compares) to get the numbers in its Table 2. So that match shows that the table
  can be reached, and not that we ran what the authors ran.
topics:
  - question: Do we get the paper's numbers?
    says: >-
      how six methods score on three images, in its Table 2. Four simple ones treat each coefficient
      alone: hard and soft thresholding (HT, ST) and two Bayesian rules (BG, BL). Two use neighbours:
      its SVM, and Gaussian scale mixtures (GSM), a leading method of the time.
    found:
      - Of its scores, {{ paper.cases("table2-*") }} are clearly within our tolerance.
      - >-
        On average our RMSE is {{ higher(paper.value("table2-svm"), "{:.2f}") }} than printed for the SVM,
        {{ higher(paper.value("table2-gsm"), "{:.2f}") }} for GSM, and
        {{ higher(paper.value("table2-bayes-laplace"), "{:.2f}") }} for BL.
    why:
      table2-*: The paper gives too few settings to rebuild each method exactly. We check our GSM against its authors' own code.
    method: A score that is too good fails as one that is too bad does, since neither is the paper's result.
    claims: [table2-*]
    exhibits: [laparra2008/table2]

  - question: Does the SVM beat the simple methods?
    says: that it beats all four, on every image and at every noise level. It gives levels as variances, which are σ squared.
    found:
      - >-
        On the paper's images, it clearly wins {{ paper.cases("svm-beats-marginal-*", "SSIM") }} comparisons
        in SSIM, and {{ paper.cases("svm-beats-marginal-*", "RMSE") }} in RMSE.
      - >-
        On other images, it wins {{ other.cases("svm-beats-marginal-*", "SSIM") }} in SSIM, and
        {{ other.cases("svm-beats-marginal-*", "RMSE") }} in RMSE.
    why:
      svm-beats-marginal-*: >-
        Matching the paper's SVM takes dropping the finest band. That removes grain, which SSIM rewards,
        but also true detail, which costs most in weak noise.
    method: >-
      On each image, the SVM is compared with whichever of the four does best there. That is strict: in
      the paper's own table, BL has the lower RMSE on Boats.
    claims: [svm-beats-marginal-*]
    exhibits: [laparra2008/table2, laparra2008/table1]

  - question: Is it as good as GSM?
    says: that it scores only slightly lower, and keeps details such as a striped scarf better.
    found:
      - The gap between the two is the printed one in {{ paper.cases("svm-near-gsm-*") }} comparisons.
      - On the scarf and nose that the paper points to, the SVM's error is {{ higher(paper.value("svm-keeps-details"), "{:.0f}%") }} than GSM's.
      - On details of other images, its error is {{ higher(other.value("svm-keeps-details"), "{:.0f}%") }} than GSM's.
    why:
      svm-keeps-details: >-
        GSM shrinks less where the neighbours are strong. The SVM shrinks a whole band by about the same
        amount, which fades stripes along with the noise.
    method: The paper judges details by eye. We measure the error in a small square around each.
    claims: [svm-near-gsm-*, svm-keeps-details]
    exhibits: [laparra2008/figure3, laparra2008/table2]

  - question: Does the KLD find the best settings?
    says: that the least KLD marks the best estimate, and that a small penalty C, one of the settings, smooths too much.
    found:
      - On the paper's images, the KLD's choice has an error {{ higher(paper.value("kld-picks-best"), "{:.0f}%") }} than the best that it tried.
      - On other images, its choice's error is {{ higher(other.value("kld-picks-best"), "{:.0f}%") }} than the best.
      - The smallest C is worse than the largest on {{ other.cases("small-c") }} other images.
    why:
      kld-picks-best: >-
        The best estimate leaves a little noise among the details. The KLD wants all of the noise's
        strength removed, and so it smooths too much.
    method: >-
      The three settings are the size ε of the deviations to ignore, the width of the kernel that ties
      neighbours together, and the penalty C on larger deviations. We note the true error at every
      combination that the search tries. The search itself never sees it.
    claims: [kld-picks-best, small-c]
    exhibits: [laparra2008/figure2, laparra2008/figure1, beyond/svm_ablation]

  - question: Are neighbours in a band the ones that matter?
    says: that they tell more about a coefficient than its neighbours in other bands do, so it fits each band alone.
    found:
      - >-
        They tell more than the next scale on {{ other.cases("intraband-information", "scale") }} other images,
        and more than the next direction on {{ other.cases("intraband-information", "orientation") }}.
    why:
      intraband-information: The filters of neighbouring directions overlap, so those bands share information even in pure noise.
    method: Mutual information measures, in units called nats, how much knowing one value tells about another.
    claims: [intraband-information]
    exhibits: [laparra2008/information]
