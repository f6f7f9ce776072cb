"""The bundled Italian model beside aho-corasick."""

import sys

from . import report
from .paths import ROOT, TARGET
from .process import run as run_command


def run() -> None:
    run_command([sys.executable, ROOT / "models" / "it" / "make_lists.py"])
    bench = ["cargo", "bench", "--bench", "gazetteer", "--target-dir", str(TARGET)]
    report.paragraph(run_command(bench, cwd=ROOT).output.strip())
