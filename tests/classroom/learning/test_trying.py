"""`mlcourse learn`, `try` and `progress`, and the learner's own marks."""

import asyncio
import contextlib
import html
import json
import re
import shutil
import subprocess
import tempfile
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from tornado.httpclient import AsyncHTTPClient

from classroom.course.assignment import assignment_of
from classroom.course.errors import CannotGrade, CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import new_cell, notebook_bytes, read_notebook
from classroom.learning.copies import make_copies
from classroom.learning.home import Home
from classroom.learning.progress import Progress
from classroom.learning.recognising import recognise, work_of
from classroom.learning.requests import answer
from classroom.learning.server import serve
from classroom.publish.new_course import init_course
from classroom.publish.project_secret import PROJECT, secret_in
from helpers.data import data_folders
from tests.classroom.courses import copy_course, edit_source, marks_of, mlcourse, snapshot
from tests.classroom.learning.work import WRITTEN, answers
from tests.classroom.secrets import leaks_in

COPY = "my-work/release/ps1/ps1.ipynb"


def new_course(folder, only=None):
    init_course(folder)
    for path in [*folder.glob("source/*"), *folder.glob("release/*")] if only else ():
        if path.name != only:
            shutil.rmtree(path)
    for path in folder.glob("course/0[3-9]*") if only == "ps1" else ():
        path.unlink()
    return Course.at(folder)


@pytest.fixture(scope="module")
def first_try(tmp_path_factory, paper):
    """The work has another name, a remark of its own, and is tried from outside the course."""
    course = new_course(tmp_path_factory.mktemp("alone") / "course", only="ps1")
    mlcourse(course, "learn", "--no-lab")
    notebook = paper.filled_in(answers(paper))
    notebook["cells"].append(new_cell("markdown", "remark", "Ask about this tomorrow."))
    file = (course.root / COPY).with_name("my 2nd go (é).ipynb")
    file.write_bytes(notebook_bytes(notebook))
    before = snapshot(course.root)
    printed = mlcourse(SimpleNamespace(root=course.root.parent), "try", file)
    return SimpleNamespace(course=course, file=file, before=before, printed=printed)


@pytest.fixture
def home(first_try, tmp_path):
    """The course has been moved since."""
    return Home(copy_course(first_try.course, tmp_path / "moved"))


def review_of(home):
    return Progress(home).reviews["ps1"]


def row_of(home, name="which_score"):
    return next(row for row in review_of(home).rows if row.question.key[1] == name)


def page_of(home, name="feedback-ps1.html"):
    return BeautifulSoup(answer(home, {"page": name})["html"], "html.parser")


def mark(home, **changes):
    form = page_of(home).form
    sent = {name: form[f"data-{name}"] for name in ("assignment", "question", "version")}
    return answer(home, {"mark": sent | {"items": ["1"], "points": 1.5} | changes})


