"""The course's secret, from which comes whatever students must not be able to work out.

It lies at the top of the course folder, where no handout, site, bundle or sandbox looks and
git takes nothing.
"""

import hashlib
import hmac
import json
import os
import secrets
from pathlib import Path

import filelock

from classroom.course.errors import CourseError
from classroom.course.folder import Course

SECRET_FILE = "course.secret"
_FORMAT_VERSION = 1
_BYTES = 32


def course_secret(course: Course) -> bytes:
    """Made on first use, and never replaced."""
    path = course.root / SECRET_FILE
    if not path.exists():
        with filelock.FileLock(course.work / "secret-lock"):
            if not path.exists():
                _create(path, shared=course.is_shared)
    try:
        stored = json.loads(path.read_bytes())
        secret = bytes.fromhex(stored["secret"])
        if stored["version"] != _FORMAT_VERSION or len(secret) != _BYTES:
            raise ValueError
    except (ValueError, KeyError, TypeError):
        raise CourseError(
            f"{path} is damaged. Put back a copy of it. If you have none, move it away and a new "
            "one is made; what was drawn from the old one can then not be drawn again."
        ) from None
    return secret


def seed_from(secret: bytes, *purpose: str | int) -> int:
    """The same for the same purpose. No number of seeds reveals the secret, or another seed."""
    return int.from_bytes(hmac.digest(secret, json.dumps(purpose).encode(), hashlib.sha256))


def _create(path: Path, shared: bool) -> None:
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    mode = 0o640 if shared else 0o600
    with open(draft, "x", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        json.dump({"version": _FORMAT_VERSION, "secret": secrets.token_hex(_BYTES)}, file)
        file.flush()
        os.fsync(file.fileno())
    draft.chmod(mode)
    draft.replace(path)
