"""A quiz on paper: the pages, the key and the sheet for the answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from classroom.gradebook.database import Book
from classroom.gradebook.quizzes import Paper, latest_versions, papers_of, quiz_marks, save_paper
from classroom.gradebook.students import Student
from classroom.pages.rendering import render_page
from classroom.quizzes.answer_sheet import blank_sheet
from classroom.quizzes.versions import MINUTES, Quiz

_IN_A_FORMULA = re.compile(r" (?=[=+−] )|(?<= [=+−]) |(?<=\d,) (?=−?\d)")


@dataclass
class Printing:
    pages: list[tuple[Student, Paper]] = field(default_factory=list)
    # Students who keep a paper that today's questions would not give, and those who lost theirs.
    kept: list[str] = field(default_factory=list)
    renewed: list[str] = field(default_factory=list)


def assign_papers(book: Book, quiz: Quiz, students: Sequence[Student], renew: bool) -> Printing:
    """A paper may have been sat since it was printed, so only `renew` replaces it."""
    name, printing = quiz.assignment, Printing()
    papers, latest = papers_of(book, name), latest_versions(book, name)
    marked = quiz_marks(book, name)
    for student in sorted(students, key=lambda s: (s.last_name.casefold(), s.name, s.id)):
        paper, earlier = quiz.paper(student.id), papers.get(latest.get(student.id, ""))
        if earlier and earlier != paper:
            keeps = not renew or student.id in marked
            (printing.kept if keeps else printing.renewed).append(student.id)
            paper = earlier if keeps else paper
        if paper != earlier:
            save_paper(book, name, paper)
        printing.pages.append((student, paper))
    return printing


def paper_files(assignment: str, pages: Sequence[tuple[Student, Paper]]) -> dict[str, bytes]:
    values = {"assignment": assignment, "pages": pages, "minutes": MINUTES}
    return {
        "papers.html": render_page("quiz_papers.html", unbroken=_unbroken, **values),
        "key.html": render_page("quiz_key.html", **values),
        "answers.csv": blank_sheet(pages),
    }


def _unbroken(text: str) -> str:
    """A line must not end inside "w = 2" or "(1, 2)". TeX is left as it is."""
    return text if re.search(r"[$\\]", text) else _IN_A_FORMULA.sub("\N{NO-BREAK SPACE}", text)
