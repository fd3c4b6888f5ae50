"""What an instructor reads from the printed files, and types into the sheet."""

import csv

from bs4 import BeautifulSoup

from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.quizzes import quiz_marks
from tests.classroom.courses import mlcourse


def soup_of(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def key_rows(course, assignment="ps1", file="key.html"):
    """By student: their version, then the right letters."""
    rows = soup_of(course.root / "quizzes" / assignment / file).select("tr:has(td)")
    return {row.span.text: [part.text for part in row.select("code, b")] for row in rows}


def mark(course, rows, assignment="ps1", count=5):
    header = ["student", "version", *(f"Q{k + 1}" for k in range(count))]
    with (course.root / "typed.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, *([student, *row] for student, row in rows.items())])
    return mlcourse(course, "quiz", assignment, "--mark", "typed.csv")


def marks(course, assignment="ps1"):
    with open_gradebook(course) as book:
        return quiz_marks(book, assignment)


def points(course, assignment="ps1"):
    return {student: mark.points for student, mark in marks(course, assignment).items()}


def write_questions(course, text, assignment="ps1"):
    path = course.source / assignment / "private" / "quiz.py"
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"from classroom.quizzes import *\n{text}", encoding="utf-8")
