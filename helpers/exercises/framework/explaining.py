"""Put findings into words. Of a hidden case, nothing but its description gets through."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.exercises.framework.declaration import Exercise
from helpers.exercises.framework.diagnosis import Finding
from helpers.exercises.framework.plain_values import Opaque, numbers_in
from helpers.exercises.framework.trial import Trial
from helpers.exercises.framework.verdict import Verdict

ITEMS_SHOWN = 8
_NUMBER = re.compile(r"(?<!\w)-?\d[\d.]*(?:e[-+]?\d+)?")
WITHOUT_EXAMPLE = ("not-implemented", "calls-reference", "unfair-draws")


def explain(
    exercise: Exercise,
    share: float,
    trials: Sequence[Trial],
    findings: Sequence[Finding],
    with_hidden: bool,
) -> Verdict:
    points = round(float(exercise.points * share), 4)
    reported = findings[0].trial if findings and not findings[0].trial.passed else trials[-1]
    score = (reported.score.name, reported.score.value) if reported.score else None
    if not findings:
        cases = "every case" if with_hidden else "every visible case"
        remarks = [str(trial.remark) for trial in trials if trial.remark]
        message = " ".join([f"`{exercise.name}` passes {cases}.", *remarks[-1:]])
        printed = tuple(_printed(trials[0], with_hidden))
        return Verdict(
            exercise.name, points, exercise.points, None, message, with_hidden, printed, score=score
        )
    first = findings[0]
    measured = f" {reported.score}" if first.trial.passed and reported.score else ""
    return Verdict(
        exercise.name,
        points,
        exercise.points,
        first.mistake,
        _sentences(first) + measured,
        with_hidden,
        example=()
        if first.mistake in WITHOUT_EXAMPLE
        else tuple(_example(first.trial, with_hidden)),
        also=tuple(_sentences(finding) for finding in findings[1:]),
        lesson=(first.lesson.lecture, first.lesson.section) if first.lesson else None,
        fingerprint=_fingerprint(trials),
        score=score,
    )


def _fingerprint(trials: Sequence[Trial]) -> str:
    digest = hashlib.sha256()
    for trial in trials:
        if not trial.passed:
            # Five digits, so that one wrong formula summed in two orders still agrees.
            values = " ".join(f"{v + 0.0:.4e}" for v in numbers_in(trial.result)[:200].round(9))
            digest.update(f"{trial.case.description}|{trial.raised}|{values}\n".encode())
    return digest.hexdigest()[:16]


def _sentences(finding: Finding) -> str:
    trial = finding.trial
    sentences = [f"`{trial.exercise.name}` {finding.message}"]
    if trial.wrong and trial.wrong.share is not None:
        sentences.append(str(trial.wrong))  # A tier's message reports a score, never an input.
    elif not trial.passed and finding.mistake not in WITHOUT_EXAMPLE:
        if trial.hidden:
            sentences.append(f"It fails on a hidden case: {trial.case.description}.")
        elif trial.case.edge:
            sentences.append(f"It fails on an edge case: {trial.case.description}.")
    if finding.lesson:
        sentences.append(str(finding.lesson))
    return " ".join(sentences)


def _example(trial: Trial, with_hidden: bool) -> list[tuple[str, str]]:
    exercise, failure = trial.exercise, trial.outcome.failure
    rows = []
    if not trial.hidden and not (trial.wrong and trial.wrong.share is not None):
        arguments = zip(exercise.parameters, trial.args, strict=False)
        rows.append(("input", "\n".join(_labelled(name, arg) for name, arg in arguments)))
        if not trial.passed:
            expected = trial.case.result_of(exercise.reference)
            if not callable(expected):
                rows.append(("one right result" if exercise.judge else "expected", _show(expected)))
            if not failure:
                rows.append(("your result", _show(trial.result)))
        if trial.wrong and (exercise.judge or not isinstance(trial.result, float)):
            rows.append(("seen", str(trial.wrong)))
        if failure and failure.kind == "exception":
            # The answer has seen hidden cases by now, and its words may hold their numbers.
            words = _NUMBER.sub("…", failure.message) if with_hidden else failure.message
            rows.append(("error", f"{failure.type_name}: {words}"))
    if failure and failure.line:
        rows.append((f"line {failure.line_number}, in {failure.function}", failure.line))
    return rows + _printed(trial, with_hidden)


def _printed(trial: Trial, with_hidden: bool) -> list[tuple[str, str]]:
    lines = [] if with_hidden else trial.outcome.printed_text.strip("\n").splitlines()
    text = "\n".join(lines[:ITEMS_SHOWN] + ["..."] * (len(lines) > ITEMS_SHOWN))
    return [("it printed", text)] if text.strip() else []


def _labelled(name: str, value: Any) -> str:
    return f"{name} = " + _show(value).replace("\n", "\n" + " " * (len(name) + 3))


def _show(value: Any) -> str:
    if isinstance(value, np.ndarray):
        with np.printoptions(
            precision=7, threshold=40, edgeitems=3, linewidth=70, suppress=False, legacy=False
        ):
            return np.array2string(value, separator=", ")
    if isinstance(value, list | tuple):
        items = [_show(item) for item in value[:ITEMS_SHOWN]] + ["..."] * (len(value) > ITEMS_SHOWN)
        inside = ", ".join(items)
        if len(inside) > 70 or "\n" in inside:
            inside = ",\n".join(items).replace("\n", "\n ")
        return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
    if isinstance(value, float):
        return f"{value:.9g}"
    if isinstance(value, Opaque):
        return f"<{value.type_name}>"
    if isinstance(value, np.random.Generator):
        return "<a random generator>"
    if callable(value):
        return f"<{(value.__doc__ or 'a function').splitlines()[0].rstrip('.')}>"
    return str(value)
