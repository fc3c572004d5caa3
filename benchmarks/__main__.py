"""`python -m benchmarks [NAME...]` runs the named benchmarks, or all of them."""

import sys
from importlib import import_module

# Each is a module of this package with a `main()`.
NAMES = [
    "names",
    "search",
    "document_search",
    "diffs",
    "startup",
    "flood",
    "fingerprints",
    "history",
    "proposals",
]


def main(chosen: list[str]) -> int:
    if unknown := [name for name in chosen if name not in NAMES]:
        print(f"No benchmark is called {unknown[0]}. Try: {', '.join(NAMES)}.", file=sys.stderr)
        return 2
    for name in chosen or NAMES:
        import_module(f"benchmarks.{name}").main()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
