"""The folders that walks pass over. The indexer loads this, so it imports nothing."""

# Kept by tools, and never a person's own work.
SKIPPED_FOLDERS = frozenset(
    """
    .git .hg .svn .venv .tox .nox .cache .pytest_cache .ruff_cache .mypy_cache .hypothesis
    .nyc_output .next .turbo .idea __pycache__ node_modules htmlcov lost+found
    """.split()  # noqa: SIM905
)
# Usually built or fetched, but a person may use the name too: searches do not skip these.
GENERATED_FOLDERS = frozenset(
    {"build", "dist", "target", "out", "coverage", "vendor", "venv", "site-packages"}
)
