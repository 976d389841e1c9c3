"""results/index.html in a browser, alone in a folder as if it had been mailed."""

import base64
import io
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from leafwave import psnr
from tests.project import AWKWARD

pytestmark = [
    pytest.mark.xdist_group("workflow"),
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium"),
]

PHONE = {"width": 390, "height": 844}
A4_INSIDE_MARGINS = {"width": 672, "height": 1000}
# Whatever reaches past the window, or past its own box.
CUT_OFF = """() => [...document.querySelectorAll("body *:not(.pane *, .pane, svg *, select)")]
  .filter((each) => each.checkVisibility())
  .filter((each) => each.getBoundingClientRect().right > innerWidth + 1
    || (each.clientWidth && each.scrollWidth > each.clientWidth + 1))
  .map((each) => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, study, tmp_path):
    """Opens the page, which may raise no error and ask for no other file."""
    url = shutil.copy(study.results / "index.html", tmp_path / "mailed.html").as_uri()
    faults = []

    def visit(**options):
        page = browser.new_context(offline=True, **options).new_page()
        for event in ("pageerror", "requestfailed"):
            page.on(event, lambda fault: faults.append(fault))
        page.goto(url)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not faults


def picture(page, side):
    content = page.get_attribute(f"#{side}-picture", "src").partition(",")[2]
    return Image.open(io.BytesIO(base64.b64decode(content)))


def view(page):
    """Each picture's zoom, and how far it is shifted left and up."""
    boxes = [
        (page.locator(f"#{side}-picture").bounding_box(), pane.bounding_box())
        for side, pane in zip(["left", "right"], page.locator(".pane").all(), strict=True)
    ]
    left, right = (
        [inner["width"] / pane["width"], pane["x"] - inner["x"], pane["y"] - inner["y"]]
        for inner, pane in boxes
    )
    assert left == pytest.approx(right, abs=0.1)
    return left


def test_the_top_names_the_papers_and_explains_their_terms(visit):
    page = visit()
    text = page.inner_text("body").partition("See for yourself\n\nChoose")[0]
    for words in [
        "A geometrical a priori for capturing the regularity of images",
        "Recovering wavelet relations using SVM for image denoising",
        "Kullback-Leibler divergence, or KLD",
        "SSIM, the structural similarity",
        "leafnet takes the leaves",
        "What we fitted",
    ]:
        assert words in text
    for paper in ("gousseau2005", "laparra2008"):
        expect(page.locator(f"#summary-{paper} img")).to_have_count(1)
        expect(page.locator(f"#summary-{paper}")).to_contain_text("We found")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")


def test_every_link_leads_somewhere_and_every_claim_to_a_figure(visit, study):
    page = visit()
    targets = page.eval_on_selector_all("a[href^='#']", "all => all.map((a) => a.hash.slice(1))")
    ids = page.eval_on_selector_all("[id]", "all => all.map((each) => each.id)")
    assert set(targets) <= set(ids) and len(ids) == len(set(ids))
    for claim in pd.read_csv(study.results / "claims.csv").itertuples():
        shown = page.locator(".claim", has=page.get_by_text(claim.claim, exact=True))
        expect(shown.locator(f".{claim.scope.replace(' ', '-')}")).to_contain_text(claim.verdict)
        expect(page.locator(shown.locator("a").first.get_attribute("href"))).to_contain_class(
            "exhibit"
        )


def test_a_verdict_leads_to_its_evidence_and_back(visit):
    page = visit()
    verdict = page.locator("#summary-gousseau2005-3 .other-images .verdict").first
    claim = page.locator("#claim-sdl-beats-hard")
    verdict.click()
    expect(claim.locator(".parts li").first).to_be_in_viewport()
    claim.get_by_text("Figure 4.").click()
    expect(page.locator("#gousseau2005-figure4 img")).to_be_in_viewport()
    page.locator("#gousseau2005-figure4").get_by_text("Back to the verdicts").click()
    expect(claim).to_be_in_viewport()
    claim.get_by_text("Back to the summary").click()
    expect(verdict).to_be_in_viewport()


@pytest.mark.parametrize(
    ("exhibit", "link", "file"),
    [
        ("gousseau2005-figure4", "PNG", "gousseau2005/figure4.png"),
        ("gousseau2005-figure4", "PDF", "gousseau2005/figure4.pdf"),
        ("laparra2008-table2", "CSV (table2)", "laparra2008/table2.csv"),
        ("laparra2008-table2", "LaTeX", "laparra2008/table2.tex"),
    ],
)
def test_downloads_are_the_runs_own_files_even_without_scripts(visit, study, exhibit, link, file):
    page = visit(java_script_enabled=False)
    with page.expect_download() as download:
        page.locator(f"#{exhibit}").get_by_role("link", name=link, exact=True).click()
    assert download.value.path().read_bytes() == (study.results / file).read_bytes()
    assert download.value.suggested_filename == file.replace("/", "-")


