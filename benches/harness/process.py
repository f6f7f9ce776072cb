"""Runs other programs, and measures them."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


class BenchError(Exception):
    """A failure that needs a message and no traceback."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str
    errors: str
    cpu_seconds: float


def progress(message: str) -> None:
    print(f"... {message}", file=sys.stderr, flush=True)


def available_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


def run(
    command: Command,
    *,
    cores: int | None = None,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    quiet: bool = False,
) -> Run:
    """Runs a command to its end, pinned to that many cores if `cores` is given.

    With `quiet`, its output is thrown away.

    Linux counts this process's own memory as the least that a child can peak at,
    so the harness streams the large corpora.
    """
    # Pinning needs a fork of this process, which adds a few milliseconds to the child's time.
    pin = (lambda: os.sched_setaffinity(0, available_cores()[-cores:])) if cores else None
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL if quiet else output,
            stderr=errors,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            preexec_fn=pin,
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode != 0:
            said = (output.read() + errors.read()).decode(errors="replace")
            line = shlex.join(map(str, command))
            raise BenchError(f"`{line}` ended with status {child.returncode}\n{said}")
        printed, said = (file.read().decode(errors="replace") for file in (output, errors))
        return Run(seconds, usage.ru_maxrss * 1024, printed, said, usage.ru_utime + usage.ru_stime)
