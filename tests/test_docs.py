"""The manual's tables and links agree with the code."""

import json
import re
from pathlib import Path

from sfiles.base.settings import FIELDS
from sfiles.server.tools import TOOLS

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_table_of_tools():
    rows = dict(re.findall(r"(?m)^\| `(\w+)` \| (`.*?`) \|", page("docs/tools.md")))
    assert rows == {
        name: ", ".join([*(f"`{a}`" for a in tool.required), *(f"`{a}?`" for a in tool.optional)])
        for name, tool in TOOLS.items()
    }


def test_the_table_of_settings():
    rows = re.findall(r"(?m)^\| `([\w.]+)` \| `(.*?)` \| (.*) \|$", page("docs/settings.md"))
    assert rows == [
        (key, json.dumps(f.default), f.metadata["meaning"]) for key, f in FIELDS.items()
    ]


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    pages = sorted((ROOT / "docs").glob("*.md"))
    for source in [ROOT / "README.md", *pages]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page(source)):
            target = source.parent / name if name else source
            headings = re.findall(r"(?m)^#+ (.*)", page(target))
            slugs = [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
            assert not anchor or anchor in slugs, (source, name, anchor)
    assert all(f"(docs/{source.name})" in page("README.md") for source in pages)
