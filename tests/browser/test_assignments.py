"""The assignments' demos in real JupyterLab, driven by the model answers."""

import pytest
from playwright.sync_api import expect

from tests.browser import lab
from tests.browser.servers import PATIENCE_SECONDS, serving_copies
from tests.exercises.harness import ROOT
from tests.lectures.running import read_cells

pytestmark = pytest.mark.slow
SOURCES = sorted((ROOT / "source").glob("*/*.ipynb"))


@pytest.fixture(scope="module")
def server():
    with serving_copies(SOURCES) as running:
        yield running


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_the_demo_follows_its_control(page, server, path):
    *_, demo = (cell for cell in read_cells(path) if "demos.assignments" in cell.source)
    with lab.running_notebook(page, server, path.name):
        cell = lab.go_to(page, demo.id)
        image = cell.locator(".mlcourse-live img")
        opening = image.get_attribute("src")
        if path.stem == "project":
            cell.locator("select").select_option(index=1)
        else:
            cell.locator(".noUi-handle").first.press("Home")
        expect(image).not_to_have_attribute("src", opening, timeout=PATIENCE_SECONDS * 1000)
