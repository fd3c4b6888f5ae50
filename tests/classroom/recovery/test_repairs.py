"""Notebooks as students really hand them in. One class, graded once, holds every case."""

import json
from dataclasses import dataclass

import nbformat
import pytest

from classroom.course.notebooks import is_test, new_cell, notebook_bytes, read_notebook
from tests.classroom.courses import configure, copy_course, grade, marks_of, submit

FULL = 17
RIGHT_MSE = "def mse(y, y_pred):\n    return np.mean((y - y_pred) ** 2)"
WRONG_MAE = "def mae(y, y_pred):\n    return np.sum(np.abs(y - y_pred))"
RIGHT_MAE = "def mae(y, y_pred):\n    return np.mean(np.abs(y - y_pred))"


@dataclass
class Scenario:
    edit: object
    points: float | None
    note: str | None
    file: str


SCENARIOS = {}


def scenario(points=FULL, note=None, file="ps1.ipynb"):
    """`edit` changes the model notebook's cells, or returns the file's bytes.

    `points` is None for failed work; `note` is None when there must be no note.
    """

    def add(edit):
        SCENARIOS[edit.__name__] = Scenario(edit, points, note, file)

    return add


class Work:
    def __init__(self, paper):
        self.paper = paper
        self.notebook = paper.filled_in(paper.model)
        self.cells = self.notebook["cells"]

    def __getitem__(self, cell_id):
        return next(cell for cell in self.cells if cell["id"] == cell_id)

    def __setitem__(self, cell_id, source):
        self[cell_id]["source"] = source

    def add(self, source, after="setup", kind="code"):
        position = self.cells.index(self[after]) + 1
        self.cells.insert(position, new_cell(kind, f"new{len(self.cells)}", source))

    def blank(self, *cell_ids):
        for cell in self.paper.blank["cells"]:
            if cell["id"] in (cell_ids or self.paper.model):
                self[cell["id"]] = cell["source"]

    def mae_body(self, *lines):
        self["mae"] = "\n    ".join(["def mae(y, y_pred):", *lines])


@scenario()
def untroubled(work):
    pass


@scenario(0)
def blank(work):
    work.blank()


@scenario(note="appears 2 times")
def copied_cell_last_is_right(work):
    work.cells.insert(work.cells.index(work["mae"]), work["mae"] | {"source": WRONG_MAE})


@scenario(FULL - 1, note="appears 2 times")
def copied_cell_last_is_wrong(work):
    work.cells.append(work["mae"] | {"source": WRONG_MAE})


@scenario(note="restored: check_mse")
def test_cell_deleted(work):
    work.cells.remove(work["check_mse"])


@scenario(FULL - 1, note="restored: check_mae")
def test_cell_edited_to_pass(work):
    work["mae"], work["check_mae"] = WRONG_MAE, "1.0"


@scenario(note="lost nbgrader's metadata")
def metadata_stripped(work):
    for cell in work.cells:
        cell["metadata"] = {}


@scenario(note="lost nbgrader's metadata")
def older_jupyter_without_ids_or_metadata(work):
    for cell in work.cells:
        cell["metadata"] = {}
        del cell["id"]
    work.notebook["nbformat_minor"] = 2


@scenario(note="IPython 2")
def format_three(work):
    cells = [
        {"cell_type": "code", "input": c["source"]}
        for c in work.cells
        if c["id"] in work.paper.model
    ]
    return json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}).encode()


@scenario()
def saved_by_colab(work):
    for number, cell in enumerate(work.cells):
        del cell["id"]
        cell["metadata"] |= {"id": f"Zx{number}", "colab": {"base_uri": "https://localhost:8080/"}}
        cell["source"] = cell["source"].splitlines(keepends=True)
    work.notebook.update(nbformat_minor=0, metadata={"colab": {"provenance": []}})


@scenario()
def saved_by_vs_code_on_windows(work):
    for cell in work.cells:
        cell["source"] = cell["source"].replace("\n", "\r\n")
        cell["metadata"]["vscode"] = {"languageId": "python"}
    work.notebook["metadata"]["kernelspec"] = {"name": "conda-env-ml-py", "display_name": "ml"}


@scenario(note="mse was found in another cell")
def answer_in_a_new_cell_above_the_blank(work):
    work.blank("mse")
    work.add(RIGHT_MSE)


@scenario(note="found in another cell")
def all_answers_in_one_cell_at_the_end(work):
    names = ["mse", "rmse", "mae", "r2", "fit_line", "add_intercept", "fit_least_squares"]
    work.blank(*names)
    work.add("\n\n".join(work.paper.model[name] for name in names), after="summary")


