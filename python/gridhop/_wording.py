"""The readers word their advice for the command line. This words it for Python."""

import re

TILED_KEYWORDS = {
    "wall-layer": "wall_layers",
    "wall-property": "wall_properties",
    "cost-property": "cost_properties",
    "side-property": "side_properties",
    "warp-class": "warp_classes",
}

_CELL_FLAG = re.compile(r"""--cell[ =](?:'(.+?)=([\w.]+)'|"(.+?)=([\w.]+)"|(\S+)=([\w.]+))""")
_CELL_FLAGS = re.compile(f"{_CELL_FLAG.pattern}(?: {_CELL_FLAG.pattern})* *")
_OTHER_FLAG = re.compile(r"(?<![\w/-])--([a-z]+(?:-[a-z]+)*)(?: (\d+|text)\b)?")
_PLACE = re.compile(r" at (\d+),(\d+)(?:,(\d+))?(?= has no meaning| cannot be)")


def reworded(message: str, ndim: int = 2) -> str:
    """`message` with keywords for flags, and a cell's place in NumPy's order."""

    def place(match: re.Match[str]) -> str:
        x, y, floor = match.groups()
        return f" at ({floor or 0}, {y}, {x})" if floor or ndim == 3 else f" at ({y}, {x})"

    message = _PLACE.sub(place, message)
    return _OTHER_FLAG.sub(_keyword, _CELL_FLAGS.sub(_legend, message))


def _legend(flags: re.Match[str]) -> str:
    pairs = ([_literal(word) for word in found if word] for found in _CELL_FLAG.findall(flags[0]))
    legend = f"cells={{{', '.join(f'{key}: {meaning}' for key, meaning in pairs)}}}"
    if flags[0].endswith("  "):
        return f"{legend:30}  "
    return legend + " " * flags[0].endswith(" ")


def _literal(word: str) -> str:
    if re.fullmatch(r"-?\d+(\.\d+)?(e-?\d+)?", word):
        return word
    return repr(word) if '"' in word or "\\" in word else f'"{word}"'


def _keyword(flag: re.Match[str]) -> str:
    keyword = TILED_KEYWORDS.get(
        flag[1], "cells" if flag[1] == "cell" else flag[1].replace("-", "_")
    )
    return f"{keyword}={_literal(flag[2]) if flag[2] else ''}"
