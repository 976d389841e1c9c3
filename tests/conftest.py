import numpy as np
import pytest
from PIL import Image

from tests.project import ROOT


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
def rng():
    return np.random.default_rng(7)
