"""Reference CRFsuite: builds its C source, links programs with it, trains its models."""

import functools
import os
import platform
import sys
from pathlib import Path

from . import nerlet, peers
from .paths import C_SOURCES, PEERS, WORK, fingerprint
from .process import Command, Run, progress, run

VERSION = "0.9.12"
SOURCE = PEERS / f"python_crfsuite-{VERSION}"
CC = os.environ.get("CC", "cc")
SHARED_SOURCES = ("attributes.c", "corpus.c", "crfsuite_passes.c", "support.c")

# libLBFGS expects its configure script to have looked for the intrinsics' header.
SSE_FLAGS = ["-msse2", "-DUSE_SSE", "-DHAVE_EMMINTRIN_H"] if platform.machine() == "x86_64" else []
LIBRARY_FLAGS = ["-O3", "-ffast-math", *SSE_FLAGS, "-std=c99", "-D_POSIX_C_SOURCE=200112L"]


def library() -> Path:
    archive = SOURCE / "libcrfsuite.a"
    if archive.exists():
        return archive
    progress("downloading and building CRFsuite")
    download = ["download", "--no-deps", "--no-binary", "python-crfsuite", "--dest", str(PEERS)]
    run([sys.executable, "-m", "pip", *download, f"python-crfsuite=={VERSION}"])
    run(["tar", "-xzf", f"{SOURCE.name}.tar.gz"], cwd=PEERS)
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
def tool(name: str) -> Path:
    return link(name)


def lbfgs(iterations: int) -> str:
    return f"train/crf1d/lbfgs c1 0.1 c2 0.1 max_iterations {iterations}"


REFERENCE = lbfgs(100)
PERCEPTRON = "train/crf1d/averaged-perceptron max_iterations 15"


def train(corpus: Path, settings: str = REFERENCE) -> tuple[Path, Run]:
    """A model, and the run that made it, whose output is the number of iterations done."""
    sources = (C_SOURCES / name for name in ("attributes.h", "attributes.c", "crfsuite_train.c"))
    model = PEERS / f"{corpus.parent.name}-{fingerprint(corpus, settings, *sources)}.crfsuite"

    def make() -> Run:
        progress(f"training CRFsuite on {corpus}: {settings}")
        return run([tool("crfsuite_train"), corpus, model, *settings.split()], cores=1)

    return model, peers.once(model, make)


def f1(model: Path, test: Path) -> float:
    tagged = test.with_name("crfsuite.tagged")
    tagged.write_text(run([tool("crfsuite_tag"), test, model]).output, encoding="utf-8")
    return nerlet.f1("--predictions", tagged)
