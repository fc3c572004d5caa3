"""Carries a file's mode, owner, attributes, streams and access list over to its replacement."""

import os
import shutil
import stat
import sys
from pathlib import Path


def copy_metadata(source: Path, target: Path) -> bool:
    """Returns whether all of it could be carried over. Times are left to the caller."""
    status = source.stat()
    try:
        _copy_owner_and_attributes(source, target, status)
    except OSError:
        return False
    finally:
        # After the owner, since a change of owner clears the set-user-ID bit.
        if stat.S_IMODE(target.stat().st_mode) != stat.S_IMODE(status.st_mode):
            shutil.copymode(source, target)
    return True


def is_read_only(path: Path) -> bool:
    """The mode counts even for root, who could write anyway."""
    return not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK)


if sys.platform == "win32":

    def _streams_of(path: Path) -> list[str]:
        """Such as `:Zone.Identifier:$DATA`, which marks a downloaded file."""
        import ctypes

        class Stream(ctypes.Structure):
            _fields_ = (("size", ctypes.c_longlong), ("name", ctypes.c_wchar * 296))

        kernel, stream = ctypes.WinDLL("kernel32"), Stream()
        kernel.FindFirstStreamW.restype = ctypes.c_void_p
        search = ctypes.c_void_p(kernel.FindFirstStreamW(str(path), 0, ctypes.byref(stream), 0))
        if search.value == ctypes.c_void_p(-1).value:  # This disk has no streams.
            return []
        names = [stream.name]
        while kernel.FindNextStreamW(search, ctypes.byref(stream)):
            names.append(stream.name)
        kernel.FindClose(search)
        return [name for name in names if name != "::$DATA"]

    def _copy_owner_and_attributes(source: Path, target: Path, status: os.stat_result) -> None:
        import ctypes

        for stream in _streams_of(source):
            with open(f"{source}{stream}", "rb") as old, open(f"{target}{stream}", "wb") as new:
                shutil.copyfileobj(old, new)
        kernel, security = ctypes.WinDLL("kernel32"), ctypes.WinDLL("advapi32")
        access_list, size = 4, 65536
        descriptor, needed = ctypes.create_string_buffer(size), ctypes.c_ulong()
        if security.GetFileSecurityW(
            str(source), access_list, descriptor, size, ctypes.byref(needed)
        ):
            security.SetFileSecurityW(str(target), access_list, descriptor)
        kept = status.st_file_attributes & (stat.FILE_ATTRIBUTE_HIDDEN | stat.FILE_ATTRIBUTE_SYSTEM)
        kernel.SetFileAttributesW(str(target), kept | stat.FILE_ATTRIBUTE_ARCHIVE)

else:

    def _copy_owner_and_attributes(source: Path, target: Path, status: os.stat_result) -> None:
        if sys.platform == "darwin":  # Python has no extended attributes there
            import ctypes

            access_list_and_attributes = 0b101
            names = os.fsencode(source), os.fsencode(target)
            if ctypes.CDLL(None).copyfile(*names, None, access_list_and_attributes):
                raise OSError("copyfile failed")
        else:
            for name in os.listxattr(source):
                os.setxattr(target, name, os.getxattr(source, name))
        made = target.stat()
        if (made.st_uid, made.st_gid) != (status.st_uid, status.st_gid):
            os.chown(target, status.st_uid, status.st_gid)
