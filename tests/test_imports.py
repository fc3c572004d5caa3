import re
import subprocess
import sys
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

import grimp


def test_no_module_imports_itself_by_any_way_round():
    """Imports inside functions and for typing alone count too. A failure names the circle."""
    graph = grimp.build_graph("sfiles", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_the_first_frame_waits_for_no_reader_parser_or_server():
    """One import in the wrong place brings in dozens of modules."""
    code = "import sys, sfiles.cli.hosting, sfiles.tui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    late = ("sfiles.documents", "sfiles.reading", "sfiles.code", "sfiles.forms", "mcp", "pygments")
    late += ("sfiles.checks.projects", "sfiles.actions.model.call")
    assert not [module for module in loaded if module.startswith(late)]


def test_at_most_ten_places_ask_which_kind_a_proposal_is():
    """An assertion is no branch, and the row that asks goes on to read `launch.name`."""
    asks = re.compile(
        r"\.launch\b(?!\.)|(?<!assert )isinstance\([^,]*(proposed|change)\b"
        r"|\b(proposal|p|part|proposed|change)\.kind (==|!=|in )|\.get\(proposal\.kind"
    )
    files = (Path(__file__).parents[1] / "sfiles").rglob("*.py")
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    assert 0 < len(found := list(filter(asks.search, lines))) <= 10, found


def test_the_released_import_paths_work():
    from sfiles.access.gate import Checked
    from sfiles.actions.context import Context
    from sfiles.base.display import visible
    from sfiles.base.records import dump, load, stored
    from sfiles.base.refusal import Refusal
    from sfiles.base.store import MIGRATIONS
    from sfiles.changes.proposal import MOVES
    from sfiles.changes.steps import Put, Rename
    from sfiles.cli.main import main
    from sfiles.tui.keys import key

    @stored
    @dataclass(frozen=True)
    class OwnRecord:
        steps: tuple
        added_later: int = 0

    record = OwnRecord((Put(Path("a"), None, None), Rename(Path("a"), Path("b")).reversed()))
    assert load(dump(record)) == record
    assert load('{"@": "OwnRecord", "steps": []}') == OwnRecord(())
    assert all(isinstance(script, str) for script in MIGRATIONS) and "undone" in MOVES["applied"]
    assert all(map(callable, (Checked, Context, main, key("x", "Label"))))
    assert visible(str(Refusal("No.", "Stop."))) == "No. Stop."
