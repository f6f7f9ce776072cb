"""Writes gazetteers, and lists of names to swap in, from the public data in NERLET_DATA."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sources import (
    MADE,
    popular,
    read_geonames,
    read_json,
    read_lines,
    well_known_places,
    write_lines,
)

LARGE_CITY = 300_000
SWAPPED_PEOPLE = 20_000
FIRMS = 6 * ["{known}"] + [
    "{last} {trade}",
    "{last} {trade} {form}",
    "{last} & {last}",
    "{last}'s {trade}",
    "{first}'s {trade}",
    "{brand} {trade}",
    "{brand} {trade} {trade}",
    "{brand} {trade}, {form}",
    "{known} {form}",
]
BRANDS = """Ace Advanced Allied Alpha Atlantic Capital Central Classic Crown Eagle Elite Empire
First Global Golden Liberty Metro National Pacific Pioneer Premier Royal Star Sun United Valley
Western"""
TRADES = """Associates Auto Bakery Bank Books Cleaners Communications Construction Consulting Dental
Design Electric Energy Engineering Financial Fitness Foods Furniture Gas Industries Insurance Media
Motors Movers Partners Pizza Plumbing Power Realty Salon Services Software Systems Tire Travel"""
ADDRESSES = [
    "{first}.{last}@{host}.{top}",
    "{last}@{host}.{top}",
    "{host}@{host}.{top}",
    "http://www.{host}.{top}/{host}/{last}.html",
    "www.{host}.{top}",
    "{last}_{trade}.doc",
]
# Letters that Urdu has. Those of Arabic alone would mark a spelling that Urdu does not use.
URDU_NAME = re.compile("[آابپتٹثجچحخدڈذرڑزژسشصضطظعغفقکگلمنںوہھءیےئؤ ]{3,}")


def write(name: str, lines: Iterable[str]) -> None:
    write_lines(MADE / name, lines)


def write_gazetteer(name: str, kinds: dict[str, list[str]]) -> None:
    """The class of an entry names every kind that it is of."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for kind, entries in kinds.items():
        for entry in entries:
            found[entry.lower()][kind] = None
    write(name, (f"{entry}\t{'+'.join(found[entry])}" for entry in sorted(found)))


def pick(chance: random.Random, names: list[str]) -> str:
    """Python promises the same numbers in every version only from `random`."""
    return names[int(chance.random() * len(names))]


def write_people() -> tuple[list[str], list[str]]:
    """Returns the first and the last names."""
    first = [
        *read_lines("gaz-names-kantrowitz/male.txt"),
        *read_lines("gaz-names-kantrowitz/female.txt"),
        *popular("forenames"),
    ]
    last = [
        *read_lines("gaz-names-smashew/surnames/it.txt"),
        *popular("surnames"),
    ]
    write_gazetteer("people.tsv", {"first": first, "last": last})
    last += read_lines("gaz-names-smashew/surnames/us.txt")[::10]
    chance, forms = random.Random(1), [[first, last], [first, last], [first], [last]]
    write(
        "people.txt",
        (
            " ".join(pick(chance, part) for part in forms[number % len(forms)])
            for number in range(SWAPPED_PEOPLE)
        ),
    )
    return first, last


def fill(patterns: list[str], count: int, **words: list[str]) -> list[str]:
    """`count` lines, in which each `{name}` of a pattern is one of the `words` of that name."""
    chance = random.Random(1)
    return [
        re.sub(r"{(\w+)}", lambda slot: pick(chance, words[slot[1]]), pick(chance, patterns))
        for _ in range(count)
    ]


def write_english(first: list[str], last: list[str]) -> None:
    """Firms to swap in, and addresses and file names, which look like names but are none."""
    known = (MADE.parent / "en/companies.txt").read_text(encoding="utf-8").splitlines()[1:]
    words = {
        "first": first,
        "last": last,
        "known": known,
        "brand": BRANDS.split(),
        "trade": TRADES.split(),
        "form": ["Inc.", "Corp.", "Co.", "LLC", "Ltd.", "Group", "Company", "Corporation"],
        "host": [name.lower() for name in known + last[::20] if name.isalpha()],
        "top": ["com", "com", "com", "org", "net", "edu", "co.uk"],
    }
    write("en-firms.txt", fill(FIRMS, 5000, **words))
    write("en-addresses.tsv", (f"{line}\tO\n" for line in fill(ADDRESSES, 600, **words)))


def write_places(language: str, cities: list[Any], home: set[str]) -> list[str]:
    """Small towns are listed only for the countries in `home`. Returns names to swap in."""
    known, states = list(well_known_places(language)), read_geonames("us_states.json")
    names, codes = ([state[key] for state in states] for key in ("name", "code"))
    large = [city["name"] for city in cities if city["population"] > LARGE_CITY]
    small = [
        city["name"]
        for city in cities
        if city["population"] <= LARGE_CITY and city["countrycode"] in home
    ]
    kinds = {"known": known, "state": names, "code": codes, "city": large, "town": small}
    write_gazetteer(f"{language}-places.tsv", kinds)
    return 8 * (known + names) + large + small


def write_urdu(cities: list[Any]) -> None:
    def spellings(wanted: Iterable[Any]) -> list[str]:
        names = (name for city in wanted for name in city["alternatenames"])
        return [name for name in names if URDU_NAME.fullmatch(name)]

    counts = read_json("ur-makhzan-wordfreq/wordFrequency")
    people, places, bodies = (
        read_lines(f"gaz-ur-urduhack/{kind}.txt")
        for kind in ("persons", "locations", "organizations")
    )
    write_gazetteer("ur-words.tsv", {"person": people, "place": places, "body": bodies})
    known = list(well_known_places("ur"))
    home = spellings(city for city in cities if city["countrycode"] == "PK")
    large = spellings(city for city in cities if city["population"] > LARGE_CITY)
    write_gazetteer("ur-places.tsv", {"known": known + home, "city": large})
    write("ur-places.txt", 3 * (known + home) + large)

    # The list of people also has titles and other common words, which make poor names.
    chance, parts = random.Random(1), [word for word in people if counts.get(word, 0) < 1000]
    lengths = [1, 2, 2, 2, 3]
    write(
        "ur-people.txt",
        (
            " ".join(pick(chance, parts) for _ in range(lengths[number % len(lengths)]))
            for number in range(SWAPPED_PEOPLE)
        ),
    )
    write("ur-vocabulary.txt", [*(word for word in counts if counts[word] >= 20), *people, *known])


def main() -> None:
    cities = read_geonames("cities15000.json")
    write_english(*write_people())
    write("en-places.txt", write_places("en", cities, {"US", "GB", "CA", "AU", "IE", "NZ"}))
    write_places("es", cities, {"ES", "MX", "AR", "CO", "CL", "PE", "VE"})
    write_urdu(cities)


if __name__ == "__main__":
    main()
