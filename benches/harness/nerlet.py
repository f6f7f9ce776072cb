"""nerlet: builds the command and the libraries, trains and scores models."""

import functools
import json
import sys
from pathlib import Path

from . import process
from .paths import ROOT, TARGET, WORK
from .process import Run, progress

INCLUDE = ROOT / "include"
ITALIAN = ROOT / "models" / "it"
RUNTIME_FEATURES = "probabilities,recall,simd,stemmer,wide-scores,word-cache"

# Whether the command and the models of an earlier run will do, as when tuning the runtime.
reuse = False


def cargo(arguments: str) -> str:
    progress(f"cargo {arguments}")
    return process.run(["cargo", *arguments.split(), "--target-dir", TARGET], cwd=ROOT).output


@functools.cache
def program() -> Path:
    if not reuse:
        cargo("build --release")
    return TARGET / "release" / "nerlet"


@functools.cache
def static_library() -> Path:
    progress("scripts/build-library")
    process.run([ROOT / "scripts" / "build-library", WORK])
    return WORK / "libnerlet.a"


@functools.cache
def rust_timer() -> Path:
    """benches/tagging.rs, with the runtime as a Rust program would have it."""
    options = f"--no-default-features --features {RUNTIME_FEATURES} --message-format json"
    messages = map(json.loads, cargo(f"build --release --bench tagging {options}").splitlines())
    return Path(next(filter(None, (message.get("executable") for message in messages))))


@functools.cache
def italian_places() -> Path:
    """The gazetteer of the bundled model, which is written with its other lists."""
    places = ITALIAN / "lists" / "places.tsv"
    if not (reuse and places.exists()):
        process.run([sys.executable, ITALIAN.with_name("make_italian_lists.py")])
    return places


def run(*arguments: str | Path, cores: int = 1, quiet: bool = False) -> Run:
    command = [program(), *arguments]
    progress(" ".join(["nerlet", *map(str, arguments)]).replace(f"{WORK}/", ""))
    return process.run(command, cores=cores, quiet=quiet)


@functools.cache
def make(model: Path, *arguments: str | Path) -> Path:
    """The model that a command such as `train` writes."""
    if not (reuse and model.exists()):
        run(*arguments, "-o", model)
    return model


def default_model(corpus: Path) -> Path:
    return make(corpus.with_name("default.nerlet"), "train", corpus)


def f1(*arguments: str | Path) -> float:
    """What `nerlet eval` says of these arguments."""
    return float(json.loads(run("eval", *arguments, "--json").output)["micro"]["f1"])
