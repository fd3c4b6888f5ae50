"""An assignment's story, run in this process with the model answers."""

import contextlib
import io

import matplotlib.pyplot as plt

from tests.exercises.harness import cell_source, cells_of, model_namespace


def run_cells(assignment, *cell_ids):
    """The variables after these cells, and what they printed."""
    namespace = model_namespace(assignment) | {"ready": lambda *functions: True}
    with contextlib.redirect_stdout(io.StringIO()) as printed, plt.rc_context():
        for cell_id in cell_ids:
            exec(cell_source(assignment, cell_id), namespace)
            # Drawing takes most of the time, and test_stock_nbgrader.py does it in a kernel.
            namespace["show"] = lambda figure, description: None
    plt.close("all")
    return namespace, printed.getvalue()


def says(assignment, *phrases):
    prose = "\n".join(cell["source"] for cell in cells_of(assignment))
    return all(phrase in prose for phrase in phrases)
