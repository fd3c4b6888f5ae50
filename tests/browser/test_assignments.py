"""The assignments' demos in real JupyterLab, driven by the model answers."""

import re

import pytest

from tests.browser import lab
from tests.browser.player import pixels_apart, pixels_of, settle
from tests.browser.servers import serving_copies
from tests.exercises.harness import ROOT
from tests.lectures.running import read_cells

pytestmark = pytest.mark.slow
SOURCES = sorted((ROOT / "source").glob("*/*.ipynb"))
IMPORTS_A_DEMO = re.compile(r"demos\.assignments\.\w+ import (?!draw_\w+$)", re.MULTILINE)


@pytest.fixture(scope="module")
def server():
    with serving_copies(SOURCES) as running:
        yield running


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_the_demo_follows_its_control(page, server, path):
    *_, demo = (cell for cell in read_cells(path) if IMPORTS_A_DEMO.search(cell.source))
    with lab.running_notebook(page, server, path.name):
        outputs = lab.printed(page)
        assert "points on the visible cases" in outputs
        assert "waits for" not in outputs and "not written yet" not in outputs
        cell = lab.go_to(page, demo.id)
        root = cell.locator(".mlcourse-live")
        settle(root)
        opening = pixels_of(root)
        if path.stem == "project":
            root.locator("select").select_option(index=1)
        else:
            root.get_by_role("slider").first.press("Home")
        settle(root)
        assert pixels_apart(pixels_of(root), opening) > 100
        assert "Could not draw" not in root.inner_text()