def rewrite(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def test_it_gives_the_points_and_verdicts_of_grade(first_try, graded_course):
    graded = {c.name: (c.points, c.verdict) for c in marks_of(graded_course)["ada"].cells}
    rows = [row for row in review_of(Home(first_try.course)).rows if row.question.is_function]
    tried = {row.question.title: (row.points, row.judged.verdict) for row in rows}
    assert len(tried) == 8
    assert tried == {name: graded[name] for name in tried}
    assert [name for name, (points, _) in tried.items() if not points] == [
        *("mae", "fit_line", "add_intercept")
    ]
    assert "ps1: 12 of 17 points from the checks, and 0 of 7" in first_try.printed


def test_it_changes_no_file_and_makes_no_gradebook(first_try):
    after, root = snapshot(first_try.course.root), first_try.course.root
    assert {path: after[path] for path in first_try.before} == first_try.before
    assert {path.parent for path in after.keys() - first_try.before} == {root / "my-work/pages"}


def test_a_model_answer_is_in_the_page_only_after_an_attempt(home, paper):
    sections = {s["id"]: s.get_text() for s in page_of(home).select("section")}
    assert "np.mean(np.abs(y_pred - y))" in sections["ps1/check_mae"]
    assert "The absolute value comes before the mean" in sections["ps1/check_mae"]
    assert "<script>" not in str(page_of(home).find(id="ps1/which_score"))
    assert leaks_in(sections["ps1/which_score"], "ps1")
    for blank in ("check_fit_line", "repeated_column", "better_camera"):
        assert sections[f"ps1/{blank}"].strip().endswith("once you have made an attempt.")
    hidden = [line for line in leaks_in(page_of(home).get_text(), "ps1") if "rng" in line]
    assert hidden == []
    assert "no written answer" in mark(home, question="ps1/better_camera")["error"]


def test_a_mark_is_kept_and_counts_only_for_the_answer_that_it_was_given_to(home):
    assert "13.5 of 24 points" in mark(home)["html"]
    assert "13.5 of 24 points" in (home.pages / "progress.html").read_text()
    assert [box["value"] for box in page_of(home).select("[checked]")] == ["1"]
    assert json.loads((home.records / "marks/ps1.json").read_text())["version"] == 1

    file = review_of(home).file
    rewrite(file, "Ask about this", "Asked about this")
    assert review_of(home).points == 13.5
    rewrite(file, WRITTEN, "Something else.")
    assert review_of(home).points == 12
    assert "does not count" in page_of(home).get_text()
    assert "has changed" in mark(home)["error"]
    assert "judged again, because it has changed" in str(Progress(home).next_step())
    rewrite(file, "Something else.", WRITTEN)
    assert review_of(home).points == 13.5
    edit_source(home.course, "- 1 point: chooses the MAE", "- 1 point: rejects the MAE")
    assert review_of(home).points == 12


@pytest.mark.parametrize(
    "wrong",
    [{"points": 3}, {"points": -1}, {"points": None}, {"items": ["9"]}, {"version": "old"}],
)
def test_a_bad_mark_is_refused(home, wrong):
    assert mark(home, **wrong).keys() == {"error"}
    assert not (home.records / "marks").exists()


@pytest.mark.parametrize(
    ("stored", "words"), [("{", "damaged"), ('{"version": 2, "marks": {}}', "later version")]
)
def test_marks_that_cannot_be_read_are_not_written_over(home, stored, words):
    version = row_of(home).version
    (path := home.records / "marks/ps1.json").parent.mkdir()
    path.write_text(stored)
    sent = {"assignment": "ps1", "question": "ps1/which_score", "version": version}
    assert words in answer(home, {"mark": sent | {"items": [], "points": 0}})["error"]
    assert path.read_text() == stored


def test_the_server_takes_marks_at_its_own_address_and_runs_nothing(home):
    sent = {"assignment": "ps1", "question": "ps1/which_score", "version": row_of(home).version}
    marking = {"mark": sent | {"items": [], "points": 2}}

    async def codes():
        server, address = serve(home)
        unknown = re.sub(r"[^/]+/$", "wrong/", address)
        tries = [(unknown, marking, "application/json"), (address, marking, "text/plain")]
        tries += [(address, body, "application/json") for body in ({"judge": COPY}, marking)]
        for at, body, kind in tries:
            options = {"method": "POST", "body": json.dumps(body), "raise_error": False}
            headers = {"Content-Type": kind}
            reply = await AsyncHTTPClient().fetch(
                f"{at}progress.html", headers=headers, request_timeout=0, **options
            )
            seen.append((reply.code, (home.records / "marks").exists()))
        server.stop()

    seen = []
    asyncio.run(codes())
    assert seen == [(404, False), (403, False), (400, False), (200, True)]


def test_progress_links_each_mistake_to_its_section_and_names_the_next_step(home):
    assert re.search(r"Next: Read lecture 2, .*then mend `mae`", mlcourse(home.course, "progress"))
    page = BeautifulSoup((home.pages / "progress.html").read_text(), "html.parser")
    links = page.select("li a")
    assert {"mae in ps1", "add_intercept in ps1"} < {link.get_text() for link in links}
    for link in links:
        file, anchor = map(unquote, link["href"].split("#"))
        assert f'id="{anchor}"' in html.unescape((home.pages / file).read_text())
    assert links[0]["href"].startswith("lecture-02-linear-regression.html#")


def test_the_next_step_follows_the_lectures_that_were_run(home):
    shutil.rmtree(home.records / "attempts")
    assert Progress(home).next_step().link.notebook.name == "00-start-here.ipynb"
    rewrite(next(home.lectures.glob("02*")), '"execution_count": null', '"execution_count": 1')
    assert Progress(home).next_step().link.notebook == home.course.root / COPY


def test_copies_are_made_once_and_a_fresh_one_is_blank(home, paper, tmp_path, monkeypatch):
    (scratch := tmp_path / r"C:\Users").mkdir()  # As on Windows; it is no regular expression.
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    course, lecture = home.course, next(home.lectures.glob("02*"))
    lecture.write_text("my notes")
    (course.release / "ps1/ps1.ipynb").write_bytes(notebook_bytes(paper.filled_in(paper.model)))
    edit_source(course, "Hot air is thin", "Warm air is thin")
    before = snapshot(home.folder)
    assert make_copies(home) == []
    (course.root / COPY).unlink()
    assert "Added 1 file," in mlcourse(course, "learn", "--no-lab")
    after = snapshot(home.folder)
    fresh = after.pop(course.root / COPY).decode()
    assert after == {path: before[path] for path in after}
    assert "Warm air is thin" in fresh
    assert leaks_in(fresh, "ps1") == []

    (course.root / ".gitignore").unlink()
    subprocess.run(["git", "init", "-q"], cwd=course.root, check=True)
    assert b"my-work" not in subprocess.check_output(["git", "status", "-s"], cwd=course.root)
    with contextlib.chdir((course.root / COPY).parent):
        assert course.root / "data" in data_folders()


def test_a_notebook_is_known_by_its_cells_and_brings_only_the_files_that_it_names(
    released_course, paper, tmp_path
):
    cells = [new_cell("code", "", "import mine"), new_cell("code", "", paper.model["fit_line"])]
    (file := tmp_path / "ps2.ipynb.txt").write_bytes(notebook_bytes({"cells": cells}))
    for name in ("mine.py", "taxes.pdf", "other.ipynb"):
        (tmp_path / name).touch()
    assignment, notebook = recognise(released_course, file, None)
    assert (assignment.name, notebook) == ("ps1", "ps1")
    assert set(work_of(released_course, assignment, {"ps1": file})) == {"ps1.ipynb", "mine.py"}
    with pytest.raises(CannotGrade, match="is a lecture"):
        recognise(released_course, released_course.lectures / "00-start-here.ipynb", None)


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "does not exist"), ("{", "cut off"), ('{"cells": []}', "unclear which assignment")],
)
def test_a_file_that_cannot_be_judged_leaves_the_last_attempt(home, content, words):
    if content:
        (home.folder / "work.ipynb").write_text(content)
    with pytest.raises(CourseError, match=words):
        mlcourse(home.course, "try", "my-work/work.ipynb")
    assert review_of(home).points == 12


