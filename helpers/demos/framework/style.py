"""The colours and type sizes of every figure in the course, live or static."""

from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
from cycler import cycler
from IPython import get_ipython
from IPython.display import display
from matplotlib.colors import LinearSegmentedColormap

from helpers.demos.framework.scripts import as_script, player_file


@dataclass(frozen=True)
class Role:
    """How one kind of thing is drawn. Roles differ in line and marker as well as in colour.

    Use it as `ax.plot(x, y, **FIT.line)` or `ax.plot(x, y, **DATA.points)`. To change a
    property, merge: `**FIT.line | {"linewidth": 1}`.
    """

    colour: str
    linestyle: Any
    marker: str

    @property
    def line(self) -> dict[str, Any]:
        return {"color": self.colour, "linestyle": self.linestyle}

    @property
    def points(self) -> dict[str, Any]:
        return {"color": self.colour, "linestyle": "none", "marker": self.marker}

    @property
    def joined(self) -> dict[str, Any]:
        """Markers joined by a line."""
        return self.line | {"marker": self.marker}

    @property
    def area(self) -> dict[str, Any]:
        return {
            "facecolor": (self.colour, 0.3),
            "edgecolor": self.colour,
            "linestyle": self.linestyle,
        }


# Colours from Okabe and Ito's and Paul Tol's palettes, which survive colour blindness.
SIGNAL = Role("#D55E00", "-", "^")
BACKGROUND = Role("#0072B2", "--", "o")
TRAINING = Role("#009E73", "-", "o")
VALIDATION = Role("#E69F00", "--", "s")
TEST = Role("#332288", "-.", "D")
TRUTH = Role("#000000", "--", "*")
FIT = Role("#AA3377", "-", "D")
DATA = Role("#44546A", "-", "o")
RESIDUAL = Role("#56B4E9", "-", "x")
GUIDE = Role("#888888", ":", "+")

# For things that are only compared with each other, such as solvers or losses.
SERIES = (
    Role("#0072B2", "-", "o"),
    Role("#D55E00", "--", "s"),
    Role("#009E73", "-.", "^"),
    Role("#AA3377", ":", "D"),
    Role("#E69F00", (0, (6, 1.5)), "v"),
    Role("#56B4E9", (0, (3, 1, 1, 1, 1, 1)), "P"),
    Role("#000000", (0, (1, 2.5)), "X"),
)

# Both are pale, so that points and paths stand out on them.
LOSS_SHADES = LinearSegmentedColormap.from_list("loss", ["#FFFFFF", "#A9BCD0"])
CLASS_SHADES = LinearSegmentedColormap.from_list("class", ["#B3D5E8", "#FFFFFF", "#F5CFB3"])

_SETTINGS: dict[Any, Any] = {
    "figure.figsize": (7.5, 3.4),
    "figure.dpi": 100,
    "figure.constrained_layout.use": True,
    # An opaque white card reads equally well in JupyterLab's light and dark themes.
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "font.size": 14,  # On a slide this is 24 px.
    "axes.titlesize": "medium",
    "figure.titlesize": "medium",
    "legend.frameon": False,
    "legend.columnspacing": 1.4,
    "legend.handletextpad": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[role.colour for role in SERIES]),
    "lines.linewidth": 2.2,
    "lines.markersize": 6,
}


def style_figures() -> None:
    mpl.rcParams.update(_SETTINGS)


def use_course_style() -> None:
    """Give the course's look to every figure from now on, and in a notebook to its slides."""
    style_figures()
    if hasattr(get_ipython(), "kernel"):
        css, script = player_file("notebook.css"), as_script("deck.js")
        display({"text/html": f"<style>{css}</style><script>{script}</script>"}, raw=True)
