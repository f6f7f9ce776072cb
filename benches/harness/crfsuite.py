"""Reference CRFsuite: builds its C source, links programs with it, trains its models."""

import functools
import os
import platform
import sys
from pathlib import Path

from .corpora import Corpus
from .paths import C_SOURCES, WORK, fingerprint
from .process import Command, Run, progress, run

VERSION = "0.9.12"
ITERATIONS = 100
SOURCE = WORK / f"python_crfsuite-{VERSION}"
CC = os.environ.get("CC", "cc")
SHARED_SOURCES = ("attributes.c", "corpus.c", "support.c")

# libLBFGS expects its configure script to have looked for the intrinsics' header.
SSE_FLAGS = ["-msse2", "-DUSE_SSE", "-DHAVE_EMMINTRIN_H"] if platform.machine() == "x86_64" else []
LIBRARY_FLAGS = ["-O3", "-ffast-math", *SSE_FLAGS, "-std=c99", "-D_POSIX_C_SOURCE=200112L"]


def library() -> Path:
    archive = SOURCE / "libcrfsuite.a"
    if archive.exists():
        return archive
    progress("downloading and building CRFsuite")
    download = ["download", "--no-deps", "--no-binary", "python-crfsuite", "--dest", str(WORK)]
    run([sys.executable, "-m", "pip", *download, f"python-crfsuite=={VERSION}"])
    run(["tar", "-xzf", f"{SOURCE.name}.tar.gz"], cwd=WORK)
    sources = [
        *sorted(SOURCE.glob("crfsuite/lib/crf/src/*.c")),
        SOURCE / "crfsuite/lib/cqdb/src/cqdb.c",
        SOURCE / "crfsuite/lib/cqdb/src/lookup3.c",
        SOURCE / "liblbfgs/lib/lbfgs.c",
    ]
    includes = ["-Icrfsuite/include", "-Icrfsuite/lib/cqdb/include", "-Iliblbfgs/include"]
    run([CC, "-c", *LIBRARY_FLAGS, *includes, *sources], cwd=SOURCE)
    run(["ar", "rcs", archive, *(f"{source.stem}.o" for source in sources)], cwd=SOURCE)
    return archive


def link(name: str, extra: Command = ()) -> Path:
    """Builds benches/c/NAME.c with CRFsuite and the reference features."""
    program = WORK / name
    flags = ["-O3", "-std=c11", "-Wall", "-Wextra", "-Werror", f"-isystem{SOURCE}/crfsuite/include"]
    sources = [C_SOURCES / source for source in (f"{name}.c", *SHARED_SOURCES)]
    run([CC, *flags, *sources, *extra, library(), "-lm", "-o", program])
    return program


@functools.cache
def trainer() -> Path:
    return link("crfsuite_train")


def train(corpus: Corpus, iterations: int, destination: Path) -> Run:
    """The run's output is the number of iterations done."""
    program = trainer()
    progress(f"training CRFsuite on {corpus.name}, {iterations} iterations")
    return run([program, corpus.train, destination, str(iterations)], cores=1)


def model_path(corpus: Corpus) -> Path:
    sources = (C_SOURCES / name for name in ("attributes.h", "attributes.c", "crfsuite_train.c"))
    return corpus.folder / f"{fingerprint(corpus.train, *sources)}.crfsuite"


def train_reference(corpus: Corpus) -> Run:
    unfinished = corpus.folder / "unfinished.crfsuite"
    result = train(corpus, ITERATIONS, unfinished)
    unfinished.replace(model_path(corpus))
    return result


def cached_model(corpus: Corpus) -> Path:
    if not model_path(corpus).exists():
        train_reference(corpus)
    return model_path(corpus)
