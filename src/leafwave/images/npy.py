"""NumPy's own format, without pickles."""

from pathlib import Path

import numpy as np

from leafwave.errors import InputError
from leafwave.images.picture import Picture, check_size, from_array

DTYPES = None
HOLDS = {"colour", "channels", "pages", "alpha", "NaN or no-data"}


def read(path: Path) -> list[Picture]:
    # Mapping reads only the header, and fails if the file is shorter than that promises.
    mapped = np.load(path, mmap_mode="r", allow_pickle=False)
    check_size(0, 0, mapped.size)
    if np.fromfile(path, "u1", 6, offset=mapped.offset + mapped.nbytes).tobytes() == b"\x93NUMPY":
        raise InputError("it holds several arrays; save them apart, or as one stack")
    return [from_array(np.array(mapped))]


def write(path: Path, pictures: list[Picture]) -> None:
    with path.open("wb") as file:  # given a name, numpy would make "a.NPY.npy"
        np.save(file, pictures[0].with_alpha(), allow_pickle=False)
