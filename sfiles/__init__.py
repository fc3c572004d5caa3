"""sfiles. Keep this file empty of imports: the bridge must start in milliseconds."""

__version__ = "0.2.0"
