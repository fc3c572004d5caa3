r"""Paths of over 260 characters on Windows, whatever the registry's `LongPathsEnabled` says.

The documented way is a `\\?\` before the path in every call, our libraries' calls too. That setting
only turns on one bit in each process, so it is set here, as the runtime of every Go program does.
"""

import sys

_FIRST_BUILD = 15063  # Windows 10, version 1703
_FLAGS_OFFSET, _IS_LONG_PATH_AWARE = 3, 0x80


def allow_long_paths() -> None:
    if sys.platform == "win32" and sys.getwindowsversion().build >= _FIRST_BUILD:
        import ctypes

        process_block = ctypes.WinDLL("ntdll").RtlGetCurrentPeb
        process_block.restype = ctypes.c_void_p
        ctypes.c_ubyte.from_address(process_block() + _FLAGS_OFFSET).value |= _IS_LONG_PATH_AWARE
