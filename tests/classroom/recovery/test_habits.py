"""Students' working habits: notes, experiments and settings that should cost no points."""

import pytest

from classroom.course.notebooks import read_notebook
from tests.classroom.courses import configure, copy_course, grade, marks_of, submit
from tests.classroom.recovery.test_repairs import FULL, RIGHT_MAE, WRONG_MAE, Work

HABITS = {}
ANSWER = "The plant should watch the MAE."


def habit(points=FULL, note=None):
    return lambda edit: HABITS.update({edit.__name__: (edit, points, note)})


@habit()
def resets_the_variables_first(work):
    work.add("%reset -f", after="title")


@habit()
def resets_the_variables_last(work):
    work.add("%reset -f", after="summary")


@habit(note="No module named 'seaborn_typo'")
def imports_a_package_that_the_grader_lacks(work):
    work.add("import seaborn_typo as sns\nimport math\n%load_ext black_typo\nimport statistics")
    work.mae_body("return statistics.fmean(map(math.fabs, y - y_pred))")


@habit()
def reassigns_a_name_from_a_skipped_cell(work):
    work["mae"] = f"output = output[:5]\n{RIGHT_MAE}"


@habit()
def reuses_a_skipped_cells_name_later(work):
    work["mae"] = f"print(temperature[:5], plt)\n{RIGHT_MAE}"
    work.add("import matplotlib.pyplot as plt\ntemperature = 20", after="summary")


@habit()
def names_a_skipped_cells_variable_in_a_magic(work):
    work["mae"] = f"%time print(temperature.mean())\n{RIGHT_MAE}"


@habit()
def reads_a_skipped_cells_name_in_a_default(work):
    work["mae"] = f"def peek(output=output):\n    return output[:5]\n{RIGHT_MAE}"


@habit()
def gives_a_helper_the_name_of_a_skipped_cells_variable(work):
    work.add("def rule_of_thumb(e): return abs(e).mean()")
    work["mae"] = "print(output[:5])\ndef mae(y, p): return rule_of_thumb(y - p)"


@habit(FULL - 2)
def slips_in_a_function_that_two_others_call(work):
    work["mse"] = "def mse(y, p): return np.sum((y - p) ** 2)"


@habit(FULL - 3)
def writes_two_answers_in_terms_of_each_other(work):
    work["mse"] = "def mse(y, p): return rmse(y, p) ** 2"


@habit(FULL - 1)
def returns_inside_a_loop(work):
    work.mae_body("for error in y - y_pred:", "    return abs(error)")


@habit()
def indents_a_whole_cell(work):
    work["mae"] = " print(len(output))\n def mae(y, p): return abs(y - p).mean()"


@habit(note="typed into setup")
def adds_constants_and_classes_to_the_locked_cell(work):
    work["setup"]["source"] += "\nONE = np.exp(0)\nSCALE = ONE\nclass Norm:\n    order = 1"
    work.mae_body("return SCALE * np.linalg.norm(y - y_pred, Norm.order) / len(y)")


@habit(note="appears 2 times")
def parks_an_old_attempt_as_raw_text(work):
    parked = work["mae"] | {"source": WRONG_MAE, "cell_type": "raw"}
    work.cells.insert(work.cells.index(work["mae"]) + 1, parked)


@habit(note="mae was found in another cell")
def turns_the_first_attempt_into_markdown(work):
    work["mae"].update(source=WRONG_MAE, cell_type="markdown")
    work.add(RIGHT_MAE, after="about_mae")


@habit(FULL - 1, note="mae is defined again after its check")
def redefines_an_answer_in_an_experiment(work):
    work.add("def mae(w): return abs(w).sum()", after="summary")


@habit()
def builds_an_answer_with_partial(work):
    work["mae"] = "def mae(y, p, power): return np.mean(abs(y - p) ** power)"
    work.add("from functools import partial\nmae = partial(mae, power=1)", after="mae")


