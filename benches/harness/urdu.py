"""Tables 9 to 14 of the Urdu paper on the public data, and the defaults on UNER as a whole."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from . import nerlet, report
from .paths import ROOT
from .process import Command, progress, run

RECIPES = ROOT / "recipes" / "urdu-paper"
SYSTEMS: dict[str, Command] = {
    "Baseline": ["--recipe", RECIPES / "baseline.toml"],
    "Paper's templates": ["--recipe", RECIPES / "paper.toml"],
    "Defaults": [],
}
MEASURES = ("precision", "recall", "f1")

Json = dict[str, Any]
# One result for each system.
Results = Sequence[Json]


def ask(*arguments: str | Path) -> tuple[Json, float]:
    """What nerlet answers, and in how many seconds."""
    program = nerlet.program()
    progress(" ".join(map(str, arguments)))
    done = run([program, *arguments, "--json"])
    return json.loads(done.output), done.seconds


def mean(scores: Results) -> Json:
    return {measure: fmean(one[measure] for one in scores) for measure in MEASURES}


def table(title: str, first: str, rows: Mapping[str, Results]) -> None:
    report.paragraph(f"### {title}")
    cells = [
        [name, *(" / ".join(f"{one[measure]:.2f}" for measure in MEASURES) for one in results)]
        for name, results in rows.items()
    ]
    report.table([first, *SYSTEMS], cells)


def entity_counts(uner: Path) -> None:
    stats, _ = ask("corpus", "stats", uner)
    rows = [
        [name, *map(str, [*counts["types"].values(), counts["entities"]])]
        for name, counts in {**stats["groups"], "Total": stats}.items()
    ]
    report.paragraph("### Table 9: entities in UNER")
    report.table(["Genre", *map(str.title, stats["types"]), "Total"], rows)


def scores(uner: Results, ijcnlp: Results) -> None:
    genres = {name: [one["groups"][name] for one in uner] for name in uner[0]["groups"]}
    by_genre_and_type = {
        (genre, kind): [one["types"][kind] for one in results]
        for genre, results in genres.items()
        for kind in results[0]["types"]
    }

    def over_genres(kind: str) -> Results:
        each = (by_genre_and_type[genre, kind] for genre in genres)
        return [mean(system) for system in zip(*each, strict=True)]

    report.paragraph("Each cell is precision / recall / F1, by exact spans unless it says tokens.")
    summary = {
        "IJCNLP": [one["macro"] for one in ijcnlp],
        "IJCNLP, tokens": [one["tokens"]["macro"] for one in ijcnlp],
        "UNER": [one["mean_over_groups"]["spans"] for one in uner],
        "UNER, tokens": [one["mean_over_groups"]["tokens"] for one in uner],
    }
    table("Table 10: the mean over types, and then over genres", "Corpus", summary)
    rows = {genre: [one["macro"] for one in results] for genre, results in genres.items()}
    table("Table 11: UNER by genre", "Genre", rows)
    rows = {kind.title(): [one["types"][kind] for one in ijcnlp] for kind in ijcnlp[0]["types"]}
    table("Table 12: IJCNLP by type", "Type", rows)
    table("Table 13: UNER by type", "Type", {k.title(): over_genres(k) for k in uner[0]["types"]})
    rows = {f"{genre}, {kind.title()}": of for (genre, kind), of in by_genre_and_type.items()}
    table("Table 14: UNER by genre and type", "Genre and type", rows)


def whole_corpus(uner: Path) -> None:
    rows = []
    for unit in ("sentence", "document"):
        result, seconds = ask("cv", uner, "--by", unit)
        means = (result["mean_over_groups"][level]["f1"] for level in ("spans", "tokens"))
        figures = (result["micro"]["f1"], result["folds"]["deviation"], *means, seconds)
        rows.append([unit, *(f"{figure:.2f}" for figure in figures)])
    report.paragraph("### The defaults, trained on all genres together")
    means_header = ["Mean F1, spans", "Mean F1, tokens"]
    report.table(["10 folds by", "Micro F1", "Deviation", *means_header, "Seconds"], rows)


def run_all(data: Path) -> None:
    uner, ijcnlp = data / "ur-uner", data / "ur-ijcnlp2008"
    entity_counts(uner)
    scores(
        [ask("cv", uner, "--within-groups", *options)[0] for options in SYSTEMS.values()],
        [ask("cv", ijcnlp, *options)[0] for options in SYSTEMS.values()],
    )
    whole_corpus(uner)
