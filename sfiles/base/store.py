"""`state.db`: one connection, shared by every thread under a lock."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sfiles.base.app_files import unused_name
from sfiles.base.refusal import Refusal

# Entry N takes the schema from version N to N + 1. Never edit a released entry: add one.
# Paths are stored inside JSON, because SQLite's text cannot hold an undecodable file name.
MIGRATIONS = [
    """
    CREATE TABLE proposals (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        state TEXT NOT NULL,
        turn INTEGER NOT NULL,
        summary TEXT NOT NULL,
        record TEXT NOT NULL
    );
    CREATE INDEX proposals_by_state ON proposals (state, turn);
    CREATE INDEX proposals_by_turn ON proposals (turn);
    CREATE TABLE intents (number INTEGER PRIMARY KEY, record TEXT NOT NULL);
    CREATE TABLE news (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
    CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL);
    CREATE TABLE handoffs (id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL);
    CREATE TABLE fingerprints (digest BLOB PRIMARY KEY, kind TEXT NOT NULL, seen REAL NOT NULL)
        WITHOUT ROWID;
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    """,
    # The records themselves are upgraded by changes/queue.py, which finds them by this NULL.
    """
    ALTER TABLE proposals ADD COLUMN task INTEGER;
    CREATE INDEX proposals_by_task ON proposals (task);
    """,
]


class Store:
    def __init__(self, path: Path) -> None:
        self.set_aside: Path | None = None
        self.after_rollback: list[Callable[[], None]] = []  # for copies of records in memory
        self._lock = threading.RLock()
        try:
            self._db = _open(path)
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise Refusal(f"{path} cannot be opened: {error}.") from error
            self.set_aside = _set_aside(path)
            self._db = _open(path)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(sql, values).fetchall()

    def run(self, sql: str, *values: object) -> int:
        """Returns the id of the row that was inserted, if one was."""
        with self.transaction():
            return self._db.execute(sql, values).lastrowid or 0

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            self._db.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. One inside another joins the outer one."""
        with self._lock:
            if self._db.in_transaction:
                yield
                return
            try:
                self._db.execute("BEGIN IMMEDIATE")
                with self._db:
                    yield
            except Exception as error:
                for reload in self.after_rollback:
                    reload()
                if isinstance(error, sqlite3.OperationalError):
                    raise Refusal(f"sfiles cannot write its records: {error}.") from error
                raise

    def fact(self, name: str, default: Any = None) -> Any:
        """A small JSON value that outlives a restart."""
        found = self.rows("SELECT value FROM facts WHERE name = ?", name)
        return json.loads(found[0][0]) if found else default

    def set_fact(self, name: str, value: object) -> None:
        self.run("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))


def _open(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=10)
    try:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise Refusal(
                f"{path} was written by a newer sfiles (schema {version}) and was left untouched.",
                "Upgrade sfiles.",
            )
        if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("the check of its pages failed")
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")  # Only macOS needs it, and heeds it.
        db.execute("PRAGMA secure_delete = ON")
        for done, script in enumerate(MIGRATIONS[version:], version + 1):
            db.executescript(f"BEGIN; {script} PRAGMA user_version = {done}; COMMIT;")
    except BaseException:
        db.close()
        raise
    return db


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    """A full disk or a lock is no reason to set the records aside."""
    return not isinstance(error, sqlite3.OperationalError) or "format" in str(error)


def _set_aside(path: Path) -> Path:
    aside = unused_name(path.with_name(f"{path.name}.damaged"))
    for ending in ("-wal", "-shm", ""):
        if (part := Path(f"{path}{ending}")).exists():
            part.rename(f"{aside}{ending}")
    return aside
