"""What an answer has that another might share, leaving out all that the course gave everyone."""

import builtins
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from classroom.reports.similar.answers import Answer, Given, Question, Submission
from classroom.reports.similar.fragments import Fragments, names_bound
from classroom.reports.similar.phrases import Span, phrases_in, remarks_in, spans_of_phrases

# With less code than this, as in `return 0`, equal wrong results are no coincidence.
_FEWEST_FRAGMENTS = 6
# A sentence of a dozen words has fewer phrases than this, and anyone may write the same one.
_FEWEST_PHRASES = 24
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


class Kind(StrEnum):
    CODE = "code"
    COMMENTS = "comments"
    WORDING = "wording"
    WRONG_RESULT = "wrong result"


@dataclass(frozen=True)
class Passage:
    """A function, a paragraph or a result. A feature is a hash, which holds for this process."""

    question: Question
    kind: Kind
    features: set[int]


class Features:
    def __init__(self, given: Given) -> None:
        self._given_lines = {line.strip() for text in given.release for line in text.splitlines()}
        self._given_names = {"np", *dir(builtins)}.union(*map(names_bound, given.release))
        code = given.release | given.lecture_code
        self._given = _union(
            found for text in code for found in Fragments(text, self._given_names).by_function()
        )
        self._given |= _union(map(phrases_in, code | given.lecture_prose))

    def passages(self, submission: Submission) -> Iterator[Passage]:
        for question, answer in submission.items():
            seen: set[int] = set()  # What an answer repeats belongs to its first passage.
            for kind, found in self._found(question, answer):
                if features := found - self._given - seen:
                    yield Passage(question, kind, features)
                    seen |= features

    def spans(self, question: Question, answer: Answer, wanted: Container[int]) -> list[Span]:
        """Where these features stand in the answer's text. Spans may overlap."""
        fragments = self._fragments(question, answer)
        if fragments is None:
            return spans_of_phrases(answer.text, wanted)
        return fragments.spans(wanted) + spans_of_phrases(remarks_in(answer.text), wanted)

    def _found(self, question: Question, answer: Answer) -> Iterator[tuple[Kind, set[int]]]:
        fragments = self._fragments(question, answer)
        if fragments is None:
            yield from ((Kind.WORDING, paragraph) for paragraph in self._paragraphs(answer.text))
            return
        functions = fragments.by_function()
        yield from ((Kind.CODE, function) for function in functions)
        yield from ((Kind.COMMENTS, found) for found in self._paragraphs(remarks_in(answer.text)))
        if answer.wrong_result and sum(map(len, functions)) >= _FEWEST_FRAGMENTS:
            yield Kind.WRONG_RESULT, {hash(answer.wrong_result)}

    def _paragraphs(self, text: str) -> list[set[int]]:
        """Short ones are joined. A text that is short as a whole has none."""
        paragraphs, waiting = [], set[int]()
        for paragraph in _BLANK_LINE.split(text):
            waiting |= phrases_in(paragraph) - self._given
            if len(waiting) >= _FEWEST_PHRASES:
                paragraphs.append(waiting)
                waiting = set()
        return [*paragraphs[:-1], paragraphs[-1] | waiting] if paragraphs else []

    def _fragments(self, question: Question, answer: Answer) -> Fragments | None:
        """None for prose, and for code that is not Python, which is compared as prose is."""
        if not question.is_code:
            return None
        fragments = Fragments(answer.text, self._given_names, self._given_lines)
        return fragments if fragments.is_python else None


def _union(sets: Iterable[set[int]]) -> set[int]:
    return set().union(*sets)
