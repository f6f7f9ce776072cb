"""Remembers the peers' slow runs."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from .paths import PEERS
from .process import Run

RECORD = ".run.json"


def once(product: Path, make: Callable[[], Run]) -> Run:
    """The run that made `product`. Its record is written last, so a broken run leaves none."""
    record = product.with_suffix(RECORD)
    if not record.exists():
        record.write_text(json.dumps(asdict(make())))
    return Run(**json.loads(record.read_text()))


def forget() -> None:
    for record in PEERS.glob(f"*{RECORD}"):
        record.unlink()
