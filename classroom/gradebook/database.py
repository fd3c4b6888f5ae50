"""nbgrader's gradebook, reached without importing nbgrader, and the tables that we add to it.

Our tables share its database, so that one transaction covers a submission's points and notes.
"""

import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sql

from classroom.course.errors import CourseError
from classroom.course.folder import Course

FORMAT_VERSION = 1
# The nbgrader schema revision whose tables this package reads and writes.
NBGRADER_SCHEMA = "e43177bfe90b"

_OURS = sql.MetaData()
_STORE = sql.Table(
    "mlcourse_store",
    _OURS,
    sql.Column("kind", sql.String(32), primary_key=True),
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("key", sql.String(128), primary_key=True),
    sql.Column("version", sql.Integer, nullable=False),
    sql.Column("value", sql.JSON, nullable=False),
)


class Book:
    """An open gradebook. Nothing is saved before `commit`."""

    def __init__(self, connection: sql.Connection) -> None:
        self.connection = connection
        self._tables = sql.MetaData()

    def table(self, name: str) -> sql.Table:
        """One of nbgrader's tables."""
        if name not in self._tables.tables:
            sql.Table(name, self._tables, autoload_with=self.connection, resolve_fks=False)
        return self._tables.tables[name]

    def rows(self, table: str, /, **equal: Any) -> list[Any]:
        return list(self.connection.execute(sql.select(self.table(table)).filter_by(**equal)))

    def row(self, table: str, /, **equal: Any) -> Any:
        return next(iter(self.rows(table, **equal)), None)

    def insert(self, table: str, /, *rows: dict[str, Any]) -> None:
        if rows:
            self.connection.execute(self.table(table).insert(), list(rows))

    def update(self, table: str, row_id: str, /, **values: Any) -> None:
        self.connection.execute(self.table(table).update().filter_by(id=row_id).values(values))

    def stored(self, kind: str, assignment: str, key: str | None = None) -> dict[str, Any]:
        """Our own records of one kind, by key."""
        query = sql.select(_STORE).filter_by(kind=kind, assignment=assignment)
        rows = self.connection.execute(query if key is None else query.filter_by(key=key)).all()
        if any(row.version > FORMAT_VERSION for row in rows):
            raise CourseError("This gradebook was written by a newer mlcourse. Upgrade to open it.")
        return {row.key: row.value for row in rows}

    def store(self, kind: str, assignment: str, key: str, value: Any) -> None:
        """Replace one of our records, or delete it if `value` is None."""
        where = {"kind": kind, "assignment": assignment, "key": key}
        self.connection.execute(_STORE.delete().filter_by(**where))
        if value is not None:
            self.connection.execute(
                _STORE.insert(), where | {"version": FORMAT_VERSION, "value": value}
            )

    def commit(self) -> None:
        self.connection.commit()


@contextmanager
def open_gradebook(course: Course) -> Iterator[Book]:
    """The course's gradebook, which is created if there is none."""
    engine = sql.create_engine(course.db_url, poolclass=sql.NullPool)
    try:
        if not sql.inspect(engine).get_table_names():
            _create(course, engine.url)
        with engine.connect() as connection:
            book = Book(connection)
            if [row.version_num for row in book.rows("alembic_version")] != [NBGRADER_SCHEMA]:
                raise CourseError(
                    "The gradebook comes from another nbgrader version. Copy it to a safe place, "
                    "then run `nbgrader db upgrade`."
                )
            _OURS.create_all(connection)
            connection.commit()
            yield book
    except (sql.exc.DatabaseError, sql.exc.NoSuchTableError) as error:
        cause = getattr(error, "orig", None) or f"it has no table {error}"
        raise CourseError(
            f"The gradebook cannot be used: {cause}. What was saved before is untouched. Mend the "
            "cause, then run the command again."
        ) from error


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
    Gradebook(f"sqlite:///{draft}", course.id).close()
    draft.replace(path)
