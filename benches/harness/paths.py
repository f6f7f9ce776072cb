"""Where things are, and how cached files are named."""

import hashlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
C_SOURCES = ROOT / "benches" / "c"
TARGET = ROOT / "target"
WORK = TARGET / "bench"


def fingerprint(*inputs: Path) -> str:
    """Goes into a cached file's name, so that a change to its inputs is never missed."""
    digest = hashlib.sha256()
    for path in inputs:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
