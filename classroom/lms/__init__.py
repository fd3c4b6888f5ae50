"""The files of Canvas and Moodle, one module each, and plain class lists."""

from typing import Literal

Lms = Literal["canvas", "moodle"]
