"""The commands that write feedback pages and the class report."""

from classroom.cli.console import AssignmentName, progress, say


def feedback(assignment: AssignmentName) -> None:
    """Write each student's page to feedback/<student>/<assignment>/."""
    from classroom.course.folder import Course
    from classroom.gradebook.marks import read_marks
    from classroom.reports.feedback import write_feedback

    course = Course.here()
    with course.locked(), progress("Writing") as on_progress:
        marks = [mark for mark in read_marks(course, assignment) if mark.status != "missing"]
        for done, mark in enumerate(marks, start=1):
            write_feedback(course, assignment, mark)
            on_progress(done, len(marks))
    say(f"Wrote {len(marks)} pages to {course.feedback}.")
    for words, concerned in [
        ("say that the work could not be graded", [m for m in marks if m.status == "failed"]),
        ("have answers that still await marking", [m for m in marks if m.unmarked]),
        (f"are of older work: run `mlcourse grade {assignment}`", [m for m in marks if m.outdated]),
    ]:
        if concerned:
            say(f"{len(concerned)} of them {words}.")


def report(assignment: AssignmentName) -> None:
    """Write one page on the whole class to reports/."""
    from classroom.course.files import write_whole
    from classroom.course.folder import Course
    from classroom.gradebook.marks import read_marks
    from classroom.reports.class_report import class_report

    course = Course.here()
    path = course.root / "reports" / f"{assignment}.html"
    write_whole(path, class_report(course, assignment, read_marks(course, assignment)))
    say(f"Wrote {path}.")
