"""Skips for what a machine may lack. In CI a missing tool is a failure instead."""

import ctypes
import os
import shutil
import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such thing")
UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
wine_cannot_connect_node = pytest.mark.skipif(UNDER_WINE, reason="Node cannot connect under Wine")
wine_hides_dot_folders = pytest.mark.skipif(UNDER_WINE, reason="Wine marks dot folders as hidden")


def need(program):
    """The path of `program`, or a skip."""
    if found := shutil.which(program):
        return found
    if os.environ.get("SFILES_TESTS_NEED_TOOLS"):
        pytest.fail(f"{program} is not installed")
    pytest.skip(f"{program} is not installed")
