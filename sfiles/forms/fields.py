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
from sfiles.forms.questions import Caption, captions, full_label, told_apart
from sfiles.forms.widgets import Kind, Widget


@dataclass(eq=False)
class Field:
    """What one number stands for: a text field, a choice, or one box or option."""

    number: int
    widget: Widget  # the first, if it shows in several places
    label: str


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
            self._number(self.page(number))

    def page(self, number: int) -> Page:
        if number not in self._pages:
            self._pages[number] = self._lay_out(number)
        return self._pages[number]

    @cached_property
    def captions(self) -> dict[Widget, Caption]:
        """What the user's review calls each field."""
        numbered = {field.widget for field in self.fields.values()}
        pages = sorted({widget.page for widget in numbered})
        found = (pair for number in pages for pair in captions(self.page(number).rows))
        return told_apart({spot.widget: each for spot, each in found if spot.widget in numbered})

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

    def _number(self, page: Page) -> None:
        for spot in page.spots:
            widget = spot.widget
            if widget.kind is not Kind.SIGNATURE and _key(widget) not in self._by_key:
                new = Field(len(self.fields) + 1, widget, full_label(spot))
                self.fields[new.number] = self._by_key[_key(widget)] = new


def _key(widget: Widget) -> object:
    return widget.identity, widget.on_state if widget.kind is Kind.BOX else None
