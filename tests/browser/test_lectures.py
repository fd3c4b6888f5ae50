"""The lectures in real JupyterLab, in Chromium."""

import io
import re

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import lab
from tests.browser.servers import PATIENCE_SECONDS, serving_copies
from tests.lectures.running import lecture_paths, read_cells, slide_type

pytestmark = pytest.mark.slow
PATIENCE = {"timeout": PATIENCE_SECONDS * 1000}

PLAYED_DEMO = """
from helpers.demos import FIT, LiveFigure, Play
live = LiveFigure("A point on a path")
live.axes[0].set(xlim=(0, 6), ylim=(0, 6))
dot, seen = live.line(live.axes[0], **FIT.points), []
def update(step):
    seen.append(step)
    dot.set_data([step], [step])
    return f"seen {seen}"
live.start(update, step=Play("step", 0, 5, 5))
"""


@pytest.fixture(scope="module")
def server():
    with serving_copies(lecture_paths()) as running:
        yield running


def on_screen(image):
    image.evaluate("image => image.decode()")
    return np.array(Image.open(io.BytesIO(image.screenshot())).convert("RGB"), dtype=int)


def drag_changes_the_pixels(page, cell, distance):
    image = cell.locator(".mlcourse-live img")
    before, source = on_screen(image), image.get_attribute("src")
    handle = cell.locator(".noUi-handle").first
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + distance, box["y"] + box["height"] / 2)
    # The picture must follow the hand, before the button is let go.
    expect(image).not_to_have_attribute("src", source, **PATIENCE)
    page.mouse.up()
    page.wait_for_timeout(300)
    return (np.abs(on_screen(image) - before).max(axis=2) > 60).sum() > 500


def test_a_lecture_is_live_in_the_notebook_and_in_the_slides(page, server):
    with lab.running_notebook(page, server, "02-linear-regression.ipynb"):
        cell = lab.go_to(page, "demo-by-hand")
        assert drag_changes_the_pixels(page, cell, -100)
        cell.get_by_role("button", name="Reset").click()
        expect(cell.locator(".widget-readout").first).to_have_text("−0.80", **PATIENCE)

        lab.start_deck(page)
        cells = read_cells(server.folder / "02-linear-regression.ipynb")
        seen = lab.showing(page)
        for _ in range(sum(slide_type(cell) in ("slide", "fragment") for cell in cells) - 1):
            seen += [name for name in lab.press(page, "Space") if name not in seen]
        assert seen == [cell.id for cell in cells if slide_type(cell) not in ("skip", "notes")]
        assert "quiz" in lab.press(page, "ArrowLeft")
        lab.go_to(page, "note-outlier")
        assert "demo-outlier" in lab.press(page, "PageDown")

        assert drag_changes_the_pixels(page, lab.go_to(page, "demo-outlier"), -150)
        expect(page.locator("p", has_text="Sweep the reading from end to end")).to_be_hidden()
        assert "task-constant" in lab.press(page, "PageDown")

        cell = lab.go_to(page, "quiz")
        cell.get_by_label("RMSE").click()
        expect(cell.get_by_role("status")).to_contain_text("Not so", **PATIENCE)
        cell.get_by_role("button", name="Next").click()
        expect(cell).to_contain_text("Question 2 of", **PATIENCE)
        expect(cell.locator("input:checked")).to_have_count(0, **PATIENCE)


def test_a_path_plays_from_its_start_and_the_cell_can_be_run_again(page, server):
    cells = [nbformat.v4.new_code_cell(PLAYED_DEMO, id="played")]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata=kernel), server.folder / "p.ipynb"
    )
    with lab.running_notebook(page, server, "p.ipynb"):
        for _ in range(2):
            lab.go_to(page, "played")
            caption = page.locator(".mlcourse-caption")
            expect(caption).to_have_text("seen [5]", **PATIENCE)
            page.locator(".widget-play button").first.click()
            expect(caption).to_have_text(re.compile(r"seen \[5, 0, .*5\]"), **PATIENCE)
            lab.command(page, "notebook:run-all-cells")


@pytest.mark.parametrize("path", lecture_paths(), ids=lambda path: path.stem)
def test_every_slide_fits(page, server, path):
    with lab.running_notebook(page, server, path.name):
        lab.start_deck(page)
        slides = list(lab.slides(page))
        assert page.locator("mjx-merror").all_inner_texts() == []
    assert len(slides) > 10
    assert [slide for slide in slides if not slide.fits] == []
