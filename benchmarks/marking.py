"""`mlcourse mark` beside formgrader, in Chromium, on the same simulated class.

    python -m benchmarks.marking

Every written answer of ps1 differs from every other, so nothing is saved by marking equal answers
once. A simulated marker applies each rubric item with probability 0.7.
"""

import random
import statistics
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.grading import timed
from classroom.course.assignment import assignment_of
from classroom.course.folder import Course
from classroom.course.notebooks import grade_id, is_answer, is_code, notebook_bytes
from classroom.marking.questions import Question, questions_of
from classroom.publish.new_course import init_course
from classroom.publish.release import release
from classroom.simulation.students import Paper
from tests.browser.servers import chromium, jupyter_server
from tests.classroom.marking.classes import marking_server

SIZES = 250, 2500
SAMPLE = 40
_NOTE_THE_TIME = "addEventListener('keydown', () => { sessionStorage.pressed = Date.now() }, true)"
# Formgrader fetches MathJax from the internet and waits for it. This one is ready at once.
_INSTANT_MATHJAX = """window.MathJax = {Hub: {Config() {}, Configured() {}, Queue() {},
    Startup: {signal: {Interest: (tell) => setTimeout(tell, 0, "End")}}}}"""
_FORMGRADER_IS_READY = "window.MathJax?.loaded && window.formgrader?.grades?.loaded"


@dataclass
class Effort:
    keys: int = 0
    page_loads: int = 0
    waits: list[float] = field(default_factory=list)

    def press(self, page: Page, keys: list[str], until: str) -> None:
        """The wait runs from the last key to the first frame in which `until` holds."""
        for key in keys:
            page.keyboard.press(key)
        self.keys += len(keys)
        waited = page.wait_for_function(f"({until}) && Date.now() - sessionStorage.pressed")
        self.waits.append(waited.json_value())

    def row(self, tool: str, students: int, answers: int) -> str:
        scale = answers / len(self.waits)
        loads = self.page_loads * (scale if self.page_loads > 1 else 1)
        return (
            f"| {tool} | {students:,} | {len(self.waits)} | {self.keys * scale:,.0f} "
            f"| {loads:,.0f} | {statistics.median(self.waits):.0f} |"
        )


def graded_class(folder: Path, size: int) -> Course:
    init_course(folder)
    course = Course.at(folder)
    release(course, "ps1", thorough=False)
    paper = Paper(folder, "ps1")
    written = [str(grade_id(c)) for c in paper.blank["cells"] if is_answer(c) and not is_code(c)]
    for number in range(size):
        own = {name: f"{paper.model[name]} Simulated answer {number}." for name in written}
        path = course.submitted / f"s{number:04d}" / "ps1" / "ps1.ipynb"
        path.parent.mkdir(parents=True)
        path.write_bytes(notebook_bytes(paper.saved(paper.filled_in(paper.model | own))))
    timed(folder, "mlcourse", "grade", "ps1")
    return course


def watched_page(browser: Browser, effort: Effort) -> Page:
    def count(_: Page) -> None:
        effort.page_loads += 1

    page = browser.new_page(viewport={"width": 1280, "height": 800}, bypass_csp=True)
    page.add_init_script(_NOTE_THE_TIME)
    page.on("domcontentloaded", count)
    return page


def mark_here(browser: Browser, course: Course, answers: int) -> Effort:
    effort, rng = Effort(), random.Random(0)
    with marking_server(course) as links, watched_page(browser, effort) as page:
        page.goto(links["instructor"])
        page.wait_for_selector(".item")
        for _ in range(answers):
            label, items = page.inner_text("#label"), page.locator(".item").count()
            digits = [str(place + 1) for place in range(items) if rng.random() < 0.7]
            moved_on = f"document.getElementById('label').textContent !== {label!r}"
            effort.press(page, [*(digits or ["z"]), "Enter"], moved_on)
    return effort


def mark_in_formgrader(browser: Browser, course: Course, question: Question) -> Effort:
    """The marker types the points and no reason, and goes on with Control and a full stop."""
    effort, rng = Effort(), random.Random(0)
    with jupyter_server(course.root) as server, watched_page(browser, effort) as page:
        # Playwright's own way to block requests would also turn the browser's cache off.
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.setBlockedURLs", {"urls": ["https://*"]})
        page.add_init_script(_INSTANT_MATHJAX)
        page.goto(server.url("formgrader"))  # This logs in.
        listed = page.request.get(server.url("formgrader/api/submitted_notebooks/ps1/ps1")).json()
        page.goto(server.url(f"formgrader/submissions/{min(n['id'] for n in listed)}/?index=0"))
        page.wait_for_function(_FORMGRADER_IS_READY)
        page.locator(f"input#{question.key[1]}").select_text()
        effort.page_loads = 0
        for _ in range(SAMPLE):
            points = sum(item.points for item in question.scheme if rng.random() < 0.7)
            shown = page.evaluate("submission_id")
            moved_on = f"{_FORMGRADER_IS_READY} && submission_id !== {shown!r}"
            effort.press(page, [*f"{points:g}", "Control+."], moved_on)
    return effort


def main() -> None:
    print("| Tool | Students | Answers timed | Keys | Page loads | Key to next answer, ms |")
    print("| --- " * 6 + "|")
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
            course = graded_class(Path(scratch, "course"), size)
            written = [q for q in questions_of(assignment_of(course, "ps1")) if not q.is_function]
            answers = size * len(written)
            ours = mark_here(browser, course, SIZES[0] * len(written))
            print(ours.row("`mlcourse mark`", size, answers), flush=True)
            if size == SIZES[0]:
                theirs = mark_in_formgrader(browser, course, written[0])
                print(theirs.row("formgrader", size, answers), flush=True)


if __name__ == "__main__":
    main()