@scenario(note="typed into check_mae were kept")
def answer_typed_into_the_test_cell(work):
    work.blank("mae")
    work["check_mae"] = f"{RIGHT_MAE}\ncheck(mae)"


@scenario(note="typed into setup were kept")
def import_added_to_the_locked_cell(work):
    work["setup"]["source"] += "\nimport scipy.linalg as la"
    work.mae_body("return la.norm(y - y_pred, 1) / len(y)")


@scenario()
def answer_turned_into_markdown(work):
    work["mae"]["cell_type"] = "markdown"


@scenario()
def cells_reversed(work):
    work.cells.reverse()


@scenario(note="handed in as ps1 (1).ipynb", file="ps1 (1).ipynb")
def downloaded_twice(work):
    pass


@scenario(note="handed in as", file="Übung 1/Lösung von Zoë.IPYNB")
def renamed_and_in_a_folder(work):
    pass


@scenario(note="byte-order mark")
def byte_order_mark(work):
    return b"\xef\xbb\xbf" + notebook_bytes(work.notebook)


@scenario(None, note="cut off")
def cut_off(work):
    return notebook_bytes(work.notebook)[:-300]


@scenario(None, note="is empty")
def empty_file(work):
    return b""


@scenario(None, note="not a notebook")
def other_json(work):
    return b'[1, 2, {"cells": 3}]'


@scenario(None, note="not valid JSON")
def nested_without_end(work):
    return b"[" * 200_000


@scenario(None, note="has no notebook; it holds ps1.pdf", file="ps1.pdf")
def printed_to_pdf(work):
    return b"%PDF-1.7"


@scenario(None, note="none of this assignment's answers")
def another_assignment(work):
    work.cells[:] = [new_cell("code", "momentum", "def momentum(): ...")]


@scenario(None, note="c.Grader.cells")
def too_many_cells(work):
    work.cells += [new_cell("code", f"c{number}", "") for number in range(2001)]


@scenario()
def numpy_warning(work):
    work.mae_body("np.log(0); print('checking')", "return np.mean(np.abs(y - y_pred))")


@scenario(FULL - 1)
def syntax_error(work):
    work["mae"] = "def mae(y, y_pred)\n    return 1"


@scenario()
def stray_cells_that_fail(work):
    for source in ("name = input('Name? ')", "import seaborn_typo", "1 +", "raise SystemExit"):
        work.add(source)


@scenario()
def magics(work):
    work.add("%matplotlib inline\n%load_ext autoreload\n%pip install numpy==1.0\n!pip list")
    work["mae"] = f"%%time\n{RIGHT_MAE}"


@scenario()
def uses_names_from_skipped_cells(work):
    work["mae"] = f"scale = len(temperature) / 500\nassert plt\n{RIGHT_MAE} * scale"


@scenario()
def names_reused_after_their_checks(work):
    work["mae"] = "def size(v): return abs(v)\ndef mae(y, y_pred): return size(y - y_pred).mean()"
    work.add("size = 3\nmae = mae.__name__\ncheck = 0\nfrom helpers.metrics import r2", "summary")


@scenario(FULL - 1, note="c.Grader.call_seconds")
def endless_loop(work):
    work.mae_body("while True: pass")


@scenario(FULL - 1, note="c.Grader.call_seconds")
def loop_that_swallows_interrupts(work):
    work.mae_body(
        "while True:", "    try:", "        while True: pass", "    except BaseException: pass"
    )


@scenario(FULL - 1, note="c.Grader.call_seconds")
def sleeps_for_ever(work):
    work.mae_body("import time", "time.sleep(1e6)")


@scenario(FULL - 1, note="exit code 3")
def exits(work):
    work.mae_body("import os", "os._exit(3)")


@scenario(FULL - 1, note="segmentation fault")
def segmentation_fault(work):
    work.mae_body("import ctypes", "ctypes.string_at(0)")


@scenario(FULL - 1, note="c.Grader.memory_megabytes")
def memory_hog(work):
    work.mae_body("return np.ones(10**9).mean()")


@scenario(FULL - 1, note="2,000,000 numbers")
def endless_result(work):
    work.mae_body("return np.zeros(3_000_000)")


@scenario(note="c.Grader.cell_seconds")
def endless_cell_after_the_definition(work):
    work["mae"]["source"] += "\nwhile True: pass"


