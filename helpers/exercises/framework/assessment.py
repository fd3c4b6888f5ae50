"""Run an exercise's cases on an answer and decide its points.

An answer earns nothing if it fails an ordinary case, half if it fails only an edge case or a
convention, and otherwise everything.
"""

import zlib
from collections.abc import Callable, Sequence

import numpy as np

from helpers.exercises.framework.call_guards import no_warnings
from helpers.exercises.framework.conventions import (
    changed_argument,
    foreign_randomness,
    unfair_draws,
)
from helpers.exercises.framework.declaration import Case, CaseMaker, Exercise
from helpers.exercises.framework.diagnosis import (
    Finding,
    diagnose,
    earlier_mistake,
    ends_the_exercise,
)
from helpers.exercises.framework.explaining import explain
from helpers.exercises.framework.observing import CALL_SECONDS, Answer, ReturnedFunction
from helpers.exercises.framework.trial import Trial, run_trial
from helpers.exercises.framework.verdict import Verdict

PARTIAL_SHARE = 0.5


def make_cases(maker: CaseMaker, label: str, seed: int = 0) -> list[Case]:
    return list(maker(np.random.default_rng([seed, zlib.crc32(label.encode())])))


def cases_of(
    exercise: Exercise, hidden: CaseMaker | None, seed: int = 0
) -> list[tuple[Case, bool]]:
    """Each case, and whether it is hidden, with the edge cases last.

    `seed` draws other hidden cases, so that tests can show that marks do not depend on luck.
    """
    with no_warnings():
        cases = [(case, False) for case in make_cases(exercise.cases, exercise.name)]
        if hidden is not None:
            cases += [(case, True) for case in make_cases(hidden, f"hidden {exercise.name}", seed)]
    return sorted(cases, key=lambda pair: pair[0].edge)


def assess(
    exercise: Exercise,
    answer: Answer,
    hidden: CaseMaker | None = None,
    *,
    call_seconds: float = CALL_SECONDS,
    is_wrong: Callable[[str], bool] = lambda name: False,
    cases: Sequence[tuple[Case, bool]] = (),
) -> Verdict:
    """`is_wrong` says whether the student's answer to another exercise earns nothing.

    `cases` are those of `cases_of`, from a caller who judges many answers on the same ones.
    """
    seconds = call_seconds * exercise.time_factor
    with no_warnings():
        trials: list[Trial] = []
        ending = None
        for case, is_hidden in cases or cases_of(exercise, hidden):
            if case.edge and any(_share(trial) == 0 for trial in trials):
                break
            trials.append(run_trial(exercise, answer, case, is_hidden, seconds))
            if ending := ends_the_exercise(trials[-1]):
                break

        if exercise.review and not ending:
            trials = exercise.review(trials, ReturnedFunction(answer, seconds))
        share = min(_share(trial) for trial in trials)
        findings = [ending] if ending else _findings(trials)
        if not ending and share == 0 and (earlier := earlier_mistake(findings[0].trial, is_wrong)):
            findings = [earlier]
        if not ending and share > 0:
            for breach in (changed_argument(trials), foreign_randomness(trials, answer, seconds)):
                if breach:
                    findings.append(breach)
                    share = min(share, PARTIAL_SHARE)
        if not findings and (bias := unfair_draws(trials, answer, seconds)):
            findings, share = [bias], PARTIAL_SHARE
        findings.sort(key=lambda finding: finding.mistake is None)
        return explain(exercise, share, trials, findings, with_hidden=hidden is not None)


def _share(trial: Trial) -> float:
    if trial.passed:
        return 1.0
    if trial.wrong and trial.wrong.share is not None:
        return trial.wrong.share
    failure = trial.outcome.failure
    if trial.outcome.borrowed or (failure and failure.kind == "crash"):
        return 0.0
    return PARTIAL_SHARE if trial.case.edge else 0.0


def _findings(trials: Sequence[Trial]) -> list[Finding]:
    ordinary = [trial for trial in trials if not trial.case.edge]
    if not all(trial.passed for trial in ordinary):
        finding = diagnose(ordinary)
        visible = [trial for trial in ordinary if not trial.hidden]
        if finding.mistake is None and len(visible) < len(ordinary) and not finding.trial.hidden:
            # A wrong formula may give pure rounding noise on a degenerate hidden case. The name
            # that the student saw in the notebook still stands.
            return [diagnose(visible)]
        return [finding]
    missed = dict.fromkeys(trial.case.description for trial in trials if not trial.passed)
    if not missed:
        return []
    whole = diagnose(trials)
    if whole.mistake:
        return [whole]
    # No one mistake explains every missed edge, so each may have a cause of its own.
    by_mistake: dict[str | None, Finding] = {}
    for description in missed:
        edge = [t for t in trials if t.case.edge and t.case.description == description]
        finding = diagnose(ordinary + edge)
        by_mistake.setdefault(finding.mistake, finding)
    return list(by_mistake.values())
