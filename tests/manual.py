"""Follows pages of the manual as a reader would, each in a fresh copy of the tracked files.

    python3 tests/manual.py PAGE...

- A page's `sh` blocks run in order, in one shell, and every command must succeed.
- A `text` block straight after an `sh` block holds lines that its output must have, in order.
  Runs of white space count as one space.
- A block after "Save this as `NAME`:" is written to that file.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"(?P<before>.*?)^```(?P<language>\w*)\n(?P<code>.*?)^```\n", re.DOTALL | re.M)
END_OF_STEP = "\x1e"


@dataclass
class Step:
    commands: str
    expected: str = ""


def read_steps(page: str) -> list[Step]:
    steps: list[Step] = []
    follows_commands = False
    for block in BLOCK.finditer(page):
        before, language, code = block["before"].strip(), block["language"], block["code"]
        if saved := re.search(r"[Ss]ave this as\s`([^`]+)`:$", before):
            steps.append(Step(f"printf %s {shlex.quote(code)} >{shlex.quote(saved[1])}"))
        elif language == "sh":
            steps.append(Step(code))
        elif language == "text" and follows_commands and not before:
            steps[-1].expected = code
        follows_commands = language == "sh"
    return steps


def lines(text: str) -> Iterator[str]:
    return (" ".join(line.split()) for line in text.splitlines())


def copy_checkout(copy: Path) -> None:
    """It shares the checkout's target folder, so nothing is compiled twice."""
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True)
    for name in tracked.splitlines():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, copy / name)
    (copy / "target").symlink_to(ROOT / "target")


def follow(page: Path, folder: Path) -> None:
    steps = read_steps(page.read_text(encoding="utf-8"))
    if not any(step.expected for step in steps):
        sys.exit(f"{page} shows no command with its output")
    copy_checkout(folder / "nerlet")
    settings = {
        "CARGO_INSTALL_ROOT": str(folder),
        "CARGO_TARGET_DIR": str(ROOT / "target"),
        "PATH": f"{folder / 'bin'}:{ROOT / 'target' / 'release'}:{os.environ['PATH']}",
    }
    script = "".join(f"{step.commands}\nprintf '{END_OF_STEP}'\n" for step in steps)
    ran = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder / "nerlet",
        env={**os.environ, **settings},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    outputs = ran.stdout.split(END_OF_STEP)
    if ran.returncode != 0:
        sys.exit(f"{page}: this failed:\n{steps[len(outputs) - 1].commands}\n{outputs[-1]}")
    for step, output in zip(steps, outputs, strict=False):
        rest = lines(output)
        if missing := next(
            (line for line in lines(step.expected) if line and line not in rest), None
        ):
            sys.exit(f"{page}: no line `{missing}` came from\n{step.commands}\n{output}")
    print(f"{page}: {len(steps)} steps")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    subprocess.run(["cargo", "build", "--locked", "--release"], cwd=ROOT, check=True)
    for page in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            follow(Path(page), Path(folder))


if __name__ == "__main__":
    main()
