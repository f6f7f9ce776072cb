"""Column files and templates that CRF++ and nerlet both take unchanged."""

import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from . import nerlet
from .corpora import read_columns
from .paths import WORK
from .process import run

# Words and their pairs, then one to three parts of speech in a row, within two tokens either side.
CHUNKING = [
    *(f"%x[{row},0]" for row in range(-2, 3)),
    "%x[-1,0]/%x[0,0]",
    "%x[0,0]/%x[1,0]",
    *(
        "/".join(f"%x[{row},1]" for row in range(start, start + length))
        for length in (1, 2, 3)
        for start in range(-2, 4 - length)
    ),
]
CHUNKING_TEMPLATE = "".join(f"U{n:02}:{text}\n" for n, text in enumerate(CHUNKING)) + "B\n"

# The eleven templates of the Urdu paper. Column 1 is the part of speech.
URDU_TEMPLATE = """\
U1:%x[-1,0]
U2:%x[0,0]
U3:%x[1,0]
U4:%x[0,1]
U5:%x[-1,1]
U6:%x[1,1]
U7:%x[0,0]/%x[0,1]
U8:%x[0,0]/%x[1,1]
U9:%x[0,0]/%x[-1,1]
B10:%x[0,1]
B11:%x[0,0]
"""


@dataclass(frozen=True)
class Task:
    name: str
    folder: Path
    min_count: int = 3

    @property
    def template(self) -> Path:
        return self.folder / "template"

    @property
    def train(self) -> Path:
        return self.folder / "train"

    @property
    def test(self) -> Path:
        return self.folder / "test"


def write(name: str, template: str, train: list[str], test: list[str]) -> Task:
    task = Task(name, WORK / f"parity-{name}")
    task.folder.mkdir(parents=True, exist_ok=True)
    task.template.write_text(template)
    for path, sentences in ((task.train, train), (task.test, test)):
        path.write_text("".join(f"{sentence}\n\n" for sentence in sentences), encoding="utf-8")
    return task


def sentences_of(text: str) -> list[str]:
    return text.strip("\n").split("\n\n")


def conll2000(data: Path, name: str = "en-conll2000", every: int = 1) -> Task:
    train, test = (
        sentences_of((data / "en-conll2000" / part).read_text())[::every]
        for part in ("train.txt", "test.txt")
    )
    return write(name, CHUNKING_TEMPLATE, train, test)


def uner(data: Path, name: str = "ur-uner", every: int = 1) -> Task:
    """A word's part of speech is its commonest in UDTB. Every tenth sentence is not trained on."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    treebank = read_columns(data / "ur-ud-udtb" / "xtreme-upos" / "train-ur.tsv")
    for word, tag in itertools.chain.from_iterable(treebank):
        counts[word][tag] += 1

    def with_tag(row: str) -> str:
        word, label = row.split("\t")
        return f"{word}\t{counts[word].most_common(1)[0][0] if word in counts else 'OOV'}\t{label}"

    command = [nerlet.program(), "corpus", "convert", data / "ur-uner", "--to-scheme", "bmes"]
    converted = sentences_of(run([str(part) for part in command]).output)
    sentences = [
        "\n".join(map(with_tag, sentence.split("\n")))
        for sentence in converted
        if not sentence.startswith("-DOCSTART-")
    ][::every]
    return write(name, URDU_TEMPLATE, [s for n, s in enumerate(sentences) if n % 10], sentences)
