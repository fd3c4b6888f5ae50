"""What a page or the notebook's button may ask for.

Run as a program, it answers the button: one line of JSON for each line that it reads.
"""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.learning.home import Home
from classroom.learning.pages import page_named, write_pages
from classroom.learning.progress import Progress, feedback_page
from classroom.learning.trying import try_notebook


def answer(home: Home, request: Mapping[str, Any]) -> dict[str, str]:
    """A page's name and its HTML, or else an error."""
    try:
        match request:
            case {"page": str(name)}:
                return _page(Progress(home), name)
            case {"judge": str(file)}:
                assignment = try_notebook(home, Path(file))
            case {"mark": {"assignment": str(assignment), **mark}}:
                if not (review := Progress(home).reviews.get(assignment)):
                    raise CourseError(f"{assignment} has not been judged yet.")
                review.mark(*map(mark.get, ("question", "version", "items", "points")))
            case _:
                raise CourseError("The request is not understood.")
        write_pages(progress := Progress(home))
        return _page(progress, feedback_page(assignment))
    except (CourseError, OSError) as error:
        return {"error": str(error)}


def _page(progress: Progress, name: str) -> dict[str, str]:
    return {"page": name, "html": page_named(progress, name).decode()}


def main(root: str) -> None:
    with os.fdopen(os.dup(1), "w") as replies:
        os.dup2(2, 1)  # Whatever an instructor's module prints is no reply.
        for line in sys.stdin:
            try:
                reply = answer(Home(Course.at(Path(root))), json.loads(line))
            except CourseError as error:
                reply = {"error": str(error)}
            print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
