"""Which files need more than decoding to be read."""

from sfiles.documents.formats import SUFFIXES

DOCUMENT_SUFFIXES = tuple(suffix for suffix in SUFFIXES if suffix != ".ipynb")
