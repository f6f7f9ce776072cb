"""Column files and templates that CRF++ and nerlet both take unchanged."""

import itertools
from dataclasses import dataclass
from pathlib import Path

from . import corpora
from .crfpp import URDU_TEMPLATE
from .paths import WORK, data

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


def conll2000(name: str = "en-conll2000", every: int = 1) -> Task:
    train, test = (
        sentences_of(data(f"en-conll2000/{part}").read_text())[::every]
        for part in ("train.txt", "test.txt")
    )
    return write(name, CHUNKING_TEMPLATE, train, test)


def uner(name: str = "ur-uner", every: int = 1) -> Task:
    """A word's part of speech is its commonest in UDTB. Every tenth sentence is not trained on."""
    tagged = corpora.with_parts_of_speech(itertools.chain(*corpora.uner_documents()))
    sentences = ["\n".join(map("\t".join, sentence)) for sentence in tagged][::every]
    return write(name, URDU_TEMPLATE, [s for n, s in enumerate(sentences) if n % 10], sentences)
