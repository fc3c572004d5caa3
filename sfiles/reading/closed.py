"""The places inside a grant that are kept from the model."""

from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.access.paths import within


def closed_inside(gate: Gate, folder: Path) -> list[Path]:
    """Found from the rules, as asking the gate about each of 10,000 entries would be slow."""
    denied = [rule.path for rule in gate.rules.all if rule.access == "deny"]
    return [place for place in denied + gate.protected.folders if within(place, folder)]
