"""The command line."""

import argparse
import os
import sys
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
# These have corpora of their own, and run only when they are named.
NAMED_SECTIONS = {"crfpp": parity.run_full, "crfpp-quick": parity.run_quick}


def parse_arguments() -> argparse.Namespace:
    known = ", ".join([*SECTIONS, *NAMED_SECTIONS])
    parser = argparse.ArgumentParser(
        description="Run nerlet beside CRFsuite and CRF++, and print Markdown tables.",
        epilog="NERLET_DATA names the data folder, which data/fetch fills.",
    )
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{known} (default: {', '.join(SECTIONS)})"
    )
    parser.add_argument(
        "--corpus",
        action="append",
        choices=list(corpora.SOURCES),
        help=f"may be repeated (default: {', '.join(corpora.DEFAULT)})",
    )
    arguments = parser.parse_args()
    for section in arguments.sections:
        if section not in (*SECTIONS, "gazetteer") and section not in NAMED_SECTIONS:
            parser.error(f"no section is named {section!r}: choose from {known}")
    if not os.environ.get("NERLET_DATA"):
        parser.error("set NERLET_DATA to the data folder, and fill it with data/fetch")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    data = Path(os.environ["NERLET_DATA"])
    try:
        report.machine()
        for name, run_section in SECTIONS.items():
            if name in arguments.sections or not arguments.sections:
                for corpus in arguments.corpus or corpora.DEFAULT:
                    run_section(corpora.prepare(corpus, data))
        for name, run_named in NAMED_SECTIONS.items():
            if name in arguments.sections:
                run_named(data)
        if "gazetteer" in arguments.sections or not arguments.sections:
            gazetteer.run()
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")
