"""Numbers a form's fields in reading order.

Only printed text and the widgets' places decide the order, and a fill changes neither.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from sfiles.forms.document import Document
from sfiles.forms.labels import attach_labels
from sfiles.forms.layout import Item, Spot, paragraphs, regions, rows, split
from sfiles.forms.printed import read_print, typed_on
from sfiles.forms.widgets import Kind, Widget


@dataclass(eq=False)
class Field:
    """What one number stands for: a text field, a choice, or one box or option."""

    number: int
    widget: Widget  # the first, if it shows in several places
    label: str
    question: str  # for a box, whose own label may be only "Yes"


@dataclass
class Page:
    rows: list[list[Item]]
    sideways: str

    @cached_property
    def spots(self) -> list[Spot]:
        return [spot for row in self.rows for spot in split(row)[1]]

    @cached_property
    def words(self) -> set[str]:
        texts = [phrase.text for row in self.rows for phrase in split(row)[0]]
        return set(" ".join([*texts, *(spot.lead for spot in self.spots)]).split())


class Form:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.fields: dict[int, Field] = {}
        self._by_key: dict[object, Field] = {}
        self._pages: dict[int, Page] = {}
        self._widgets: dict[int, list[Widget]] = defaultdict(list)
        for widget in document.widgets:
            self._widgets[widget.page].append(widget)
        for number in sorted(self._widgets):
            for row in self.page(number).rows:
                self._number(row)

    def page(self, number: int) -> Page:
        if number not in self._pages:
            self._pages[number] = self._lay_out(number)
        return self._pages[number]

    def field_at(self, spot: Spot) -> Field:
        return self._by_key[_key(spot.widget)]

    def rivals(self, box: Field) -> list[Field]:
        """The other options of a group in which only one can be on."""
        identity, group = box.widget.identity, box.widget.group
        others = (field for field in self.fields.values() if field is not box)
        return [f for f in others if f.widget.identity == identity or f.widget.group == group]

    def _lay_out(self, number: int) -> Page:
        widgets = self._widgets[number]
        printed = read_print(self.document.printed[number - 1], widgets)
        phrases = [*printed.phrases, *typed_on(self.document.pdf.pages[number - 1], printed)]
        spots = [Spot(widget, printed.place(widget)) for widget in widgets]
        found = [
            row
            for region in regions([*phrases, *spots])
            for row in rows(attach_labels(paragraphs(region)))
        ]
        return Page(found, printed.sideways)

    def _number(self, row: list[Item]) -> None:
        phrases, spots = split(row)
        labels = {spot.label for spot in spots}
        asked = next((p.text for p in phrases if p.has_words and p.text not in labels), "")
        for spot in spots:
            widget = spot.widget
            if widget.kind is not Kind.SIGNATURE and _key(widget) not in self._by_key:
                label = _full_label(spot)
                new = Field(len(self.fields) + 1, widget, label, asked or widget.tooltip)
                self.fields[new.number] = self._by_key[_key(widget)] = new


def _full_label(spot: Spot) -> str:
    if spot.is_box or spot.hint in ("", spot.label):
        return spot.label or spot.widget.name
    return spot.hint if spot.label.rstrip(":") in spot.hint else f"{spot.label} ({spot.hint})"


def _key(widget: Widget) -> object:
    return widget.identity, widget.on_state if widget.kind is Kind.BOX else None
