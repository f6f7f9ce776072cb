"""Where things are, and how cached files are named."""

import hashlib
import os
from pathlib import Path

from .process import BenchError

ROOT = Path(__file__).resolve().parents[2]
C_SOURCES = ROOT / "benches" / "c"
TARGET = ROOT / "target"
WORK = TARGET / "bench"
# The peers, their models and their training times, none of which changes with nerlet.
PEERS = Path(os.environ.get("NERLET_PEERS", WORK / "peers")).resolve()


def data(name: str) -> Path:
    """A file or folder of the public data."""
    path = Path(os.environ["NERLET_DATA"]) / name
    if not path.exists():
        raise BenchError(f"{path} is missing: run data/fetch {name.split('/')[0]}")
    return path


def fingerprint(*inputs: Path | str) -> str:
    """Goes into a cached file's name, so that a change to its inputs is never missed."""
    digest = hashlib.sha256()
    for part in inputs:
        digest.update(part.read_bytes() if isinstance(part, Path) else part.encode())
    return digest.hexdigest()[:12]
