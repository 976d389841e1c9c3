"""NumPy's own format, without pickles."""

from pathlib import Path

import numpy as np

from leafwave.images.picture import Picture, check_size, from_array

SIGNATURES = (b"\x93NUMPY",)
DTYPES = None
HOLDS = {"colour", "channels", "pages", "alpha"}


def read(path: Path) -> list[Picture]:
    # Mapping reads only the header, and fails if the file is shorter than that promises.
    mapped = np.load(path, mmap_mode="r", allow_pickle=False)
    check_size(0, 0, mapped.size)
    return [from_array(np.array(mapped), has_alpha=False)]


def write(path: Path, pictures: list[Picture]) -> None:
    (picture,) = pictures
    with path.open("wb") as file:  # given a name, numpy would make "a.NPY.npy"
        np.save(file, picture.with_alpha(), allow_pickle=False)
