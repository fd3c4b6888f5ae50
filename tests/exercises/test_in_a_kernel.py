"""An assignment in a real kernel, as a student meets it."""

import pytest

from classroom.course.notebooks import new_cell
from classroom.simulation.students import Paper
from tests.exercises.harness import ROOT
from tests.exercises.kernels import student_kernel

pytestmark = pytest.mark.slow


def solved(assignment, **answers):
    paper = Paper(ROOT, assignment)
    return paper.filled_in(paper.model | answers)


def cell_of(notebook, cell_id):
    return next(cell for cell in notebook["cells"] if cell["id"] == cell_id)


def test_run_all_shows_each_cause_and_reaches_the_summary():
    notebook = solved(
        "ps1",
        mse="def mse(y, p):\n    y -= p\n    return np.mean(y**2)",
        mae="def mae(y, p)\n    return 0",
        fit_line=(
            "def slope(x, y): return np.polyfit(x - x.mean(), y, 1)[0]\n"
            "def fit_line(x, y): return slope(x, y), y.mean() - slope(x, y) * x.mean()"
        ),
        which_score="YOUR ANSWER HERE",
    )
    own = "r2 = r2(output.copy(), rule_of_thumb)\nsummary = check = 'mine'\nimport seaborn_typo"
    notebook["cells"].insert(-1, new_cell("code", "own", own))
    with student_kernel(notebook, "ps1") as kernel:
        shown = kernel.run_all()
        names = new_cell("code", "names", "print(callable(slope), summary, output.mean() > 400)")
        assert kernel.run([names])["names"].text.split() == ["True", "mine", "True"]
    assert "SyntaxError: expected ':' on line 1" in " ".join(shown["check_mae"].text.split())
    assert "waits for mae" in shown["scoring"].text
    assert "Your line: output = 4" in shown["residuals"].text
    summary = shown["summary"].text
    assert "✓ fit_line" in summary and "✓ r2" in summary and "◐ mse" in summary
    assert "15 of 17 points" in summary and "its points may be higher" in summary
    assert summary.count("Left to write") == 1 and "which score?" in summary


def test_a_given_cell_goes_on_with_a_supplied_function_and_says_so():
    paper = Paper(ROOT, "ps2")
    damped = paper.model["momentum"].replace("- step * grad", "- (1 - beta) * step * grad")
    with student_kernel(solved("ps2", momentum=damped), "ps2") as kernel:
        shown = kernel.run_all()
    assert "✗" in shown["check_momentum"].text and "✗ momentum" in shown["summary"].text
    for cell, result in [("valley", "paths of gradient descent"), ("race", "SVRG, step 0.002")]:
        assert "uses a supplied one" in shown[cell].text and result in shown[cell].text


def test_one_interrupt_ends_a_run_all():
    spins = "def mse(y, p):\n    import os, signal\n    os.kill(os.getpid(), signal.SIGINT)"
    with student_kernel(solved("ps1", mse=spins + "\n    while True: pass"), "ps1") as kernel:
        shown = kernel.run_all()
    assert "was interrupted" in shown["check_mse"].text
    assert (shown["check_rmse"].status, shown["summary"].status) == ("aborted", "aborted")


def test_after_a_restart_each_check_says_what_to_do():
    notebook = solved("ps1")
    with student_kernel(notebook, "ps1") as kernel:
        for name in ("check_mse", "check_mae"):
            assert "has been restarted" in kernel.run([cell_of(notebook, name)])[name].text


def test_the_summary_follows_a_helper_that_is_mended_and_run_again():
    notebook = solved("ps1", mae="def mae(y, p): return size(y - p).mean()")
    helper = new_cell("code", "helper", "size = np.square")
    with student_kernel(notebook, "ps1") as kernel:
        setup, *rest = (
            cell_of(notebook, name) for name in ("setup", "mae", "check_mae", "summary")
        )
        assert "✗ mae" in kernel.run([setup, helper, *rest])["summary"].text
        assert "✓ mae" in kernel.run([helper | {"source": "size = abs"}, rest[-1]])["summary"].text
