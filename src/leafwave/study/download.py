"""Obtaining the papers' images. Nothing from the archives is installed or run."""

import hashlib
import os
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from pypi_simple import PYPI_SIMPLE_ENDPOINT, PyPISimple

from leafwave.errors import InputError
from leafwave.outputs import atomic
from leafwave.study.published import PAPER_IMAGES, PaperImage

_TIMEOUT_SECONDS = 60


def fetch_image(image: str, file: str) -> None:
    try:
        content = _download(PAPER_IMAGES[image])
    except Exception as error:
        raise InputError(
            f"could not download {image} ({type(error).__name__}: {str(error)[:120]}). "
            "Put barbara.png, boats.png and lena.png in data/, or run on the free images with: "
            "snakemake --cores 8 --configfile workflow/configs/offline.yaml"
        ) from error
    with atomic(file) as draft:
        draft.write_bytes(content)


def _download(pinned: PaperImage) -> bytes:
    index = os.environ.get("PIP_INDEX_URL", PYPI_SIMPLE_ENDPOINT)
    with PyPISimple(index) as client, TemporaryDirectory() as folder:
        page = client.get_project_page(pinned.project, timeout=_TIMEOUT_SECONDS)
        package = {package.filename: package for package in page.packages}[pinned.archive]
        archive = Path(folder, pinned.archive)
        client.download_package(package, archive, verify=False, timeout=_TIMEOUT_SECONDS)
        _verify(archive.read_bytes(), pinned.archive_sha256)
        with tarfile.open(archive) as members:
            member = members.extractfile(pinned.member)
            return _verify(member.read() if member else b"", pinned.sha256)


def _verify(content: bytes, sha256: str) -> bytes:
    if hashlib.sha256(content).hexdigest() != sha256:
        raise ValueError("the checksum differs from the pinned one")
    return content
