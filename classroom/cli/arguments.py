"""The arguments that several commands share, and the course that they all work on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from classroom.cli.console import err

if TYPE_CHECKING:
    from classroom.course.folder import Course
    from classroom.gradebook.database import Book

AssignmentName = Annotated[
    str, typer.Argument(metavar="ASSIGNMENT", help="A folder of source/, such as ps1.")
]
StudentName = Annotated[
    str, typer.Argument(metavar="STUDENT", help="An id, a login or an email address.")
]
Students = Annotated[list[str] | None, typer.Option(help="Only this student; repeatable.")]
Timezone = Annotated[
    str | None,
    typer.Option(metavar="ZONE", help="Such as Europe/Paris; the course's by default."),
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The sheet's, such as cp1252 or utf-16; UTF-8 by default."),
]
NoDeadline = Annotated[
    bool,
    typer.Option("--no-deadline", help="It has no due date, and nobody is still working on it."),
]
Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]


def this_course() -> "Course":
    """The course that the working folder is in, with its safe defaults in place."""
    from classroom.course.folder import Course
    from classroom.course.protection import protect
    from classroom.course.term_reading import read_term

    course = Course.here()
    read_term(course)  # A mistake in it stops the command before anything is changed.
    changes = protect(course)
    for change in changes:
        err.print(change, style="yellow", soft_wrap=True)
    return Course.here() if changes else course


@contextmanager
def changing(assignment: str | None = None) -> Iterator[tuple["Course", "Book"]]:
    """The locked course and its gradebook, which is saved if all goes well."""
    from classroom.gradebook.assignments import is_registered
    from classroom.gradebook.deadlines import deadlines
    from classroom.gradebook.opening import open_gradebook
    from classroom.gradebook.reading import copy_lateness

    course = this_course()
    if assignment:
        course.require_assignment(assignment)
    with course.locked(), open_gradebook(course) as book:
        if assignment:
            deadlines(course, book, assignment)  # So do two dates that disagree.
        yield course, book
        if assignment and is_registered(book, assignment):
            copy_lateness(course, book, assignment)
        book.commit()
