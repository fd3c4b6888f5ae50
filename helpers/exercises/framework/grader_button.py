"""Where the grader is installed, it may put its button under the summary. A handout has none."""

import importlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_BUTTON = "classroom.learning.button"


def offer_grader(assignment: str, variables: Mapping[str, Any]) -> None:
    # Only an editor names the notebook. A run by a program, as for the site, has nobody to press.
    notebook = variables.get("__vsc_ipynb_file__") or variables.get("__session__")
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not notebook or not hasattr(shell, "kernel"):
        return
    try:
        button = importlib.import_module(_BUTTON)
    except ImportError:
        return
    button.offer(assignment, Path(str(notebook)))
