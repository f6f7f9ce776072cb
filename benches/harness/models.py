"""The models section: how large and how accurate the models are that the other sections time."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from . import corpora, crfsuite, nerlet, report
from .corpora import Corpus

Row = list[str]


def models(corpus: Corpus) -> Iterator[Row]:
    reference, perceptron = crfsuite.REFERENCE, crfsuite.PERCEPTRON
    ours = nerlet.default_model(corpus.train)
    our_cells = [f"{nerlet.f1('-m', ours, corpus.test):.2f}", report.size(ours.stat().st_size)]
    for settings in (reference, perceptron) if corpus.name == "spanish" else (reference,):
        theirs = crfsuite.train(corpus.train, settings)[0]
        name = f"{corpus}{', perceptron' if settings == perceptron else ''}"
        f1, size = crfsuite.f1(theirs, corpus.test), report.size(theirs.stat().st_size)
        yield [name, f"{corpus.test_tokens:,}", f"{f1:.2f}", size, *our_cells]


SECTIONS: dict[str, tuple[Callable[[Corpus], Iterator[Row]], Sequence[str]]] = {
    "models": (models, list(corpora.SOURCES)),
}


def show(rows: Iterable[Row]) -> None:
    header = ("Corpus", "Held-out tokens", "CRFsuite's F1", "Its size", "nerlet's F1", "Its size")
    report.table(header, list(rows))
