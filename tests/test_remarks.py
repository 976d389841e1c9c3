"""The experiments on what the papers say in passing, against closed forms and known answers."""

import json
import re

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import leafwave
from leafwave.study.benchmark.datasets import SET12_HOUSE
from leafwave.study.config.loading import parse_config
from leafwave.study.config.methods import builtin
from leafwave.study.config.sources import stored_copy
from leafwave.study.gousseau2005.flat_zones import detail_window, flat_zones
from leafwave.study.gousseau2005.regularity import compression_alpha
from leafwave.study.gousseau2005.steadiness import SIGMA, steadiness
from leafwave.study.laparra2008.details import detail_corners
from leafwave.study.laparra2008.information import information, neighbour_information, quantile_bins
from leafwave.study.laparra2008.published import GSM_TOOLBOX
from leafwave.study.laparra2008.toolbox import gsm_error
from leafwave.study.laparra2008.variants import VARIANTS
from tests.project import ROOT


@pytest.mark.parametrize("hurst", [0.15, 0.4])
def test_smoothness_in_l2_is_a_fractional_fields_hurst_exponent(hurst, rng):
    radius = np.hypot(*np.meshgrid(*[np.fft.fftfreq(1024)] * 2)).clip(1 / 1024)
    field = np.fft.ifft2(np.fft.fft2(rng.normal(size=radius.shape)) * radius ** -(hurst + 1)).real
    fit = leafwave.estimate_scaling(field, 0)
    assert fit.smoothness() == pytest.approx(hurst, abs=0.05)
    assert fit.smoothness(1) == 2 * fit.smoothness(2)


def test_the_command_gives_the_smoothness(run, rng):
    assert leafwave.estimate_scaling(rng.normal(size=(64, 64)), 0).smoothness() == 0
    np.save("leaves.npy", leafwave.dead_leaves(256, 2.5, seed=0))
    (record,) = json.loads(run("estimate leaves.npy --json").out)
    assert record["smoothness"] == pytest.approx((3 - record["alpha"]) / 2)
    assert f"smoothness {record['smoothness']:.3f}" in run("estimate leaves.npy").out


@pytest.mark.parametrize("alpha", [2.3, 2.7])
def test_compression_finds_the_models_alpha(alpha):
    images = (leafwave.dead_leaves(512, alpha, r_min=0, seed=seed) for seed in range(3))
    assert np.median([compression_alpha(image) for image in images]) == pytest.approx(
        alpha, abs=0.1
    )


def test_the_spread_of_a_fit_at_one_scale_has_its_closed_form(rng):
    rows = steadiness(rng.normal(128, SIGMA, (128, 128)), "white", 0, (3, 3))
    (row,) = (row for row in rows if (row["method"], row["level"]) == ("by-scale", 1))
    # With signal and noise of variance v, the mean of (w + n)^2 has variance 6 v^2 / N, given w.
    assert row["spread"] == pytest.approx(np.sqrt(6 / (3 * 64**2)), rel=0.35)


def test_figure_5s_detail_is_half_flat_and_has_an_edge(camera):
    top, left, side = detail_window(camera)
    window = np.s_[top : top + side, left : left + side]
    assert flat_zones(camera)[window].mean() >= 0.5 and np.ptp(camera[window]) > 150
    assert camera[flat_zones(camera)].size == pytest.approx(camera.size / 4, rel=0.05)


def test_the_details_are_found_where_they_were_put(rng):
    image = np.zeros((128, 192))
    image[10:58, 20:68] = 40 * (np.arange(48) // 2 % 2)
    image[94, 144] = 30_000
    image[64:, 100:] = gaussian_filter(image[64:, 100:], 7)
    corners = detail_corners(image, 48)
    assert corners["fine detail"] == pytest.approx((10, 20), abs=2)
    assert corners["coarse detail"] == pytest.approx((70, 120), abs=12)


@pytest.mark.parametrize("correlation", [0, 0.5, 0.7])
def test_mutual_information_of_gaussians(correlation, rng):
    pair = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], 200_000).T
    exact = -np.log(1 - correlation**2) / 2
    assert information(*map(quantile_bins, pair)) == pytest.approx(exact, rel=0.07, abs=0.002)


def test_edges_share_more_information_than_noise(camera, rng):
    edges, noise = map(neighbour_information, (camera, rng.normal(size=camera.shape)))
    assert all(edges[kind] > noise[kind] + 0.05 for kind in ("band", "scale"))


def test_the_sensitivity_panel_moves_every_fitted_setting():
    config = parse_config({})
    text = (ROOT / "config.yaml").read_text()
    fitted = set(re.findall(r"^  (\w+):.*# fitted", text, re.M)) | {"oracle_C"}
    protocol = config.gousseau2005.protocol
    varied = protocol.variants().values()
    moved = {key for p in varied for key in p._fields if getattr(p, key) != getattr(protocol, key)}
    assert all(len({p.cutoff[end] for p in varied}) == 3 for end in (0, 1))
    for name in ("hard", "soft", "svm"):
        method = config.laparra2008.protocol(builtin(name))
        for variant in VARIANTS:
            options = variant.applied_to(method).options
            changed = {key for key in method.options if options[key] != method.options[key]}
            moved |= {f"{name}_{key}" if key == "threshold" else key for key in changed}
    assert len(fitted) == 9 and fitted <= moved
    assert any(variant.other_crop for variant in VARIANTS)


def test_gsm_agrees_with_its_authors_toolbox_on_house(monkeypatch):
    monkeypatch.chdir(ROOT)
    if not (house := stored_copy("set12", SET12_HOUSE)):
        pytest.skip("needs Set12 in data/set12")
    gsm = parse_config({}).laparra2008.protocol(builtin("gsm"))
    assert gsm_error(house, gsm) == pytest.approx(GSM_TOOLBOX["house"], abs=0.03)
