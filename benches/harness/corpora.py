"""The corpora, rewritten as "word TAB label" lines so that every tool reads the same bytes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .paths import WORK
from .process import BenchError

# Training and test data under NERLET_DATA: column files, or folders of seq.in and seq.out.
SOURCES = {
    "spanish": ("conll2002/esp.train", "conll2002/esp.testb"),
    "italian": ("it-nermud/WN_train.tsv", "it-nermud/WN_dev.tsv"),
    "en-snips": ("en-snips/train", "en-snips/test"),
}
DEFAULT = ("spanish", "italian")

Sentence = list[tuple[str, str]]


@dataclass(frozen=True)
class Corpus:
    name: str
    folder: Path
    train: Path
    test: Path
    train_tokens: int
    test_tokens: int


def read_columns(path: Path) -> Iterator[Sentence]:
    """The word is the first column and the label the last."""
    sentence: Sentence = []
    with path.open("rb") as lines:
        for line in lines:
            # Bytes split at ASCII spaces only, which keeps a no-break space inside its token.
            if fields := line.split():
                sentence.append((fields[0].decode(), fields[-1].decode()))
            elif sentence:
                yield sentence
                sentence = []
    if sentence:
        yield sentence


def read_parallel(folder: Path) -> Iterator[Sentence]:
    with (
        (folder / "seq.in").open(encoding="utf-8") as texts,
        (folder / "seq.out").open(encoding="utf-8") as labels,
    ):
        for text, tags in zip(texts, labels, strict=True):
            yield list(zip(text.split(), tags.split(), strict=True))


def convert(source: Path, destination: Path) -> int:
    """Returns the number of tokens."""
    tokens = 0
    with destination.open("w", encoding="utf-8") as out:
        for sentence in read_parallel(source) if source.is_dir() else read_columns(source):
            out.writelines(f"{word}\t{label}\n" for word, label in sentence)
            out.write("\n")
            tokens += len(sentence)
    return tokens


def prepare(name: str, data: Path) -> Corpus:
    for source in SOURCES[name]:
        if not (data / source).exists():
            raise BenchError(f"{data / source} is missing: run data/fetch {source.split('/')[0]}")
    folder = WORK / name
    folder.mkdir(parents=True, exist_ok=True)
    train, test = folder / "train.tsv", folder / "test.tsv"
    train_source, test_source = SOURCES[name]
    train_tokens = convert(data / train_source, train)
    test_tokens = convert(data / test_source, test)
    return Corpus(name, folder, train, test, train_tokens, test_tokens)
