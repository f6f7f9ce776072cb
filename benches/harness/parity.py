"""The crfpp sections: imported models' answers and speed, and the objective, beside CRF++."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import crfpp, nerlet, parity_tasks, report
from .parity_tasks import Task
from .process import BenchError, Command, Run, progress, run

SAME_LABELS = 0.9999
PROBABILITY_GAP = 0.002
OBJECTIVE_GAP = 0.001
# Paths are tied if their probabilities differ by less than this share, or than what is printed.
TIE, PRINTED = 0.005, 1e-6
BEST = 5
PASSES = 3
TIMED_TOKENS = 400_000


@dataclass(frozen=True)
class Training:
    seconds: float
    objectives: list[float]

    def iterations_to(self, objective: float) -> int:
        return next((n for n, now in enumerate(self.objectives, 1) if now <= objective), 0)


@dataclass(frozen=True)
class Labelling:
    """One path of crf_test's output: its probability, its labels and any marginals."""

    rank: int
    probability: float
    labels: list[str]
    marginals: list[float]


def train_crfpp(task: Task) -> tuple[Path, Training]:
    """Runs it to convergence, once for each version of the task."""
    model, ran = crfpp.train(task.template, task.train, f"-f {task.min_count}")
    objectives = [float(found) for found in re.findall(r"obj=(\S+)", ran.output)]
    return model, Training(ran.cpu_seconds, objectives)


def train_nerlet(task: Task) -> Training:
    progress(f"training nerlet on {task.name}")
    options = f"--crfpp --algorithm lbfgs --min-count {task.min_count} --threads 1".split()
    files: Command = [task.train, "--template", task.template, "-o", task.folder / "trained"]
    ran = run([nerlet.program(), "train", *files, *options], cores=1)
    losses = re.findall(r"iteration \d+: loss (\S+)", ran.errors)
    return Training(ran.cpu_seconds, [float(loss) for loss in losses])


def tag_both(models: Sequence[Path], options: Command, text: Path) -> tuple[Run, Run]:
    theirs = crfpp.run_tool("crf_test", ["-m", models[0], *options, text])
    command: Command = [nerlet.program(), "tag", "-m", models[1], "--columns", "--threads", "1"]
    return theirs, run([*command, *options, text], cores=1)


def labellings(output: str, columns: int = 3) -> Iterator[Labelling]:
    for block in parity_tasks.sentences_of(output):
        header, *rows = block.split("\n")
        *rank, probability = header.split()[1:]
        cells = [[cell.split("/") for cell in row.split("\t")[columns:]] for row in rows]
        marginals = [float(marginal) for row in cells for _, marginal in row[1:]]
        labels = [row[0][0] for row in cells]
        yield Labelling(int(rank[0]) if rank else 0, float(probability), labels, marginals)


def ranked(output: str) -> list[list[Labelling]]:
    sentences: list[list[Labelling]] = []
    for path in labellings(output):
        if path.rank == 0:
            sentences.append([])
        sentences[-1].append(path)
    return sentences


def is_in_place(path: Labelling, theirs: list[Labelling]) -> bool:
    """Whether CRF++ gives the path this rank, or one that ties with it. Its list is the longer."""
    expected = theirs[path.rank].probability
    same = next((other for other in theirs if other.labels == path.labels), theirs[-1])
    return abs(same.probability - expected) <= TIE * expected + PRINTED


def agreement(task: Task, models: Sequence[Path]) -> tuple[list[tuple[str, str]], bool]:
    theirs, ours = (list(labellings(ran.output)) for ran in tag_both(models, ["-v2"], task.test))
    pairs = list(zip(theirs, ours, strict=True))
    same = [a == b for x, y in pairs for a, b in zip(x.labels, y.labels, strict=True)]
    path_gap = max(abs(x.probability - y.probability) for x, y in pairs)
    gap = max(abs(a - b) for x, y in pairs for a, b in zip(x.marginals, y.marginals, strict=True))

    outputs = tag_both(models, ["-n", str(2 * BEST)], task.test)
    lists = zip(*(ranked(ran.output) for ran in outputs), strict=True)
    paths = [(path, expected) for expected, found in lists for path in found[:BEST]]
    exact = sum(path.labels == expected[path.rank].labels for path, expected in paths)
    misplaced = sum(not is_in_place(path, expected) for path, expected in paths)
    rows = [
        ("Tokens with the same label", f"{sum(same):,} of {len(same):,}"),
        ("Largest gap in a path's probability", f"{path_gap:.5f}"),
        ("Largest gap in a marginal", f"{gap:.5f}"),
        (f"Of the {BEST} best paths, in the same place", f"{exact:,} of {len(paths):,}"),
        ("Out of place, and not tied", f"{misplaced}"),
    ]
    close = max(gap, path_gap) <= PROBABILITY_GAP
    return rows, sum(same) >= SAME_LABELS * len(same) and close and misplaced == 0


def tagging_speed(task: Task, models: Sequence[Path]) -> list[tuple[str, str]]:
    text, repeated = task.test.read_bytes(), task.folder / "repeated"
    tokens = sum(1 for line in text.splitlines() if line)
    copies = TIMED_TOKENS // tokens + 1
    repeated.write_bytes(text * copies)
    passes = [[ran.cpu_seconds for ran in tag_both(models, [], repeated)] for _ in range(PASSES)]
    theirs, ours = (copies * tokens / min(times) / 1e6 for times in zip(*passes, strict=True))
    return [
        ("Tagging, M tokens/s: CRF++, nerlet", f"{theirs:.3f}, {ours:.3f}"),
        ("Tagging speed vs CRF++", report.ratio(ours / theirs)),
    ]


def compare(task: Task, timed: bool) -> None:
    model, theirs = train_crfpp(task)
    imported, from_binary = task.folder / "imported", task.folder / "from-binary"
    run([nerlet.program(), "import", f"{model}.txt", "-o", imported])
    run([nerlet.program(), "import", model, "-o", from_binary])
    rows, agrees = agreement(task, [model, imported])
    if not timed:
        agrees &= agreement(task, [model, from_binary])[1]

    ours = train_nerlet(task)
    goal = theirs.objectives[-1] * (1 + OBJECTIVE_GAP)
    both = (theirs, ours)
    rows += [
        (
            "Model: CRF++, imported",
            ", ".join(report.size(m.stat().st_size) for m in (model, imported)),
        ),
        ("Objective: CRF++, nerlet", ", ".join(f"{t.objectives[-1]:.2f}" for t in both)),
        ("Iterations", ", ".join(str(len(t.objectives)) for t in both)),
        ("Iterations to within 0.1%", ", ".join(str(t.iterations_to(goal)) for t in both)),
    ]
    if timed:
        rows += [
            ("Training, seconds", ", ".join(f"{t.seconds:.1f}" for t in both)),
            ("Training speed vs CRF++", report.ratio(theirs.seconds / ours.seconds)),
            *tagging_speed(task, [model, imported]),
        ]
    report.paragraph(f"## Beside CRF++: {task.name}")
    report.table(("Whole process, CPU time on one core", "Result"), rows)
    if not agrees or abs(ours.objectives[-1] / theirs.objectives[-1] - 1) > OBJECTIVE_GAP:
        raise BenchError(f"nerlet and CRF++ disagree on {task.name}")


def run_full() -> None:
    for task in (parity_tasks.conll2000(), parity_tasks.uner()):
        compare(task, timed=True)


def run_quick() -> None:
    compare(parity_tasks.conll2000("en-conll2000-slice", every=50), timed=False)
    compare(parity_tasks.uner("ur-uner-slice", every=20), timed=False)
