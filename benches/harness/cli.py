"""The command line."""

import argparse
import os
import sys

from . import corpora, models, nerlet, parity, peers, report, scale, tagging, training
from .paths import PEERS, WORK
from .process import BenchError

# Each has SECTIONS that give rows, and shows those rows as one table.
TABLES = {"models": models, "tagging": tagging, "training": training}
# These fail if answers differ from CRF++'s, or if time or memory grows too fast.
CHECKS = {"crfpp": parity.run_full, "crfpp-quick": parity.run_quick, "scale": scale.run}

EPILOG = f"""\
tables, and their sections:
  models
  tagging   {" ".join(tagging.SECTIONS)}
  training  {" ".join(training.SECTIONS)}
checks, against CRF++'s answers and on ten times the input:
  {" ".join(CHECKS)}

NERLET_DATA names the data folder, which data/fetch fills. NERLET_PEERS names the folder
that keeps the peers, their models and their training times (default: target/bench/peers)."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Run nerlet beside its peers, and print Markdown tables.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", default=list(TABLES), help="default: all tables")
    add("--corpus", action="append", choices=list(corpora.SOURCES), help="only rows on these")
    add("--reuse", action="store_true", help="keep the last run's command and nerlet's models")
    add("--retrain-peers", action="store_true", help="forget the peers' models and their times")
    arguments = parser.parse_args()
    known = {*TABLES, *CHECKS, *(name for table in TABLES.values() for name in table.SECTIONS)}
    for name in set(arguments.names) - known:
        parser.error(f"no table, section or check is named {name!r}: see --help")
    if not os.environ.get("NERLET_DATA"):
        parser.error("set NERLET_DATA to the data folder, and fill it with data/fetch")
    return arguments


def run(arguments: argparse.Namespace) -> None:
    for folder in (WORK, PEERS):
        folder.mkdir(parents=True, exist_ok=True)
    if arguments.retrain_peers:
        peers.forget()
    nerlet.reuse = arguments.reuse
    report.machine()
    for title, table in TABLES.items():
        rows = [
            row
            for name, (section, names) in table.SECTIONS.items()
            if {title, name} & set(arguments.names)
            for corpus in names
            if corpus in (arguments.corpus or names)
            for row in section(corpora.prepare(corpus))
        ]
        if rows:
            table.show(rows)
    for name, check in CHECKS.items():
        if name in arguments.names:
            check()


def main() -> None:
    try:
        run(parse_arguments())
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")
