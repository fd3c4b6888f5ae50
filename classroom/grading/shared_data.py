"""Finds the data that an assignment's own code reads from elsewhere on the machine."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from classroom.course.assignment import Assignment
from classroom.course.notebooks import is_code

# A string that starts with a path of two steps or more, up to any pattern or field in it.
_PATH = re.compile(r"""["'](/[^/"'\n{*]+/[^"'\n{*]+?)(?:["']|/[^/"'\n]*[{*])""")
_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/run", "/var/run")


def paths_named_in(assignment: Assignment, private: Sequence[Path]) -> list[Path]:
    """Not those in a check's hidden cases, which are made outside the student's process."""
    code = [
        cell["source"]
        for key, cell in assignment.cells()
        if is_code(cell) and key not in assignment.checked_names
    ]
    modules = (text for name, text in assignment.support_files.items() if name.endswith(".py"))
    code += [text.decode(errors="replace") for text in modules]
    closed = [path.resolve() for path in [*private, *map(Path, _SYSTEM)]]
    too_wide = [*closed, Path.home().resolve(), Path(tempfile.gettempdir()).resolve()]
    named = {Path(found) for text in code for found in _PATH.findall(text)}
    return sorted(
        path
        for path in {path.resolve() for path in named if os.access(path, os.R_OK)}
        if not any(map(path.is_relative_to, closed))
        and not any(other.is_relative_to(path) for other in too_wide)
    )