@pytest.mark.slow
def test_the_whole_course_and_its_project_work_without_a_sandbox(tmp_path, monkeypatch):
    for module in ("classroom.sandbox.proof", "classroom.learning.trying"):
        monkeypatch.setattr(f"{module}.why_unavailable", lambda: "confinement needs Linux")
    home = Home(course := new_course(tmp_path / "course"))
    make_copies(home)
    copies = [*home.lectures.glob("*.ipynb"), *home.assignments.glob("*/*.ipynb")]
    links = [(c, to) for c in copies for to in re.findall(r"\]\(([^):]+\.ipynb)", c.read_text())]
    assert len(links) > 20
    assert all((copy.parent / to).resolve() in copies for copy, to in links)

    file = home.assignments / "project/project.ipynb"
    notebook, source = read_notebook(file), dict(assignment_of(course, "project").cells())
    for cell in (cell for cell in notebook["cells"] if cell["id"] == "train_selector"):
        cell["source"] = source["project", "train_selector"]["source"]
    file.write_bytes(notebook_bytes(notebook))
    printed = mlcourse(course, "try", file)
    assert "runs with your own rights, because confinement needs Linux" in printed
    assert "12 of 12 points from the checks" in printed
    assert "with your own rights" in (home.pages / "feedback-project.html").read_text()
    secret = secret_in(read_notebook(course.root / PROJECT)).split('"')[1].encode()
    assert not any(secret in p.read_bytes() for p in home.folder.rglob("*") if p.is_file())
    order = " ".join(part.link.notebook.name[:3] for part in Progress(home).parts)
    assert order == "00- 01- 02- ps1 03- 04- ps2 05- ps3 06- ps4 07- 08- ps5 09- ps6 10- pro"


def test_outside_any_course_an_installed_package_makes_one_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr("classroom.learning.home.shipped_course", lambda: tmp_path / "shipped")
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    first, again = (Home.for_notebook(tmp_path / "ps1.ipynb").course for _ in range(2))
    assert first.root == again.root
    assert first.root.is_relative_to(tmp_path / "data")
    assert "project" in first.assignments()
