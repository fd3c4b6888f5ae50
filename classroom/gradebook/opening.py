"""Open the course's gradebook, creating it or bringing it up to date on the way."""

import os
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import sqlalchemy as sql

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.gradebook.database import STORE, Book
from classroom.gradebook.migration import migrate

# The nbgrader schema revision whose tables this package reads and writes.
NBGRADER_SCHEMA = "e43177bfe90b"


@contextmanager
def open_gradebook(course: Course) -> Iterator[Book]:
    """The course's gradebook, which is created if there is none."""
    engine, tables = _database(course.db_url, threading.get_ident())
    try:
        if not sql.inspect(engine).get_table_names():
            _create(course, engine.url)
        with engine.connect() as connection:
            book = Book(connection, tables)
            if [row.version_num for row in book.rows("alembic_version")] != [NBGRADER_SCHEMA]:
                raise CourseError(
                    "The gradebook comes from another nbgrader version. Copy it to a safe place, "
                    "then run `nbgrader db upgrade`."
                )
            STORE.create(connection, checkfirst=True)
            migrate(course, book)
            connection.commit()
            yield book
    except (sql.exc.DatabaseError, sql.exc.NoSuchTableError) as error:
        cause = getattr(error, "orig", None) or f"it has no table {error}"
        raise CourseError(
            f"The gradebook cannot be used: {cause}. What was saved before is untouched. Mend the "
            "cause, then run the command again."
        ) from error


def database_file(course: Course) -> Path | None:
    """None for a gradebook on a database server."""
    url = sql.make_url(course.db_url)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def has_gradebook(course: Course) -> bool:
    file = database_file(course)
    return file is None or file.is_file()


@lru_cache(maxsize=8)
def _database(url: str, thread: int) -> tuple[sql.Engine, sql.MetaData]:
    """Reflecting tables and compiling statements take longer than most queries do.

    No connection is kept. Reflection is not safe between threads, so each has its own.
    """
    return sql.create_engine(url, poolclass=sql.NullPool), sql.MetaData()


def _create(course: Course, url: sql.URL) -> None:
    from nbgrader.api import Gradebook

    # nbgrader runs `alembic` from PATH, where it is only if this environment has been activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if url.get_backend_name() != "sqlite":
        Gradebook(course.db_url, course.id).close()
        return
    # nbgrader makes the tables one by one, and could never open a file that has only some.
    path = Path(url.database or "")
    draft = path.with_name(f"{path.name}.draft")
    for leftover in path.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    draft.touch()  # SQLite would make a file that the group cannot write, whatever the umask.
    Gradebook(url.set(database=str(draft)).render_as_string(), course.id).close()
    draft.replace(path)
