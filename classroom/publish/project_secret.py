"""The secret from which the project's hidden events follow.

It stands in the hidden test itself, so that it reaches a kernel and Gradescope with the notebook.
"""

import re
import secrets
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.course.notebooks import Notebook, is_code, notebook_bytes, parse_notebook

PROJECT = "source/project/project.ipynb"
# What stands in its place while versions are compared.
ANY_SECRET = 'secret="…"'
_ARGUMENT = re.compile(r"""\bsecret *= *(["']).+?\1""")
# How the secret begins that every copy of mlcourse holds.
_PUBLISHED = "1504feab9a57e327"


def give_fresh_secret(folder: Path) -> None:
    path, published = folder / PROJECT, rf"{_PUBLISHED}\w*".encode()
    path.write_bytes(re.sub(published, secrets.token_hex(16).encode(), path.read_bytes()))


def with_fresh_secret(path: str, content: bytes) -> bytes:
    """Whatever secret the project has, or a copy of it under another name, is replaced."""
    is_project = path == PROJECT or b"helpers.exercises.project" in content
    if not (is_project and path.startswith("source/") and path.endswith(".ipynb")):
        return content
    try:
        notebook = parse_notebook(content)
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is not a notebook: {error}.") from error
    return notebook_bytes(with_secret(notebook, f'secret="{secrets.token_hex(16)}"'))


def has_published_secret(content: bytes) -> bool:
    return _PUBLISHED.encode() in content


def secret_in(notebook: Notebook) -> str | None:
    """The whole argument, `secret="…"`, as it is typed."""
    found = (_ARGUMENT.search(cell["source"]) for cell in notebook["cells"] if is_code(cell))
    return next((match[0] for match in found if match), None)


def with_secret(notebook: Notebook, argument: str | None) -> Notebook:
    present = secret_in(notebook)
    if not present or not argument:
        return notebook
    cells = [c | {"source": c["source"].replace(present, argument)} for c in notebook["cells"]]
    return notebook | {"cells": cells}
