"""An untouched release in a real kernel. `release` does so with the model answers."""

import nbformat
import pytest

from classroom.publish.kernels import run_notebook
from helpers.exercises.framework.verdict import MIME_TYPE
from tests.exercises.harness import ASSIGNMENTS, ROOT


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_it_runs_to_the_end_and_earns_nothing(assignment, tmp_path):
    notebook = nbformat.read(ROOT / "release" / assignment / f"{assignment}.ipynb", 4)
    run_notebook(notebook, tmp_path, timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert [output.evalue for output in outputs if output.output_type == "error"] == []
    assert "This cell stopped" not in str(outputs)
    verdicts = [output.data[MIME_TYPE] for output in outputs if MIME_TYPE in output.get("data", {})]
    assert {(v["points"], v["mistake"]) for v in verdicts} == {(0, "not-implemented")}
    assert "not done yet" in notebook.cells[-1].outputs[0].data["text/plain"]