@habit()
def merges_an_answer_with_its_check(work):
    work["mae"] = f"%%capture\n{RIGHT_MAE}\ncheck(mae)"
    work.add("%pylab inline\n%cd ..\nnp.seterr(all='raise')\nexit()", after="summary")


@habit(note="c.Grader.memory_megabytes")
def leaves_the_memory_full(work):
    work.add("history = []\nwhile True: history.append(np.empty(10**6, bool))")
    work.mae_body("return abs(np.tile(y - y_pred, 50_000)).mean()")


@habit(note="crashed")
def crashes_after_a_constant(work):
    work["mae"] = f"SCALE = 1.0\n{RIGHT_MAE} * SCALE\nimport os; os._exit(0)"


@habit(note="c.Grader.submission_seconds")
def runs_many_long_experiments(work):
    for _ in range(12):
        work.add("import time; time.sleep(1.5)")


@habit(note="c.Grader.disk_megabytes")
def saves_one_large_file(work):
    work.add("import tempfile\nwith tempfile.TemporaryFile() as file: file.write(bytes(21 << 20))")


@habit()
def prefers_vector_plots(work):
    work.add("%config InlineBackend.figure_format = 'svg'\nimport matplotlib.pyplot as plt")
    work.add("plt.plot([1, 2]); plt.show()", after="mae")
    work.add("from matplotlib_inline import backend_inline as b; b.set_matplotlib_formats('svg')")


@habit(note="typed into about_which_score")
def answers_inside_the_question(work):
    work.blank("which_score")
    work["about_which_score"]["source"] += f"\n\n{ANSWER}"


@habit(note="which_score is blank")
def answers_in_a_comment(work):
    work.blank("which_score")
    work.add(f"# {ANSWER}", after="which_score")


@habit(note="which_score is blank")
def answers_at_the_end(work):
    work.blank("which_score")
    work.add(ANSWER, after="summary", kind="markdown")


@pytest.fixture(scope="module")
def graded(released_course, paper, tmp_path_factory):
    course = copy_course(released_course, tmp_path_factory.mktemp("habits") / "course")
    course = configure(
        course,
        "c.Grader.submission_seconds = 12",
        "c.Grader.memory_megabytes = 300",
        "c.Grader.disk_megabytes = 20",
    )
    for name, (edit, _, _) in HABITS.items():
        edit(work := Work(paper))
        submit(course, name, work.notebook)
    grade(course, "ps1", jobs=2)
    return course, marks_of(course)


def cells_of(graded, name):
    return read_notebook(graded[0].autograded / name / "ps1" / "ps1.ipynb")["cells"]


@pytest.mark.parametrize("name", HABITS)
def test_points_and_note(graded, name):
    mark, (_, points, note) = graded[1][name], HABITS[name]
    assert mark.points == points, mark.to_json()
    assert note in " ".join(mark.notes) if note else mark.notes == []


@pytest.mark.parametrize("name", [name for name in HABITS if name.startswith("answers_")])
def test_a_misplaced_written_answer_reaches_the_marker(graded, name):
    assert "which_score" in graded[1][name].unmarked
    assert any(ANSWER in cell["source"] for cell in cells_of(graded, name))


def test_the_marker_sees_plots_whatever_format_the_student_chose(graded):
    cells = cells_of(graded, "prefers_vector_plots")
    (plot,) = next(cell["outputs"] for cell in cells if "plt.plot([1, 2])" in cell["source"])
    assert "image/png" in plot["data"]


def test_feedback_says_which_slip_an_answer_waits_on(graded):
    cells = graded[1]["slips_in_a_function_that_two_others_call"].cells
    assert next(c.message for c in cells if c.name == "rmse").startswith(
        "`rmse` is right, once `mse` is mended."
    )


def test_the_grader_names_a_slip_that_only_the_code_shows(graded):
    assert "return-in-loop" in [cell.mistake for cell in graded[1]["returns_inside_a_loop"].cells]
