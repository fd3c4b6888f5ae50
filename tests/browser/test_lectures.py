"""The lectures in real JupyterLab, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import lab
from tests.browser import player as use
from tests.browser.pages import serious_findings
from tests.browser.player import PATIENCE
from tests.browser.servers import serving_copies
from tests.lectures.decks import slide_type
from tests.lectures.running import lecture_paths, read_cells

pytestmark = pytest.mark.slow
LINES, DESCENT = "02-linear-regression.ipynb", "03-gradient-descent.ipynb"
_HEAR_STATUSES = """() => {
    const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
    kernel.iopubMessage.connect((_, {content, parent_header}) => {
        if (content.execution_state && parent_header.msg_type === 'comm_msg')
            heard(content.execution_state);
    });
}"""


@pytest.fixture(scope="module")
def server():
    with serving_copies(lecture_paths()) as running:
        yield running


def demo_in(page, cell_id):
    root = lab.go_to(page, cell_id).locator(".mlcourse-live")
    use.settle(root)
    return root


def test_a_demo_is_dragged_played_and_reset_in_the_notebook_and_in_the_deck(page, server):
    with lab.running_notebook(page, server, DESCENT):
        use.drag_play_and_reset(page, demo_in(page, "start-demo"))
        lab.command(page, "notebook:run-all-cells")
        root = demo_in(page, "start-demo")
        expect(root).to_have_count(1)
        expect(page.get_by_text("Run the notebook to move").first).to_be_hidden()
        for key in ("ArrowLeft", "ArrowDown"):  # The notebook has its own use for both.
            root.get_by_role("slider").first.press(key)
        assert use.readouts(root)[0] == "−0.20"
        root.get_by_role("button", name="Reset").press("Enter")
        lab.start_deck(page)
        root, statuses = demo_in(page, "start-demo"), []
        page.expose_function("heard", lambda status: statuses.append(status))
        page.evaluate(_HEAR_STATUSES)
        use.drag_play_and_reset(page, root)
        assert set(statuses) == {"idle"}


def test_the_keys_turn_each_slide_once(page, server):
    cells = read_cells(server.folder / LINES)
    with lab.running_notebook(page, server, LINES):
        lab.start_deck(page)  # Run All has left the last cell active.
        seen = lab.showing(page)
        for _ in range(sum(slide_type(cell) in ("slide", "fragment") for cell in cells) - 1):
            seen += [name for name in lab.press(page, "Space") if name not in seen]
        assert seen == [cell.id for cell in cells if slide_type(cell) not in ("skip", "notes")]
        assert "quiz" in lab.press(page, "ArrowLeft")
        assert lab.press(page, "Home")[0] == cells[0].id
        lab.go_to(page, "note-outlier")
        assert "explain-outlier" in lab.press(page, "PageDown")
        expect(page.locator("p", has_text="Sweep the reading from end to end")).to_be_hidden()

        slide = page.locator(".jp-deck-mod-visible")
        for clicked, key in [
            *(("button:text('Reset')", key) for key in ("ArrowRight", "Space")),
            *(("summary", key) for key in ("ArrowRight", "Space")),
            *(("[type=range]", key) for key in ("Space", "PageDown")),
        ]:
            if clicked == "summary":
                lab.go_to(page, "explain-outlier")
            else:
                demo_in(page, "demo-outlier")
            slide.locator(clicked).first.click()
            lab.press(page, key)
            page.wait_for_timeout(200)
            following = "task-constant" if clicked == "summary" else "explain-outlier"
            assert following in lab.showing(page), (clicked, key)

        cell = lab.go_to(page, "quiz")
        cell.get_by_label("RMSE").click()
        expect(cell.get_by_role("status")).to_contain_text("Not so", **PATIENCE)
        cell.get_by_role("button", name="Next").click()
        expect(cell.locator("legend")).to_contain_text("Question 2 of")
        page.set_viewport_size({"width": 1920, "height": 1080})
        expect(cell.locator("legend")).to_have_css("font-size", "36px", **PATIENCE)
        page.keyboard.press("Escape")
        expect(page.locator(".jp-Deck")).to_have_count(0, **PATIENCE)


def test_a_browser_closed_in_the_deck_opens_as_a_notebook_again(page, server):
    with lab.running_notebook(page, server, "00-start-here.ipynb"):
        with page.expect_response(lambda r: '"active\\":false' in (r.request.post_data or "")):
            lab.start_deck(page)
        expect(page.locator(".jp-Deck")).to_have_count(1)
    with lab.running_notebook(page, server, "00-start-here.ipynb"):
        expect(page.locator(".jp-Deck")).to_have_count(0)
        expect(page.get_by_role("menuitem", name="Kernel")).to_be_visible()


def test_a_saved_lecture_shows_its_pictures_without_a_kernel(page):
    with serving_copies(lecture_paths("00"), dark=True) as server:
        with lab.running_notebook(page, server, "00-start-here.ipynb"):
            root = demo_in(page, "demo-first-fit")
            lab.go_to(page, "quiz").get_by_role("radio").first.click()
            for cell in ("demo-first-fit", "quiz"):
                lab.go_to(page, cell)
                assert serious_findings(page, ".jp-mod-active .jp-OutputArea-output") == []
            lab.command(page, "docmanager:save")
        demo_in(page, "demo-first-fit").get_by_role("slider").first.press("End")
        expect(root.get_by_role("status")).to_contain_text("Run the notebook again", **PATIENCE)

        lab.open_notebook(page, server, "00-start-here.ipynb")
        for cell_id, words in [("demo-first-fit", "learned slope"), ("quiz", "Question 1")]:
            cell = lab.go_to(page, cell_id)
            expect(cell.get_by_text(words)).to_be_visible(**PATIENCE)
            expect(cell.get_by_text("model not found")).to_be_attached(**PATIENCE)
            expect(cell.get_by_text("model not found")).to_be_hidden()
        expect(lab.go_to(page, "demo-first-fit").get_by_role("img")).to_be_visible()


@pytest.mark.parametrize("path", lecture_paths(), ids=lambda path: path.stem)
def test_every_slide_fits_and_its_type_is_at_least_24_px(page, server, path):
    with lab.running_notebook(page, server, path.name):
        lab.start_deck(page)
        slides = list(lab.slides(page))
        assert page.locator("mjx-merror").all_inner_texts() == []
    assert len(slides) > 10
    assert [slide for slide in slides if not slide.is_legible] == []
