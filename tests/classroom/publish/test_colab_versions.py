"""A handout, installed as the students' manual says, among the library versions that Colab has."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from classroom.course.notebooks import notebook_bytes
from tests.browser import player as use
from tests.browser.fixtures import browser, page  # noqa: F401
from tests.browser.servers import jupyter_server
from tests.classroom.publish.environments import call, execute, unpacked_handout

pytestmark = pytest.mark.slow


def test_demos_quizzes_and_checks_work(course, paper, page, tmp_path):  # noqa: F811
    folder, programs = unpacked_handout(course, tmp_path), tmp_path / "env" / "bin"
    call(tmp_path, sys.executable, "-m", "venv", "env")
    versions = Path(__file__).with_name("colab-versions.txt")
    call(tmp_path, programs / "pip", "install", "-r", versions, folder)

    assignment = folder / "release" / "ps1" / "ps1.ipynb"
    assignment.write_bytes(notebook_bytes(paper.filled_in(paper.model)))
    assert "17 of 17 points" in str(execute(programs, assignment)[-1])

    classic = str(programs / "python"), "-m", "nbclassic"
    with jupyter_server(folder / "course", program=classic) as server:
        # This page loses widgets that come before it has asked the kernel for the existing ones.
        with page.expect_console_message(lambda said: "individual model state" in said.text):
            page.goto(server.url("notebooks/03-gradient-descent.ipynb"))
        page.evaluate("new Promise(done => Jupyter.notebook.kernel.kernel_info(() => done()))")
        page.wait_for_timeout(2000)
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        page.locator(".mlcourse-quiz").get_by_role("radio").first.click()
        expect(page.locator(".mlcourse-reason").first).not_to_be_empty()
        expect(page.locator(".output_error")).to_have_count(0)
        expect(page.get_by_text("Run the notebook to move").first).to_be_hidden(**use.PATIENCE)
        root = page.locator(".mlcourse-live", has_text="starting w₁")
        use.settle(root)
        use.drag_play_and_reset(page, root)
