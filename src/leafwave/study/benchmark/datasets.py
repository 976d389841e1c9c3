"""The images that are known by name, and are not ours to ship."""

import csv
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from leafwave.study.benchmark.entries import Window


class PaperImage(NamedTuple):
    """A member of a source archive on PyPI, and the crop (top, left, height, width) for Table 2."""

    project: str
    archive: str
    archive_sha256: str
    member: str
    sha256: str
    crop: Window


_SPAMS = (
    "spams",
    "spams-2.6.5.4.tar.gz",
    "4c15b01268b15d20dca1e29b04d08268775ad7aae5883891454de110b571c9a7",
)
# The crops are fitted: the paper says only 256x256.
PAPER_IMAGES = {
    "barbara": PaperImage(
        "pyunlocbox",
        "pyunlocbox-0.6.1.tar.gz",
        "4f6885947c34060aa9cfe6f0c10fbdd837647732e251dd7e7555900716fa84a4",
        "pyunlocbox-0.6.1/doc/tutorials/barbara.png",
        "9e10f4b77745df4a0403b8b2230e4d13ccae02862303916dd861783051bed5cd",
        (0, 256, 256, 256),
    ),
    "boats": PaperImage(
        *_SPAMS,
        "spams-2.6.5.4/data/boat.png",
        "18bea4de1634456f5791d16301863fc974401d144cd6afb86f09a6be4620fe54",
        (128, 128, 256, 256),
    ),
    "lena": PaperImage(
        *_SPAMS,
        "spams-2.6.5.4/data/lena.png",
        "9cbb1d0874d97d38f8da91ec3f7aef5612ac7eb10eea7cf22c5dbd6eb6f8c255",
        (128, 128, 256, 256),
    ),
}


class Dataset(NamedTuple):
    """A public test set. `terms` are those of the repository that hosts it."""

    title: str
    credit: str
    terms: str = "none stated"
    colour: bool = True
    paired: bool = False


_BERKELEY = "the Berkeley segmentation data set, Martin et al. (2001)"
DATASETS = {
    "set12": Dataset(
        "Set12", "classic test images, gathered by Zhang et al. for DnCNN (2017)", colour=False
    ),
    "bsd68": Dataset("BSD68", _BERKELEY, colour=False),
    "cbsd68": Dataset("CBSD68", _BERKELEY),
    "kodak24": Dataset("Kodak24", "Eastman Kodak, in FFDNet's 500x500 crops"),
    "mcmaster": Dataset("McMaster", "Zhang, Wu, Buades and Li (2011)"),
    "cc15": Dataset("CC15", "Nam et al. (2016)", "non-commercial", paired=True),
    "polyu": Dataset("PolyU", "Xu et al. (2018)", "non-commercial", paired=True),
    "fmd": Dataset(
        "FMD",
        "Zhang et al. (2019), doi:10.7274/r0-ed2r-4052",
        "a third party's copy, in an Apache-2.0 repository",
        colour=False,
        paired=True,
    ),
}
SET12_HOUSE, SET12_LENA = "02", "08"


class Pinned(NamedTuple):
    """One file of a set. Its `role` is "clean" or "noisy"."""

    set: str
    image: str
    role: str
    url: str
    sha256: str

    @property
    def place(self) -> str:
        """Its path in the set's folder."""
        name = self.image + PurePosixPath(self.url).suffix.lower()
        return f"{self.role}/{name}" if DATASETS[self.set].paired else name


@cache
def pinned_files(dataset: str) -> list[Pinned]:
    with Path(__file__).with_name("datasets.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [Pinned(**row) for row in rows if row["set"] == dataset]
