"""The course's own questions, over thousands of versions."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from classroom.quizzes import exact, fraction, rounded
from classroom.quizzes.declaration import WrongLine
from classroom.quizzes.pools import pool_of
from classroom.quizzes.practice import practice_json
from classroom.quizzes.versions import SETS_OF_NUMBERS, built_in_questions
from helpers.demos import practice
from helpers.demos.shared.practice import PRACTICE_FILE, practice_texts
from tests.classroom.quizzes.by_hand import numbers, solved
from tests.lectures.running import lecture_paths, read_cells

QUESTIONS = {question.name: (question, exercise) for question, exercise in built_in_questions()}
SEEDS = 2000
# Sampling alone moves a share by about 0.01.
MOST_ADVANTAGE = 0.055


@cache
def kin(one, other):
    pairs = zip(numbers(one), numbers(other), strict=True)
    return sum(abs(a) in (abs(b), abs(2 * b), abs(b / 2)) for a, b in pairs)


@cache
def roundness(text):
    decimals = sum(len(digits.rstrip("0")) for digits in re.findall(r"\.(\d+)", text))
    return decimals + sum(len(under) + 1 for under in re.findall(r"/(\d+)", text))


CUES = {
    "place": lambda text, texts: texts.index(text),
    "value": lambda text, texts: numbers(text),
    "size": lambda text, texts: sum(map(abs, numbers(text))),
    "length": lambda text, texts: len(text),
    "roundness": lambda text, texts: roundness(text),
    "likeness": lambda text, texts: sum(kin(text, other) for other in texts if other != text),
}


def best_guess(items, cue):
    """How often the best rule "take the k-th by this cue" is right. A tie is broken by lot."""
    wins = np.zeros(len(items[0].choices))
    for item in items:
        texts = [choice.text for choice in item.choices]
        key = cue(item.lettered[item.key].text, texts)
        places = [k for k, seen in enumerate(sorted(cue(t, texts) for t in texts)) if seen == key]
        wins[places] += 1 / len(places)
    return wins.max() / len(items)


@pytest.mark.slow
@pytest.mark.parametrize("name", QUESTIONS)
def test_one_choice_is_right_and_nothing_gives_it_away(name):
    question, exercise = QUESTIONS[name]
    pool = pool_of(question, exercise, 1, SETS_OF_NUMBERS // 2)
    items = [pool.pick(seed) for seed in range(SEEDS)]
    is_code = isinstance(question, WrongLine)
    messages = {mistake.id: mistake.message for mistake in exercise.mistakes}
    for item in items:
        assert sum(choice.is_right for choice in item.choices) == 1
        assert len({tuple(numbers(c.text)) for c in item.choices}) == len(item.choices) >= 3
        assert all(messages[c.mistake] in c.feedback for c in item.choices if not c.is_right)
    for item in {item.text: item for item in items}.values():
        if is_code:
            assert spoilt_lines(item, question.code) == [item.lettered[item.key].text]
        else:
            assert numbers(item.lettered[item.key].text) == solved(item), item.text
    chance = 1 / len(items[0].choices)
    for cue in ["place", "length"] if is_code else CUES:
        seen = list(map(with_lines_as_choices, items)) if is_code else items
        assert best_guess(seen, CUES[cue]) < chance + MOST_ADVANTAGE, cue
    shares = np.array(list(Counter(item.text for item in items).values())) / SEEDS
    assert shares @ shares < 1 / 20, "two students too often have the same numbers"


@cache
def with_lines_as_choices(item):
    lines = re.findall(r"^\d +(.*)", item.text, re.MULTILINE)
    pairs = zip(item.choices, lines, strict=True)
    return replace(item, choices=tuple(replace(choice, text=line) for choice, line in pairs))


def spoilt_lines(item, code):
    listing = item.text.split("```")[1].strip("\n").splitlines()
    pairs = zip(listing, code.splitlines(), strict=True)
    return [f"line {shown[0]}" for shown, right in pairs if shown[3:] != right]


def test_without_the_weights_a_guesser_would_be_noticed(monkeypatch):
    monkeypatch.setattr("classroom.quizzes.pools.balanced", lambda _, start: start / start.sum())
    pool = pool_of(*QUESTIONS["mean_squared_error"], 1, 50)
    assert best_guess([pool.pick(seed) for seed in range(300)], CUES["value"]) > 0.4


@pytest.mark.parametrize("assignment", [f"ps{number}" for number in range(1, 7)])
def test_each_set_has_four_calculations_and_a_function(assignment):
    kinds = [isinstance(question, WrongLine) for question, _ in built_in_questions([assignment])]
    assert kinds == [False] * 4 + [True]


@pytest.mark.parametrize(
    ("style", "value", "text"),
    [
        (exact, -1e-12, "0"),
        (exact, -0.1 - 0.2, "−0.3"),
        (exact, 1 / 3, None),
        (fraction, -2 / 6, "−1/3"),
        (fraction, 2**0.5, None),
        (rounded, -0.001, "0.00"),
        (rounded, -0.125, "−0.13"),
    ],
)
def test_numbers_are_printed_as_by_hand(style, value, text):
    assert style(value) == text


def test_the_stored_practice_is_up_to_date():
    is_current = PRACTICE_FILE.read_text(encoding="utf-8") == practice_json()
    assert is_current, "run python -m classroom.quizzes.practice"


def test_the_lectures_offer_all_of_it_and_no_function_of_a_quiz():
    cells = [cell.source for path in lecture_paths() for cell in read_cells(path)]
    offered = [int(found[1]) for cell in cells if (found := re.fullmatch(r"practice\((.)\)", cell))]
    asked = [question.text for number in offered for question in practice(number).questions]
    assert len(asked) == len(practice_texts()) == 2 * len(QUESTIONS)
    assert not any(":--" in text for text in asked)
    supervised = {q.exercise for q, _ in QUESTIONS.values() if isinstance(q, WrongLine)}
    shown = set(re.findall(r"def (\w+)\(", "".join(asked)))
    assert len(shown) == 6 and not shown & supervised


@pytest.mark.parametrize("name", ["mean_squared_error", "estimating_gravity"])
def test_numbers_that_are_public_are_never_asked(name):
    public = {form.text for form in pool_of(*QUESTIONS[name], 1, 10).forms}
    assert not public & {form.text for form in pool_of(*QUESTIONS[name], 1, 10, public).forms}
