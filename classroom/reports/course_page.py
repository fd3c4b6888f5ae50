"""One page a student, with the arithmetic of their course grade."""

from collections.abc import Collection, Sequence
from pathlib import Path

from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.late_policy import LatePolicy
from classroom.course.term import Term
from classroom.course.term_reading import read_term
from classroom.gradebook.course_grade import CourseGrade
from classroom.gradebook.database import Book
from classroom.gradebook.term_marks import course_grades, term_students
from classroom.lms.grades import number
from classroom.pages.rendering import render_page
from classroom.reports.spreadsheet import for_excel

COURSE_PAGE = "course-grade.html"


def course_page_path(course: Course, student: str) -> Path:
    return course.feedback / student / COURSE_PAGE


def write_course_pages(course: Course, term: Term, grades: Sequence[CourseGrade]) -> None:
    late_rules = " ".join(LatePolicy(course).in_words())
    for grade in grades:
        page = render_page(
            "course_grade.html",
            grade=grade,
            term=term,
            late_rules=late_rules,
            exact=lambda value: number(float(value)),
        )
        write_whole(course_page_path(course, grade.student), page)


def mailing_list(course: Course, grades: Sequence[CourseGrade]) -> bytes:
    """For a mail program that sends each row's page to its address."""
    people = [grade.person for grade in grades]
    rows = [[p.id, p.name, p.email, str(course_page_path(course, p.id))] for p in people]
    return for_excel([["student", "name", "email", "page"], *rows])


def renew_course_pages(course: Course, book: Book, students: Collection[str]) -> int:
    """Write again those that these students have, so that none contradicts newer feedback."""
    having = {student for student in students if course_page_path(course, student).is_file()}
    if not having or (term := read_term(course)) is None:
        return 0
    having &= {person.id for person in term_students(course, book, term)}
    if having:
        write_course_pages(course, term, course_grades(course, book, term, having))
    return len(having)
