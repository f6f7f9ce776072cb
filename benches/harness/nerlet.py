"""nerlet: builds the command and the C library, trains and scores models."""

import functools
import json
from pathlib import Path

from .corpora import Corpus
from .paths import ROOT, TARGET, WORK
from .process import Command, Run, progress, run

INCLUDE = ROOT / "include"


def cargo(arguments: str) -> None:
    progress(f"cargo {arguments}")
    run(["cargo", *arguments.split(), "--target-dir", TARGET], cwd=ROOT)


@functools.cache
def program() -> Path:
    cargo("build --release")
    return TARGET / "release" / "nerlet"


@functools.cache
def static_library() -> Path:
    progress("scripts/build-library")
    run([ROOT / "scripts" / "build-library", WORK])
    return WORK / "libnerlet.a"


def train(corpus: Corpus, destination: Path, options: Command = (), cores: int = 1) -> Run:
    command: Command = [program(), "train", corpus.train, "-o", destination, *options]
    progress(" ".join([f"training nerlet on {corpus.name}", *map(str, options)]))
    return run(command, cores=cores)


def f1(corpus: Corpus, model: Path) -> float:
    scores = json.loads(run([program(), "eval", "-m", model, corpus.test, "--json"]).output)
    return float(scores["micro"]["f1"])
