"""What walks pass over. The indexer loads this, so it imports little."""

import os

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
_BUNDLE_ENDINGS = (".app", ".framework", ".bundle", ".photoslibrary", ".musiclibrary")
# Windows' offline and recall attributes, and macOS's dataless flag.
_WINDOWS_PLACEHOLDER = 0x1000 | 0x40000 | 0x400000
_MACOS_PLACEHOLDER = 0x40000000


def is_bundle(folder: str) -> bool:
    """A folder that macOS shows as one file. `example.app` may also be a website's source."""
    name = folder.rstrip("/").lower()
    if not name.endswith(_BUNDLE_ENDINGS):
        return False
    marks = ("Contents", "Versions", "Wrapper", "Info.plist")
    return name.endswith("library") or any(os.path.lexists(f"{folder}/{mark}") for mark in marks)


def is_placeholder(status: os.stat_result) -> bool:
    """Whether opening the file, or listing the folder, would make a cloud drive download it."""
    return bool(
        getattr(status, "st_file_attributes", 0) & _WINDOWS_PLACEHOLDER
        or getattr(status, "st_flags", 0) & _MACOS_PLACEHOLDER
    )
