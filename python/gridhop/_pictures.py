"""What grids, paths and fields share: they can be drawn."""

from abc import ABC, abstractmethod


class Drawable(ABC):
    """Shows as a picture in a notebook, and gives that picture as PNG or SVG."""

    __slots__ = ()

    @abstractmethod
    def _draw(self, *, svg: bool, title: str | None) -> bytes: ...

    def to_png(self, *, title: str | None = None) -> bytes:
        """A picture, as the bytes of a PNG file.

        >>> gridhop.Grid(np.ones((5, 5))).to_png()[1:4]
        b'PNG'
        """
        return self._draw(svg=False, title=title)

    def to_svg(self, *, title: str | None = None) -> str:
        """A picture, as the text of an SVG file.

        >>> "Level 1" in gridhop.Grid(np.ones((5, 5))).to_svg(title="Level 1")
        True
        """
        return self._draw(svg=True, title=title).decode()

    def _repr_png_(self) -> bytes | None:
        return self.to_png()
