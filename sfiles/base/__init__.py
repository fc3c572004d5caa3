"""What every other package stands on. It knows nothing of grants or proposals."""

from sfiles.base.long_paths import allow_long_paths

allow_long_paths()  # here, as each of sfiles' processes needs it and imports this
