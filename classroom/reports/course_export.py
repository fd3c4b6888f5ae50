"""`mlcourse export --course`: the course grades, as a table or as a file for an LMS."""

from collections.abc import Sequence

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.term_reading import require_term
from classroom.course.wording import counted
from classroom.gradebook import sent
from classroom.gradebook.course_grade import CourseGrade, Line, State
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.term_marks import course_grades
from classroom.lms.grades import GradeFile, Grades, number
from classroom.reports.export import Exported, Options, write_files
from classroom.reports.spreadsheet import for_excel

TITLE = "Course grade"


def export_course(course: Course, options: Options) -> Exported:
    if len(options.columns) > 1:
        raise CourseError("The course grade fills one column. Give --column once.")
    term = require_term(course)
    with course.locked(), open_gradebook(course) as book:
        grades = course_grades(course, book, term)
        leaving = {
            grade.student: grade.shown_percent
            for grade in grades
            if grade.shown_percent and (grade.is_final or options.partial)
        }
        notes = _held_back(grades, leaving, sent.sent(book, "export", TITLE))
        if options.to == "csv":
            files = [_table(grades, leaving)] if grades else []
        else:
            percents = {student: float(text) for student, text in leaving.items()}
            column = Grades(TITLE, 100.0, percents, (), never_rounds_up=True)
            files = options.lms_files(book, [column], notes) if leaving else []
        written = write_files(course, book, files, options.path(course, "course"), notes)
        sent.note_sent(book, "export", TITLE, leaving)
        book.commit()
    return Exported(written, notes)


def _held_back(
    grades: Sequence[CourseGrade], leaving: dict[str, str], before: dict[str, str]
) -> list[str]:
    held, notes = [grade.student for grade in grades if grade.student not in leaving], []
    if held:
        who = ", ".join(held) if len(held) <= 20 else counted(len(held), "student")
        notes.append(f"No final grade, for reasons that `mlcourse marks --all` gives: {who}.")
    if stale := [f"{student} ({before[student]})" for student in held if student in before]:
        notes.append(
            f"Exported earlier, and no file takes a grade back; clear it in the LMS: "
            f"{', '.join(stale)}."
        )
    if count := sum(not grade.is_final and grade.student in leaving for grade in grades):
        notes.append(f"A grade so far, which is not final: {counted(count, 'student')}.")
    return notes


def _table(grades: Sequence[CourseGrade], leaving: dict[str, str]) -> GradeFile:
    header = ["student", "last_name", "first_name", "email", "percent", "grade", "final"]
    header += [f"{line.part.name} (%)" for line in grades[0].lines]
    rows = [[*header, "slip_days", "dropped"]]
    for grade in grades:
        person, lines = grade.person, grade.lines
        row = [person.id, person.last_name, person.first_name, person.email]
        row += [leaving.get(person.id, ""), grade.letter or "", "yes" if grade.is_final else "no"]
        slipped = "; ".join(f"{x.part.name}: {x.slip_days}" for x in lines if x.slip_days)
        dropped = "; ".join(line.part.name for line in lines if line.is_dropped)
        rows.append([*row, *map(_cell, lines), slipped, dropped])
    return GradeFile(for_excel(rows), {TITLE: list(leaving)})


def _cell(line: Line) -> str:
    if line.entry.state not in (State.MARKED, State.MISSED):
        return line.entry.state
    return number(float(100 * (line.points or 0) / line.entry.out_of))
