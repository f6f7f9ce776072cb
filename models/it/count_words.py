"""Writes word-counts.tsv from the ELTeC-ita novels that are given as arguments."""

import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def count_words() -> tuple[Counter[str], Counter[str]]:
    """How often each word of the novels has no capital, and how often one inside a sentence."""
    small: Counter[str] = Counter()
    capital: Counter[str] = Counter()
    for path in sys.argv[1:]:
        text = " ".join(ElementTree.parse(path).getroot()[-1].itertext())
        small.update(word for word in re.findall(r"[^\W\d_]+", text) if word.islower())
        capital.update(map(str.lower, re.findall(r"(?<=[a-zàèéìòù,] )[A-Z][^\W\d_]+", text)))
    return small, capital


def main() -> None:
    small, capital = count_words()
    words = sorted(word for word in small | capital if small[word] >= 3 or capital[word] >= 1)
    rows = "".join(f"{word}\t{small[word]}\t{capital[word]}\n" for word in words)
    Path(__file__).with_name("word-counts.tsv").write_text(rows, encoding="utf-8")


if __name__ == "__main__":
    main()
