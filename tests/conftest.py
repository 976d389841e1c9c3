import shlex

import numpy as np
import pytest
from PIL import Image

from leafwave.cli import main
from tests.project import ROOT, awkward_study


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    return awkward_study(tmp_path_factory.mktemp("a study"))


@pytest.fixture(scope="session")
def camera():
    """The camera photograph at 256x256, as floats."""
    return np.asarray(Image.open(ROOT / "data/free/camera.png"), float)[::2, ::2]


@pytest.fixture(scope="session")
def noisy_camera(camera):
    return camera + np.random.default_rng(0).normal(0, 20, camera.shape)


@pytest.fixture(scope="session")
def astronaut():
    return np.asarray(Image.open(ROOT / "data/free/astronaut.png"), float)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder, check its status, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        actual = main(shlex.split(line))
        printed = capsys.readouterr()
        assert actual == status, printed.err
        return printed

    return run


@pytest.fixture
def rng():
    return np.random.default_rng(7)
