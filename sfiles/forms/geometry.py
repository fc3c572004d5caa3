"""Boxes as a reader sees them: in points, y growing downward, the page's rotation applied."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Box") -> float:
        """Negative when there is a gap between the two."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def level_with(self, other: "Box") -> bool:
        return self.shared_height(other) > 0.45 * min(self.height, other.height)

    def holds(self, other: "Box") -> bool:
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def mirrored(self) -> "Box":
        return Box(-self.right, self.top, -self.left, self.bottom)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(
        *((box.left, box.top, box.right, box.bottom) for box in boxes), strict=True
    )
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def upright(rotation: int, x0: float, y0: float, x1: float, y1: float) -> Box:
    """Two corners in a page's own coordinates, as a Box."""
    y0, y1 = -y0, -y1
    for _ in range(rotation // 90 % 4):
        x0, y0, x1, y1 = -y0, x0, -y1, x1
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
