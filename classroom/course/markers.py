"""The lines that fence in solutions, hidden tests and mark schemes.

An instructor may have other words for them. Those become nbgrader's usual ones when a notebook is
read, so that no other code has to know.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from traitlets.config import Config

from classroom.course.configuration import setting

_SETTINGS = {
    "SOLUTION": "ClearSolutions.{}_solution_delimeter",
    "HIDDEN TESTS": "ClearHiddenTests.{}_test_delimeter",
    "MARK SCHEME": "ClearMarkScheme.{}_mark_scheme_delimeter",
}
# By setting, nbgrader's usual words.
USUAL = {
    name.format(end.lower()): f"{end} {region}"
    for region, name in _SETTINGS.items()
    for end in ("BEGIN", "END")
}


@dataclass(frozen=True)
class Markers:
    # The usual words, by the instructor's own.
    own: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, config: Config) -> "Markers":
        words = {setting(config, name, usual): usual for name, usual in USUAL.items()}
        return cls({own: usual for own, usual in words.items() if own != usual})

    def usual(self, text: str) -> str:
        return "\n".join(map(self._usual_line, text.split("\n"))) if self.own else text

    def open_in(self, content: bytes) -> bool:
        """Whether a file holds the start of something that students must not see."""
        words = self.own.items() | {(usual, usual) for usual in USUAL.values()}
        starts = (re.escape(own.encode()) for own, usual in words if usual.startswith("BEGIN"))
        return re.search(b"|".join(starts), content) is not None

    def _usual_line(self, line: str) -> str:
        if not any(usual in line for usual in USUAL.values()):
            for own, usual in self.own.items():
                if own in line:
                    return line.replace(own, f"### {usual}" if "#" in own else usual)
        return line
