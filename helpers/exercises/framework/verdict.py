"""The result of a check, as HTML, as plain text and as a record."""

import html
import re
import textwrap
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

MIME_TYPE = "application/vnd.mlcourse.verdict+json"
FORMAT_VERSION = 1

# Colour only tints the edge and the background; the text keeps the theme's own colour.
_STATES = {
    "right": ("✓", "0,158,115"),
    "partly right": ("◐", "230,159,0"),
    "wrong": ("✗", "213,94,0"),
    "not done yet": ("○", "128,128,128"),
}
_CELL = "text-align:left;vertical-align:top;padding:2px 14px 2px 0;border:0;background:none"
_PRE = "margin:0;padding:0;border:0;background:none;color:inherit;white-space:pre-wrap"


@dataclass(frozen=True)
class Verdict:
    exercise: str
    points: float
    max_points: float
    mistake: str | None
    message: str
    with_hidden: bool = False
    example: tuple[tuple[str, str], ...] = ()
    also: tuple[str, ...] = ()
    lesson: tuple[int, str] | None = None
    # Equal for answers with equal results, so that a report can group unnamed mistakes.
    fingerprint: str | None = None
    # The name and value of the `Score` that the message reports.
    score: tuple[str, float] | None = None

    @property
    def state(self) -> str:
        if self.mistake == "not-implemented":
            return "not done yet"
        if self.max_points == 0:  # For practice. Only a pass has no fingerprint.
            return "wrong" if self.mistake or self.fingerprint else "right"
        if self.points >= self.max_points:
            return "right"
        return "partly right" if self.points > 0 else "wrong"

    @property
    def is_attempt(self) -> bool:
        return self.mistake not in ("not-implemented", "not-defined")

    @property
    def symbol(self) -> str:
        return _STATES[self.state][0]

    def worth(self, max_points: float | None) -> "Verdict":
        """The same share of what the notebook gives for the exercise, if it says."""
        if max_points is None or max_points == self.max_points:
            return self
        share = self.points / (self.max_points or 1)
        points = max_points if self.state == "right" else round(max_points * share, 4)
        return replace(self, points=points, max_points=max_points)

    def to_record(self) -> dict[str, Any]:
        record = {"version": FORMAT_VERSION, **asdict(self)}
        return {name: value for name, value in record.items() if name != "score" or value}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Verdict":
        fields = {name: value for name, value in record.items() if name != "version"}
        fields["example"] = tuple((label, text) for label, text in fields["example"])
        fields["also"] = tuple(fields["also"])
        fields["lesson"] = fields["lesson"] and tuple(fields["lesson"])
        fields["score"] = tuple(fields.get("score") or ()) or None
        return cls(**fields)

    def __str__(self) -> str:
        lines = [textwrap.fill(f"{self.symbol} {self.message}", 88, subsequent_indent="  ")]
        width = max((len(label) for label, _ in self.example), default=0)
        for label, text in self.example:
            lines.append(f"    {label:<{width}}  " + text.replace("\n", "\n" + " " * (width + 6)))
        lines += [
            textwrap.fill(f"  Also, {more}", 88, subsequent_indent="  ") for more in self.also
        ]
        return "\n".join(lines)

    def to_html(self) -> str:
        rows = "".join(
            f'<tr style="background:none"><td style="{_CELL};opacity:.85">{html.escape(label)}</td>'
            f'<td style="{_CELL}"><pre style="{_PRE}">{html.escape(text)}</pre></td></tr>'
            for label, text in self.example
        )
        body = f"<b>{self.symbol}</b> {inline_html(self.message)}"
        if rows:
            body += f'<table style="margin:6px 0 0 1em;font-size:inherit;width:auto">{rows}</table>'
        body += "".join(
            f'<div style="margin-top:6px">Also, {inline_html(more)}</div>' for more in self.also
        )
        return _panel(self.state, body)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"text/plain": str(self), "text/html": self.to_html(), MIME_TYPE: self.to_record()}


class Points(float):
    """The last value of a test cell. nbgrader reads the points from its plain text."""

    verdict: Verdict

    def __new__(cls, verdict: Verdict) -> "Points":
        points = super().__new__(cls, verdict.points)
        points.verdict = verdict
        return points

    def __repr__(self) -> str:
        return repr(float(self))

    def _repr_html_(self) -> str:
        scope = "" if self.verdict.with_hidden else " on the visible cases"
        return f"{float(self):g} of {self.verdict.max_points:g} points{scope}"


@dataclass(frozen=True)
class Summary:
    verdicts: Sequence[Verdict]
    # None if they cannot be seen.
    written_left: Sequence[str] | None = ()
    remarks: Sequence[str] = ()

    def _paragraphs(self) -> list[str]:
        points = sum(verdict.points for verdict in self.verdicts)
        maximum = sum(verdict.max_points for verdict in self.verdicts)
        total = (
            f"{points:g} of {maximum:g} points on the visible cases. Grading adds hidden cases, "
            "and a person marks the written answers."
        )
        written = [f"○ Left to write, as last saved: {title}" for title in self.written_left or ()]
        if self.written_left is None:
            written = [
                "This notebook's file is not at hand, so check the written answers yourself."
            ]
        return [total, *written, *self.remarks]

    def _rows(self) -> list[tuple[str, str, str]]:
        return [
            (f"{v.symbol} {v.exercise}", f"{v.points:g} / {v.max_points:g}", v.state)
            for v in self.verdicts
        ]

    def __str__(self) -> str:
        lines = [f"{name:<28}{points:<10}{state}" for name, points, state in self._rows()]
        return "\n".join([*lines, *self._paragraphs()])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        rows = "".join(
            '<tr style="background:none">'
            + "".join(f'<td style="{_CELL}">{html.escape(text)}</td>' for text in row)
            + "</tr>"
            for row in self._rows()
        )
        table = f'<table style="margin:0 0 6px;font-size:inherit">{rows}</table>'
        words = "".join(f"<div>{inline_html(text)}</div>" for text in self._paragraphs())
        finished = all(v.state == "right" for v in self.verdicts) and not self.written_left
        panel = _panel("right" if finished else "not done yet", table + words)
        return {"text/plain": str(self), "text/html": panel}


def inline_html(message: str) -> str:
    """A message as HTML, with the parts between backticks set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(message))


def _panel(state: str, body: str) -> str:
    colour = _STATES[state][1]
    return (
        f'<div class="mlcourse-verdict tex2jax_ignore" style="border-left:4px solid rgb({colour});'
        f'background:rgba({colour},.1);padding:8px 12px;line-height:1.5;max-width:60em">'
        f"{body}</div>"
    )
