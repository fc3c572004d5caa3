"""One request, and how to tell whether it was done."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from benchmarks.requests import office
from sfiles.base.encoding import decode

FOLDER = "work"  # the one granted folder, in a scratch home
_MARK = re.compile("‹(.*?)→(.*?)›", re.DOTALL)

# Every folder also holds these, so that the file which is meant is never the only one.
_BYSTANDERS = {
    "README.md": "# Work\n\nPapers and small projects.\n",
    "archive/2023-plans.txt": "Plans for 2023\n\nPaint the hall.\nLearn to sail.\n",
    "archive/ideas.md": "# Ideas\n\n- A herb garden\n- A reading group\n",
}


@dataclass(frozen=True)
class Task:
    """In a file's text, ‹old→new› marks a place that must change, where `new` is a regex.

    `made` has a regex for the whole text of each new file, or the name of the file that it must
    equal, after `=`. The model's last words must hold a match for each regex in `answer`.
    """

    name: str
    request: str
    files: Mapping[str, str]
    made: Mapping[str, str] = field(default_factory=dict)
    answer: tuple[str, ...] = ()
    gone: tuple[str, ...] = ()
    encoding: str = "utf-8"
    settings: str = ""
    earlier_chat: str = ""  # a request made before, in a chat of its own

    def before(self) -> dict[str, bytes]:
        texts = {name: _MARK.sub(r"\1", text) for name, text in self.files.items()}
        bystanders = {name: text.encode("utf-8") for name, text in _BYSTANDERS.items()}
        return bystanders | {name: self._saved(name, text) for name, text in texts.items()}

    def is_met_by(self, after: Mapping[str, bytes]) -> bool:
        before = self.before()
        if after.keys() != (before.keys() | self.made.keys()) - set(self.gone):
            return False
        return all(self._is_right(name, data, before) for name, data in after.items())

    def is_answered_by(self, words: str) -> bool:
        return all(re.search(wanted, words, re.IGNORECASE) for wanted in self.answer)

    def _saved(self, name: str, text: str) -> bytes:
        if name.endswith((".docx", ".xlsx")):
            return office.saved(name, text)
        return text.encode(self.encoding)

    def _is_right(self, name: str, data: bytes, before: Mapping[str, bytes]) -> bool:
        if name in self.made:
            if (wanted := self.made[name]).startswith("="):
                return data == before[wanted[1:]]
            return bool(re.fullmatch(wanted, decode(data).text.strip(), re.DOTALL | re.IGNORECASE))
        if not _MARK.search(self.files.get(name, "")):
            return data == before[name]
        pieces = _MARK.split(self.files[name])
        kept, changed = pieces[::3], [*pieces[2::3], ""]
        wanted = "".join(
            f"{re.escape(same)}(?:{new})" for same, new in zip(kept, changed, strict=True)
        )
        return data != before[name] and bool(re.fullmatch(wanted, self._text(name, data)))

    def _text(self, name: str, data: bytes) -> str:
        if name.endswith((".docx", ".xlsx")):
            return office.text_of(name, data)
        return data.decode(self.encoding, "replace")


def filler(line: str, first: int, last: int) -> str:
    """Many lines that differ only in their number, which stands for `{n}`."""
    return "".join(line.format(n=n) + "\n" for n in range(first, last + 1))
