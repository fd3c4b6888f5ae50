"""An instructor makes the course their own by the manual, with an installed `mlcourse`."""

import csv
import json
import re
import shutil

from classroom.course.folder import Course
from classroom.course.notebooks import grading_of, new_cell, notebook_bytes, read_notebook
from classroom.simulation.students import Paper
from tests.classroom.authoring import answered, cell, write_source
from tests.classroom.courses import submit
from tests.classroom.publish.environments import call, execute
from tests.classroom.quizzes.sitting import key_rows


def code_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def edit(path, cell_id, change):
    notebook = read_notebook(path)
    change(next(c for c in notebook["cells"] if c["id"] == cell_id))
    path.write_bytes(notebook_bytes(notebook))


def add_ps7(course, docs):
    module, setup, answer, tests = code_in(docs / "writing-exercises.md")
    cells = [
        cell("read-only", "setup", setup),
        cell("answer", "median", answer),
        cell("tests", "check_median", tests, 2),
        new_cell("code", "demo", "from waves import wave\n\nwave()"),
        new_cell("code", "summary", 'summary("ps7")'),
    ]
    for shown in cells[-2:]:
        shown["metadata"]["tags"] = ["skip-grading"]
    write_source(course, "ps7", "ps7", cells)
    (folder := course.source / "ps7" / "private").mkdir()
    files = {
        "../ps7_exercises.py": module,
        "../waves.py": code_in(docs / "writing-demos.md")[0],
        "quiz.py": code_in(docs / "quizzes.md")[0],
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def install_a_later_version(package):
    """Simulated: it rewords the `mse` cell of ps1, and `soft_threshold` of ps6."""
    for name, cell_id in (("ps1", "mse"), ("ps6", "soft_threshold")):
        path = package / "shipped" / "source" / name / f"{name}.ipynb"
        edit(path, cell_id, lambda c: c.update(source=f"# New.\n{c['source']}"))
    with (package / "__init__.py").open("a") as file:
        file.write('__version__ = "99.0.0"\n')


def make_it_ones_own(programs, folder, docs):
    course = Course.at(folder)

    def mlcourse(*args):
        return call(folder, programs / "mlcourse", *args)

    def marks():
        listed = (mlcourse("marks", name, "--json") for name in ("ps1", "ps7"))
        return [(m["points"], m["standing"]) for text in listed for m in json.loads(text)]

    edit(course.source / "ps1/ps1.ipynb", "check_mse", lambda c: grading_of(c).update(points=4))
    edit(
        course.source / "ps6/ps6.ipynb",
        "check_soft_threshold",
        lambda c: c.update(source=f"# Mine.\n{c['source']}"),
    )
    add_ps7(course, docs)
    (folder / "class.csv").write_text("id,name\nann,Ann Lee\n")
    mlcourse("roster", "class.csv")
    assert len(mlcourse("release", "ps1", "ps7").splitlines()) == 2  # No warning.
    mlcourse("handout", "ps1", "ps7")

    (archive,) = (folder / "handouts").iterdir()
    shutil.unpack_archive(archive, folder.parent)
    given = folder.parent / archive.stem / "release" / "ps7" / "ps7.ipynb"
    assert not (given.parent / "private").exists()
    slip = "def median(x):\n    return np.sort(x)[len(x) // 2]"
    given.write_bytes(notebook_bytes(answered(read_notebook(given), median=slip)))
    shown = str(execute(programs, given))
    assert "The period is" in shown and "1 of 2 points on the visible cases. Grading" in shown

    paper = Paper(folder, "ps1")
    submit(course, "ann", paper.filled_in(paper.model))
    submit(course, "ann", given.read_bytes(), "ps7.ipynb", "ps7")
    for name in ("ps1", "ps7"):
        mlcourse("grade", name)
    assert (before := marks()) == [(19, "unmarked"), (1, "final")]

    install_a_later_version(next(programs.parent.glob("lib/*/site-packages/classroom")))
    assert "ps1 is left alone" in mlcourse("upgrade", "--yes")
    merged = (course.source / "ps6" / "ps6.ipynb").read_text(encoding="utf-8")
    assert "# New." in merged and "# Mine." in merged
    assert marks() == before

    mlcourse("quiz", "ps7", "--to", "paper")
    with (folder / "typed.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["student", "version", "Q1"], ["ann", *key_rows(course, "ps7")["ann"]]]
        )
    assert "1 of 1 right" in mlcourse("quiz", "ps7", "--mark", "typed.csv")
