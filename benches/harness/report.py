"""Prints Markdown."""

import math
import platform
from collections.abc import Sequence
from pathlib import Path

from .process import available_cores


def paragraph(text: str) -> None:
    print(text, end="\n\n", flush=True)


def table(header: Sequence[str], rows: Sequence[Sequence[str]], names: int = 1) -> None:
    """The first `names` columns hold names, and the others numbers."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * (width - 1) + ("-" if n < names else ":") for n, width in enumerate(widths)]
    lines = []
    for row in (header, rule, *rows):
        cells = [*map(str.ljust, row[:names], widths), *map(str.rjust, row[names:], widths[names:])]
        lines.append(f"| {' | '.join(cells)} |")
    paragraph("\n".join(lines))


def size(count: int) -> str:
    if count >= 1 << 20:
        return f"{count / (1 << 20):.2f} MiB"
    return f"{count / (1 << 10):.1f} KiB"


def number(value: float) -> str:
    """With three significant digits, or all of those before the point."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}"


def duration(seconds: float) -> str:
    return f"{number(seconds)} s" if seconds >= 1 else f"{number(seconds * 1e3)} ms"


def ratio(value: float) -> str:
    return f"{number(value)}x"


def machine() -> None:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    paragraph(f"Machine: {next(names, platform.machine())}, cores: {len(available_cores())}.")