@pytest.mark.parametrize(
    ("viewport", "media"),
    [(PHONE, "screen"), ({"width": 740, "height": 900}, "screen"), (A4_INSIDE_MARGINS, "print")],
)
def test_nothing_is_cut_off(visit, viewport, media):
    page = visit(viewport=viewport)
    page.emulate_media(media=media)
    page.eval_on_selector_all("details", "all => all.forEach((each) => each.open = true)")
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    expect(page.locator("#sensitivity img")).to_be_visible(visible=viewport != PHONE)


def test_table_2_has_its_heading_and_key_first(visit):
    text = visit().inner_text("#laparra2008-table2")
    assert text.startswith("Table 2.") and text.index("Each cell is") < text.index("Variance 400")


def test_the_viewer_shows_the_pictures_and_scores_that_its_controls_name(visit, study):
    page = visit()
    page.select_option("#image", label="camera")
    page.select_option("#left", label="Original")
    clean = np.asarray(picture(page, "left").convert("L"))
    for label in ("Noisy", "SDL", "HT", "my median"):
        page.select_option("#right", label=label)
        stated = float(page.inner_text("#right-scores").split()[1])
        shown = psnr(clean, np.asarray(picture(page, "right").convert("L")), 255)
        # The pictures are clipped, which can only help.
        assert stated - 0.05 < shown < stated + 0.8
    saved = Image.open(next(study.results.glob("denoised/camera/sigma20/my*-0.png")))
    assert np.array_equal(picture(page, "right").convert("L"), saved)


def test_the_viewer_has_the_benchmarks_in_colour_and_keeps_the_method(visit):
    page = visit()
    page.select_option("#right", label="ST")
    option = page.locator("optgroup[label='Benchmark =写真'] option")
    expect(option).to_have_text([AWKWARD])  # and not lena
    page.select_option("#image", element=option.element_handle())
    assert page.input_value("#right") == "soft"
    colours = np.asarray(picture(page, "right"), float)
    assert colours.shape == (37, 51, 3) and colours.std(axis=-1).mean() > 10


@pytest.mark.parametrize("via_link", [False, True])
def test_the_viewer_comes_back_as_it_was_left(visit, tmp_path, via_link):
    def state():
        menus = [page.input_value(f"#{name}") for name in ("image", "sigma", "left", "right")]
        sources = [page.get_attribute(f"#{side}-picture", "src") for side in ("left", "right")]
        return menus, sources, page.locator("output").all_inner_texts()

    page = visit()
    first = state()
    page.select_option("#image", index=1)
    page.select_option("#left", label="HT")
    page.select_option("#right", label="GSM")
    page.fill("#zoom", "3")
    chosen = state()
    if via_link:
        page.click("nav a[href='#glossary']")
    (tmp_path / "elsewhere.html").write_text("elsewhere")
    page.goto((tmp_path / "elsewhere.html").as_uri())
    page.go_back()
    assert state() == chosen != first
    assert view(page)[0] == pytest.approx(float(page.input_value("#zoom")), abs=0.01)


def test_the_keyboard_and_the_mouse_move_both_sides(visit):
    page = visit()
    pane = page.locator(".pane").first
    for _ in range(4):
        pane.press("+")
    zoom, left, up = view(page)
    assert zoom == pytest.approx(1.25**4, abs=0.01)
    pane.press("ArrowRight")
    pane.press("ArrowUp")
    step = 0.1 * pane.bounding_box()["width"]
    assert view(page) == pytest.approx([zoom, left + step, up - step], abs=0.5)
    pane.drag_to(pane, source_position={"x": 99, "y": 99}, target_position={"x": 129, "y": 79})
    assert view(page) == pytest.approx([zoom, left + step - 30, up - step + 20], abs=1)
    pane.press("0")
    assert view(page) == pytest.approx([1, 0, 0], abs=0.1)


def test_a_pinch_zooms(visit):
    page = visit(viewport=PHONE, has_touch=True, is_mobile=True)
    pane = page.locator(".pane").first
    pane.scroll_into_view_if_needed()
    box, touch = pane.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, reach in [("touchStart", 30), *(("touchMove", r) for r in (50, 70, 90))]:
        points = [{"x": x + sign * reach, "y": y, "id": sign + 1} for sign in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert view(page)[0] == pytest.approx(3, abs=0.05)
