"""ripgrep's walk of a folder: it knows git's ignore rules, and is kept out of closed places."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from sfiles.access import secrets
from sfiles.base.app_files import signature
from sfiles.base.globs import Glob
from sfiles.base.skipped import SKIPPED_FOLDERS, is_placeholder
from sfiles.search import ripgrep

_RULE_FILES = (".gitignore", ".ignore")
IGNORE_FILES = frozenset({*_RULE_FILES, ".rgignore", ".git"})
_SPECIAL = re.compile(r"[*?[\]{}\\]|[^ -~]")
_MOST_REMEMBERED = 32
_LONGEST_RULES = 10**6
# For each walk, what it last saw and which of that was ignored.
_remembered: dict["Walk", tuple[object, set[str]]] = {}


@dataclass(frozen=True)
class Walk:
    """Of `folder`, in the grant at `root`."""

    root: Path
    folder: Path
    closed: tuple[Path, ...]
    cloud: tuple[Path, ...]

    def ignored(self, files: tuple[str, ...], found: list[Path], deadline: float) -> set[str]:
        """Which of `files` are ignored. `found` are the ignore files inside the folder."""
        rules = [path / "info" / "exclude" if path.name == ".git" else path for path in found]
        rules += self._rules_down_to_here()
        if not rules:
            return set()
        now = (hash(files), [(path, signature(path)) for path in rules])
        before, ignored = _remembered.get(self, (None, set()))
        if now != before:
            listed = self.run(["--files"], deadline)
            if len(_remembered) > _MOST_REMEMBERED:
                _remembered.clear()
            _remembered[self] = now, (ignored := set(files) - listed)
        return ignored

    def run(
        self, arguments: Sequence[str], deadline: float, only: list[str] | None = None
    ) -> set[str]:
        """The absolute paths that ripgrep printed. It may pass over any but `only` these."""
        # A settings file, since thousands of cloud files would not fit on a command line.
        with tempfile.TemporaryDirectory(prefix="sfiles-") as scratch:
            config, others = Path(scratch, "ripgreprc"), Path(scratch, "others")
            config.write_text("\n".join(self._options()), encoding="utf-8")
            if only is not None:
                others.write_text("\n".join(self._ignoring_all_but(only)), encoding="utf-8")
                arguments = [*arguments, "--no-ignore", f"--ignore-file={others}"]
            start = os.path.join(".", *self._below(self.folder).parts)
            _, printed, _ = ripgrep.run(
                [*arguments, "--null", start], deadline, folder=self.root, config=str(config)
            )
        root = str(self.root)
        names = printed.decode("utf-8", "surrogateescape").split("\0")[:-1]
        return {root + name[1:] for name in names}

    def _ignoring_all_but(self, paths: list[str]) -> Iterator[str]:
        """Given as arguments, they would be read even if they were links, or binary."""
        root = os.path.join(self.root, "")
        names = {path[len(root) :].replace(os.sep, "/") for path in paths if path.startswith(root)}
        yield "*"
        while names:
            yield from (f"!{_glob(name)}" for name in names)
            names = {name.rpartition("/")[0] for name in names if "/" in name}

    def _options(self) -> Iterator[str]:
        """Ignore files count only inside the grant: one in the home folder may well say `*`."""
        yield from ("--hidden", "--no-require-git", "--no-ignore-parent", "--no-ignore-global")
        yield from (f"--glob=!{name}/" for name in (*SKIPPED_FOLDERS, *secrets.SECRET_FOLDERS))
        for place in self.closed:
            yield _excluding(self._below(place), loosely=sys.platform != "linux")
        yield from (_excluding(self._below(place), loosely=False) for place in self.cloud)
        rules = self._rules_down_to_here()
        if self._would_download(rules) or (
            self.folder != self.root and any(map(self._empties_folder, rules))
        ):
            yield "--no-ignore"
            return
        for path in rules:
            if path.parent != self.folder and (name := self._below(path).as_posix()).isprintable():
                yield f"--ignore-file={name}"

    def _would_download(self, rules: list[Path]) -> bool:
        """ripgrep opens an ignore file even if it is excluded."""
        is_inside = any(place.name in IGNORE_FILES - {".git"} for place in self.cloud)
        return is_inside or any(is_placeholder(os.lstat(path)) for path in rules)

    def _below(self, path: Path) -> Path:
        return Path(*path.parts[len(self.root.parts) :])

    def _rules_down_to_here(self) -> list[Path]:
        inner = self._below(self.folder)
        folders = [self.root / above for above in (*reversed(inner.parents), inner)]
        paths = (folder / name for folder in folders for name in _RULE_FILES)
        return [path for path in paths if os.path.isfile(path)]

    def _empties_folder(self, rules: Path) -> bool:
        """Whether a rule such as `tools/*` hides all that is in the folder which was asked for."""
        try:
            with rules.open(encoding="utf-8-sig", errors="replace") as opened:
                lines = opened.read(_LONGEST_RULES).splitlines()
        except OSError:
            return False
        names = self.folder.parts[len(rules.parent.parts) :]
        sweeping = (x for x in map(str.rstrip, lines) if re.fullmatch(r"(?!!|#)(.*/)?\*+", x))
        globs = (Glob(line, anywhere="/" not in line) for line in sweeping)
        return any(glob.ends_with(reduce(glob.after, names, glob.start), "any") for glob in globs)


def _excluding(path: Path, *, loosely: bool) -> str:
    """Shuts out just this path, or `loosely` every spelling that a disk may take for it."""
    return f"--{'iglob' if loosely else 'glob'}=!{_glob(path.as_posix(), loosely=loosely)}"


def _glob(path: str, *, loosely: bool = False) -> str:
    def piece(found: re.Match[str]) -> str:
        letter = found[0]
        if not letter.isprintable() or (loosely and not letter.isascii()):
            return "*"
        return f"\\{letter}" if letter.isascii() else letter

    glob = _SPECIAL.sub(piece, path)
    if "**" in glob:
        glob = re.sub(r"(?<!\\)\*{2,}", "*", glob)
    # A line of settings loses a space at its end.
    return f"/{glob[:-1]}[ ]" if glob.endswith(" ") else f"/{glob}"
