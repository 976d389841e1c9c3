"""Running the real workflow in a scratch folder."""

import copy
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image

ROOT = Path(__file__).parents[1]
SMALL = ROOT / "workflow/configs/small.yaml"
AWKWARD = "my {photo} <b>50%_$x^$ é.v2"
MEDIAN = """
from scipy.ndimage import median_filter

def median(noisy, sigma, size):
    return median_filter(noisy, size)
"""


class Project:
    def __init__(self, folder, **config):
        self.folder = folder
        self.results = folder / "results"
        self.environment = os.environ.copy()
        for name in ("profiles", "data/free"):
            shutil.copytree(ROOT / name, folder / name)
        shutil.copy(ROOT / "Snakefile", folder)
        self.config = yaml.safe_load(SMALL.read_bytes())
        self.configure(**config)

    def configure(self, **changes):
        self.config |= changes
        (self.folder / "config.yaml").write_text(yaml.safe_dump(self.config))

    def use_own_source(self):
        """Run on a copy of the package, which the test may edit."""
        shutil.copytree(ROOT / "src/leafwave", self.folder / "src/leafwave")
        shutil.copytree(ROOT / "workflow", self.folder / "workflow")
        self.environment["PYTHONPATH"] = str(self.folder / "src")

    def copy(self, folder, *flags):
        """What `cp FLAGS study/* folder/` leaves: all but the hidden .snakemake."""
        folder.mkdir()
        subprocess.run(["cp", *flags, *sorted(self.folder.glob("[!.]*")), folder], check=True)
        twin = copy.deepcopy(self)
        twin.folder, twin.results = folder, folder / "results"
        return twin

    def start(self, *arguments, cores=8):
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", "--cores", str(cores), *arguments],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, cores=8, succeeds=True):
        process = self.start(*arguments, cores=cores)
        output = process.communicate()[0]
        assert (process.returncode == 0) == succeeds, output[-6000:]
        return output

    def pending(self, *targets):
        """How many jobs of each rule a run would start."""
        return Counter(re.findall(r"^(?:local)?rule (\w+):", self.run("-n", *targets), re.M))


def awkward_study(folder):
    """A finished run of the small config, with awkward images and a user's denoiser."""
    project = Project(folder)
    photos = project.folder / "my photos"
    photos.mkdir()
    coffee = Image.open(ROOT / "data/free/coffee.png")
    coffee.crop((200, 100, 251, 137)).save(photos / f"{AWKWARD}.PNG")
    coffee.crop((0, 0, 9, 5)).save(photos / "lena.png")
    (project.folder / "mine.py").write_text(MEDIAN)
    np.save(project.folder / "dark frame.npy", np.random.default_rng(0).laplace(100, 3, (64, 64)))
    mine = {"name": "my median", "function": "mine.py:median", "options": {"size": 3}}
    project.configure(
        images=[*project.config["images"], "my photos"],
        methods=[mine, "svm", "hard", "soft", "bayes-gauss", "bayes-laplace", "gsm", "leafnet"],
        benchmarks=[{"name": "=写真", "images": ["my photos"], "methods": ["my median", "soft"]}],
        experiments={
            "free_images": ["brick"],
            "images": ["camera"],
            "noises": ["dark frame.npy", "poisson-gaussian"],
        },
    )
    project.output = project.run()
    return project


def compile_latex(body, folder):
    if not shutil.which("pdflatex"):
        pytest.skip("needs TeX")
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (folder / "paper.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}\n")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout[-2000:]
    assert "Overfull" not in finished.stdout and "too large" not in finished.stdout
