"""What comes back from the child process."""

from dataclasses import dataclass

Values = tuple[tuple[int, str], ...]


@dataclass(frozen=True)
class FormReading:
    text: str
    field_count: int  # in the whole form, whichever pages were read
    notes: tuple[str, ...]


@dataclass(frozen=True)
class FieldChange:
    number: int
    label: str
    old: str
    new: str


@dataclass(frozen=True)
class Filled:
    pdf: bytes
    changes: tuple[FieldChange, ...]  # only the fields whose value differs
    values: Values  # what `verify` must find
    warnings: tuple[str, ...]
