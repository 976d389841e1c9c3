"""Obtaining the papers' images and the test sets. Nothing from the archives is installed or run."""

import hashlib
import os
import tarfile
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import pooch
from pypi_simple import PYPI_SIMPLE_ENDPOINT, PyPISimple
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from leafwave.errors import InputError
from leafwave.outputs import atomic
from leafwave.study.benchmark.datasets import PAPER_IMAGES, PaperImage, Pinned, pinned_files

Fetched = TypeVar("Fetched")

_TIMEOUT_SECONDS = 60
_TRIES = 4
_FIRST_PAUSE_SECONDS = 0.5


class ChecksumError(ValueError):
    """What arrived is not what was pinned."""


def fetch_image(image: str, file: str) -> None:
    cure = (
        "Put barbara.png, boats.png and lena.png in data/, or run on the free images with: "
        "snakemake --cores 8 --configfile workflow/configs/offline.yaml"
    )
    content = downloaded(lambda: _download(PAPER_IMAGES[image]), image, cure)
    with atomic(file) as draft:
        draft.write_bytes(content)


def fetch_dataset(dataset: str, folder: str) -> None:
    """The folder appears once it is whole. A second try keeps the files that have arrived."""
    staging = Path(folder).with_name(f".{dataset}.partial")
    cure = f"Run again, or put your own copy of the set in {folder}/"
    pooch.get_logger().setLevel("WARNING")
    for pinned in pinned_files(dataset):
        downloaded(partial(_retrieve, pinned, staging), f"{dataset}/{pinned.place}", cure)
    staging.rename(folder)


def _retrieve(pinned: Pinned, folder: Path) -> str:
    file = folder / pinned.place
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    try:
        return pooch.retrieve(
            pinned.url, f"sha256:{pinned.sha256}", file.name, file.parent, downloader=downloader
        )
    except ValueError as error:
        raise error if isinstance(error, OSError) else ChecksumError from None


def downloaded(download: Callable[[], Fetched], what: str, cure: str) -> Fetched:
    """The result of `download`, which is tried again after a fault that may pass.

    A library's message may quote the address of an index or a proxy, and any part of that can be a
    secret. So only the kind of fault is told, and the original error is not chained.
    """
    retrying = Retrying(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(_TRIES),
        wait=wait_exponential(_FIRST_PAUSE_SECONDS),
        reraise=True,
    )
    try:
        return retrying(download)
    except ChecksumError:
        cause = "the checksum differs from the pinned one"
    except Exception as error:
        cause = f"HTTP status {_status(error)}" if _status(error) else type(error).__name__
    raise InputError(f"could not download {what} ({cause}). {cure}")


def _status(error: BaseException) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _may_pass(error: BaseException) -> bool:
    if status := _status(error):
        return status >= 500 or status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
    return isinstance(error, OSError | ChecksumError)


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
        raise ChecksumError
    return content
