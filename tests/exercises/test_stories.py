"""Whole notebooks, with their plots and demos, in a real kernel."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from helpers.exercises.verdict import MIME_TYPE
from tests.exercises.harness import ASSIGNMENTS, ROOT

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("assignment", ASSIGNMENTS)]


def run(folder, assignment):
    """The verdicts and the printed text. An error in any cell fails the test."""
    notebook = nbformat.read(ROOT / folder / assignment / f"{assignment}.ipynb", 4)
    NotebookClient(notebook, timeout=600).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    verdicts = [output.data[MIME_TYPE] for output in outputs if MIME_TYPE in output.get("data", {})]
    assert verdicts
    return verdicts, "".join(output.get("text", "") for output in outputs)


def test_the_model_answers_drive_every_cell(assignment):
    verdicts, printed = run("source", assignment)
    assert all(verdict["points"] == verdict["max_points"] for verdict in verdicts)
    assert not re.search("waits for|not written yet", printed)


def test_an_untouched_release_runs_to_the_end_and_earns_nothing(assignment):
    verdicts, printed = run("release", assignment)
    assert {(v["points"], v["mistake"]) for v in verdicts} == {(0, "not-implemented")}
    assert "not done yet" in printed
