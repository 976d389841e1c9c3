"""ONNX Runtime leaves no trace, and survives a fork."""

import os
import subprocess
import sys

DENOISE = """
import os, signal, sys, numpy, leafwave
os.sched_getaffinity = lambda _: range(2)
noisy = numpy.random.default_rng(0).normal(size=(64, 64))
expected = leafwave.denoise(noisy, "leafnet", 1)
"""
FORK = """
for again in (False, True):
    if not (child := os.fork()):
        signal.alarm(20)
        same = not again or numpy.array_equal(leafwave.denoise(noisy, "leafnet", 1), expected)
        sys.exit(0 if same else 1)
    assert os.waitpid(child, 0)[1] == 0
"""


def run(code, home):
    # Telemetry is off by itself wherever a variable shows a CI service, so none is passed on.
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment = kept | {"HOME": str(home), "TMPDIR": str(home)}
    subprocess.run([sys.executable, "-c", code], cwd=home, env=environment, check=True)


def test_the_default_method_records_nothing(tmp_path):
    run(DENOISE, tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_forked_child_denoises_and_exits(tmp_path):
    run(DENOISE + FORK, tmp_path)
