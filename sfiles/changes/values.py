"""Sets the value that a name means, written the way that the file writes it."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePath

from sfiles.base.display import one_line, shortened
from sfiles.base.words import shared_words, words_of
from sfiles.changes.lines.adding import add_line
from sfiles.changes.look_alikes import edge_of_hours
from sfiles.changes.reasons import place_named, telling
from sfiles.changes.replacement import AlreadySo, Replacement, Unclear, replacing
from sfiles.changes.setting_lines import Setting, settings_in

_PROSE = (".txt", ".md", ".markdown", ".rst", ".docx", ".rtf")
_SETTINGS_FILES = (".toml", ".ini", ".cfg", ".conf", ".properties", ".yaml", ".yml")
_QUOTES_TEXT = (".json", ".toml", ".py", ".js", ".ts", ".mjs", ".jsx", ".tsx")
_IDLE_WORDS = frozenset(["the", "of", "for", "my", "s", "is", "use", "enable", "enabled"]) | {
    *("setting", "settings", "value", "option", "config")
}
# In prose they say what kind of value it is, and not whose: `Maria's phone number`.
_KINDS = frozenset({"phone", "number", "mobile", "email", "address", "price", "cost", "amount"})
_SWITCHES = (("true", "false"), ("yes", "no"), ("on", "off"), ("enabled", "disabled"), ("1", "0"))
_NUMBER = re.compile(r"\d+(?:[.,:/_-]\d+)*")
_RANGE = re.compile(r"\d\D{0,5}(?:\s[-–]\s|–|\sto\s)\D{0,5}\d|\d(?:[ap]m|[:h]\d\d)-\d")
_PARTS = (
    r"(?i)\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b",
    r"(?i)\b\d\d?(?:[:.]\d\d)? ?[ap]m\b|(?<![\d:])\d\d?:\d\d(?![\d:])",
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    r"(?<![\w.-])(?:\+\d{1,3} ?)?\d{3,5}(?:[ -]\d{3,6}){1,2}(?![\w.-])",
)
_LITERAL = re.compile(r"(?i)-?\d[\d_.]*|true|false|null|none")
# YAML's blocks, and a line that a backslash continues.
_GOES_ON = re.compile(r"(?m)[|>][-+]?$|.*\s\\$")
_WINDOWS_PATH = re.compile(r"[A-Za-z]:(?:\\[^\\]+)+\\?")
_LONGEST_NAME = 200


@dataclass(frozen=True)
class _Fit:
    setting: Setting
    rank: tuple[int, ...]  # higher is better
    is_doubtful: bool  # the name has words that nothing here accounts for


def set_value(text: str, file: PurePath, name: str, value: str, why: str = "") -> Replacement:
    suffix, name = file.suffix.lower(), name.strip().rstrip(":= ")
    if len(name) > _LONGEST_NAME or not words_of(name):
        raise _no_setting(name)
    if found := ticked(text, name, value.strip()) or edge_of_hours(
        text, file, value, f"{name} {why}"
    ):
        return found
    settings = list(settings_in(text, has_headings=suffix in _PROSE))
    if not (fits := _best_fits(settings, name, file)):
        return _number_beside(text, name, value.strip()) or _added(text, file, name, value, why)
    starts = [fit.setting.start for fit in fits]
    if len(fits) > 1 and (index := place_named(text, file, starts, why)) is not None:
        fits = [fits[index]]
    # Of `timeout=10` and `timeout=timeout`, only the first has a value to set.
    if len(real := [fit for fit in fits if not _is_passed_on(text, fit.setting)]) == 1:
        fits = real
    if len(fits) > 1:
        reason = f"{_shown(name)} could be {_names(fit.setting for fit in fits)}."
        is_told_apart = len({fit.setting.name for fit in fits}) > 1
        raise Unclear(reason, fits[0].setting.key, "set_value" if is_told_apart else "edit_file")
    setting = fits[0].setting
    if _GOES_ON.match(text, setting.start) and suffix not in _PROSE:
        raise Unclear(f"{setting.name} goes on over several lines.", setting.key)
    old = text[setting.start : setting.end]
    new, warning = _written_like(old, _without_name(value.strip(), setting), suffix)
    if new == old:
        raise AlreadySo(f"{setting.name} is already {_shown(old)}.")
    if fits[0].is_doubtful:
        warning = f"The file has no {_shown(name)}, so {setting.name} is set."
    note = f"{setting.name}: {_shown(old)} becomes {_shown(new)}."
    return replacing(text, setting.start, setting.end, new, note, warning)


def _is_passed_on(text: str, setting: Setting) -> bool:
    return text[setting.start : setting.end] == setting.key


def _best_fits(settings: list[Setting], name: str, file: PurePath) -> list[_Fit]:
    fits = [fit for setting in settings if (fit := _fit(setting, name, file))]
    best = max((fit.rank for fit in fits), default=())
    return [fit for fit in fits if fit.rank == best]


def _fit(setting: Setting, name: str, file: PurePath) -> _Fit | None:
    asked, key = words_of(name), words_of(setting.key)
    above = words_of(" ".join(setting.above))
    if "".join(asked) == "".join(above + key):
        return _Fit(setting, (4, name == setting.name, setting.is_assigned), False)
    if "".join(asked) == "".join(key):
        return _Fit(setting, (3, name == setting.key, setting.is_assigned), False)
    asked = [word for word in asked if word in key or word not in _IDLE_WORDS]
    in_key = shared_words(asked, key)
    if not in_key:
        return None
    explained = in_key | shared_words(asked, above)
    is_whole_key = len(shared_words(key, asked)) == len(set(key))
    left_over = set(asked) - explained - shared_words(asked, words_of(file.stem))
    # In prose, more words describe the value: `Saturday closing time`. In settings they are
    # more likely to name another one: `db_port` is not `port`.
    is_prose = file.suffix.lower() in _PROSE
    is_other_number = any(map(str.isdigit, left_over))
    if is_other_number or (left_over and not is_whole_key and not is_prose):
        return None
    is_doubtful = bool(left_over) and not (is_prose and (is_whole_key or left_over <= _KINDS))
    return _Fit(setting, (2, len(explained), is_whole_key, setting.is_assigned), is_doubtful)


def ticked(text: str, name: str, value: str) -> Replacement | None:
    """For a Markdown task, `- [ ] laundry`."""
    asked = set(words_of(name))
    boxes = re.finditer(r"(?m)^[ \t]*[-*+] \[([ xX])\] (.*)", text)
    fits = [box for box in boxes if asked and shared_words(asked, words_of(box[2])) == asked]
    is_done = re.fullmatch(r"(?i)done|complete[d]?|finished|checked|true|yes|\[?x\]?", value)
    if len(fits) != 1 or not is_done:
        return None
    if fits[0][1] != " ":
        raise AlreadySo(f"{_shown(fits[0][2])} is already ticked.")
    return replacing(text, *fits[0].span(1), "x")


def _number_beside(text: str, name: str, value: str) -> Replacement | None:
    """For a count that stands before its name, as in `2 eggs`."""
    counted = rf"(?im)^[^\w\n]*+((?>{_NUMBER.pattern}))(?: ?\w+)? {re.escape(name)}\b"
    found = list(re.finditer(counted, text))
    if len(found) == 1 and _NUMBER.fullmatch(value):
        if value == found[0][1]:
            raise AlreadySo(f"{_shown(name)} is already {value}.")
        return replacing(text, *found[0].span(1), value)
    return None


def _added(text: str, file: PurePath, name: str, value: str, why: str) -> Replacement:
    """In a flat list of settings, unless the reason may mean one that is there by another name."""
    settings = list(settings_in(text))
    is_flat = settings and all(s.is_assigned and not s.above for s in settings)
    is_plain = re.fullmatch(r"[\w-]+", name) and _LITERAL.fullmatch(value) and name in why
    said = telling(why.replace(file.name, ""))
    if not (file.suffix.lower() in _SETTINGS_FILES and is_flat and is_plain) or any(
        shared_words(said, words_of(setting.key)) for setting in settings
    ):
        raise _no_setting(name)
    sign = text[: settings[-1].start].rpartition(settings[-1].key)[2].lstrip("\"'")
    found = add_line(text, file, f"{name}{sign}{value}")
    return replace(found, warning=f"The file has no {_shown(name)}, so it is added.")


def _no_setting(name: str) -> Unclear:
    return Unclear(f"The file has no setting {_shown(name)}.", name)


def _without_name(value: str, setting: Setting) -> str:
    """A model may send the whole line as the value."""
    return re.sub(rf"(?i)^[\"']?{re.escape(setting.key)}[\"']?\s*[=:]\s*(?=[^/\s])", "", value)


def _written_like(old: str, value: str, suffix: str) -> tuple[str, str]:
    """The new value, and a warning if it is of another kind than the old one."""
    quote = _quote_of(old)
    inner = old[1:-1] if quote else old
    if _quote_of(value) and (quote or _LITERAL.fullmatch(inner)):
        value = value[1:-1]
    if _RANGE.search(inner) and len(_NUMBER.findall(value)) == 1 and suffix in _PROSE:
        raise Unclear(
            f"{_shown(inner)} has a start and an end, and {_shown(value)} could be either.",
            inner,
        )
    if switch := _switch_like(inner, value):
        value = switch
    elif kind := _only_part_like(inner, value):
        value = inner[: kind.start()] + value + inner[kind.end() :]
    elif _is_number_of(inner, value):
        value = _NUMBER.sub(value, inner.removeprefix("-"))  # Its unit or currency stays.
    if quote:
        has_escapes = suffix in _QUOTES_TEXT and (quote, suffix) != ("'", ".toml")
        if has_escapes and _WINDOWS_PATH.fullmatch(value):
            value = value.replace("\\", "\\\\")
        escaped = re.sub(rf"(?<!\\){quote}", rf"\\{quote}", value)
        is_json = suffix == ".json" and not _is_json(f'"{escaped}"')
        return json.dumps(value, ensure_ascii=False) if is_json else quote + escaped + quote, ""
    is_bare_text = not _LITERAL.fullmatch(value) and not _quote_of(value) and value[:1] not in "[{"
    if old.startswith(("[", "{")) and not value.startswith(old[0]):
        return value, f"A single value takes the place of {_shown(old)}."
    if is_bare_text and old.lower() in ("null", "none") and suffix in _QUOTES_TEXT:
        return json.dumps(value, ensure_ascii=False), ""
    if is_bare_text and _LITERAL.fullmatch(old) and suffix not in _PROSE:
        return value, f"{_shown(value)} is not the same kind of value as {old}."
    return value, ""


def _is_number_of(old: str, value: str) -> bool:
    """Whether `value` stands for only the number in `old`: in `30s`, but not in `server1`."""
    if len(old) >= 40 or not _NUMBER.fullmatch(value) or len(found := _NUMBER.findall(old)) != 1:
        return False
    is_in_name = re.search(r"[^\W\d]{2}\d", old)
    is_new_date = re.search("[-/]", value) and not re.search("[-/]", found[0])
    return not (is_in_name or is_new_date)


def _only_part_like(old: str, value: str) -> re.Match[str] | None:
    """`Thursday` for `Tuesday at 10` changes the day, and keeps the hour."""
    for pattern in _PARTS:
        if re.fullmatch(pattern, value) and len(parts := list(re.finditer(pattern, old))) == 1:
            return parts[0]
    return None


def _switch_like(old: str, value: str) -> str:
    """`on` for a setting that is `False` gives `True`."""
    spelling = next((pair for pair in _SWITCHES if old.lower() in pair), None)
    meaning = next((pair.index(value.lower()) for pair in _SWITCHES if value.lower() in pair), None)
    if spelling is None or meaning is None:
        return ""
    word = spelling[meaning]
    return word.upper() if old.isupper() else word.title() if old.istitle() else word


def _quote_of(value: str) -> str:
    return value[0] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else ""


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def _names(settings: Iterable[Setting]) -> str:
    names = list(dict.fromkeys(_shown(setting.name) for setting in settings))
    return " or ".join(names[:8]) if len(names) > 1 else f"any of several called {names[0]}"


def _shown(text: str) -> str:
    return shortened(one_line(text), 80) or "empty"
