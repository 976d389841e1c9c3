import itertools

import numpy as np
import pyrtools
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.svm import SVR

from benchmarks.exact_svr import exact_fit, rbf_matrix
from leafwave import InputError, denoise, restore, svr
from leafwave.metrics import psnr, rmse
from leafwave.noise import Noise, draw
from leafwave.svr.descent import descend
from leafwave.svr.grid import PENALTIES, TAUS, WIDTHS, Point
from leafwave.svr.search import Search, to_patches
from leafwave.svr.selection import Divergence, stein_risk, with_noise_overlap
from leafwave.svr.solver import laplacian_kernel, oriented_kernel, rbf_kernel, residuals
from leafwave.transforms.steerable import spectrum_of, steerable_pyramid

BAND_NOISE = 7.85


@pytest.fixture(scope="module")
def patches(noisy_camera):
    """A quiet patch and a busy one, from the second scale."""
    band = steerable_pyramid(noisy_camera.shape).layers[2].analyse(spectrum_of(noisy_camera))[1]
    found = to_patches(band).astype(float)
    return found[np.argsort(found.std(axis=(1, 2)))[[10, -1]]]


@pytest.mark.parametrize("width", WIDTHS)
def test_fit_and_the_search_path_agree_with_an_exact_solve(patches, width):
    taus, penalties = np.array(TAUS[::-1]), np.array(PENALTIES[::-1])
    path = patches - residuals(patches, rbf_kernel(width), BAND_NOISE * taus[None], penalties)
    for (c, C), t, p in itertools.product(enumerate(penalties), (0, 6, 11), range(2)):
        exact = exact_fit(patches[p], rbf_matrix(width), taus[t] * BAND_NOISE, C)
        assert rmse(exact, path[c, t, p]) < 0.01 * BAND_NOISE
        assert rmse(exact, svr.fit(patches, width, taus[t] * BAND_NOISE, C)[p]) < 0.01 * BAND_NOISE


def active_set_fit(y, K, epsilon, C):
    """The method of svr/active_set.py, which instead updates a factor of K on the free set."""
    a, sign = np.zeros((2, len(y)))  # the sign is zero off the free set
    while True:
        residual = y - K @ a
        # A zero must lie inside the tube, and a coefficient at its bound outside it.
        violation = np.where(a == 0, np.abs(residual) - epsilon, epsilon - np.sign(a) * residual)
        worst = np.argmax(violation * (sign == 0))
        if sign[worst] or violation[worst] < 1e-6:
            return K @ a
        sign[worst] = np.sign(a[worst] or residual[worst])
        while (free := np.flatnonzero(sign)).size:
            # Step towards the tube's edge, until a magnitude reaches 0 or C and leaves the set.
            off_tube = (y - K @ a - epsilon * sign)[free]
            size, step = np.abs(a[free]), sign[free] * np.linalg.solve(K[free][:, free], off_tube)
            limit = np.where(step < 0, 0, C)
            room = np.divide(limit - size, step, out=np.ones(free.size), where=step != 0)
            blocked = np.argmin(room)
            a[free] = sign[free] * (size + min(room[blocked], 1) * step)
            if room[blocked] >= 1:
                break
            a[free[blocked]], sign[free[blocked]] = sign[free[blocked]] * limit[blocked], 0


@pytest.mark.parametrize(("width", "C"), [(1, 1000), (2, 100), (3.5, 30)])
def test_the_solver_is_the_plain_active_set_method(patches, width, C):
    plain = active_set_fit(patches[1].ravel(), rbf_matrix(width), 10, C)
    assert rmse(plain, svr.fit(patches[1:], width, 10, C).ravel()) < 0.002 * BAND_NOISE


def test_oriented_kernel_agrees_with_an_exact_solve(patches):
    rows, columns = (np.subtract.outer(v, v) for v in np.indices((16, 16)).reshape(2, -1))
    # A band tuned to 45 degrees sees edges along which row + column is constant.
    matrix = np.exp(-((rows + columns) ** 2 / 0.5**2 + (rows - columns) ** 2 / 2.0**2) / 4)
    left = residuals(patches, oriented_kernel(2, np.pi / 4), np.array([[8.0]]), np.array([100.0]))
    assert rmse(exact_fit(patches[1], matrix, 8, 100), patches[1] - left[0, 0, 1]) < 0.05


