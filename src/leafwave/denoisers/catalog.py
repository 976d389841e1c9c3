"""The one list of methods, read by the API, the command, the study and the tests."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

from leafwave.errors import InputError, unknown


class Abilities(NamedTuple):
    """What a method can do beyond denoising one plane under a noise that it is told."""

    colour: bool = False  # it takes red, green and blue at once
    blind: bool = False  # it finds noise of any kind by itself


@dataclass(frozen=True)
class Method:
    """A denoiser, named by its module and imported only when it is used."""

    label: str
    summary: str
    module: str
    function: str
    # "boundary" follows the caller's `boundary`; "never" is for methods that handle borders.
    padding: Literal["boundary", "always", "never"] = "boundary"
    # The name of a function that fixes options once for a whole large image, before tiling.
    prepare: str | None = None
    # A package from the optional extra of the same name.
    requires: str | None = None
    # The name of a function from the method's options to its `Abilities`, if it has any.
    abilities: str | None = None

    @property
    def family(self) -> str:
        """The workflow runs a family in one job. The cheap baselines share theirs."""
        return "baselines" if self.module in ("thresholding", "bayes") else self.module

    @property
    def installed(self) -> bool:
        return self.requires is None or find_spec(self.requires) is not None

    def load(self, function: str) -> Callable[..., Any]:
        return getattr(import_module(f"leafwave.denoisers.{self.module}"), function)


CATALOG = {
    "hard": Method("HT", "Hard thresholding at 3 sigma", "thresholding", "hard"),
    "soft": Method("ST", "Soft thresholding at 1.2 sigma", "thresholding", "soft"),
    "sure": Method("SURE", "Soft thresholding, tuned by band", "thresholding", "sure"),
    "bayes-gauss": Method("BG", "Gaussian prior, Jeffreys hyperprior", "bayes", "bayes_gauss"),
    "bayes-laplace": Method("BL", "Generalised Laplacian prior", "bayes", "bayes_laplace"),
    "sdl": Method(
        "SDL", "MAP under the scaling dead leaves prior", "sdl", "sdl", prepare="fit_whole"
    ),
    "gsm": Method("GSM", "Gaussian scale mixtures (BLS-GSM)", "gsm", "gsm", padding="always"),
    "svm": Method(
        "SVM",
        "Support vector regression in a steerable pyramid",
        "svm",
        "svm",
        prepare="choose_on_sample",
    ),
    "sdl-posterior": Method(
        "SDL posterior",
        "Posterior mean under simulated dead leaves marginals",
        "sdl_posterior",
        "sdl_posterior",
    ),
    "svm-wiener": Method(
        "SVM + Wiener",
        "The SVR chosen by SURE, then a Wiener pass",
        "svm_wiener",
        "svm_wiener",
        padding="always",
        prepare="choose_on_sample",
    ),
    "bayesshrink": Method(
        "BayesShrink", "Peer: scikit-image's BayesShrink, db3", "peers", "bayesshrink", "never"
    ),
    "tv": Method("TV", "Peer: scikit-image's total variation", "peers", "tv", "never"),
    "nlm": Method("NLM", "Peer: scikit-image's non-local means", "peers", "nlm", "never"),
    "bm3d": Method(
        "BM3D", "Peer: the bm3d package (non-commercial)", "bm3d", "bm3d", "never", requires="bm3d"
    ),
    "leafnet": Method(
        "leafnet",
        "Networks trained on dead leaves alone",
        "leafnet",
        "leafnet",
        "never",
        prepare="whole_limits",
        abilities="abilities",
    ),
}

DEFAULT_METHOD = "leafnet"
# The best method that learns the noise's covariance from a sample.
DEFAULT_FOR_NOISE_SAMPLE = "gsm"


def find_method(name: str) -> Method:
    if not isinstance(name, str) or name not in CATALOG:
        raise unknown("method", name, CATALOG)
    method = CATALOG[name]
    if not method.installed:
        raise InputError(
            f"method {name!r} needs an optional package: pip install {method.requires}"
        )
    return method
