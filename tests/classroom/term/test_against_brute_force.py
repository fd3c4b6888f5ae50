"""Seeded terms, graded by the commands and by a model that tries every use and shares no code."""

import itertools
import json
import math
import random
from datetime import datetime, timedelta
from fractions import Fraction

import pytest

from classroom.gradebook.best_use import Candidate, Choice, best_use
from tests.classroom.courses import copy_course, mlcourse
from tests.classroom.term.small_term import LABS, OUT_OF, hand_in, sheet, stamp, write_policy

CLASS = [f"s{n}" for n in range(12)]
BOUNDARIES = {"A": 75, "B": 50, "C": 25, "F": 0}
DUE, MINUTES_A_DAY = datetime(2025, 1, 10, 12), 1440


def brute_force(rules, work):
    """The best percentage and the fewest slip days for it.

    `work` has the share and the minutes late of each part that is not excused.
    """

    def share(part, slip):
        earned, minutes = work[part]
        days = max(0, math.ceil(Fraction(minutes - rules["grace"], MINUTES_A_DAY)))
        lost = min(max(0, days - slip) * rules["rate"], rules["cap"])
        return 0 if days > rules["cutoff"] else earned * Fraction(100 - lost, 100)

    weights, results = rules["weights"], []
    pools = [(pool, [p for p in pool if p in work], drops) for pool, drops in rules["pools"]]
    pools = [(sum(weights[p] for p in pool), left, drops) for pool, left, drops in pools if left]
    ways_to_keep = [
        [
            kept
            for count in range(max(1, len(left) - drops), len(left) + 1)
            for kept in itertools.combinations(left, count)
        ]
        for _, left, drops in pools
    ]
    for days in itertools.product(*(range(rules["most"][lab] + 1) for lab in LABS)):
        if sum(days) <= rules["slip"]:
            shares = {p: share(p, dict(zip(LABS, days, strict=True)).get(p, 0)) for p in work}
            for keeping in itertools.product(*ways_to_keep):
                total = sum(
                    Fraction(weight * sum(weights[p] * shares[p] for p in kept))
                    / sum(weights[p] for p in kept)
                    for (weight, _, _), kept in zip(pools, keeping, strict=True)
                )
                results.append((100 * total / sum(weight for weight, _, _ in pools), -sum(days)))
    return max(results)[0], -max(results)[1]


def drawn_rules(rng):
    cuts = sorted(rng.sample(range(1, 100), 4))
    parts, size = [*rng.sample(LABS, 4), "exam"], rng.randint(2, 5)
    pools = [pool for pool in (parts[:size], parts[size:]) if pool]
    return {
        "weights": dict(
            zip(parts, (b - a for a, b in itertools.pairwise([0, *cuts, 100])), strict=True)
        ),
        "pools": [(pool, rng.randrange(len(pool))) for pool in pools],
        "rate": rng.choice([5, 10, 25, 40]),
        "grace": rng.choice([0, 15]),
        "cap": rng.choice([30, 50, 100]),
        "cutoff": rng.randint(2, 6),
        "slip": rng.randint(1, 4),
        "most": {lab: rng.choice([0, 1, 4, 4]) for lab in LABS},
    }


def policy_text(rules):
    weights, most = rules["weights"], rules["most"]
    lines = ["version = 1", "start = 2025-01-06", 'timezone = "UTC"', "[assignments]"]
    lines += [f"{p} = {{weight = {weights[p]}, due = {DUE}, slip_days = {most[p]}}}" for p in LABS]
    lines += ["[exams]", f"exam = {{weight = {weights['exam']}}}", "[drop]"]
    lines += [f"{pool[0]}s = {{lowest = {n}, of = {pool}}}" for pool, n in rules["pools"]]
    lines += ["[late]", f"percent_per_day = {rules['rate']}", f"grace_minutes = {rules['grace']}"]
    lines += [f"cap_percent = {rules['cap']}", f"cutoff_days = {rules['cutoff']}"]
    lines += [f"slip_days = {rules['slip']}", "[grades]"]
    return "\n".join(lines + [f"{name} = {least}" for name, least in BOUNDARIES.items()])


@pytest.fixture(scope="module")
def marked(small_course, tmp_path_factory):
    course, rng = copy_course(small_course, tmp_path_factory.mktemp("m") / "c"), random.Random(0)
    points = {
        lab: {s: Fraction(rng.randint(0, 200), 10) for s in CLASS if rng.random() < 0.9}
        for lab in LABS
    }
    for lab in LABS:
        hand_in(course, lab, {student: float(n) for student, n in points[lab].items()})
    return course, points


@pytest.mark.parametrize(
    "seed", [*range(2), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 30))]
)
def test_a_seeded_term(marked, tmp_path, seed):
    course, points, rng = copy_course(marked[0], tmp_path / "c"), marked[1], random.Random(seed)
    rules, work = drawn_rules(rng), {student: {} for student in CLASS}
    write_policy(course, text=policy_text(rules))
    helped, hours = rng.sample(CLASS, 3), rng.choice([5, 24, 48])
    mlcourse(course, "accommodate", *helped, f"+{hours} hours")
    for lab, student in itertools.product(LABS, CLASS):
        minutes = rng.randint(-1, 5) * MINUTES_A_DAY + rng.choice([0, 1, 15, 16, 700])
        if student in points[lab]:
            stamp(course, lab, student, DUE + timedelta(minutes=minutes))
        earned = points[lab].get(student, Fraction()) / OUT_OF
        work[student][lab] = earned, minutes - 60 * hours * (student in helped)
    for lab, student in rng.sample(list(itertools.product(LABS, CLASS)), 3):
        mlcourse(course, "excuse", lab, student)
        del work[student][lab]
    cells = {student: rng.choice([*range(0, 61, 7), "absent", "EX"]) for student in CLASS}
    for student, cell in cells.items():
        work[student] |= (
            {} if cell == "EX" else {"exam": (Fraction(cell != "absent" and cell, 60), 0)}
        )
    rows = (f"{student},{cell}" for student, cell in cells.items())
    mlcourse(course, "scores", "exam", sheet(course, "id,exam/60", *rows))

    found = {g["student"]: g for g in json.loads(mlcourse(course, "marks", "--all", "--json"))}
    for student in CLASS:
        percent, days = brute_force(rules, work[student])
        letter = next(name for name, least in BOUNDARIES.items() if percent >= least)
        got = [found[student][key] for key in ("exact_percent", "slip_days", "grade", "final")]
        assert got == [str(percent), days, letter, True], (student, rules, work[student])


def test_with_unequal_weights_the_lowest_share_is_not_always_the_one_to_drop():
    marks = {"a": (50, "0.8"), "b": (45, "0.4"), "c": (5, "0.2")}
    candidates = {n: Candidate(Fraction(w), [Fraction(share)]) for n, (w, share) in marks.items()}
    assert best_use([Choice(Fraction(100), candidates, 1)], 0) == {"a": 0, "b": None, "c": 0}
