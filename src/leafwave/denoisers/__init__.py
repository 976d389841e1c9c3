"""Each denoiser is a function of a grey image, with a range near 255, and its `Noise`.

It returns the estimate, or the estimate and the parameters that it chose. Its keyword-only
arguments are the options that users may pass. `catalog` lists them all.
"""

GREY_RANGE = 255.0
