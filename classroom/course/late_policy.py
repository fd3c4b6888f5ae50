"""What late work costs, by `term.toml`, or by the policy or plugin of `nbgrader_config.py`."""

import math
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import Any

from classroom.course.configuration import follows_late_plugin
from classroom.course.folder import Course
from classroom.course.term import LateRules
from classroom.course.term_reading import read_term
from classroom.course.wording import counted

DAY_SECONDS = 86_400


@dataclass(frozen=True)
class DailyRate:
    """Each day or part of a day past the grace period costs `percent_per_day` of the score."""

    percent_per_day: float = 0
    grace_minutes: float = 0

    def __post_init__(self) -> None:
        if not (0 <= self.percent_per_day <= 100 and self.grace_minutes >= 0):
            raise ValueError("percent_per_day runs from 0 to 100, and grace_minutes from 0 up.")

    def share(self, seconds_late: float) -> float:
        days = math.ceil(max(0.0, seconds_late - 60 * self.grace_minutes) / DAY_SECONDS)
        return min(1.0, days * self.percent_per_day / 100)


class LatePolicy:
    def __init__(self, course: Course) -> None:
        self._config = config = course.config
        self._term = read_term(course)
        self._rules = rules = self._term.late if self._term else LateRules()
        stated = {"percent_per_day": rules.percent_per_day, "grace_minutes": rules.grace_minutes}
        self.rate = replace(
            course.settings("LatePolicy", DailyRate),
            **{name: float(value) for name, value in stated.items() if value is not None},
        )
        self.follows_plugin = follows_late_plugin(config)
        self.takes_all = config.LateSubmissionPlugin.get("penalty_method") == "zero"
        self._cap = 1.0 if rules.cap_percent is None else float(rules.cap_percent / 100)

    @property
    def is_set(self) -> bool:
        has_cutoff = self._rules.cutoff_days is not None
        return self.follows_plugin or self.takes_all or self.rate.percent_per_day > 0 or has_cutoff

    def penalty(self, student: str, score: float, seconds_late: float, slip_days: int = 0) -> float:
        """The points that one notebook loses."""
        if self.is_past_cutoff(seconds_late):
            return round(max(score, 0.0), 4)
        if (seconds := seconds_late - slip_days * DAY_SECONDS) <= 0:
            return 0.0
        if self.follows_plugin:
            penalty = self._plugin.late_submission_penalty(student, score, seconds) or 0.0
        else:
            penalty = score if self.takes_all else score * self.rate.share(seconds)
        return round(min(max(penalty, 0.0), score * self._cap), 4)

    def is_past_cutoff(self, seconds_late: float) -> bool:
        days = self._rules.cutoff_days
        return days is not None and seconds_late > days * DAY_SECONDS + self._grace_seconds

    def slip_days(self, assignment: str) -> int:
        """The most that a student may spend on this assignment."""
        part = self._term.parts.get(assignment) if self._term else None
        if part is None or not part.weight:
            return 0
        budget = self._rules.slip_days
        return budget if part.slip_days is None else min(budget, part.slip_days)

    def open_for(self, assignment: str) -> timedelta:
        """How long after its deadline work can earn anything.

        Where nothing ends that, it is until the penalty stops growing.
        """
        days, rate = float(self.slip_days(assignment)), self.rate.percent_per_day
        is_daily = rate > 0 and not (self.follows_plugin or self.takes_all)
        runs_out = self._cap == 1 and (is_daily or self.takes_all)
        days += max(0, math.ceil(round(100 * self._cap / rate, 9)) - 1) if is_daily else 0
        if (cutoff := self._rules.cutoff_days) is not None:
            days = min(days, float(cutoff)) if runs_out else float(cutoff)
        return timedelta(days=days, seconds=self._grace_seconds)

    def in_words(self) -> list[str]:
        rules, rate = self._rules, self.rate
        if self.follows_plugin or self.takes_all:
            words = ["Late penalties follow the course's nbgrader plugin."]
        elif rate.percent_per_day:
            words = [
                f"After {rate.grace_minutes:g} minutes of grace, each day or part of a day costs "
                f"{rate.percent_per_day:g}% of the score."
            ]
        else:
            words = [] if self.is_set else ["Late work loses nothing."]
        if self._cap < 1:
            words.append(f"That takes at most {100 * self._cap:g}%.")
        if rules.slip_days:
            words.append(
                f"Each student has {counted(rules.slip_days, 'slip day')} for the term: free late "
                "days, which the course grade places where they help most."
            )
        if rules.cutoff_days is not None:
            days = float(rules.cutoff_days)
            late = f"more than {days:g} day{'s' * (days != 1)} late" if days else "late"
            even = ", even with slip days" * bool(rules.slip_days)
            words.append(f"Work that is {late} earns nothing{even}.")
        return words

    @property
    def _grace_seconds(self) -> float:
        return 60 * self.rate.grace_minutes

    @cached_property
    def _plugin(self) -> Any:
        from nbgrader.preprocessors import AssignLatePenalties

        step = AssignLatePenalties(config=self._config)
        step.init_plugin()
        return step.plugin_inst
