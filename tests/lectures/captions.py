"""Reading what a live figure shows."""

import re

import numpy as np


def bold_numbers(live):
    """The numbers in the bold parts of the caption, in order."""
    bold = " ".join(re.findall(r"\*\*(.*?)\*\*", live.caption))
    return [float(n.replace(",", "")) for n in re.findall(r"-?\d[\d,]*\.?\d*(?:e[-+]\d+)?", bold)]


def labelled_line(live, label):
    """The x and y of the one line with this label."""
    (line,) = [line for ax in live.axes for line in ax.lines if line.get_label() == label]
    return np.array(line.get_data(), dtype=float)
