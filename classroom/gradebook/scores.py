"""Marks that come from a sheet: an exam's, or those of a quiz that was sat in the LMS."""

from dataclasses import dataclass
from fractions import Fraction

from classroom.gradebook.database import Book


@dataclass(frozen=True)
class Score:
    # None for a student who was absent.
    points: Fraction | None
    out_of: Fraction = Fraction(1)


ABSENT = Score(None)


def scores(book: Book, part: str) -> dict[str, Score]:
    return {
        student: ABSENT if value == "absent" else Score(*map(Fraction, value))
        for student, value in book.stored("score", part).items()
    }


def save_score(book: Book, part: str, student: str, score: Score | None) -> None:
    value = score and ("absent" if score == ABSENT else [str(score.points), str(score.out_of)])
    book.store("score", part, student, value)
