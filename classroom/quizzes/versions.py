"""An assignment's quiz, and its version for each student."""

import importlib
import pkgutil
import runpy
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from classroom.course.assignment import assignment_of
from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.secret import course_secret, seed_from
from classroom.gradebook.quizzes import Item, Paper
from classroom.quizzes import questions as own_questions
from classroom.quizzes.declaration import Question
from classroom.quizzes.pools import Pool, Unfit, pool_of
from helpers.demos.shared.practice import practice_texts
from helpers.exercises import Exercise
from helpers.exercises.framework.lookup import built_in_assignments, exercises_of

MINUTES = 10
SETS_OF_NUMBERS = 500
QUESTIONS_FILE = Path("private", "quiz.py")
# No vowel, so that a code is neither a word nor a month, and none that looks like a digit.
_CODE_LETTERS, _CODE_LENGTH = "CDFHJKLMNPRTVWX", 7
_NOTABLE_ADVANTAGE = 0.1


@dataclass(frozen=True)
class Quiz:
    assignment: str
    # By the question's name, in the order of the page.
    pools: Mapping[str, Pool]
    secret: bytes

    def paper(self, student: str) -> Paper:
        """It depends on nobody else. Its code changes with its questions and their choices."""
        items = tuple(self._item(name, "student", student) for name in self.pools)
        return Paper(self._code(student, repr(items)), student, items)

    def bank(self, size: int) -> list[list[Item]]:
        """For an LMS to pick from: each question with up to `size` different sets of numbers."""
        banks = []
        for name in self.pools:
            found: dict[str, Item] = {}
            for number in range(20 * size):
                item = self._item(name, "bank", number)
                found.setdefault(item.text, item)
                if len(found) == size:
                    break
            banks.append(list(found.values()))
        return banks

    def giveaways(self) -> Iterator[str]:
        """The questions whose mistakes are too few or too alike to hide the right choice."""
        for name, pool in self.pools.items():
            (cue, odds), chance = pool.best_guess, 1 / (pool.ways.shape[1] - 1)
            if odds > chance + _NOTABLE_ADVANTAGE:
                yield (
                    f"In {name}, a student who goes by a choice's {cue} alone is right in "
                    f"{odds:.0%} of the versions, and by chance in {chance:.0%}. Give it more "
                    "mistakes, more varied numbers or fewer choices."
                )

    def _item(self, name: str, *whose: str | int) -> Item:
        return self.pools[name].pick(seed_from(self.secret, "quiz", self.assignment, name, *whose))

    def _code(self, *content: str) -> str:
        rng = np.random.default_rng(seed_from(self.secret, "quiz code", self.assignment, *content))
        return "".join(rng.choice(list(_CODE_LETTERS), _CODE_LENGTH))


def quiz_of(course: Course, name: str) -> Quiz:
    """Our questions on the exercises that the notebook checks, then the instructor's."""
    assignment, secret = assignment_of(course, name), course_secret(course)
    path = assignment.folder / QUESTIONS_FILE
    with assignment.checks() as checks, chdir(assignment.folder):
        exercises = {check.exercise.name: check.exercise for check in checks.values()}
        with _explained(path, "it"):
            written = runpy.run_path(str(path)) if path.is_file() else {}
        # An instructor's exercise of the same name may do something else.
        ours = [q for q, on in built_in_questions() if exercises.get(on.name) is on]
        left_out = written.get("LEAVE_OUT", [])
        left_out = {left_out} if isinstance(left_out, str) else set(left_out)
        for unknown in sorted(left_out - {question.name for question, _ in built_in_questions()}):
            known = ", ".join(question.name for question in ours) or "none"
            raise CourseError(f"{path}: LEAVE_OUT names {unknown!r}. The questions are: {known}.")
        asked = {q.name: q for q in ours if q.name not in left_out}
        asked |= {q.name: q for q in questions_in(written)}
        if not asked:
            raise CourseError(f"{name} has no quiz questions. Write some in {path}.")
        pools = {}
        for question in asked.values():
            with _explained(path, f"the question {question.name}"):
                if question.exercise not in exercises:
                    raise Unfit(
                        f"{name} has no exercise {question.exercise!r}. It has: "
                        f"{', '.join(exercises) or 'none'}"
                    )
                seed = seed_from(secret, "quiz numbers", name, question.name)
                pools[question.name] = pool_of(
                    question, exercises[question.exercise], seed, SETS_OF_NUMBERS, practice_texts()
                )
    return Quiz(name, pools, secret)


def built_in_questions(modules: Sequence[str] = ()) -> list[tuple[Question, Exercise]]:
    """By default, those of the supervised quizzes."""
    sets = built_in_assignments()
    written = {found.name for found in pkgutil.iter_modules(own_questions.__path__)}
    exercises = {exercise.name: exercise for name in sets for exercise in exercises_of(name)}
    return [
        (question, exercises[question.exercise])
        for module in modules or [name for name in sets if name in written]
        for question in questions_in(
            vars(importlib.import_module(f"{own_questions.__name__}.{module}"))
        )
    ]


def questions_in(variables: Mapping[str, Any]) -> list[Question]:
    return [value for value in variables.values() if isinstance(value, Question)]


@contextmanager
def _explained(path: Path, what: str) -> Iterator[None]:
    try:
        yield
    except Unfit as error:
        raise CourseError(f"{path}: {what} cannot be asked: {error}.") from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = "".join([f", line {f.lineno}" for f in frames if f.filename == str(path)][-1:])
        raise CourseError(f"{path}{lines}: {what} fails with {error!r}.") from error
