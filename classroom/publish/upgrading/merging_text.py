"""Files of lines. One in conflict stays whole, since half a merged program may not run."""

import re
from collections.abc import Iterable

from traitlets.config import Config

from classroom.course.folder import CONFIG_FILE, Course
from classroom.publish.upgrading.outlines import Outline, hashed
from classroom.publish.upgrading.three_way import Conflict, merged_lines

GITIGNORE = ".gitignore"
_SETTING = re.compile(rb"\s*c\.(\w+)\.(\w+)")
# What `protect` appends to a configuration that lacks them. A new one has these in their place.
_APPENDED_HOOKS = re.compile(rb"\n#.*\n(?:c\.\w+\.\w+ = \[?'classroom\.stock\.\w+'\]?\n)+")
_SECTIONS_BEHIND_MARKS = ("Course", "Grader", "LatePolicy")


def merged_text(course: Course, path: str, base: Outline, theirs: bytes, ours: bytes) -> bytes:
    their_lines, our_lines = theirs.splitlines(), ours.splitlines()
    if path == GITIGNORE:
        lines = _merged_patterns(base["lines"].split(), their_lines, our_lines)
    elif path == CONFIG_FILE:
        own_lines = _APPENDED_HOOKS.sub(b"", theirs.replace(b"\r\n", b"\n")).splitlines()
        lines = merged_lines(base["lines"], own_lines, our_lines)
        _require_settings_kept(course, own_lines, lines)
    else:
        lines = merged_lines(base["lines"], their_lines, our_lines)
    if lines in (their_lines, our_lines):
        return theirs if lines == their_lines else ours
    end = b"\r\n" if b"\r\n" in theirs else b"\n"
    return b"".join(line + end for line in lines)


def _merged_patterns(base: list[str], theirs: list[bytes], ours: list[bytes]) -> list[bytes]:
    """The instructor's patterns come last, where they overrule ours."""
    wanted = [line for line in ours if not line or line in theirs or hashed(line) not in base]
    return wanted + [line for line in theirs if line not in ours and hashed(line) not in base]


def _require_settings_kept(course: Course, before: list[bytes], after: list[bytes]) -> None:
    """A line of ours can merge cleanly, and yet overrule a setting that is made elsewhere."""
    merged = Config()
    names = {"c": merged, "get_config": lambda: merged, "__file__": str(course.config_file)}
    try:
        # What other files set is in `course.config`.
        exec(b"\n".join(after), names | {"load_subconfig": lambda *args, **options: None})
    except Exception as error:
        raise Conflict(f"the merged file would not run: {error!r}") from error
    has_work = any(map(course.submitters, course.assignments()))
    fixed = ("CourseDirectory", *(_SECTIONS_BEHIND_MARKS if has_work else ()))
    replaced = _settings_in(set(before) - set(after)) - _settings_in(set(before) & set(after))
    for section, name in sorted(_settings_in(set(after) - set(before))):
        new = merged[section].get(name)
        old = course.db_url if name == "db_url" else course.config[section].get(name, new)
        if new != old and (section in fixed or (section, name) not in replaced):
            raise Conflict(f"it would change c.{section}.{name}")


def _settings_in(lines: Iterable[bytes]) -> set[tuple[str, str]]:
    found = filter(None, map(_SETTING.match, lines))
    return {(match[1].decode(), match[2].decode()) for match in found}
