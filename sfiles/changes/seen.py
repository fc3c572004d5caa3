"""Which files the model has read since sfiles started, and what they held then."""

from contextlib import suppress
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.base.app_files import signature
from sfiles.base.encoding import decode
from sfiles.base.refusal import Refusal
from sfiles.changes.passages import with_newlines
from sfiles.changes.steps import digest_of

_LARGEST_HASHED = 2 * 10**6
_SHORT_FILE = 400
_NEAR = 0.9


class Seen:
    def __init__(self) -> None:
        self._versions: dict[Path, object] = {}

    def __contains__(self, path: Path) -> bool:
        return path in self._versions

    @property
    def latest(self) -> Path | None:
        return next(reversed(list(self._versions)), None)

    def note(self, file: Checked) -> None:
        self._versions.pop(file.path, None)
        self._versions[file.path] = _version(file)

    def is_outdated(self, file: Checked) -> bool:
        return file.path in self and self._versions[file.path] != _version(file)

    def is_current(self, file: Checked) -> bool:
        return file.path in self and not self.is_outdated(file)

    def retyped(self, gate: Gate, content: str) -> tuple[Checked, bool] | None:
        """The file already read that `content` copies, and whether it does so exactly."""
        from rapidfuzz.distance import Indel

        wanted = with_newlines(content).strip()
        if len(wanted) < _SHORT_FILE:
            return None
        near = None
        for file in filter(None, map(gate.passes, list(self._versions)[-300:])):
            with suppress(Refusal):
                text = with_newlines(decode(file.read_bytes(4 * len(content) + 100)).text).strip()
                if text == wanted:
                    return file, True
                # Words, not letters: this is quadratic, and a model's slips are whole words.
                if Indel.normalized_similarity(text.split(), wanted.split(), score_cutoff=_NEAR):
                    near = file, False
        return near


def _version(file: Checked) -> object:
    """By content where that is cheap, so that merely touching a file does not count."""
    try:
        return digest_of(file.read_bytes(_LARGEST_HASHED))
    except Refusal:
        return signature(file.path)
