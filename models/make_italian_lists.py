"""Writes the lists that the Italian recipes read, from the public data in NERLET_DATA."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from sources import (
    DATA,
    popular,
    read_geonames,
    read_json,
    read_lines,
    well_known_places,
    write_lines,
)

HERE = Path(__file__).with_name("it")
LISTS = HERE / "lists"
# Below these populations, a name that is also a word or a person's is seldom the place.
LARGE_COMUNE = 40_000
LARGE_CITY = 1_000_000
LISTED_CITY = 100_000


def read_words(name: str) -> set[str]:
    return {word for line in read_lines(name) for word in line.lower().split()}


def count_words() -> tuple[Counter[str], Counter[str]]:
    """How often each word of some novels has no capital, and how often one inside a sentence."""
    small: Counter[str] = Counter()
    capital: Counter[str] = Counter()
    for path in (DATA / "text-it-eltec").iterdir():
        if path.suffix == ".xml":
            text = " ".join(ElementTree.parse(path).getroot()[-1].itertext())
            small.update(word for word in re.findall(r"[^\W\d_]+", text) if word.islower())
            capital.update(map(str.lower, re.findall(r"(?<=[a-zàèéìòù,] )[A-Z][^\W\d_]+", text)))
    return small, capital


def first_names(capital: Counter[str]) -> set[str]:
    in_novels = read_words("gaz-names-smashew/first/all.txt") & capital.keys()
    male = read_words("gaz-names-kantrowitz/male.txt")
    return set(map(str.lower, popular("forenames"))) | in_novels | male


def places() -> Iterator[tuple[str, bool]]:
    """Each name, and whether the place is well known."""
    yield from ((name, True) for name in well_known_places("it"))
    for comune in read_json("gaz-it-comuni/comuni.json"):
        yield from (
            (name, comune["popolazione"] > LARGE_COMUNE) for name in comune["nome"].split("/")
        )
        for area in ("regione", "provincia"):
            yield from ((name, True) for name in comune[area]["nome"].split("/"))
    for city in read_geonames("cities15000.json"):
        if city["population"] > LISTED_CITY and city["countrycode"] != "IT":
            yield city["name"], city["population"] > LARGE_CITY
    yield from ((state["name"], True) for state in read_geonames("us_states.json"))
    written = (HERE / "more-places.txt").read_text(encoding="utf-8").splitlines()
    yield from ((name, True) for name in written if not name.startswith("#"))


def spellings(name: str) -> set[str]:
    """With its last accent typed either way or as an apostrophe, without hyphens, and with S."""
    found = {name, name.replace("-", " "), re.sub(r"^(San|Santa|Santo) ", "S. ", name)}
    for accented, plain, other in zip("àèéìòù", "aeeiou", "áéèíóú", strict=True):
        for typed in (plain + "'", other):
            found |= {re.sub(accented + r"\b", typed, spelling) for spelling in found}
    return found


def write(name: str, lines: Iterable[str]) -> None:
    write_lines(LISTS / name, sorted(lines))


def main() -> None:
    small, capital = count_words()
    common = {word for word, count in small.items() if count >= 3 and count > capital[word]}
    names, surnames = first_names(capital), read_words("gaz-names-smashew/surnames/it.txt")
    known: dict[str, bool] = {}
    for name, well_known in places():
        known[name] = known.get(name, False) or well_known

    def kind(name: str) -> str:
        word = name.lower()
        if word in common:
            return "word" if known[name] else "unsure"
        doubtful = word in names or word in surnames or len(word) < 4
        return "unsure" if doubtful and not known[name] else "sure"

    names -= {name.lower() for name in known if known[name]} | common
    write("places.tsv", {f"{typed}\t{kind(name)}" for name in known for typed in spellings(name)})
    write("first-names.txt", names)
    write("common.txt", (word for word in common if small[word] >= 25))
    frequent = {word for word, count in small.items() if count >= 4}
    write(
        "non-places.txt",
        (frequent | names | surnames) - {name.lower() for name in known if known[name]},
    )


if __name__ == "__main__":
    main()
