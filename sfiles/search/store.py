"""`search.db`: the text of granted files, and its FTS5 index. Any thread may call it."""

from __future__ import annotations

import json
import os
import sqlite3
import threading
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sfiles import __version__
from sfiles.base.refusal import Refusal
from sfiles.search.survey import File, Files

if TYPE_CHECKING:
    from sfiles.search.extraction import Extracted, Kind, Passage

# A passage is taken out of the index by working out its words again, so a store is only used by
# the code that made it. Raise the number when tokens or a reader's text change.
_MADE_BY = f"2 {__version__} {unicodedata.unidata_version}"
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS made_by(version TEXT);
CREATE TABLE IF NOT EXISTS files(
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB, version INTEGER, kind TEXT
);
CREATE TABLE IF NOT EXISTS passages(id INTEGER PRIMARY KEY, place TEXT, first INTEGER, text BLOB);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, content = '', tokenize = 'ascii');
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, row);
"""
# A passage's id is its file's id times this, plus its position in the file.
SPAN = 1 << 24
# Splitting more than this into words would hold up every other thread, and so the screen.
_MOST_SPLIT = 500_000


class Entry(NamedTuple):
    """What became of one `version` of a file. It has an `id` if its text is stored."""

    version: int
    kind: Kind
    id: int = 0
    why: str = ""


Known = dict[str, Entry | None]


class TextStore:
    """Failures are only remembered in memory, so that the next start tries them again."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._vocabulary = ""
        self._new_words: set[str] = set()
        self.entries: dict[str, Entry] = {}
        self.paths: dict[int, str] = {}

    def open(self) -> None:
        """Loads `entries`. A store that was deleted meanwhile starts again."""
        with self.lock:
            if not self.file.exists():
                self.close()
            with self._database():
                pass

    def close(self) -> None:
        with self.lock:
            if self._connection:
                self._connection.close()
            self._connection, self._vocabulary, self.entries, self.paths = None, "", {}, {}

    def discard(self) -> None:
        with self.lock:
            self.close()
            for ending in ("", "-wal", "-shm"):
                with suppress(OSError):
                    os.unlink(f"{self.file}{ending}")

    def entry(self, file: File) -> Entry | None:
        """None if the file has not been read as it is now."""
        entry = self.entries.get(file.path)
        return entry if entry and entry.version == hash(file.stamp) else None

    def known(self, files: Files) -> Known:
        """The `entry` of each, by path."""
        find = self.entries.get
        return {
            path: entry if (entry := find(path)) and entry.version == hash(stamp) else None
            for path, stamp in files.items()
        }

    def put(self, file: File, text: Extracted) -> None:
        path, version = file.path, hash(file.stamp)
        with self.lock:
            number = 0
            with self._database() as database:
                self._delete(database, path)
                if text.kind in ("text", "document", "scans"):
                    number = _insert(database, path, version, text)
            self._drop(path)
            self.entries[path] = Entry(version, text.kind, number, text.why)
            if number:
                self.paths[number] = path
            if sum(len(passage.words) for passage in text.passages) > _MOST_SPLIT:
                self._vocabulary = ""
            if self._vocabulary:
                for passage in text.passages:
                    self._new_words.update(passage.words.split())

    def forget(self, paths: Iterable[str]) -> None:
        for path in paths:
            with self.lock:
                with self._database() as database:
                    self._delete(database, path)
                self._drop(path)

    def scrub(self) -> None:
        """The index and the log keep forgotten words until they are rewritten."""
        with self._database() as database:
            self._vocabulary = ""
            database.execute("INSERT INTO words(words) VALUES ('optimize')")
            database.commit()
            database.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def matching(self, expression: str, *, best_first: bool = False) -> list[int]:
        """The ids of the passages that an FTS5 expression matches."""
        rows = f"SELECT rowid FROM words(?) {'ORDER BY rank' if best_first else ''}"
        # One row, as each one fetched costs more than finding it did.
        [(ids,)] = self._rows(f"SELECT json_group_array(rowid) FROM ({rows})", expression)
        return list(json.loads(ids))

    def passage_count(self) -> int:
        return int(self._rows("SELECT count(*) FROM words_docsize")[0][0])

    def passage_ids(self, entry: Entry) -> list[int]:
        rows = self._rows("SELECT id FROM passages WHERE id BETWEEN ? AND ?", *_span(entry))
        return [number for (number,) in rows]

    def passages(self, ids: Iterable[int]) -> Iterator[Passage]:
        from sfiles.search.extraction import Passage, unpacked

        for number in ids:
            for place, first, text in self._rows(
                "SELECT place, first, text FROM passages WHERE id = ?", number
            ):
                yield Passage(place, first, unpacked(text))

    def words_holding(self, piece: str, most: int, *, at_end: bool = False) -> list[str] | None:
        """FTS5 finds only a word's start, so the rest is sought here. None if there are more."""
        words = self.vocabulary()
        found = list(islice(_lines_holding(words, piece + "\n" if at_end else piece), most + 1))
        return found if len(found) <= most else None

    def vocabulary(self) -> str:
        """Every indexed word, one a line. Some may have been forgotten since."""
        with self.lock:
            if not self._vocabulary:
                [(words,)] = self._rows("SELECT group_concat(term, char(10)) FROM vocabulary")
                self._vocabulary = f"{words or ''}\n"
            elif self._new_words and (new := self._new_words.difference(self._vocabulary.split())):
                self._vocabulary += "\n".join(new) + "\n"
            self._new_words = set()
            return self._vocabulary

    def _rows(self, sql: str, *values: object) -> list[Any]:
        with self._database() as database:
            return database.execute(sql, values).fetchall()

    def _delete(self, database: sqlite3.Connection, path: str) -> None:
        from sfiles.search.extraction import unpacked
        from sfiles.search.tokens import indexed

        if not (entry := self.entries.get(path)) or not entry.id:
            return
        rows = database.execute(
            "SELECT id, text FROM passages WHERE id BETWEEN ? AND ?", _span(entry)
        )
        database.executemany(
            "INSERT INTO words(words, rowid, text) VALUES ('delete', ?, ?)",
            ((number, indexed(unpacked(text))) for number, text in rows.fetchall()),
        )
        database.execute("DELETE FROM passages WHERE id BETWEEN ? AND ?", _span(entry))
        database.execute("DELETE FROM files WHERE id = ?", (entry.id,))

    def _drop(self, path: str) -> None:
        if entry := self.entries.pop(path, None):
            self.paths.pop(entry.id, None)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """One transaction. A damaged store is thrown away, as it holds nothing of its own."""
        with self.lock:
            try:
                with self._connection or self._connect() as database:
                    yield database
            except sqlite3.DatabaseError as error:
                if not isinstance(error, sqlite3.OperationalError):
                    self.discard()
                raise Refusal(
                    f"The store of searchable text failed: {error}.", "Try again."
                ) from error

    def _connect(self) -> sqlite3.Connection:
        try:
            database = self._load()
        except sqlite3.DatabaseError:
            self.discard()
            database = self._load()
        return database

    def _load(self) -> sqlite3.Connection:
        database = self._connection = sqlite3.connect(self.file, check_same_thread=False)
        database.executescript(_SCHEMA)
        if not (made_by := database.execute("SELECT version FROM made_by").fetchone()):
            database.execute("INSERT INTO made_by VALUES (?)", (_MADE_BY,))
            database.commit()
        elif made_by != (_MADE_BY,):
            raise sqlite3.DatabaseError("it was made by another version")
        for number, path, version, kind in database.execute("SELECT * FROM files"):
            self.entries[os.fsdecode(path)] = Entry(version, kind, number)
            self.paths[number] = os.fsdecode(path)
        return database


def _insert(database: sqlite3.Connection, path: str, version: int, text: Extracted) -> int:
    row = (os.fsencode(path), version, text.kind)
    number = database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?)", row).lastrowid or 0
    numbered = list(enumerate(text.passages, number * SPAN))
    database.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?)",
        [(at, each.place, each.first, each.compressed) for at, each in numbered],
    )
    database.executemany(
        "INSERT INTO words(rowid, text) VALUES (?, ?)", [(at, each.words) for at, each in numbered]
    )
    return number


def _span(entry: Entry) -> tuple[int, int]:
    return entry.id * SPAN, (entry.id + 1) * SPAN - 1


def _lines_holding(text: str, piece: str) -> Iterator[str]:
    end = 0
    while (found := text.find(piece, end)) >= 0:
        end = text.index("\n", found)
        yield text[text.rfind("\n", 0, found) + 1 : end]
