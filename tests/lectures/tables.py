"""Reading a worked example out of a lecture's Markdown table."""

import re

import numpy as np


def numbers_in(lecture, cell_id):
    """The numbers in each row of a cell's table, below its header and outside formulas."""
    (text,) = [cell.source for cell in lecture.cells if cell.id == cell_id]
    rows = [row for row in text.replace("−", "-").splitlines() if row.startswith("|")][2:]
    plain = [re.sub(r"\$.*?\$", "", row) for row in rows]
    return np.array([re.findall(r"-?\d+\.?\d*", row) for row in plain], dtype=float)
