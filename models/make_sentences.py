"""Picks, from the addresses of US presidents, the sentences for the teacher of `en` to label."""

import re

from sources import DATA, MADE, write_lines

SENTENCE_END = re.compile(r"\n|(?<=[a-z]{3}[.?!])(?<!Mrs\.) +")
INNER_CAPITAL = re.compile(r"[a-z,] [A-Z][a-z]")


def is_useful(sentence: str) -> bool:
    """The files are in several encodings, which agree only on ASCII."""
    has_name = INNER_CAPITAL.search(sentence) is not None
    return has_name and sentence.isascii() and 4 <= len(sentence.split()) <= 40


def main() -> None:
    folders = (DATA / "text-en" / name for name in ("inaugural", "state_union"))
    texts = (path.read_text("latin-1") for at in folders for path in sorted(at.glob("*.txt")))
    sentences = [sentence.strip() for text in texts for sentence in SENTENCE_END.split(text)]
    write_lines(MADE / "addresses.txt", dict.fromkeys(filter(is_useful, sentences)))


if __name__ == "__main__":
    main()
