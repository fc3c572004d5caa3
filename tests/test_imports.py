import subprocess
import sys
from graphlib import TopologicalSorter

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
    assert not [module for module in loaded if module.startswith(late)]
