"""One question's answers, with the tallies that every screen needs kept up to date."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping

from classroom.marking.answers import Answer, Entry


class Pile:
    def __init__(self, answers: Mapping[str, Answer]) -> None:
        self.answers = answers
        self.of_student = {entry.student: a for a in answers.values() for entry in a.entries}
        self.comments: Counter[str] = Counter()
        self._unmarked: list[str] = []
        self._comment_on: dict[str, str] = {}
        for answer in answers.values():
            self.recount(answer)

    @property
    def marked(self) -> int:
        return len(self.answers) - len(self._unmarked)

    def entry_of(self, student: str) -> Entry | None:
        entries = self.of_student[student].entries if student in self.of_student else []
        return next((entry for entry in entries if entry.student == student), None)

    def recount(self, answer: Answer) -> None:
        """Call it whenever the answer's mark has changed."""
        place = bisect_left(self._unmarked, answer.id)
        was_unmarked = self._unmarked[place : place + 1] == [answer.id]
        self._unmarked[place : place + was_unmarked] = [] if answer.is_marked else [answer.id]
        if before := self._comment_on.pop(answer.id, ""):
            self.comments[before] -= 1
            if not self.comments[before]:
                del self.comments[before]
        if (mark := answer.mark) and mark.comment:
            self._comment_on[answer.id] = mark.comment
            self.comments[mark.comment] += 1

    def unmarked(self, after: str) -> Iterator[Answer]:
        """In order of id: those that follow `after`, and then the rest."""
        start, count = bisect_right(self._unmarked, after), len(self._unmarked)
        return (self.answers[self._unmarked[(start + k) % count]] for k in range(count))
