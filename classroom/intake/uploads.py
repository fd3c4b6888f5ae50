"""Sort an archive's files into uploads, by what their names say. Nobody is matched here."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from classroom.course.submissions import TIMESTAMP_FILE, Work, is_notebook_file
from classroom.intake.archive import File
from classroom.lms import canvas, moodle
from classroom.lms.people import Person

# Canvas adds "-1" to a name that the student has used before, and a browser adds " (1)".
_REPEAT = re.compile(r"( ?\(\d+\))?(-\d+)?(?=\.[^.]+$)")


@dataclass
class Upload:
    """What one person handed in at one time. `files` maps names in `submitted/` to their source."""

    person: Person
    origin: str
    files: dict[str, File] = field(default_factory=dict)
    handed_in: datetime | None = None
    # Canvas numbers files in the order of their upload.
    file_id: int | None = None
    marked_late: bool = False
    # The text of a timestamp.txt that nbgrader wrote beside the work.
    stamp: str = ""
    # By LMS, the numbers under which it takes feedback on this upload.
    address: dict[str, str] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        listing = sorted((name, file.sha256) for name, file in self.files.items())
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()

    @property
    def modified(self) -> float:
        return max((file.modified for file in self.files.values()), default=0.0)


def lms_uploads(
    files: Sequence[File],
    expected: Collection[str],
    read_canvas_name: Callable[[str], list[canvas.FileName]],
    skipped: dict[str, str],
) -> list[Upload] | None:
    """The uploads of a Canvas or Moodle download, oldest first, or None if it is neither."""
    from_moodle: dict[str, Upload] = {}
    from_canvas: dict[str, list[tuple[canvas.FileName, File]]] = defaultdict(list)
    others = {}
    for file in files:
        if found := _moodle_name(file):
            _add_moodle_file(from_moodle, file, *found, skipped)
        elif canvas.ANONYMOUS.fullmatch(file.parts[-1]):
            others[file.name] = "anonymous; download it again once Canvas shows the names"
        elif len(readings := read_canvas_name(file.parts[-1])) == 1:
            from_canvas[readings[0].user].append((readings[0], file))
        elif readings:
            others[file.name] = (
                "its numbers fit two students; if it is a group's, run `mlcourse groups`"
            )
        else:
            others[file.name] = "not named as the LMS names a student's file"
    uploads = list(from_moodle.values())
    for named_files in from_canvas.values():
        uploads += _canvas_attempts(named_files, expected, others)
    if not uploads and not any(
        reason.startswith(("anonymous", "its numbers")) for reason in others.values()
    ):
        return None
    skipped.update(others)
    return uploads


def _moodle_name(file: File) -> tuple[re.Match[str], str] | None:
    for depth, part in enumerate(file.parts):
        if found := moodle.FILE_NAME.fullmatch(part):
            return found, "/".join(file.parts[depth + 1 :]) or found["file"] or part
    return None


def _add_moodle_file(
    uploads: dict[str, Upload], file: File, found: re.Match[str], name: str, skipped: dict[str, str]
) -> None:
    if found["plugin"] != "file":
        skipped[file.name] = "text typed into Moodle, not an uploaded file"
        return
    person = Person(last_name=moodle.name_in(found), participant=found["participant"])
    upload = uploads.setdefault(person.participant, Upload(person, file.name))
    if upload.files.setdefault(name, file).sha256 != file.sha256:
        skipped[file.name] = f"{upload.files[name].name} has the same name; collect one download"


def _canvas_attempts(
    named_files: list[tuple[canvas.FileName, File]],
    expected: Collection[str],
    skipped: dict[str, str],
) -> list[Upload]:
    """A file that repeats an earlier one's name starts a new attempt, which keeps the rest."""
    attempts: list[Upload] = []
    for found, file in sorted(named_files, key=lambda pair: pair[0].attachment):
        if not found.attachment:
            skipped[file.name] = "a text or a link entered in Canvas, not an uploaded file"
            continue
        plain = _REPEAT.sub("", found.file, count=1)
        name = plain if plain in expected else found.file
        if not attempts:
            person = Person(last_name=found.name, canvas_id=found.user)
            attempts.append(Upload(person, file.name))
        elif name in attempts[-1].files:
            earlier = attempts[-1]
            attempts.append(
                Upload(earlier.person, file.name, dict(earlier.files), address=earlier.address)
            )
        latest = attempts[-1]
        latest.files[name], latest.file_id = file, found.attachment
        latest.marked_late = found.is_late
        # Canvas shows what comes back under this file's name, so a notebook's is the best.
        if is_notebook_file(name) or not latest.address:
            latest.address = {"canvas": f"{found.user}_{found.attachment}"}
    return attempts


