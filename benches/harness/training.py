"""The sections on making and opening models. Each gives rows of one table, beside a peer."""

import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import corpora, crfpp, crfsuite, nerlet, process, report, timer
from .corpora import Corpus
from .paths import data
from .process import BenchError, Run, available_cores

# Reading the corpus and writing the model cancel out between runs with these two caps.
FEW, MANY = 10, 50
FOLDS = 10
STARTS = 51


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int | None = None


@dataclass(frozen=True)
class Row:
    work: str
    data: str
    peer: str
    theirs: Cost
    ours: Cost


def cost(run: Run) -> Cost:
    return Cost(run.cpu_seconds, run.peak_bytes)


def train_nerlet(corpus: Corpus, options: str = "", cores: int = 1) -> Run:
    scratch = corpus.folder / "scratch.nerlet"
    return nerlet.run("train", corpus.train, *options.split(), "-o", scratch, cores=cores)


def train(corpus: Corpus) -> Iterator[Row]:
    theirs, ours = cost(crfsuite.train(corpus.train)[1]), cost(train_nerlet(corpus))
    yield Row("`train`", str(corpus), "CRFsuite", theirs, ours)
    if corpus.name == "spanish":
        theirs = cost(crfsuite.train(corpus.train, crfsuite.PERCEPTRON)[1])
        yield Row("`train`", str(corpus), "CRFsuite's perceptron", theirs, ours)


def max_size(corpus: Corpus) -> Iterator[Row]:
    """CRFsuite cannot aim at a size, so this is its usual training."""
    theirs, ours = crfsuite.train(corpus.train)[1], train_nerlet(corpus, "--max-size 64KiB")
    yield Row("`train --max-size 64KiB`", str(corpus), "CRFsuite", cost(theirs), cost(ours))


def lbfgs(corpus: Corpus) -> Iterator[Row]:
    def iteration(few: Cost, many: Cost) -> Cost:
        return replace(many, seconds=(many.seconds - few.seconds) / (MANY - FEW))

    def ours(cap: int, cores: int) -> Cost:
        options = f"--algorithm lbfgs --l1 0.1 --l2 0.1 --tolerance 0 --iterations {cap}"
        ran = train_nerlet(corpus, f"{options} --threads {cores}", cores)
        return cost(ran) if cores == 1 else Cost(ran.seconds, ran.peak_bytes)

    few, many = (crfsuite.train(corpus.train, crfsuite.lbfgs(cap))[1] for cap in (FEW, MANY))
    if int(many.output) != MANY:
        raise BenchError(f"CRFsuite stopped after {int(many.output)} of {MANY} iterations")
    theirs = iteration(cost(few), cost(many))
    works = ["An L-BFGS iteration", "The same, two cores"][: len(available_cores())]
    for cores, work in enumerate(works, 1):
        timed = iteration(ours(FEW, cores), ours(MANY, cores))
        yield Row(work, str(corpus), "CRFsuite", theirs, timed)


def cross_validation(corpus: Corpus) -> Iterator[Row]:
    """CRFsuite only trains on each fold; nerlet also scores it."""

    def without(fold: int) -> Run:
        numbered, rest = enumerate(corpora.read_columns(corpus.train)), corpus.folder / "fold.tsv"
        corpora.write_columns((sentence for n, sentence in numbered if n % FOLDS != fold), rest)
        return crfsuite.train(rest)[1]

    runs = list(map(without, range(FOLDS)))
    theirs = Cost(sum(run.cpu_seconds for run in runs), max(run.peak_bytes for run in runs))
    ours = nerlet.run("cv", corpus.train, "--folds", str(FOLDS))
    yield Row(f"`cv`, {FOLDS} folds", str(corpus), "CRFsuite", theirs, cost(ours))


def importing(corpus: Corpus) -> Iterator[Row]:
    """CRF++ converts the same text model into its binary one."""
    text, scratch = Path(f"{crfpp.reference(corpus).model}.txt"), corpus.folder / "scratch"
    theirs = crfpp.run_tool("crf_learn", ["-C", text, scratch])
    ours = nerlet.run("import", text, "-o", scratch)
    model = f"A text model of {report.size(text.stat().st_size)}"
    yield Row("`import`", model, "`crf_learn -C`", cost(theirs), cost(ours))


def lexicon(corpus: Corpus) -> Iterator[Row]:
    words, rules = data("gaz-ur-urduhack/words.txt").resolve(), corpus.folder / "words.rules"
    rules.write_text(f'lexicon words = "{words}"\nentity listed WORD: @words\n', encoding="utf-8")
    theirs = process.run([nerlet.rust_timer(), "build", words], cores=1)
    ours = nerlet.run("train", "--lang=ur", "--rules", rules, "-o", corpus.folder / "scratch")
    entries = f"{int(theirs.output):,} Urdu words"
    # Both peaks are below the harness's own, which hides them.
    times = Cost(theirs.cpu_seconds), Cost(ours.cpu_seconds)
    yield Row("Building a lexicon", entries, "aho-corasick", *times)


def opening(corpus: Corpus) -> Iterator[Row]:
    """From bytes in memory to a tagger, and then all of a process that tags one sentence."""
    timed = timer.in_c(
        corpus, timer.reference(corpus, "crfsuite-open"), timer.default(corpus, "open")
    )
    theirs, ours = (Cost(timing.seconds) for timing in timed)
    yield Row("Opening a model", str(corpus), "CRFsuite", theirs, ours)

    def start(*command: str | Path) -> Cost:
        return Cost(statistics.median(process.run(command).cpu_seconds for _ in range(STARTS)))

    one = corpora.with_test(corpus, "one", [next(corpora.read_columns(corpus.test))])
    theirs = start(crfsuite.tool("crfsuite_tag"), one.test, crfsuite.train(corpus.train)[0])
    ours = start(nerlet.program(), "tag", "-m", nerlet.default_model(corpus.train), one.text)
    yield Row("A process for one sentence", str(corpus), "CRFsuite", theirs, ours)


# Each with its corpora.
SECTIONS: dict[str, tuple[Callable[[Corpus], Iterator[Row]], Sequence[str]]] = {
    "train": (train, list(corpora.SOURCES)),
    "max-size": (max_size, ["spanish", "commands"]),
    "lbfgs": (lbfgs, ["spanish"]),
    "cv": (cross_validation, ["urdu"]),
    "import": (importing, ["spanish"]),
    "lexicon": (lexicon, ["urdu"]),
    "open": (opening, ["spanish"]),
}


def show(rows: Iterable[Row]) -> None:
    def cells(row: Row) -> list[str]:
        both = (row.theirs, row.ours)
        times = (report.duration(one.seconds) for one in both)
        peaks = ", ".join(f"{one.peak_bytes >> 20}" for one in both if one.peak_bytes)
        speed = report.ratio(row.theirs.seconds / row.ours.seconds)
        return [row.work, row.data, row.peer, *times, speed, peaks]

    header = ("Work", "Data", "Peer", "Peer's time", "nerlet's", "Speed", "Peak MiB of each")
    report.table(header, list(map(cells, rows)), names=3)
