"""From a call's arguments as they were sent to what they mean: real paths, and plain text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from sfiles.access import invented
from sfiles.access.gate import Gate
from sfiles.access.paths import folded, within
from sfiles.access.typed import tidy
from sfiles.actions.attachments import Attachments
from sfiles.actions.model import left_out
from sfiles.actions.model.call import Call
from sfiles.base.display import one_line, shortened, show_path
from sfiles.changes import slips
from sfiles.changes.queue import Queue
from sfiles.index.names import NameIndex

# An `existing` path must be right but for its folders; a `described` one may be made up whole.
Role = Literal["existing", "source", "described", "folder", "new", "beside"]
_ROLES: dict[str, Role] = {
    "path": "existing",
    "source": "source",
    "file": "described",
    "folder": "folder",
    "destination": "new",
    "save_as": "new",
    "new_file": "beside",
}
_OTHER_ROLES: dict[tuple[str, str], Role] = {
    ("propose_new_file", "path"): "new",
    ("create_file", "file"): "new",
    ("propose_folder", "path"): "new",
    ("list_folder", "path"): "folder",
    ("rename_everywhere", "file"): "folder",
    ("query_table", "path"): "described",
}
_WHOLE_TEXTS = {"propose_new_file": "content", "create_file": "text", "add_line": "text"}
_GLOB = re.compile(r"[*?]|\{.*,.*\}")


@dataclass(frozen=True)
class Understood:
    call: Call
    arguments: dict[str, Any]
    remarks: list[str]  # for the model, whether or not the call goes on to make a proposal


@dataclass(frozen=True)
class Interpreter:
    gate: Gate
    index: NameIndex
    queue: Queue
    attachments: Attachments

    def understand(self, call: Call, tool: str, sent: dict[str, Any]) -> Understood:
        arguments, remarks, warnings = dict(sent), [], []
        for name in [name for name in _ROLES if name in sent]:
            role = "described" if "about" in sent else _OTHER_ROLES.get((tool, name), _ROLES[name])
            is_list = name in ("source", "file") or sent.get("replace_all")
            lines = sent[name].strip().split("\n") if is_list else [sent[name]]
            if name == "source":
                lines = [source for line in lines for source in self._listed_in(line)]
            meant = {line: self._meant(line, role, arguments) for line in lines if line.strip()}
            if reason := call.reason:
                meant = {typed: self._by_reason(reason, role, p) for typed, p in meant.items()}
            arguments[name] = "\n".join(meant.values())
            for typed, path in meant.items():
                if path != typed:
                    remarks.append(_remark(typed, path))
                    warnings += _doubts(typed, path, role, tool)
                    if tool == "propose_delete":  # The one that was meant may be gone already.
                        warnings.append(f"The model named {one_line(typed)}, which is not there.")
            if role == "folder" and not arguments[name]:
                del arguments[name]
        repairs = [f"Repaired: {repair}." for repair in _mend_texts(tool, arguments)]
        hold = "its path was a guess" if remarks else ""
        warnings += call.warnings
        call = replace(call, hold=hold, notes=(*remarks, *repairs), warnings=tuple(warnings))
        return Understood(call, arguments, remarks)

    def _listed_in(self, line: str) -> list[str]:
        """`a.pdf, b.pdf` is two sources, unless a file is called that."""
        pieces = re.split(r"[,;]\s*(?![^{]*\})", line)
        if len(pieces) == 1 or not invented.is_invented(self.gate, line):
            return [line]
        are_paths = all(tidy(piece).suffix for piece in pieces if piece.strip())
        return pieces if are_paths else [line]

    def _by_reason(self, reason: str, role: Role, path: str) -> str:
        """A model may leave a part of a path out, and give it only in the reason."""
        if role == "described" and not tidy(path).suffix and self.is_made_up(path):
            named = invented.named_in(self.gate, reason)
            return str(named[0].path) if len(named) == 1 else path
        if role == "new" and len(tidy(path).parts) == 1 and tidy(path).suffix:
            folder = left_out.folder_for_new(self.gate, reason)
            return str(folder / tidy(path)) if folder else path
        return left_out.kinds_within(self.gate, path, reason) if role == "source" else path

    def is_made_up(self, typed: str) -> bool:
        return invented.is_invented(self.gate, typed) and not self._is_expected(typed)

    def _meant(self, typed: str, role: Role, arguments: dict[str, Any]) -> str:
        """The path to use. It is empty for a folder that means all of the grants."""
        if role == "beside" and (beside := self._beside(typed, arguments["file"])):
            return beside
        if role in ("new", "beside"):
            ending = "/" if typed.rstrip(" \"'").endswith(("/", "\\")) else ""
            place = invented.place_for_new(self.gate, typed)
            return f"{place}{ending}" if place else typed
        if _GLOB.search(typed):
            return self._glob(typed)
        if not self.is_made_up(typed):
            return typed
        by_words = role == "described" or (role == "folder" and bool(tidy(typed).suffix))
        found = invented.file_meant(self.gate, typed, self._named, by_words=by_words)
        if found or role == "folder":
            return str(found or "")
        return typed

    def _beside(self, typed: str, source: str) -> str:
        """A copy that is given only a new name stays beside its original."""
        path = tidy(typed)
        if not path.suffix or "\n" in source or _GLOB.search(source):
            return ""
        original = self.gate.passes(self.gate.locate(source, to_read=True))
        if not original or not original.path.is_file() or original.rule.access != "write":
            return ""
        place = original.path.with_name(path.name)
        if len(path.parts) == 1:
            return typed if [place.parent] == list(self.gate.rules.roots) else str(place)
        return str(place) if invented.is_placeholder(typed) else ""

    def _glob(self, typed: str) -> str:
        parts = tidy(typed).parts
        fixed = next((index for index, part in enumerate(parts) if _GLOB.search(part)), 0)
        if not fixed or not invented.is_invented(self.gate, base := str(Path(*parts[:fixed]))):
            return typed
        found = invented.file_meant(self.gate, base, self._named)
        if not found and not invented.is_placeholder(base):
            return typed
        return str(Path(found or "", *parts[fixed:]))

    def _is_expected(self, typed: str) -> bool:
        """An attachment, or what a waiting change makes."""
        path = tidy(typed)
        if any(folded(found.name) == folded(path.name) for found in self.attachments.offered()):
            return path.parts[:-1] in ((), ("attached",))
        path = self.gate.locate(typed, to_read=True)
        return any(within(path, made) or within(made, path) for made in self._waiting())

    def _waiting(self) -> list[Path]:
        return [p.path for p in self.queue.waiting if not p.path.exists()]

    def _named(self, name: str) -> Iterator[Path]:
        yield from self._waiting()
        yield from (hit.path for hit in self.index.find(name).hits if hit.granted)


def _doubts(typed: str, path: str, role: Role, tool: str) -> list[str]:
    is_one_file = role == "described" or (tool == "rename_everywhere" and tidy(typed).suffix)
    if not is_one_file or _GLOB.search(typed) or not invented.unexplained_words(typed, Path(path)):
        return []
    return [f"The model named {one_line(tidy(typed).name)}, and no file has that name."]


def _mend_texts(tool: str, arguments: dict[str, Any]) -> list[str]:
    file = Path((arguments.get("path") or arguments.get("file", "")).strip(" \"'"))
    repairs: list[str] = []
    if name := _WHOLE_TEXTS.get(tool):
        arguments[name], repairs = slips.mended_file(file, arguments[name])
    elif "new_text" in arguments:
        old, new = arguments["old_text"], arguments["new_text"]
        arguments["new_text"], repairs = slips.mended_text(file, old, new)
    return repairs


def _remark(typed: str, meant: str) -> str:
    sent = shortened(one_line(typed), 80)
    if not meant:
        return f"There is no folder {sent}, so all the granted folders are used."
    return f"{sent} is taken as {' and '.join(show_path(Path(m)) for m in meant.splitlines())}."