def folder_uploads(
    files: Sequence[File], assignment: str, is_known: Callable[[str], bool], skipped: dict[str, str]
) -> list[Upload]:
    """Notebooks named for their students, or a folder for each student."""
    depth = _wrapping_depth(files, assignment, is_known)
    uploads: dict[str, Upload] = {}
    for file in files:
        top, *inside = file.parts[depth:]
        if not inside and not is_notebook_file(top):
            skipped[file.name] = "neither a notebook nor in a student's folder"
            continue
        stem = top if inside else top[: top.lower().rindex(".ipynb")]
        label = stem if is_known(stem) else _without_assignment(stem, assignment)
        if not label:
            skipped[file.name] = "its name does not say whose it is"
            continue
        origin = "/".join(file.parts[: depth + 1])
        upload = uploads.setdefault(top, Upload(Person((label,)), origin))
        upload.files["/".join(inside) or top] = file
    return [_from_nbgrader_layout(upload, assignment) for upload in uploads.values()]


def _wrapping_depth(files: Sequence[File], assignment: str, is_known: Callable[[str], bool]) -> int:
    """How many folders only wrap the rest, as "Downloads/ps1 work/" would."""
    depth, own = 0, f"{assignment}.ipynb"
    while len({file.parts[depth] for file in files}) == 1:
        top, insides = files[0].parts[depth], [file.parts[depth + 1 :] for file in files]
        if is_known(top) or any(inside in ((), (own,), (assignment, own)) for inside in insides):
            break
        depth += 1
    return depth


def _without_assignment(stem: str, assignment: str) -> str:
    name = re.escape(assignment)
    stem = re.sub(r" ?\(\d+\)$|-Copy\d+$", "", stem)
    return re.sub(rf"^{name}($|[-_ .]+)|[-_ .]+{name}$", "", stem, flags=re.IGNORECASE)


def _from_nbgrader_layout(upload: Upload, assignment: str) -> Upload:
    """A copy of some `submitted/` has <student>/<assignment>/, and the time is nbgrader's own."""
    prefix = f"{assignment}/"
    files = {n.removeprefix(prefix): f for n, f in upload.files.items() if n.startswith(prefix)}
    if not files:
        return upload
    stamp = ""
    if TIMESTAMP_FILE in files:
        with files[TIMESTAMP_FILE].open() as file:
            stamp = Work.of({TIMESTAMP_FILE: file.read(100)}).stamp
    return replace(upload, files=files, stamp=stamp)


def tidy_names(upload: Upload, notebooks: Sequence[str], skipped: dict[str, str]) -> None:
    """Give the files names that every system can write, and that stock nbgrader looks for."""
    files: dict[str, File] = {}
    taken: dict[str, bool] = {TIMESTAMP_FILE: True}  # Each path so far, and whether it is a file.
    for name, file in sorted(upload.files.items()):
        parts = [re.sub(r'[\x00-\x1f\\:*?"<>|]|[. ]$', "_", part) for part in name.split("/")]
        paths = ["/".join(parts[: end + 1]).casefold() for end in range(min(len(parts), 21))]
        if paths == [TIMESTAMP_FILE]:  # A student does not get to say when they handed in.
            continue
        if len(parts) > 20 or len(name.encode(errors="replace")) > 240:
            skipped[file.name] = "its path is too long"
        elif paths[-1] in taken or any(taken.get(path) for path in paths):
            skipped[file.name] = "its name clashes with another file's"
        else:
            taken |= dict.fromkeys(paths, False) | {paths[-1]: True}
            files["/".join(parts)] = file
    theirs = [name for name in files if is_notebook_file(name)]
    is_alone = len(theirs) == len(notebooks) == 1 and "/" not in theirs[0]
    if is_alone and taken.get(notebooks[0].casefold(), True):
        files[notebooks[0]] = files.pop(theirs[0])
    upload.files = files
