import base64
import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from classroom.course.notebooks import new_cell, read_notebook
from classroom.sandbox.figures import as_png
from tests.classroom.courses import grade, submit


@pytest.mark.parametrize("layout", ["none", "constrained"])
def test_a_legend_outside_the_axes_is_drawn_as_with_a_tight_box(layout):
    def new_figure():  # A constrained layout moves a little each time that it is drawn.
        figure = Figure(figsize=(5.3, 3.7), layout=layout)
        axes = figure.add_subplot(title="A title", xlabel="x")
        axes.plot([1, 4], label="a long name for a line")
        axes.legend(loc="upper left", bbox_to_anchor=(1.1, 1))
        return figure

    def ink(png):
        left, top, right, bottom = ImageOps.invert(Image.open(png).convert("RGB")).getbbox()
        return right - left, bottom - top

    tight = io.BytesIO()
    new_figure().savefig(tight, format="png", dpi=100, bbox_inches="tight")
    np.testing.assert_allclose(ink(io.BytesIO(as_png(new_figure()))), ink(tight), atol=1)


def test_a_saved_figure_is_shown_as_such_and_any_other_is_drawn(course, paper):
    saved = [{"output_type": "display_data", "data": {"image/png": "AAAA"}, "metadata": {}}]
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    work = paper.filled_in(paper.model)
    for name, source, outputs in [("a", plot, saved), ("b", plot, []), ("c", "x = 1", saved)]:
        work["cells"].append(new_cell("code", name, source) | {"outputs": outputs})
    submit(course, "ann", work)
    grade(course)
    cells = read_notebook(course.autograded / "ann" / "ps1" / "ps1.ipynb")["cells"]
    (label, kept), (drawn,), nothing = (cell["outputs"] for cell in cells[-3:])
    assert "As saved" in label["text"] and kept["data"] == {"image/png": "AAAA"} and not nothing
    assert base64.b64decode(drawn["data"]["image/png"]).startswith(b"\x89PNG")
