"""Safe defaults for a course folder. Every command gives them to a folder that lacks them."""

import os
import stat
from pathlib import Path

from classroom.course.folder import CONFIG_FILE, Course
from classroom.course.term_file import TERM_FILE

# Which version made the folder. Git takes it, since an upgrade of a clone of the folder needs it.
VERSION_FILE = ".mlcourse-version.json"
_HOOKS = {
    ("Autograde", "exporter_class"): "classroom.stock.Grade",
    ("GenerateFeedback", "exporter_class"): "classroom.stock.Feedback",
    ("GenerateAssignment", "exporter_class"): "classroom.stock.Release",
    ("ExchangeFactory", "release_assignment"): "classroom.stock.ReleaseBlank",
    ("ExchangeFactory", "collect"): "classroom.stock.Collect",
    ("ExportApp", "plugin_class"): "classroom.stock.ExportWithoutFalseZeros",
    ("HTMLExporter", "preprocessors"): ["classroom.stock.MakeHarmless"],
}
_HOOKS_COMMENT = "# nbgrader's commands and formgrader's buttons go through mlcourse."
_DATABASE = """
# nbgrader would read a ? or % in this folder's name as part of the database's address.
from pathlib import Path
from urllib.parse import quote
c.CourseDirectory.db_url = "sqlite:///" + quote(str(Path(__file__).with_name("gradebook.db")))
"""
_GIT_COMMENT = "# Git takes only the course's material. For more, add a line such as !/notes/"
_MADE_LATER = ("superseded", "exports", "reports", "gradescope", "kept", "packets", "quizzes")


def protect(course: Course) -> list[str]:
    """Returns what was changed, in words. Files are only ever added to."""
    share_new_files(course)
    changes = {
        f"{CONFIG_FILE} now leads nbgrader's commands and buttons through mlcourse.": _add_hooks,
        ".gitignore now lets git take only the course's material.": _keep_students_out_of_git,
        "Other accounts on this machine can no longer read the course folder.": _close_to_others,
    }
    return [words for words, change in changes.items() if change(course)]


def share_new_files(course: Course) -> None:
    """In a folder that a group shares, the group may change all that this command writes."""
    if course.is_shared:
        os.umask(os.umask(0o077) & ~0o070)


def _add_hooks(course: Course) -> bool:
    """A setting that the instructor has made stays theirs."""
    missing = [
        f"c.{section}.{name} = {value!r}\n"
        for (section, name), value in _HOOKS.items()
        if name not in course.config[section]
    ]
    text = f"\n{_HOOKS_COMMENT}\n{''.join(missing)}" if missing else ""
    is_awkward = set("?%") & set(str(course.root)) and course.config_file.parent == course.root
    if is_awkward and "db_url" not in course.config.CourseDirectory:
        text += _DATABASE
    return _append(course.config_file, text)


def _keep_students_out_of_git(course: Course) -> bool:
    """Sheets and downloads can have any name, so the list is of what git may take."""
    path = course.root / ".gitignore"
    if path.is_file() and b"/*" in path.read_bytes().split():
        return False
    folders = (course.lectures, course.source, course.release, course.autograded)
    taken = [f"!/{folder.name}/" for folder in folders]
    files = ".gitignore", VERSION_FILE, CONFIG_FILE, TERM_FILE, "README.md"
    taken += [f"!/{name}" for name in files]
    graded = course.autograded.name
    never = [f"/{graded}/*", f"!/{graded}/README.md", ".ipynb_checkpoints/", "__pycache__/"]
    return _append(path, "\n".join(["", _GIT_COMMENT, "/*", *taken, *never, ""]))


def _close_to_others(course: Course) -> bool:
    if os.name == "nt" or course.root.stat().st_uid != os.geteuid():
        return False
    shared = course.is_shared
    steps = [course.source, course.submitted, course.autograded, course.feedback]
    private = [course.root, *(step for step in steps if not step.is_relative_to(course.root))]
    exchange = course.root / course.config.Exchange.get("root", "/")
    passable = exchange.is_relative_to(course.root) and (exchange / course.id).is_dir()
    if passable:  # Students pass through the folder to its exchange, so each part closes alone.
        for folder in [*steps, course.work, *(course.root / name for name in _MADE_LATER)]:
            folder.mkdir(exist_ok=True)
        private += [path for path in course.root.iterdir() if not exchange.is_relative_to(path)]
    elif shared:
        private += [course.root / "gradebook.db"]
    was_open = False
    for path in (path for path in private if path.exists() and not path.is_symlink()):
        status = path.stat()
        before = stat.S_IMODE(status.st_mode)
        mode = before & ~0o077
        if shared:
            mode |= (mode & 0o700) >> 3 | (stat.S_ISGID if path.is_dir() else 0)
        if passable and path == course.root:
            mode |= 0o011
        if mode != before and status.st_uid == os.geteuid():
            path.chmod(mode)
            was_open |= path == course.root and bool(before & stat.S_IROTH)
    return was_open


def _append(path: Path, text: str) -> bool:
    if text:
        with path.open("a", encoding="utf-8") as file:
            file.write(text)
    return bool(text)
