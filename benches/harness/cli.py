"""The command line."""

import argparse
import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path

from . import confidence, corpora, gazetteer, parity, report, streaming, tagging, training
from .process import BenchError

# Training comes first because it leaves the CRFsuite model that tagging needs.
SECTIONS = {
    "training": training.run,
    "tagging": tagging.run,
    "confidence": confidence.run,
    "streaming": streaming.run,
}
# These have data of their own, so --corpus does not apply to them.
OWN_DATA_SECTIONS: dict[str, Callable[[Path], None]] = {
    "crfpp": parity.run_full,
    "crfpp-quick": parity.run_quick,
    "gazetteer": lambda _: gazetteer.run(),
}
ALL_SECTIONS = [*SECTIONS, *OWN_DATA_SECTIONS]
DEFAULT_SECTIONS = [*SECTIONS, "gazetteer"]


def parse_arguments() -> argparse.Namespace:
    known = ", ".join(ALL_SECTIONS)
    parser = argparse.ArgumentParser(
        description="Run nerlet beside CRFsuite and CRF++, and print Markdown tables.",
        epilog="NERLET_DATA names the data folder, which data/fetch fills.",
    )
    parser.add_argument(
        "sections",
        nargs="*",
        metavar="SECTION",
        default=DEFAULT_SECTIONS,
        help=f"{known} (default: {', '.join(DEFAULT_SECTIONS)})",
    )
    parser.add_argument(
        "--corpus",
        action="append",
        choices=list(corpora.SOURCES),
        help=f"may be repeated (default: {', '.join(corpora.DEFAULT)})",
    )
    arguments = parser.parse_args()
    for section in arguments.sections:
        if section not in ALL_SECTIONS:
            parser.error(f"no section is named {section!r}: choose from {known}")
    if not os.environ.get("NERLET_DATA"):
        parser.error("set NERLET_DATA to the data folder, and fill it with data/fetch")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    data = Path(os.environ["NERLET_DATA"])
    prepare = functools.cache(lambda name: corpora.prepare(name, data))
    try:
        report.machine()
        for name, run_section in SECTIONS.items():
            if name in arguments.sections:
                for corpus in arguments.corpus or corpora.DEFAULT:
                    run_section(prepare(corpus))
        for name, run_on_own_data in OWN_DATA_SECTIONS.items():
            if name in arguments.sections:
                run_on_own_data(data)
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")