def test_the_authors_later_kernel_agrees_with_its_matrix_form(patches):
    positions = np.indices((16, 16)).reshape(2, -1).T
    # Rows are the directions along and across the edges that a band tuned to 30 degrees sees.
    turn = np.array([[np.sqrt(3), -1], [1, np.sqrt(3)]]) / 2
    metric = turn.T @ np.linalg.inv(np.diag([4.8, 2.4])) @ turn
    matrix = np.exp(-cdist(positions, positions, "mahalanobis", VI=metric))
    left = residuals(patches, laplacian_kernel(4.8, np.pi / 6), np.array([[8.0]]), np.array([99.0]))
    assert rmse(exact_fit(patches[1], matrix, 8, 99), patches[1] - left[0, 0, 1]) < 0.05


@pytest.mark.parametrize(("width", "C"), [(0.5, 10), (1, 1000), (2, 100), (3.5, 1000)])
def test_fit_agrees_with_scikit_learn_once_its_bias_is_removed(patches, width, C):
    kernel, y = rbf_matrix(width), patches[1].ravel()
    model = SVR(kernel="precomputed", C=C, epsilon=10, tol=1e-4).fit(kernel, y)
    bias = model.intercept_[0]
    ours = svr.fit(patches[1:] - bias, width, 10, C).ravel() + bias
    assert rmse(model.predict(kernel), ours) < 0.01 * BAND_NOISE


def test_without_a_kernel_the_fit_is_clipped_soft_thresholding(patches):
    epsilon = np.array([3.0, 20.0])
    soft = np.sign(patches) * np.maximum(np.abs(patches) - epsilon[:, None, None], 0)
    assert svr.fit(patches, 0.01, epsilon, 30) == pytest.approx(soft.clip(-30, 30), abs=1e-3)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.floats(0.3, 8), st.floats(0.05, 3), st.floats(-1, 6), st.integers(0, 99))
def test_fit_has_the_problems_symmetries(width, epsilon, log_c, seed):
    y = np.random.default_rng(seed).standard_t(4, (1, 16, 16))
    fitted = svr.fit(y, width, epsilon, 10**log_c)
    mirrored = svr.fit(-7 * y.swapaxes(1, 2), width, 7 * epsilon, 7 * 10**log_c)
    assert rmse(fitted, -mirrored.swapaxes(1, 2) / 7) < 0.05 * max(epsilon, 1)


@pytest.mark.parametrize("width", [0.5, 1, 3.5])
def test_degenerate_patches_settle(width):
    tied = np.array(
        [np.zeros((16, 16)), np.full((16, 16), 5.0), np.indices((16, 16)).sum(0) % 2 * 9]
    )
    for patch, fitted in zip(tied, svr.fit(tied, width, 1, 100), strict=True):
        assert rmse(exact_fit(patch, rbf_matrix(width), 1, 100), fitted) < 0.02
    assert np.isfinite(svr.fit(tied, width, 0, 100)).all()


@pytest.mark.parametrize(
    "arguments",
    [
        (np.zeros((2, 8, 8)), 1, 1, 1),
        (np.full((1, 16, 16), np.nan), 1, 1, 1),
        (np.zeros((2, 16, 16)), 1, [1, 2, 3], 1),
        (np.zeros((2, 16, 16)), 1, -1, 1),
        (np.zeros((2, 16, 16)), 0, 1, 1),
    ],
)
def test_fit_refuses_bad_arguments(arguments):
    with pytest.raises(InputError):
        svr.fit(*arguments)


def test_a_grid_point_equals_soft_thresholding_in_pyrtools(noisy_camera):
    pyramid = pyrtools.pyramids.SteerablePyramidFreq(noisy_camera, height=4, order=7)
    for key, band in pyramid.pyr_coeffs.items():
        if isinstance(key, tuple):
            threshold = 1.4 * 3.9252 * 2 ** key[0]
            band -= band.clip(-threshold, threshold)
    pyramid.pyr_coeffs["residual_highpass"] *= 0
    grid = {"taus": [1.4], "widths": [0.01], "penalties": [1e6], "highpass": "zero"}
    ours = denoise(noisy_camera, "svm", 20, data_range=255, boundary="periodic", **grid)
    assert rmse(pyramid.recon_pyr(), ours) < 0.02


