"""The training section: whole runs with default options, then single L-BFGS iterations."""

from dataclasses import dataclass

from . import crfsuite, nerlet, report
from .corpora import Corpus
from .process import BenchError, Run, available_cores

# Reading the corpus and writing the model cancel out between runs with these two caps.
FEW, MANY = 10, 50


@dataclass(frozen=True)
class Iteration:
    seconds: float
    peak_bytes: int


def difference(few: Run, many: Run) -> Iteration:
    return Iteration((many.seconds - few.seconds) / (MANY - FEW), many.peak_bytes)


def crfsuite_iteration(corpus: Corpus) -> Iteration:
    scratch = corpus.folder / "scratch.crfsuite"
    few, many = (crfsuite.train(corpus, cap, scratch) for cap in (FEW, MANY))
    if int(many.output) != MANY:
        raise BenchError(f"CRFsuite stopped after {int(many.output)} of {MANY} iterations")
    return difference(few, many)


def nerlet_iteration(corpus: Corpus, threads: int) -> Iteration:
    scratch = corpus.folder / "scratch.nerlet"
    options = f"--algorithm lbfgs --l1 0.1 --l2 0.1 --tolerance 0 --threads {threads}".split()
    few, many = (
        nerlet.train(corpus, scratch, [*options, "--iterations", str(cap)], cores=threads)
        for cap in (FEW, MANY)
    )
    return difference(few, many)


def row(name: str, result: Run | Iteration, reference: Run | Iteration) -> list[str]:
    return [
        name,
        f"{result.seconds:.3f}",
        report.ratio(reference.seconds / result.seconds),
        report.size(result.peak_bytes),
        report.ratio(result.peak_bytes / reference.peak_bytes),
    ]


def header(first: str) -> list[str]:
    return [first, "Seconds", "Speed vs CRFsuite", "Peak memory", "Memory vs CRFsuite"]


def whole_runs(corpus: Corpus) -> None:
    default = nerlet.train(corpus, corpus.folder / "default.nerlet")
    reference = crfsuite.train_reference(corpus)
    rows = [
        row(f"CRFsuite, {int(reference.output)} iterations", reference, reference),
        row("nerlet, default options", default, reference),
    ]
    report.table(header("Whole process, one core"), rows)


def iterations(corpus: Corpus) -> None:
    reference = crfsuite_iteration(corpus)
    one = nerlet_iteration(corpus, threads=1)
    rows = [
        row("CRFsuite, one core", reference, reference),
        row("nerlet, one core", one, reference),
    ]
    note = "The two-core run was skipped: only one core is available."
    if len(available_cores()) > 1:
        two = nerlet_iteration(corpus, threads=2)
        rows.append(row("nerlet, two cores", two, reference))
        note = f"Two cores give {report.ratio(one.seconds / two.seconds)} the speed of one."
    report.table(header("One L-BFGS iteration"), rows)
    report.paragraph(note)


def run(corpus: Corpus) -> None:
    report.paragraph(f"## Training: {corpus.name}")
    report.paragraph(f"{corpus.train_tokens:,} tokens.")
    whole_runs(corpus)
    iterations(corpus)
