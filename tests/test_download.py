"""The download, against a package index on loopback."""

import hashlib
import os
import tarfile
import threading
import traceback
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from leafwave import InputError
from leafwave.study.benchmark.datasets import PAPER_IMAGES
from leafwave.study.benchmark.download import fetch_image


class Flaky(SimpleHTTPRequestHandler):
    faults = ()

    def do_GET(self):
        if self.faults:
            self.send_error(self.faults.pop())
        else:
            super().do_GET()


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.setattr("leafwave.study.benchmark.download._FIRST_PAUSE_SECONDS", 0)
    pinned = PAPER_IMAGES["boats"]
    folder = tmp_path / pinned.project
    folder.mkdir()
    (tmp_path / "picture").write_bytes(b"boats")
    with tarfile.open(folder / pinned.archive, "w:gz") as archive:
        archive.add(tmp_path / "picture", pinned.member)
    (folder / "index.html").write_text(f'<a href="{pinned.archive}">{pinned.archive}</a>')
    server = HTTPServer(("127.0.0.1", 0), partial(Flaky, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("PIP_INDEX_URL", f"http://ada:s3cret@127.0.0.1:{server.server_port}/")
    yield pinned._replace(
        archive_sha256=hashlib.sha256((folder / pinned.archive).read_bytes()).hexdigest(),
        sha256=hashlib.sha256(b"boats").hexdigest(),
    )
    server.shutdown()
    server.server_close()


def test_the_pinned_member_is_saved(index, tmp_path, monkeypatch):
    monkeypatch.setitem(PAPER_IMAGES, "boats", index)
    fetch_image("boats", str(tmp_path / "boats.png"))
    assert (tmp_path / "boats.png").read_bytes() == b"boats"


@pytest.mark.parametrize("wrong", [{"sha256": "0"}, {"archive_sha256": "0"}, {"project": "gone"}])
def test_a_failure_says_how_to_go_on(index, wrong, tmp_path, monkeypatch):
    monkeypatch.setitem(PAPER_IMAGES, "boats", index._replace(**wrong))
    with pytest.raises(InputError, match=r"in data/.*workflow/configs/offline\.yaml"):
        fetch_image("boats", str(tmp_path / "boats.png"))
    assert not (tmp_path / "boats.png").exists()


def test_a_passing_fault_is_retried(index, tmp_path, monkeypatch):
    monkeypatch.setitem(PAPER_IMAGES, "boats", index)
    monkeypatch.setattr(Flaky, "faults", [503, 429, 500])
    fetch_image("boats", str(tmp_path / "boats.png"))
    assert (tmp_path / "boats.png").read_bytes() == b"boats"


@pytest.mark.parametrize(
    ("status", "tries", "edit"),
    [
        (500, 4, ("", "")),
        (401, 1, ("", "")),
        (404, 1, ("ada:", "")),
        (500, 0, ("http://", "")),
        (500, 0, ("http://", "htp://")),
    ],
)
def test_no_secret_is_shown(index, status, tries, edit, tmp_path, monkeypatch, capfd, caplog):
    monkeypatch.setenv("PIP_INDEX_URL", os.environ["PIP_INDEX_URL"].replace(*edit))
    monkeypatch.setattr(Flaky, "faults", [status] * 9)
    with pytest.raises(InputError, match="could not download boats") as raised:
        fetch_image("boats", str(tmp_path / "boats.png"))
    assert len(Flaky.faults) == 9 - tries
    assert raised.value.__context__ is None
    shown = [*traceback.format_exception(raised.value), *capfd.readouterr(), caplog.text]
    assert "s3cret" not in "".join(shown)
