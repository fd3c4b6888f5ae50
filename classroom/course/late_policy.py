"""What late work costs, by the policy or the nbgrader plugin of `nbgrader_config.py`."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from classroom.course.folder import Course

_OUR_PLUGIN = "classroom.stock.LatePenalty"


@dataclass(frozen=True)
class DailyRate:
    """Each day or part of a day past the grace period costs `percent_per_day` of the score."""

    percent_per_day: float = 0
    grace_minutes: float = 0

    def __post_init__(self) -> None:
        if not (0 <= self.percent_per_day <= 100 and self.grace_minutes >= 0):
            raise ValueError("percent_per_day runs from 0 to 100, and grace_minutes from 0 up.")

    def share(self, seconds_late: float) -> float:
        days = math.ceil(max(0.0, seconds_late - 60 * self.grace_minutes) / 86_400)
        return min(1.0, days * self.percent_per_day / 100)


class LatePolicy:
    def __init__(self, course: Course) -> None:
        self._config = config = course.config
        self.rate = course.settings("LatePolicy", DailyRate)
        self.follows_plugin = (
            config.AssignLatePenalties.get("plugin_class", _OUR_PLUGIN) != _OUR_PLUGIN
        )
        self.takes_all = config.LateSubmissionPlugin.get("penalty_method") == "zero"

    @property
    def is_set(self) -> bool:
        return self.follows_plugin or self.takes_all or self.rate.percent_per_day > 0

    def penalty(self, student: str, score: float, seconds_late: float) -> float:
        """The points that one notebook loses."""
        if seconds_late <= 0:
            return 0.0
        if self.follows_plugin:
            penalty = self._plugin.late_submission_penalty(student, score, seconds_late) or 0.0
        else:
            penalty = score if self.takes_all else score * self.rate.share(seconds_late)
        return round(min(max(penalty, 0.0), score), 4)

    @cached_property
    def _plugin(self) -> Any:
        from nbgrader.preprocessors import AssignLatePenalties

        step = AssignLatePenalties(config=self._config)
        step.init_plugin()
        return step.plugin_inst
