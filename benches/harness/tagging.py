"""The tagging section: speed on one core, model size and F1."""

import functools
import json
from pathlib import Path

from . import crfpp, crfsuite, nerlet, process, report, score
from .corpora import Corpus
from .paths import C_SOURCES

HEADER = ("Tagger", "M tokens/s", "vs CRFsuite", "Model", "F1", "Entities")


@functools.cache
def timer() -> Path:
    extra: process.Command = [
        C_SOURCES / "reference_tagger.c",
        f"-I{nerlet.INCLUDE}",
        nerlet.static_library(),
    ]
    return crfsuite.link("tagging", extra)


def run(corpus: Corpus) -> None:
    program = timer()
    model, labels = corpus.folder / "default.nerlet", corpus.folder / "crfsuite.tagged"
    nerlet.train(corpus, model)
    reference_model = crfsuite.cached_model(corpus)
    crfpp_result = crfpp.measure(corpus)
    process.progress(f"timing the taggers on {corpus.name}")
    command = [program, corpus.test, reference_model, model, labels]
    timed = json.loads(process.run(command, cores=1).output)
    speeds = {name: corpus.test_tokens / result["seconds"] for name, result in timed.items()}

    def row(name: str, speed: float, model_bytes: int, f1: str = "", found: str = "") -> list[str]:
        relative = report.ratio(speed / speeds["crfsuite"])
        return [name, f"{speed / 1e6:.2f}", relative, report.size(model_bytes), f1, found]

    gold, predicted = score.spans(corpus.test), score.spans(labels)
    nerlet_f1 = nerlet.f1(corpus, model)
    rows = [
        row(
            "CRFsuite, from tokens",
            speeds["crfsuite"],
            reference_model.stat().st_size,
            f"{score.f1(gold, predicted):.2f}",
            f"{len(predicted):,}",
        ),
        row("CRF++, from columns", crfpp_result.tokens_per_second, crfpp_result.model_bytes),
        *(
            row(
                f"nerlet, from raw text, {report.size(timed[name]['workspace'])} workspace",
                speeds[name],
                model.stat().st_size,
                f"{nerlet_f1:.2f}",
                f"{timed[name]['entities']:,}",
            )
            for name in ("large", "minimum")
        ),
    ]
    report.paragraph(f"## Tagging: {corpus.name}")
    report.paragraph(
        f"{corpus.test_tokens:,} tokens, {len(gold):,} entities. One core, median pass."
    )
    report.table(HEADER, rows)
