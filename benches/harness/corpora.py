"""The corpora, rewritten so that every tool reads the same sentences."""

import functools
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from . import nerlet
from .paths import WORK, data

# A token is its columns, the word first and the label last.
Token = tuple[str, ...]
Sentence = list[Token]
Sentences = Iterable[Sentence]


@dataclass(frozen=True)
class Corpus:
    name: str
    title: str
    folder: Path
    train: Path
    # Sentences that are not trained on: as tokens with labels, and as raw text.
    test: Path
    text: Path
    test_tokens: int
    labels: int

    def __str__(self) -> str:
        return f"{self.title}, {self.labels} labels"


def read_columns(path: Path, word_column: int = 0, label_column: int = -1) -> Iterator[Sentence]:
    sentence: Sentence = []
    with path.open("rb") as lines:
        for line in lines:
            # Bytes split at ASCII spaces only, which keeps a no-break space inside its token.
            if not (fields := line.split()):
                yield from filter(None, [sentence])
                sentence = []
            elif not (word_column and line.startswith(b"#")):
                sentence.append((fields[word_column].decode(), fields[label_column].decode()))
    yield from filter(None, [sentence])


def write_columns(sentences: Sentences, path: Path) -> int:
    """Returns the number of tokens."""
    tokens = 0
    with path.open("w", encoding="utf-8") as out:
        for sentence in sentences:
            out.write("".join("\t".join(token) + "\n" for token in sentence) + "\n")
            tokens += len(sentence)
    return tokens


def write_text(sentences: Sentences, path: Path, gap: str = " ") -> None:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(gap.join(token[0] for token in sentence) + "\n\n" for sentence in sentences)


def spanish(held_out: bool) -> Sentences:
    return read_columns(data("conll2002/esp.testb" if held_out else "conll2002/esp.train"))


def italian(held_out: bool) -> Sentences:
    return read_columns(data(f"it-nermud/WN_{'dev' if held_out else 'train'}.tsv"))


def italian_places(held_out: bool) -> Sentences:
    for sentence in italian(held_out):
        yield [(word, label if label.endswith("LOC") else "O") for word, label in sentence]


def more_italian() -> Sentences:
    """Speeches, fiction and Wikipedia, with far more words than any cache holds."""
    for name in ("ADG_train", "ADG_dev", "FIC_train", "FIC_dev"):
        yield from read_columns(data(f"it-nermud/{name}.tsv"))
    yield from read_columns(data("it-wikineural/val.conllu"), word_column=1)


def commands(held_out: bool) -> Sentences:
    folder = data("en-snips/test" if held_out else "en-snips/train")
    with (
        (folder / "seq.in").open(encoding="utf-8") as texts,
        (folder / "seq.out").open(encoding="utf-8") as labels,
    ):
        for text, tags in zip(texts, labels, strict=True):
            yield list(zip(text.split(), tags.split(), strict=True))


def chinese(held_out: bool) -> Sentences:
    """By characters, since raw text does not show the words. Latin words and numbers stay whole."""
    path = data(f"zh-uner-gsdsimp/zh_gsdsimp-ud-{'test' if held_out else 'train'}.iob2")
    for sentence in read_columns(path, word_column=1, label_column=2):
        yield [
            (piece, label.replace("B-", "I-") if place else label)
            for word, label in sentence
            for place, piece in enumerate(re.findall(r"[0-9A-Za-z]+|.", word))
        ]


@functools.cache
def uner_documents() -> list[list[Sentence]]:
    converted = WORK / "uner.bmes"
    nerlet.run(
        "corpus", "convert", data("ur-uner"), "--to=conll", "--to-scheme=bmes", "-o", converted
    )
    runs = itertools.groupby(read_columns(converted), lambda s: s[0][0] == "-DOCSTART-")
    return [list(sentences) for is_mark, sentences in runs if not is_mark]


def urdu(held_out: bool) -> Sentences:
    """Every third document is held out."""
    for number, document in enumerate(uner_documents()):
        if (number % 3 == 2) == held_out:
            yield from document


@functools.cache
def urdu_parts_of_speech() -> dict[str, str]:
    """Each word's commonest tag in the Urdu treebank."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in read_columns(data("ur-ud-udtb/xtreme-upos/train-ur.tsv")):
        for word, tag in sentence:
            counts[word][tag] += 1
    return {word: tags.most_common(1)[0][0] for word, tags in counts.items()}


def with_parts_of_speech(sentences: Sentences) -> Sentences:
    tags = urdu_parts_of_speech()
    return ([(word, tags.get(word, "OOV"), label) for word, label in s] for s in sentences)


SOURCES: dict[str, tuple[str, Callable[[bool], Sentences]]] = {
    "places": ("Italian places", italian_places),
    "italian": ("Italian", italian),
    "chinese": ("Chinese", chinese),
    "spanish": ("Spanish", spanish),
    "urdu": ("Urdu", urdu),
    "commands": ("Commands", commands),
}


@functools.cache
def prepare(name: str) -> Corpus:
    title, read = SOURCES[name]
    folder = WORK / name
    folder.mkdir(exist_ok=True)
    train, test, text = folder / "train.tsv", folder / "test.tsv", folder / "test.txt"
    write_columns(read(False), train)
    tokens = write_columns(read(True), test)
    write_text(read(True), text, gap="" if name == "chinese" else " ")
    labels = {label for sentence in read_columns(train) for _, label in sentence}
    return Corpus(name, title, folder, train, test, text, tokens, len(labels))


def with_test(corpus: Corpus, name: str, sentences: Sentences) -> Corpus:
    """The same corpus, tested on other sentences."""
    test, text = corpus.folder / f"{name}.tsv", corpus.folder / f"{name}.txt"
    tokens = write_columns(sentences, test)
    write_text(read_columns(test), text)
    return replace(corpus, test=test, text=text, test_tokens=tokens)
