"""Prints Markdown."""

import platform
from collections.abc import Sequence
from pathlib import Path

from .process import available_cores


def paragraph(text: str) -> None:
    print(text, end="\n\n", flush=True)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """The first column holds names and the others numbers."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    lines = []
    for name, *numbers in (header, rule, *rows):
        cells = [name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])]
        lines.append(f"| {' | '.join(cells)} |")
    paragraph("\n".join(lines))


def size(count: int) -> str:
    if count >= 1 << 20:
        return f"{count / (1 << 20):.2f} MiB"
    return f"{count / (1 << 10):.1f} KiB"


def ratio(value: float) -> str:
    return f"{value:.2f}x"


def machine() -> None:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    paragraph(f"Machine: {next(names, platform.machine())}, cores: {len(available_cores())}.")
