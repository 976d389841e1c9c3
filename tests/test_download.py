"""The download, against a package index on loopback."""

import hashlib
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from leafwave import InputError
from leafwave.study.download import fetch_image
from leafwave.study.published import PAPER_IMAGES


@pytest.fixture
def index(tmp_path, monkeypatch):
    pinned = PAPER_IMAGES["boats"]
    folder = tmp_path / pinned.project
    folder.mkdir()
    (tmp_path / "picture").write_bytes(b"boats")
    with tarfile.open(folder / pinned.archive, "w:gz") as archive:
        archive.add(tmp_path / "picture", pinned.member)
    (folder / "index.html").write_text(f'<a href="{pinned.archive}">{pinned.archive}</a>')
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/")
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
