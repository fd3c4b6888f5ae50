"""Writes the lectures' practice questions: `python -m classroom.quizzes.practice`.

They are stored, because a handout has neither these questions nor the exercises of later weeks.
"""

import json
from collections import defaultdict
from typing import Any

from classroom.course.secret import seed_from
from classroom.quizzes.declaration import Calculation
from classroom.quizzes.pools import pool_of
from classroom.quizzes.versions import built_in_questions
from helpers.demos.shared.practice import FORMAT_VERSION, PRACTICE_FILE

_ROUNDS = 2
_SETS_OF_NUMBERS = 16


def practice_json() -> str:
    """The quizzes' calculations with numbers of their own, and other functions with a fault."""
    questions = [pair for pair in built_in_questions() if isinstance(pair[0], Calculation)]
    rounds: dict[int, list[list[Any]]] = defaultdict(lambda: [[] for _ in range(_ROUNDS)])
    for question, exercise in [*questions, *built_in_questions(["for_practice"])]:
        used: list[str] = []
        for number, asked in enumerate(rounds[exercise.lesson.lecture]):
            seed = seed_from(b"practice", question.name, number)
            item = pool_of(question, exercise, seed, _SETS_OF_NUMBERS, used).pick(seed)
            used.append(item.text)
            options = [[c.text, c.explanation, c.is_right] for c in item.choices]
            asked.append({"text": item.text, "options": options})
    lectures = {n: [q for asked in rounds[n] for q in asked] for n in sorted(rounds)}
    stored = {"version": FORMAT_VERSION, "lectures": lectures}
    return json.dumps(stored, ensure_ascii=False, indent=1) + "\n"


if __name__ == "__main__":
    PRACTICE_FILE.write_text(practice_json(), encoding="utf-8")
