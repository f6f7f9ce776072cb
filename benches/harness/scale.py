"""Ten times the input must take about ten times as long, under a cap on memory."""

import itertools
import random
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from . import corpora, nerlet, process, report
from .paths import WORK, data

MEGABYTE = 1_000_000
# Growth beyond this is no longer explained by caches and noise.
MOST_GROWTH = 15
TRAINING_TOKENS = 200_000

# Gives the bytes of an input that is so many times the usual size.
Source = Callable[[int], Iterator[bytes]]


@dataclass(frozen=True)
class Job:
    title: str
    source: Source
    command: str
    cap_mib: int


def labelled(times: int) -> Iterator[bytes]:
    """Each pass over the corpus respells its rarer words, so the vocabulary keeps growing."""
    sentences = list(corpora.read_columns(data("conll2002/esp.train")))
    left = times * TRAINING_TOKENS
    for suffix, sentence in itertools.product(["", *string.ascii_lowercase], sentences):
        if left <= 0:
            return
        left -= len(sentence)
        rows = (f"{word}{suffix * (len(word) > 7)}\t{label}\n" for word, label in sentence)
        yield ("".join(rows) + "\n").encode()


def unspaced(times: int) -> Iterator[bytes]:
    letters = bytes(string.ascii_letters.encode()[byte % 52] for byte in range(256))
    return (block.translate(letters) for block in noise(times))


def noise(times: int) -> Iterator[bytes]:
    generator = random.Random(1)
    return (generator.randbytes(MEGABYTE) for _ in range(10 * times))


def unpunctuated(gap: str) -> Source:
    def source(times: int) -> Iterator[bytes]:
        tokens = itertools.chain(*corpora.read_columns(data("conll2002/esp.testb")))
        words = [word for word, _ in tokens if word.isalpha()]
        generator = random.Random(1)
        for _ in range(100 * times):
            yield (gap.join(generator.choices(words, k=10_000)) + gap).encode()

    return source


JOBS = [
    Job("2 million tokens", labelled, "train", 2048),
    Job("a line of 100 MB with no space", unspaced, "tag -m en", 128),
    Job("the same", unspaced, "redact -m en", 128),
    Job("10 million tokens with no sentence mark", unpunctuated(" "), "tag -m en", 128),
    Job("the same", unpunctuated(" "), "tag -m en --confidence", 128),
    Job("the same", unpunctuated(" "), "tag -m it", 128),
    Job("the same, one a line", unpunctuated("\n"), "tag -m en --columns", 2048),
    Job("100 MB of random bytes", noise, "tag -m en --encoding bytes", 128),
    Job("the same", noise, "redact -m it --encoding bytes", 128),
]


def measure(job: Job, times: int) -> process.Run:
    path = WORK / "scale.input"
    with path.open("wb") as file:
        file.writelines(job.source(times))
    output = ["-o", str(WORK / "scale.nerlet")] if job.command == "train" else []
    process.progress(f"nerlet {job.command}, on {report.size(path.stat().st_size)}")
    capped: process.Command = [
        "prlimit",
        f"--data={job.cap_mib << 20}",
        nerlet.program(),
        *job.command.split(),
    ]
    done = process.run([*capped, *output, "--threads", "1", path], quiet=True)
    path.unlink()
    return done


def run() -> None:
    rows, failures = [], []
    for job in JOBS:
        usual, large = measure(job, 1), measure(job, 10)
        growth = large.cpu_seconds / usual.cpu_seconds
        times = map(report.duration, [usual.cpu_seconds, large.cpu_seconds])
        cap = f"{job.cap_mib} MiB"
        rows.append([job.title, f"`{job.command}`", *times, report.ratio(growth), cap])
        if growth > MOST_GROWTH:
            failures.append(job.command)
    report.table(["Input", "Command", "A tenth", "All", "Growth", "Memory cap"], rows, names=2)
    if failures:
        raise process.BenchError(f"time grew over {MOST_GROWTH} times: {', '.join(failures)}")
