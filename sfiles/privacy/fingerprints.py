"""Short keyed hashes of the details that the model was shown. Never the details themselves.

A reply cannot wait for the database to sync, yet other processes must see its details at once.
So they are appended to `fingerprints.log`, as lines of `time, kind, hashes` with tabs between,
and move into the database when the app closes.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import blake2s
from pathlib import Path

from sfiles.base.app_files import write_atomically
from sfiles.base.events import Clock
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal, refusing_with, why
from sfiles.base.store import Store

LIFETIME = 30 * 24 * 3600
_KEY_BYTES, _DIGEST_BYTES = 32, 8
_FRESH = "SELECT digest, kind FROM fingerprints WHERE seen > ?"
_AT_ONCE = 900  # older SQLite takes 999 parameters


class Checker:
    """Only reads, so any process may have one. It refuses whenever it cannot tell."""

    def __init__(self, data: DataFolder, clock: Clock) -> None:
        self._key_file = data / "fingerprints.key"
        self._log = data / "fingerprints.log"
        self._database = data / "state.db"
        self._clock = clock

    def check(self, text: str) -> list[str]:
        """The kinds of recorded detail that `text` holds."""
        from sfiles.privacy.labels import KINDS
        from sfiles.privacy.normalising import possible_normal_forms

        if not (key := self._key()):
            if self.count():
                raise Refusal(
                    "The key to the fingerprints is gone, so nothing can be checked.",
                    "Run: sfiles privacy clear",
                )
            return []
        wanted, cutoff = list(set(map(_hasher(key), possible_normal_forms(text)))), self._cutoff()
        # As numbers, the log's digests can be compared in bulk.
        numbers = set(_as_numbers(b"".join(wanted)))
        # The log is read first: what leaves it meanwhile is in the database by then.
        found = {
            kind
            for digests, kind, seen in self._log_lines()
            if seen > cutoff and not numbers.isdisjoint(_as_numbers(digests))
        }
        with self._stored() as db:
            while db and wanted:
                some = wanted[-_AT_ONCE:]
                del wanted[-_AT_ONCE:]
                query = f"{_FRESH} AND digest IN ({','.join('?' * len(some))})"
                found.update(kind for _, kind in db.execute(query, (cutoff, *some)))
        return [kind for kind in KINDS if kind in found]

    def count(self) -> int:
        cutoff = self._cutoff()
        known = {digest for digest, _, seen in self._logged() if seen > cutoff}
        with self._stored() as db:
            return len(known.union(dict(db.execute(_FRESH, (cutoff,))) if db else ()))

    @contextmanager
    def _stored(self) -> Iterator[sqlite3.Connection | None]:
        """Not through a Store, which would set a damaged file aside under the app's feet."""
        if not self._database.exists():
            yield None
            return
        try:
            with closing(sqlite3.connect(self._database, timeout=10)) as db:
                is_made = db.execute("PRAGMA user_version").fetchone() != (0,)
                yield db if is_made else None
        except sqlite3.Error as error:
            raise Refusal(
                f"The fingerprints cannot be read ({error}), so nothing can be checked.",
                "Restart sfiles.",
            ) from error

    def _cutoff(self) -> float:
        return self._clock() - LIFETIME

    def _logged(self) -> Iterator[tuple[bytes, str, float]]:
        for digests, kind, seen in self._log_lines():
            for start in range(0, len(digests), _DIGEST_BYTES):
                yield digests[start : start + _DIGEST_BYTES], kind, seen

    def _log_lines(self) -> Iterator[tuple[bytes, str, float]]:
        for line in _read(self._log).decode("ascii", "replace").split("\n"):
            with suppress(ValueError):
                time, kind, hexadecimal = line.split("\t")
                whole = len(hexadecimal) - len(hexadecimal) % (2 * _DIGEST_BYTES)
                yield bytes.fromhex(hexadecimal[:whole]), kind, float(time)

    def _key(self) -> bytes:
        return _read(self._key_file)[:_KEY_BYTES]


class Fingerprints(Checker):
    """For the one process that has the data folder."""

    def __init__(self, data: DataFolder, store: Store, clock: Clock) -> None:
        super().__init__(data, clock)
        self._store = store

    def record(self, text: str) -> None:
        from sfiles.privacy.details import details

        if not (found := details(text)):
            return
        with refusing_with("sfiles cannot write its records", "Tell the user."):
            digest = _hasher(self._key() or self._new_key())
            by_kind: dict[str, list[bytes]] = {}
            for normal_form, kind in found.items():
                by_kind.setdefault(kind, []).append(digest(normal_form))
            # The newline comes first, so that a line cut short by a crash spoils no other.
            lines = "".join(
                f"\n{self._clock():.0f}\t{kind}\t{b''.join(digests).hex()}"
                for kind, digests in by_kind.items()
            )
            with open(self._log, "ab", opener=_owner_only) as log:
                log.write(lines.encode("ascii"))

    def clear(self) -> None:
        self._empty_log()
        self._store.run("DELETE FROM fingerprints")

    def close(self) -> None:
        """Call before the store closes. If this fails, the log still holds everything."""
        with suppress(Refusal):
            with self._store.transaction():
                self._store.run_many("REPLACE INTO fingerprints VALUES (?, ?, ?)", self._logged())
                self._store.run("DELETE FROM fingerprints WHERE seen <= ?", self._cutoff())
            self._empty_log()

    def _empty_log(self) -> None:
        try:  # Windows cannot delete a file that another process is reading.
            os.truncate(self._log, 0)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise Refusal(f"{self._log} cannot be emptied: {why(error)}.") from error

    def _new_key(self) -> bytes:
        key = os.urandom(_KEY_BYTES)
        write_atomically(self._key_file, key)
        return key


def _hasher(key: bytes) -> Callable[[bytes], bytes]:
    keyed = blake2s(key=key, digest_size=_DIGEST_BYTES)

    def digest(normal_form: bytes) -> bytes:
        state = keyed.copy()
        state.update(normal_form)
        return state.digest()

    return digest


def _as_numbers(digests: bytes) -> memoryview:
    return memoryview(digests).cast("Q")


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise Refusal(f"{file} cannot be read: {why(error)}.") from error


def _owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
