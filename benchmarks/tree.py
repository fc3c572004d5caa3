"""Made-up home folders with realistic names. They are kept in the temporary folder for reuse."""

import os
import random
import re
import shutil
import sysconfig
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, count
from pathlib import Path

_FOREIGN = "résumé Übersicht señor façade Łódź отчёт договор λόγος 請求書 写真 보고서 تقرير"
_USUAL_FOLDERS = "src lib tests docs utils components assets internal api models"
_USUAL_FILES = "__init__.py index.ts index.js README.md main.go utils.py types.ts LICENSE Makefile"


def kept(name: str, fill: Callable[[Path], None]) -> Path:
    """The folder of that name, filled on first use."""
    place = Path(os.path.realpath(tempfile.gettempdir())) / "sfiles-bench" / name
    finished = place.with_name(f"{name}.finished")
    if not (finished.exists() and place.exists()):
        print(f"Making {place}", flush=True)
        shutil.rmtree(place, ignore_errors=True)
        place.mkdir(parents=True)
        fill(place)
        finished.touch()
    return place


def library_sources() -> list[Path]:
    """Python's standard library: real source text that every machine has."""
    library = Path(sysconfig.get_path("stdlib"))
    return sorted(path for path in library.rglob("*.py") if "site-packages" not in path.parts)


def home_with(files: int) -> Path:
    """Empty files: 45% code, 25% installed packages, 18% documents, 12% photos."""

    def fill(home: Path) -> None:
        made = 0
        for folder, names in _Inventor().folders():
            (home / folder).mkdir(parents=True, exist_ok=True)
            for name in names:
                try:
                    (home / folder / name).touch(exist_ok=False)
                except FileExistsError:
                    continue
                if (made := made + 1) == files:
                    return

    return kept(f"home-{files}", fill)


class _Inventor:
    """Draws words from the standard library's text, the commoner ones more often."""

    def __init__(self) -> None:
        self._random = random.Random(1)
        seen: Counter[bytes] = Counter()
        for source in library_sources():
            seen.update(re.findall(rb"\b[a-z]{3,12}\b", source.read_bytes()))
        self._words = [word.decode() for word, _ in seen.most_common(30_000)]
        self._weights = list(accumulate(1 / (rank + 20) for rank in range(len(self._words))))

    def folders(self) -> Iterator[tuple[str, list[str]]]:
        for number in count():
            year = 2010 + number % 16
            yield from self._branch(f"code/{self._phrase('-')}-{number}", 58, self._source)
            yield from self._branch(f"tools/site-packages/{self._phrase('_')}", 32, self._source)
            yield from self._branch(f"Documents/{self._word().title()}/{year}", 23, self._document)
            photos = [f"IMG_{self._random.randrange(10_000):04}.jpg" for _ in range(120)]
            yield f"Pictures/{year}/{self._phrase(' ').title()}", photos

    def _branch(
        self, top: str, size: int, name: Callable[[], str]
    ) -> Iterator[tuple[str, list[str]]]:
        folders = [top]
        for _ in range(size - 1):
            usual = name == self._source and self._random.random() < 0.35
            inner = self._pick(_USUAL_FOLDERS) if usual else self._word()
            folders.append(f"{self._random.choice(folders)}/{inner}")
        for folder in folders:
            yield folder, [name() for _ in range(round(self._random.expovariate(1 / 8)))]

    def _source(self) -> str:
        kind = self._random.random()
        if kind < 0.15:
            return self._pick(_USUAL_FILES)
        if kind < 0.2:
            return f"{self._random.getrandbits(64):016x}.{self._pick('js json png')}"
        if kind < 0.4:
            return f"{self._phrase(' ').title().replace(' ', '')}.{self._pick('tsx java cs')}"
        prefix = "test_" if kind < 0.5 else ""
        return f"{prefix}{self._phrase('_')}.{self._pick('py py py ts js go rs c h json md')}"

    def _document(self) -> str:
        words = [self._phrase(" ").capitalize()]
        if self._random.random() < 0.1:
            words.append(self._pick(_FOREIGN))
        if self._random.random() < 0.4:
            words.append(f"{self._random.randint(2010, 2025)}-{self._random.randint(1, 12):02}")
        return f"{' '.join(words)}.{self._pick('pdf pdf docx xlsx txt md')}"

    def _phrase(self, joint: str) -> str:
        return joint.join(self._word() for _ in range(self._random.choice((1, 2, 2, 2, 3))))

    def _word(self) -> str:
        return self._random.choices(self._words, cum_weights=self._weights)[0]

    def _pick(self, options: str) -> str:
        return self._random.choice(options.split())
