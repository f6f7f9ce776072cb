"""The command line."""

import argparse
import os
import sys
from pathlib import Path

from . import corpora, report, tagging, training
from .process import BenchError

# Training comes first because it leaves the CRFsuite model that tagging needs.
SECTIONS = {"training": training.run, "tagging": tagging.run}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Run nerlet beside CRFsuite and CRF++, and print Markdown tables.",
        epilog="NERLET_DATA names the data folder, which data/fetch fills.",
    )
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help="tagging or training (default: both)"
    )
    parser.add_argument(
        "--corpus",
        action="append",
        choices=list(corpora.SOURCES),
        help=f"may be repeated (default: {', '.join(corpora.DEFAULT)})",
    )
    arguments = parser.parse_args()
    for section in arguments.sections:
        if section not in SECTIONS:
            parser.error(f"no section is named {section!r}: choose tagging or training")
    if not os.environ.get("NERLET_DATA"):
        parser.error("set NERLET_DATA to the data folder, and fill it with data/fetch")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    data = Path(os.environ["NERLET_DATA"])
    try:
        chosen = [corpora.prepare(name, data) for name in arguments.corpus or corpora.DEFAULT]
        report.machine()
        for name, run_section in SECTIONS.items():
            if name in arguments.sections or not arguments.sections:
                for corpus in chosen:
                    run_section(corpus)
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")
