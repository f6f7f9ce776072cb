"""Scores random label sequences with nerlet and with seqeval, in both its modes.

Usage: seqeval_agreement.py NERLET
"""

import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from seqeval import scheme as schemes  # type: ignore[import-untyped]
from seqeval.metrics import classification_report  # type: ignore[import-untyped]

ROUNDS = 20
# seqeval's default mode does not know BILOU.
CASES = [
    ("iob2", "BI", None),
    ("bioes", "BIES", None),
    ("iob2", "BI", schemes.IOB2),
    ("bioes", "BIES", schemes.IOBES),
    ("bilou", "BILU", schemes.BILOU),
]
MEASURES = {"precision": "precision", "recall": "recall", "f1": "f1-score"}

Sentences = list[list[str]]


def labellings(prefixes: str, rng: random.Random) -> tuple[Sentences, Sentences]:
    """Any label may follow any, and the prediction is right more often than by chance."""
    labels = ["O", "O", *(f"{prefix}-{kind}" for prefix in prefixes for kind in "XY")]
    gold = [rng.choices(labels, k=rng.randint(1, 12)) for _ in range(200)]
    found = [[rng.choice([label, label, rng.choice(labels)]) for label in row] for row in gold]
    return gold, found


def write(path: Path, gold: Sentences, found: Sentences) -> None:
    sentences = (zip(right, guess, strict=True) for right, guess in zip(gold, found, strict=True))
    path.write_text("\n".join("".join(f"w {a} {b}\n" for a, b in rows) for rows in sentences))


def main(program: str, path: Path) -> None:
    rng = random.Random(1)
    for name, prefixes, strict in CASES * ROUNDS:
        gold, found = labellings(prefixes, rng)
        write(path, gold, found)
        options = ["--scheme", name, *(["--strict"] if strict else [])]
        command = [program, "eval", "--predictions", str(path), "--json", *options]
        ours = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        theirs = classification_report(
            gold, found, output_dict=True, mode="strict" if strict else None, scheme=strict
        )
        rows = {**ours["types"], "micro avg": ours["micro"], "macro avg": ours["macro"]}
        for row in theirs.keys() - {"weighted avg"}:
            for our_key, their_key in MEASURES.items():
                if not math.isclose(rows[row][our_key], 100 * theirs[row][their_key]):
                    sys.exit(f"{options}, {row}: {rows[row]} against {theirs[row]}")
    print(f"nerlet and seqeval agree on {len(CASES) * ROUNDS} random corpora")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder) / "tagged")
