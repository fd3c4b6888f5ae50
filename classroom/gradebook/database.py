"""nbgrader's gradebook, reached without importing nbgrader, and the tables that we add to it.

Our tables share its database, so that one transaction covers a submission's points and notes.
"""

from contextlib import AbstractContextManager
from typing import Any

import sqlalchemy as sql

FORMAT_VERSION = 2
DatabaseError = sql.exc.DatabaseError
# One key, several, or None for all.
Keys = str | list[str] | None

STORE = sql.Table(
    "mlcourse_store",
    sql.MetaData(),
    sql.Column("kind", sql.String(32), primary_key=True),
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("key", sql.String(128), primary_key=True),
    sql.Column("version", sql.Integer, nullable=False),
    sql.Column("value", sql.JSON, nullable=False),
)


class Book:
    """An open gradebook. Nothing is saved before `commit`.

    Code outside this package only passes it to the package's functions, and frames transactions.
    """

    def __init__(self, connection: sql.Connection, tables: sql.MetaData) -> None:
        """`tables` are those of nbgrader's that have been reflected so far."""
        self.connection, self._tables = connection, tables

    def table(self, name: str) -> sql.Table:
        """One of nbgrader's tables."""
        if name not in self._tables.tables:
            sql.Table(name, self._tables, autoload_with=self.connection, resolve_fks=False)
        return self._tables.tables[name]

    def rows(self, table: str, /, **equal: Any) -> list[Any]:
        """A list in place of a value stands for any of its items."""
        columns = self.table(table).c
        tests = (
            columns[name].in_(value) if isinstance(value, list) else columns[name] == value
            for name, value in equal.items()
        )
        return list(self.connection.execute(sql.select(self.table(table)).where(*tests)))

    def row(self, table: str, /, **equal: Any) -> Any:
        return next(iter(self.rows(table, **equal)), None)

    def insert(self, table: str, /, *rows: dict[str, Any]) -> None:
        if rows:
            self.connection.execute(self.table(table).insert(), list(rows))

    def update(self, table: str, row_id: str, /, **values: Any) -> None:
        self.connection.execute(self.table(table).update().filter_by(id=row_id).values(values))

    def delete(self, table: str, row_id: str) -> None:
        self.connection.execute(self.table(table).delete().filter_by(id=row_id))

    def stored(self, kind: str, assignment: str, keys: Keys = None) -> dict[str, Any]:
        """Our own records of one kind, by key."""
        query = sql.select(STORE).filter_by(kind=kind, assignment=assignment)
        if keys is not None:
            query = query.where(STORE.c.key.in_([keys] if isinstance(keys, str) else keys))
        return {row.key: row.value for row in self.connection.execute(query).all()}

    def store(self, kind: str, assignment: str, key: str, value: Any) -> None:
        """Replace one of our records, or delete it if `value` is None."""
        where = {"kind": kind, "assignment": assignment, "key": key}
        self.connection.execute(STORE.delete().filter_by(**where))
        if value is not None:
            self.connection.execute(
                STORE.insert(), where | {"version": FORMAT_VERSION, "value": value}
            )

    def begin_writing(self) -> None:
        """Take the database's lock now, so that what is read next still holds at the commit."""
        self.store("writes", "", "", self.stored("writes", "").get("", 0) + 1)

    def snapshot(self) -> AbstractContextManager[object]:
        """What is read inside it belongs together, even while another program writes."""
        return self.connection.begin_nested()

    def outside_changes(self) -> object:
        """It differs once another program has changed the gradebook."""
        if self.connection.dialect.name != "sqlite":
            return object()
        return self.connection.exec_driver_sql("PRAGMA data_version").scalar()

    def roll_back(self) -> None:
        self.connection.rollback()

    def commit(self) -> None:
        self.connection.commit()
