"""The commands that grade."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from classroom.cli.arguments import AssignmentName, Students, Undo, this_course
from classroom.cli.console import progress, say
from classroom.course.wording import counted

if TYPE_CHECKING:
    from classroom.course.folder import Course
    from classroom.grading.run import Run

Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Workers; one a core by default.")
]
NoSandbox = Annotated[
    bool,
    typer.Option(
        "--no-sandbox",
        help="Run submissions with your own rights. Separate processes and time limits stay.",
    ),
]


def grade(
    assignment: AssignmentName,
    jobs: Jobs = None,
    student: Students = None,
    force: Annotated[bool, typer.Option("--force", help="Regrade unchanged work too.")] = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade new and changed work in submitted/."""
    students = student or ()
    grade_class(
        this_course(), assignment, jobs=jobs, students=students, force=force, no_sandbox=no_sandbox
    )


def waive(
    assignment: AssignmentName,
    exercise: Annotated[str, typer.Argument(help="A function's name, or a graded cell's id.")],
    undo: Undo = False,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Give everyone who handed in full points for a faulty exercise, and regrade."""
    from classroom.course.assignment import assignment_of
    from classroom.gradebook.assignments import set_waived
    from classroom.gradebook.opening import open_gradebook
    from classroom.grading.job import use_sandbox

    course = this_course()
    use_sandbox(course, no_sandbox)
    cell_id = assignment_of(course, assignment).graded_cell(exercise)
    with course.locked():
        with open_gradebook(course) as book:
            set_waived(book, assignment, cell_id, not undo)
            book.commit()
        grade_class(course, assignment, jobs=jobs, no_sandbox=no_sandbox)


def grade_class(
    course: "Course",
    name: str,
    *,
    jobs: int | None = None,
    students: Sequence[str] = (),
    force: bool = False,
    no_sandbox: bool = False,
) -> "Run":
    from classroom.cli.mark_tables import show_summary
    from classroom.course.assignment import assignment_of
    from classroom.gradebook.deadlines import deadlines
    from classroom.gradebook.opening import open_gradebook
    from classroom.gradebook.reading import copy_lateness
    from classroom.grading import run
    from classroom.grading.job import new_job, use_sandbox
    from classroom.intake.decisions import work_folder
    from classroom.publish.release import current_templates

    assignment, sandbox = assignment_of(course, name), use_sandbox(course, no_sandbox)
    with course.locked(), open_gradebook(course) as book:
        deadlines(course, book, name)  # Dates that disagree stop it before it begins.
        for student in students:
            work_folder(course, book, name, student)
        templates, is_new = current_templates(course, book, assignment, confined=sandbox)
        if is_new:
            say(f"The model answers of {name}, as it is now, earn full marks.")
        job = new_job(course, book, assignment, templates, sandbox)
        with progress("Grading") as on_progress:
            done = run.grade(
                course,
                book,
                job,
                jobs=jobs,
                students=students,
                force=force,
                on_progress=on_progress,
            )
        marks = copy_lateness(course, book, name)
    if course.submitters(name):
        ran = counted(len(done.graded), "submission")
        say(f"Ran {ran} and skipped {len(done.unchanged)} unchanged.")
    else:
        say(f"There is no work in submitted/. Run `mlcourse collect {name}` first.")
    show_summary(name, marks)
    return done