def test_the_search_is_exhaustive_and_keeps_the_least_kld(noisy_camera):
    seen = {}
    image = noisy_camera[60:124, 90:154]
    options = {"data_range": 255, "boundary": "periodic", "highpass": "zero"}
    result = restore(image, "svm", 20, observer=lambda p, kld, _: seen.update({p: kld}), **options)
    assert set(seen) == set(itertools.product(TAUS, WIDTHS, PENALTIES)) and len(seen) == 240
    assert result.parameters["kld"] == min(seen.values())
    assert Divergence(Noise(20))(image - result.image) == pytest.approx(
        min(seen.values()), rel=0.02
    )


@pytest.mark.parametrize(("sigma", "corner"), [(8, 40), (20, 100), (45, 160)])
def test_the_default_search_makes_the_exhaustive_choice_from_few_points(camera, sigma, corner, rng):
    clean = camera[corner : corner + 64, 90:154]
    noisy, seen = clean + rng.normal(0, sigma, clean.shape), []
    quick = restore(noisy, "svm", sigma, boundary="periodic", observer=lambda *p: seen.append(p[0]))
    full = restore(noisy, "svm", sigma, boundary="periodic", exhaustive=True)
    assert len(set(seen)) == len(seen) < 60
    assert [quick.parameters[k] for k in Point._fields] == [
        full.parameters[k] for k in Point._fields
    ]
    assert rmse(quick.image, full.image) < 0.01


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(TAUS), st.sampled_from(WIDTHS), st.sampled_from(PENALTIES))
def test_the_descent_reaches_the_bottom_of_a_bowl_anywhere_on_the_grid(tau, width, C):
    seen = []

    def solve(taus, *rest):
        for point in (Point(t, *rest) for t in taus):
            seen.append(point)
            off = abs(point.tau - tau), abs(point.width - width), abs(np.log10(point.C / C)) / 40
            yield point, 1 + sum(off)

    descend(TAUS[::-1], WIDTHS, PENALTIES[::-1], solve)
    assert (tau, width, C) in seen


def test_kld_has_its_closed_form_and_sees_correlation(rng):
    divergence = Divergence(Noise(1))
    edges = np.r_[-np.inf, np.linspace(-3.5, 3.5, 15), np.inf]
    narrow, unit = (np.diff(stats.norm.cdf(edges, scale=s)) for s in (0.7, 1))
    found = divergence(rng.normal(0, 0.7, (600, 600)))
    assert found == pytest.approx(2 * stats.entropy(narrow, unit), rel=0.03)
    blurred = draw("correlated", (256, 256), 1, rng)
    assert divergence(rng.normal(size=(256, 256))) < 0.002 < 0.1 < divergence(blurred)
    assert Divergence(Noise.like(draw("correlated", (512, 512), 1, rng)))(blurred) < 0.005


def test_sure_tracks_the_true_error(camera, noisy_camera):
    noise, search = Noise(20), Search([0.6, 1.4, 2.4], [0.01], [1e4], "denoise")
    sweep = with_noise_overlap(lambda y: search.removed_noise(y, noise), noisy_camera, noise)
    for _, removed, overlap in sweep:
        true = rmse(camera, noisy_camera - removed)
        assert np.sqrt(stein_risk(removed, overlap, noise)) == pytest.approx(true, rel=0.04)


def test_svm_wiener_keeps_up_with_gsm(camera, noisy_camera):
    wiener, gsm = (psnr(camera, denoise(noisy_camera, m, 20)) for m in ("svm-wiener", "gsm"))
    assert wiener > gsm - 0.2


def test_the_result_does_not_depend_on_the_cores(noisy_camera, monkeypatch):
    image, results = noisy_camera[:48, :64], []
    for cores in ("1", "2"):
        monkeypatch.setenv("OMP_NUM_THREADS", cores)
        results.append([denoise(image, "svm", 20, widths=[2]), denoise(image, "gsm", 20)])
    assert np.array_equal(*results)


def test_a_shared_memory_saves_solves_and_changes_no_result(noisy_camera, monkeypatch):
    def estimate(image, highpass, **shared):
        grid = {"taus": [1, 2], "widths": [1], "penalties": [100], "exhaustive": True}
        return restore(image, "svm", 20, highpass=highpass, **grid, **shared).image

    image, memory = noisy_camera[:32, :32], {}
    for case in [(image, "zero"), (image, "denoise"), (image.T, "zero")]:
        assert np.array_equal(estimate(*case, memory=memory), estimate(*case))
    kept = estimate(image, "keep")
    monkeypatch.delattr("leafwave.svr.search.residuals")
    assert np.array_equal(estimate(image, "keep", memory=memory), kept)
