"""The command that writes worked solutions."""

from pathlib import Path
from typing import Annotated

import typer

from classroom.cli.arguments import AssignmentName, NoDeadline, this_course
from classroom.cli.console import say


def solutions(
    assignment: AssignmentName,
    output: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="solutions/ by default.")
    ] = None,
    no_deadline: NoDeadline = False,
) -> None:
    """Write the worked solutions, once every student's deadline has passed."""
    from classroom.course.assignment import assignment_of
    from classroom.gradebook.open_deadlines import require_deadlines_passed
    from classroom.gradebook.opening import open_gradebook
    from classroom.gradebook.reading import marks_in
    from classroom.publish.release import current_templates
    from classroom.solutions.writing import require_unpublished, write_solutions

    course = this_course()
    loaded = assignment_of(course, assignment)
    folder = output or course.root / "solutions" / assignment
    require_unpublished(course, folder)
    with course.locked(), open_gradebook(course) as book:
        require_deadlines_passed(course, book, assignment, no_deadline=no_deadline)
        current_templates(course, book, loaded)  # The model answers must earn full marks.
        marks = marks_in(course, book, assignment, verdicts=True)
    written = write_solutions(course, loaded, marks, folder)
    for path in written.paths:
        say(f"Wrote {path}.")
    for path in written.kept:
        say(f"  What {path.name} held before is now in {path}.")
    for warning in written.warnings:
        say(f"  {warning}", style="yellow")
