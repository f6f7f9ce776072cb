"""Checks that the manual's links lead somewhere, and that it names every flag and C function.

python3 tests/references.py NERLET
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.M)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\(([^):\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: the link to {link} leads nowhere"


def flags(*command: str) -> Iterator[str]:
    """Those of a command and of all below it."""
    usage = subprocess.check_output([*command, "--help"], text=True)
    yield from re.findall(r"^ +(?:-\w, )?(--[\w-]+)", usage, re.M)
    listed = usage.partition("Commands:\n")[2].partition("\n\n")[0]
    for name in set(re.findall(r"^  (\w+)", listed, re.M)) - {"help"}:
        yield from flags(*command, name)


def unnamed(names: set[str], page: str) -> Iterator[str]:
    words = set(re.findall(r"[\w-]+", (ROOT / page).read_text(encoding="utf-8")))
    return (f"{page} does not name {name}" for name in sorted(names - words))


def main() -> None:
    pages = subprocess.check_output(["git", "ls-files", "*.md"], cwd=ROOT, text=True).splitlines()
    header = (ROOT / "include" / "nerlet.h").read_text(encoding="utf-8")
    problems = [
        *(problem for page in pages for problem in broken_links(ROOT / page)),
        *unnamed(
            {Path(page).stem for page in pages if Path(page).parent.name == "docs"}, "README.md"
        ),
        *unnamed(set(flags(sys.argv[1])), "docs/cli.md"),
        *unnamed(set(re.findall(r"\b(nerlet_\w+)\(", header)), "docs/c-api.md"),
    ]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
