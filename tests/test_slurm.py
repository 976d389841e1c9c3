"""Opt-in: LEAFWAVE_TEST_SLURM=1, as root, with Debian's slurm-wlm and the `slurm` extra."""

import os
import subprocess
import sys

import pytest

from tests.project import ROOT, Project


@pytest.mark.skipif(not os.environ.get("LEAFWAVE_TEST_SLURM"), reason="opt-in")
def test_the_small_config_runs_through_slurm(tmp_path):
    cluster, local = Project(tmp_path / "cluster"), Project(tmp_path / "local")
    command = ["unshare", "--net", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"]
    command += [ROOT / "tests/slurm_cluster.sh", tmp_path / "slurm"]
    command += [sys.executable, "-m", "snakemake", "--profile", "workflow/profiles/slurm"]
    # There is no accounting database to ask.
    command += ["--slurm-status-command", "squeue", "--slurm-no-account"]
    command += [
        "--slurm-init-seconds-before-status-checks",
        "3",
        "--seconds-between-status-checks",
        "3",
    ]
    subprocess.run(command, cwd=cluster.folder, check=True, timeout=1800)
    assert int((tmp_path / "slurm/completed").read_text()) > 50
    assert (cluster.results / "index.html").exists()
    table = "results/laparra2008/table2.csv"
    local.run(table)
    assert (cluster.folder / table).read_text() == (local.folder / table).read_text()
