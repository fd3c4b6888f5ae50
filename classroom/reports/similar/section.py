"""The listed pairs as the report shows them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from scipy.cluster.hierarchy import DisjointSet

from classroom.course.assignment import Assignment, assignment_of
from classroom.course.folder import Course
from classroom.gradebook.marks import Mark
from classroom.reports.similar.answers import Question, Submission, given_with, submission_of
from classroom.reports.similar.features import Features, Kind
from classroom.reports.similar.pairs import FULL_CLASS, Likeness, Pair, Profile, similar_pairs
from classroom.reports.similar.phrases import Span

# Beyond these, a pair is set side by side only if it has a student whom no earlier pair shows.
PAIRS_SHOWN = 100

# Pieces of an answer's text, each with whether it is shared.
MarkedText = list[tuple[str, bool]]


@dataclass(frozen=True)
class SideBySide:
    title: str
    is_code: bool
    kinds: list[Kind]
    # How many other students have the same wrong result, if these two have one.
    others_wrong: int | None
    texts: tuple[MarkedText, MarkedText]


@dataclass(frozen=True)
class ListedPair:
    names: tuple[str, str]
    evidence: float
    # For each kind of likeness, the number of answers that have it.
    counts: dict[Kind, int]
    answers: list[SideBySide]


@dataclass(frozen=True)
class Circle:
    """Submissions that listed pairs join, directly or through each other."""

    names: list[str]
    pairs: list[ListedPair]


@dataclass(frozen=True)
class SimilarWork:
    compared: int
    # Students whose work is there, but has no current grading to read it from.
    left_out: list[str]
    circles: list[Circle]

    @property
    def is_small_class(self) -> bool:
        return self.compared < FULL_CLASS


def similar_work(course: Course, name: str, marks: Sequence[Mark]) -> SimilarWork:
    assignment = assignment_of(course, name)
    given = given_with(course, assignment)
    features = Features(given)
    # A group has one submission, so its members are never a pair.
    graded = list({mark.holder: mark for mark in marks if mark.is_current}.values())
    submissions = [submission_of(course, assignment, given, mark) for mark in graded]
    pairs = similar_pairs([Profile.of([*features.passages(work)]) for work in submissions])

    names, joined = list(map(_name, graded)), DisjointSet(range(len(graded)))
    for pair in pairs:
        joined.merge(pair.first, pair.second)
    circles: dict[int, list[ListedPair]] = defaultdict(list)
    shown: set[int] = set()
    for rank, pair in enumerate(pairs):
        a, b = pair.first, pair.second
        answers = _side_by_side(assignment, features, pair, submissions[a], submissions[b])
        is_shown = rank < PAIRS_SHOWN or not shown >= {a, b}
        shown |= {a, b}
        counts = {k: len({x.question for x in pair.likenesses if x.kind == k}) for k in Kind}
        circles[joined[a]].append(
            ListedPair((names[a], names[b]), pair.evidence, counts, [*answers] if is_shown else [])
        )
    return SimilarWork(
        len(graded),
        [mark.student for mark in marks if mark.status != "missing" and not mark.is_current],
        [
            Circle([names[member] for member in sorted(joined.subset(root))], listed)
            for root, listed in circles.items()
        ],
    )


def _name(mark: Mark) -> str:
    return f"{mark.group.name} ({', '.join(mark.group.members)})" if mark.group else mark.name


def _side_by_side(
    assignment: Assignment, features: Features, pair: Pair, first: Submission, second: Submission
) -> Iterator[SideBySide]:
    by_question: dict[Question, list[Likeness]] = defaultdict(list)
    for likeness in sorted(pair.likenesses, key=lambda likeness: -round(likeness.evidence, 6)):
        by_question[likeness.question].append(likeness)
    for question, likenesses in by_question.items():
        shared = {feature for likeness in likenesses for feature in likeness.features}
        left, right = (
            _marked(answer.text, features.spans(question, answer, shared))
            for answer in (first[question], second[question])
        )
        others = {likeness.kind: likeness.others for likeness in likenesses}
        yield SideBySide(
            _title(assignment, question),
            question.is_code,
            [kind for kind in Kind if kind in others],
            others.get(Kind.WRONG_RESULT),
            (left, right),
        )


def _title(assignment: Assignment, question: Question) -> str:
    if not question.cell:
        return question.file
    title = assignment.title_of((question.file, question.cell))
    return f"{question.file}: {title}" if len(assignment.notebooks) > 1 else title


def _marked(text: str, spans: Sequence[Span]) -> MarkedText:
    is_shared = bytearray(len(text))
    for start, end in spans:
        is_shared[start:end] = b"\x01" * (end - start)
    for indent in re.finditer(r"\n\s*", text):
        is_shared[indent.start() : indent.end()] = bytes(len(indent[0]))
    runs = groupby(zip(text, is_shared, strict=True), key=lambda place: bool(place[1]))
    return [("".join(letter for letter, _ in run), shared) for shared, run in runs]
