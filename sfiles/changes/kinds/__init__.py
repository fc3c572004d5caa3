"""The registry: a kind of change must be listed here, so that its stored records can be loaded."""

from sfiles.changes.kinds.copy import Copy
from sfiles.changes.kinds.delete import Delete
from sfiles.changes.kinds.document import CellEdit, DocumentEdit, NewDocument
from sfiles.changes.kinds.edit import Edit
from sfiles.changes.kinds.form_fill import FormFill
from sfiles.changes.kinds.move import Move
from sfiles.changes.kinds.new_file import NewFile
from sfiles.changes.kinds.new_folder import NewFolder

__all__ = [
    "CellEdit",
    "Copy",
    "Delete",
    "DocumentEdit",
    "Edit",
    "FormFill",
    "Move",
    "NewDocument",
    "NewFile",
    "NewFolder",
]
