"""Who marks which answer, and every write. A write that rests on an old view is refused."""

import time
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from classroom.course.assignment import Assignment
from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.submissions import work_in
from classroom.gradebook.database import Book
from classroom.gradebook.hand_marks import HandMark, rescore, save_hand_mark
from classroom.gradebook.markers import packets
from classroom.gradebook.results import Record
from classroom.gradebook.rubrics import Item, rubrics, save_rubric
from classroom.marking.answers import Answer, AnswerReader, Entry
from classroom.marking.piles import Pile
from classroom.marking.questions import Question, questions_of
from classroom.marking.work import computed_folder

INSTRUCTOR = "instructor"
# After this long without a sign of life, a marker's answer may go to another.
HOLD_SECONDS = 20 * 60
LONGEST_TEXT = 10_000
MOST_ITEMS = 100


class Conflict(CourseError):
    """The answer, its mark or the rubric item is no longer as the marker saw it."""


@dataclass(frozen=True)
class _Change:
    question: str
    answer: str
    state_after: str
    before: Mapping[str, tuple[HandMark | None, str]]


class Desk:
    """It answers from memory, and reads the gradebook again once another program has written."""

    def __init__(self, course: Course, book: Book, assignment: Assignment) -> None:
        self.course, self.book, self.name = course, book, assignment.name
        self._assignment = assignment
        self.questions = {question.id: question for question in questions_of(assignment)}
        self.reader = AnswerReader(course, assignment)
        self.rubrics: dict[str, list[Item]] = {}
        self.piles: dict[str, Pile] = {}
        self.in_packets: dict[str, str] = {}
        # Whose each answer was when it was shown, to find its successor.
        self.shown_for: dict[str, str] = {}
        self._seen: object = None
        self._held: dict[str, tuple[str, float]] = {}
        self._changes: dict[str, list[_Change]] = defaultdict(list)
        self.refresh()

    def refresh(self, force: bool = False) -> None:
        seen = self.book.outside_changes()
        if seen == self._seen and not force:
            return
        stored = rubrics(self.book, self.name)
        self.rubrics = {key: stored.get(key, q.scheme) for key, q in self.questions.items()}
        answers = self.reader.read(self.book, self.rubrics)
        self.piles = {question: Pile(found) for question, found in answers.items()}
        dealt = packets(self.book, self.name).values()
        self.in_packets = {answer: packet.marker for packet in dealt for answer in packet.reserved}
        self._seen = seen

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of it is saved, or none."""
        try:
            self.book.begin_writing()
            self.refresh()
            yield
            self.book.commit()
        except Conflict:
            self.book.roll_back()
            raise
        except BaseException:
            self.book.roll_back()
            self._seen = None  # What is in memory may be ahead of the gradebook.
            raise

    def question(self, question_id: Any) -> Question:
        if not isinstance(question_id, str) or question_id not in self.questions:
            raise CourseError(f"{self.name} has no question {question_id!r}.")
        return self.questions[question_id]

    def next_unmarked(self, question: Question, marker: str, after: str = "") -> Answer | None:
        """The answer is then held for this marker. Flagged ones go to the instructor alone."""
        others, dealt = self.held_by_others(marker), self.in_packets
        free = (
            answer
            for answer in self.piles[question.id].unmarked(after)
            if answer.id not in others
            and marker == (INSTRUCTOR if answer.is_flagged else dealt.get(answer.id, marker))
        )
        found = next(free, None)
        self.hold(marker, found)
        return found

    def hold(self, marker: str, answer: Answer | None) -> None:
        self._held[marker] = answer.id if answer else "", time.monotonic() + HOLD_SECONDS

    def held_by_others(self, marker: str) -> dict[str, str]:
        held = self._held.items()
        return {
            answer: who for who, (answer, end) in held if who != marker and end > time.monotonic()
        }

    def save(self, question: Question, answer_id: str, seen: str, mark: HandMark) -> None:
        with self.writing():
            answer = self._as_seen(question, answer_id, seen)
            before = {entry.student: (entry.mark, entry.comment) for entry in answer.entries}
            self.apply(question, answer.entries, mark)
        self._changes[mark.marker].append(_Change(question.id, answer.id, answer.state, before))

    def undo(self, marker: str) -> tuple[Question, Answer]:
        if not self._changes[marker]:
            raise CourseError("There is nothing to undo.")
        change = self._changes[marker].pop()
        question = self.questions[change.question]
        with self.writing():
            answer = self._as_seen(question, change.answer, change.state_after)
            for entry in answer.entries:
                self._write(question, entry, *change.before[entry.student])
        return question, answer

    def apply(self, question: Question, entries: Sequence[Entry], mark: HandMark | None) -> None:
        """Only inside `writing`."""
        # From its first use, the rubric no longer follows the mark scheme.
        save_rubric(self.book, self.name, question.id, self.rubrics[question.id])
        for entry in entries:
            self._write(question, entry, mark, mark.comment if mark else "")

    def mark_from(self, question: Question, sent: Any, marker: str) -> HandMark:
        """A mark as a page sends it, checked."""
        known = {item.id for item in self.rubrics[question.id]}
        match sent:
            case {
                "items": list(items),
                "adjustment": points,
                "comment": str(comment),
                "flagged": bool(flagged),
            } if all(isinstance(item, str) and item in known for item in items):
                mark = HandMark(
                    tuple(sorted(set(items))), _points(points), _text(comment), flagged, marker
                )
            case _:
                raise CourseError("This is not a mark for this question.")
        if question.is_function and not mark.comment and not mark.flagged:
            raise CourseError("Give a reason for a function's mark. The student will see it.")
        return mark

    def add_item(self, question: Question, points: Any, text: Any) -> Item:
        """Only inside `writing`. An equal item is not added twice."""
        item, rubric = _item(uuid.uuid4().hex[:8], points, text), self.rubrics[question.id]
        if same := [old for old in rubric if (old.points, old.text) == (item.points, item.text)]:
            return same[0]
        if len(rubric) >= MOST_ITEMS:
            raise CourseError(f"A rubric holds at most {MOST_ITEMS} items.")
        self.rubrics[question.id] = [*rubric, item]
        save_rubric(self.book, self.name, question.id, self.rubrics[question.id])
        return item

    def change_item(self, question: Question, seen: Item, points: Any, text: Any) -> None:
        """Every mark that has the item follows, also on work that is not current."""
        with self.writing():
            before = self.rubrics[question.id]
            if seen not in before:
                raise Conflict("Somebody else has changed this item. It is now as shown.")
            changed = _item(seen.id, points, text)
            after = [changed if item == seen else item for item in before]
            save_rubric(self.book, self.name, question.id, after)
            rescore(self.book, self._assignment, question.key, before, after)
            self.refresh(force=True)

    def lacking_outputs(self) -> dict[str, Record]:
        """Those with an answer to mark and no saved outputs, in the order of marking."""
        entries = (
            e for pile in self.piles.values() for a in pile.unmarked("") for e in a.entries[:1]
        )
        return {
            entry.student: entry.record
            for entry in entries
            if self.reader.paper(entry.student, entry.record).lacks_outputs
            and not computed_folder(self.course, self.name, entry.record).is_dir()
        }

    def is_unchanged_on_disk(self, entry: Entry) -> bool:
        folder = self.course.submitted / entry.student / self.name
        return work_in(self.course, folder).digest == entry.record.work.digest

    def _as_seen(self, question: Question, answer_id: str, seen: str) -> Answer:
        answer = self.piles[question.id].answers.get(answer_id)
        if answer and not self.is_unchanged_on_disk(answer.entries[0]):
            self.refresh(force=True)  # Work can be put into submitted/ by hand.
            answer = self.piles[question.id].answers.get(answer_id)
        if answer is None:
            raise Conflict(
                "Your mark was not saved: this answer has been replaced, or awaits regrading."
            )
        if answer.state != seen:
            raise Conflict(
                "Your mark was not saved: this answer's mark, or whom it is for, has changed."
            )
        return answer

    def _write(self, question: Question, entry: Entry, mark: HandMark | None, comment: str) -> None:
        rubric = self.rubrics[question.id]
        entry.cell = save_hand_mark(
            self.book, self.name, entry.student, entry.cell, entry.version, mark, rubric, comment
        )
        entry.mark, entry.comment = mark, comment
        pile = self.piles[question.id]
        pile.recount(pile.of_student[entry.student])


def _item(item_id: str, points: Any, text: Any) -> Item:
    if not isinstance(text, str) or not text.strip():
        raise CourseError("A rubric item needs some words.")
    return Item(item_id, _points(points), _text(text))


def _points(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= 1000:
        raise CourseError(f"{value!r} is not a number of points.")
    return round(float(value), 4)


def _text(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise CourseError(f"A text may have at most {LONGEST_TEXT:,} characters.")
    return text.strip().encode(errors="replace").decode()
