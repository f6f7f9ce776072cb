"""The confidence section: what it costs to give every entity its probability."""

from . import nerlet, process, report
from .corpora import Corpus, read_columns
from .paths import C_SOURCES, WORK


def run(corpus: Corpus) -> None:
    timer = WORK / "confidence"
    inputs = [C_SOURCES / "confidence.c", C_SOURCES / "support.c", nerlet.static_library()]
    process.run(["cc", "-O2", f"-I{nerlet.INCLUDE}", *inputs, "-o", timer])
    model, text = corpus.folder / "default.nerlet", corpus.folder / "test.txt"
    nerlet.train(corpus, model)
    sentences = (" ".join(word for word, _ in sentence) for sentence in read_columns(corpus.test))
    text.write_text("\n\n".join(sentences), encoding="utf-8")
    plain, weighed = map(float, process.run([timer, model, text], cores=1).output.split())
    rows = [
        [name, f"{corpus.test_tokens / seconds / 1e6:.2f}", report.ratio(seconds / plain)]
        for name, seconds in (("entities", plain), ("entities with confidence", weighed))
    ]
    report.paragraph(f"## Confidence: {corpus.name}")
    report.table(("From raw text, one core, fastest pass", "M tokens/s", "Time"), rows)
