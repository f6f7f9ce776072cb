"""Exact-span micro F1 of IOB labels, counted as conlleval does."""

from pathlib import Path

from .corpora import read_columns

# Sentence, first token, last token, type.
Span = tuple[int, int, int, str]


def spans(path: Path) -> set[Span]:
    found: list[Span] = []
    for number, sentence in enumerate(read_columns(path)):
        open_type = None
        for position, (_, label) in enumerate(sentence):
            prefix, _, kind = label.partition("-")
            if label == "O":
                open_type = None
                continue
            start = found.pop()[1] if prefix == "I" and kind == open_type else position
            found.append((number, start, position, kind))
            open_type = kind
    return set(found)


def f1(gold: set[Span], predicted: set[Span]) -> float:
    """In percent."""
    return 200 * len(gold & predicted) / max(len(gold) + len(predicted), 1)
