from graphlib import TopologicalSorter

import grimp


def test_no_module_imports_itself_by_any_way_round():
    """Imports inside functions and for typing alone count too. A failure names the circle."""
    graph = grimp.build_graph("sfiles", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)
