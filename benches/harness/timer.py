"""Times libraries on held-out text, through benches/c/tagging.c and benches/tagging.rs."""

import functools
from dataclasses import dataclass
from pathlib import Path

from . import crfpp, crfsuite, nerlet, process
from .corpora import Corpus
from .paths import C_SOURCES
from .process import BenchError

# One of the WAYS in benches/c/tagging.c, and its model.
Contender = tuple[str, Path]


@dataclass(frozen=True)
class Timing:
    seconds: float
    found: int


@functools.cache
def c_timer() -> Path:
    sources = [C_SOURCES / "crfpp_passes.c", C_SOURCES / "nerlet_passes.c"]
    libraries = [f"-I{nerlet.INCLUDE}", nerlet.static_library(), *crfpp.link_flags()]
    return crfsuite.link("tagging", [*sources, *libraries])


def timings(command: process.Command) -> list[Timing]:
    process.progress(" ".join(map(str, command)))
    lines = map(str.split, process.run(command, cores=1).output.splitlines())
    timed = [Timing(float(seconds), int(found)) for seconds, found in lines]
    if not all(timing.found for timing in timed):
        raise BenchError("a tagger found nothing")
    return timed


def in_c(corpus: Corpus, *contenders: Contender, tokens: Path | None = None) -> list[Timing]:
    """`tokens` are the corpus's test sentences with more columns."""
    arguments = (part for contender in contenders for part in contender)
    return timings([c_timer(), tokens or corpus.test, corpus.text, *arguments])


def in_rust(corpus: Corpus, way: str, model: Path) -> Timing:
    return timings([nerlet.rust_timer(), way, model, corpus.text])[0]


def reference(corpus: Corpus, way: str = "crfsuite") -> Contender:
    return way, crfsuite.train(corpus.train)[0]


def default(corpus: Corpus, way: str = "whole") -> Contender:
    return way, nerlet.default_model(corpus.train)
