"""The button under the summary, in JupyterLab in Chromium."""

import pytest
from playwright.sync_api import expect

from classroom.course.notebooks import notebook_bytes
from classroom.learning.home import Home
from classroom.learning.pages import write_pages
from classroom.learning.progress import Progress
from tests.browser import lab
from tests.browser.fixtures import browser, page  # noqa: F401
from tests.browser.pages import scrolls_sideways, serious_findings
from tests.browser.servers import PATIENCE_SECONDS, jupyter_server
from tests.classroom.learning.work import WRONG

pytestmark = pytest.mark.slow
PATIENT = {"timeout": PATIENCE_SECONDS * 1000}
TYPE = """([id, text]) => window.jupyterapp.shell.currentWidget.content.widgets
    .find(cell => cell.model.id === id).model.sharedModel.setSource(text)"""


def test_it_judges_what_is_on_the_screen_and_keeps_a_mark(course, paper, page):  # noqa: F811
    home, notebook = Home(course), paper.filled_in({"mae": WRONG["mae"]})
    kept = ("setup", "mae", "which_score", "summary")
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] in kept]
    (file := home.assignments / "ps1/renamed.ipynb").parent.mkdir(parents=True)
    file.write_bytes(notebook_bytes(notebook))
    for lecture in course.lectures.glob("0[!2]*"):
        lecture.unlink()
    with (
        jupyter_server(course.root) as server,
        lab.running_notebook(page, server, "my-work/release/ps1/renamed.ipynb"),
    ):
        page.evaluate(TYPE, ["which_score", "Typed, and not yet saved."])
        page.get_by_role("button", name="Judge my notebook").press("Enter")
        frame = page.frame_locator("iframe[title^=Your]")
        expect(frame.locator("section .answer").get_by_text("not yet saved")).to_be_visible(
            **PATIENT
        )
        frame.get_by_text("Show the model answer, and mark yours").press("Enter")
        frame.get_by_role("checkbox").first.press("Space")
        frame.get_by_role("button", name="Save my mark").press("Enter")
        expect(frame.locator(".total")).to_have_text("1 of 24 points", **PATIENT)
        frame.locator("[id$=check_mae]").get_by_role("link").press("Enter")
        expect(frame.locator(".reached")).to_be_in_viewport(**PATIENT)
        lab.command(page, "docmanager:save")
    assert "should watch the MAE" not in file.read_text()
    progress = Progress(home)
    assert progress.reviews["ps1"].points == 1

    write_pages(progress)
    page.set_viewport_size({"width": 360, "height": 700})
    for name in ("progress.html", "feedback-ps1.html"):
        page.goto((home.pages / name).as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert not scrolls_sideways(page)
        assert serious_findings(page) == []
