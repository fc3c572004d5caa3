"""Attaching a file as LM Studio does."""

import json
import time

from sfiles.base.locations import lmstudio_home


def attach(name, content=b"text", *, age=0.0, **metadata):
    folder = lmstudio_home() / "user-files"
    folder.mkdir(parents=True, exist_ok=True)
    ending = name.rpartition(".")[2]
    number = len(list(folder.iterdir()))
    stored = folder / f"{(time.time() - age) * 1000:.0f} - {number}.{ending}"
    stored.write_bytes(content)
    metadata = {"originalName": name, "sizeBytes": len(content)} | metadata
    stored.with_name(f"{stored.name}.metadata.json").write_text(json.dumps(metadata), "utf-8")
    return stored


def pasted(documents, query):
    """A message into which the document reader has pasted whole files."""
    blocks = "".join(
        f"\n\n** {name} full content **\n\n{text}\n\n** end of {name} **\n\n"
        for name, text in documents.items()
    )
    return f"This is a Enriched Context Generation scenario.\n{blocks}User query: {query}"