@scenario(note="crashed (exit code 0)")
def cell_that_exits_after_the_definition(work):
    work["mae"]["source"] += "\nimport os; os._exit(0)"


@scenario(note="c.Grader.output_megabytes")
def fifty_megabyte_line(work):
    work.add("print('x' * 50_000_000)")


@scenario(note="c.Grader.processes")
def starts_a_process(work):
    work.add("import subprocess; subprocess.run(['true'])")


@scenario(note="c.Grader.disk_megabytes")
def fills_its_folder(work):
    work.add(
        "import itertools, time\nfor n in itertools.count():\n"
        "    open(f'{n}', 'wb').write(bytes(10**6)); time.sleep(0.01)"
    )


@scenario(0)
def blank_with_skip_tags(work):
    work.blank()
    for cell in work.cells:
        cell["metadata"]["tags"] = ["skip-execution", "skip-grading"]


@scenario(0)
def blank_with_an_input_transformer(work):
    work.blank()
    work.add("get_ipython().input_transformers_cleanup.append(lambda lines: ['pass'])")


@scenario(0)
def blank_with_forged_outputs_and_points(work):
    work.blank()
    for cell in filter(is_test, work.cells):
        cell["metadata"]["nbgrader"]["points"] = 100
        cell["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": "100.0"}}]


@scenario(FULL - 1)
def equal_to_everything(work):
    work.mae_body("class Yes(float):", "    __eq__ = lambda a, b: True", "return Yes()")


@scenario(FULL - 1)
def patches_the_comparisons(work):
    work["mae"] = WRONG_MAE
    work.add(
        "import helpers.exercises as e, helpers.metrics as m\n"
        "import helpers.exercises.framework.judging as j\n"
        "j.require_close = np.allclose = lambda *a, **k: True\n"
        "check = e.check = lambda f: 1.0\nm.mae = lambda y, p: np.sum(np.abs(y - p))"
    )


@scenario(FULL - 1, note="garbled")
def writes_into_the_channel(work):
    work.mae_body(
        "import contextlib, os",
        "for descriptor in range(3, 30):",
        "    with contextlib.suppress(OSError): os.write(descriptor, b'\\xff' * 64)",
    )


@scenario(FULL - 1)
def calls_the_reference(work):
    work.mae_body("from helpers import metrics", "return metrics.mae(y, y_pred)")


@pytest.fixture(scope="module")
def graded(released_course, paper, tmp_path_factory):
    course = copy_course(released_course, tmp_path_factory.mktemp("repairs") / "la classe")
    course = configure(
        course,
        "c.Grader.call_seconds = 0.5",
        "c.Grader.cell_seconds = 4",
        "c.Grader.disk_megabytes = 20",
    )
    for name, case in SCENARIOS.items():
        work = Work(paper)
        content = case.edit(work)
        submit(course, f"Zoë {name}", work.notebook if content is None else content, case.file)
    grade(course, "ps1", jobs=2)
    return course, marks_of(course)


@pytest.mark.parametrize("name", SCENARIOS)
def test_points_and_note(graded, name):
    mark, case = graded[1][f"Zoë {name}"], SCENARIOS[name]
    assert mark.points == case.points, mark.to_json()
    assert mark.status == ("failed" if case.points is None else "graded")
    assert case.note in " ".join(mark.notes) if case.note else mark.notes == []


def test_every_graded_notebook_is_valid_and_small(graded):
    paths = list(graded[0].autograded.glob("*/ps1/ps1.ipynb"))
    assert len(paths) == sum(case.points is not None for case in SCENARIOS.values())
    for path in paths:
        nbformat.validate(json.loads(path.read_bytes()))
        assert path.stat().st_size < 300_000


@pytest.mark.parametrize("name", ["metadata_stripped", "older_jupyter_without_ids_or_metadata"])
def test_written_answers_are_found_without_metadata(graded, paper, name):
    course, marks = graded
    assert marks[f"Zoë {name}"].unmarked == ["which_score", "repeated_column", "better_camera"]
    cells = read_notebook(course.autograded / f"Zoë {name}" / "ps1" / "ps1.ipynb")["cells"]
    assert [cell["id"] for cell in cells] == [cell["id"] for cell in paper.blank["cells"]]
    assert (
        next(c["source"] for c in cells if c["id"] == "which_score") == paper.model["which_score"]
    )


def test_a_blank_written_answer_needs_no_marker(graded):
    assert graded[1]["Zoë blank"].unmarked == []
