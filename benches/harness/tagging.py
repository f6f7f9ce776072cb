"""The tagging sections. Each gives rows of one table: nerlet beside a peer, on held-out text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from . import corpora, crfpp, nerlet, process, report
from .corpora import Corpus
from .paths import ROOT
from .process import BenchError, available_cores
from .timer import Timing, default, in_c, in_rust, reference

FILE_BYTES = 100_000_000
PLACE_RULES = nerlet.ITALIAN / "places.rules"


@dataclass(frozen=True)
class Row:
    """The times are seconds a token."""

    work: str
    text: str
    peer: str
    theirs: float
    ours: float


def beside(corpus: Corpus, peer: str, timed: Sequence[Timing], *works: str) -> Iterator[Row]:
    """The peer's timing comes first, and then one for each kind of work."""
    theirs, *ours = (timing.seconds / corpus.test_tokens for timing in timed)
    for work, seconds in zip(works, ours, strict=True):
        yield Row(work, str(corpus), peer, theirs, seconds)


def check_same(timed: Sequence[Timing]) -> None:
    if len({timing.found for timing in timed}) > 1:
        raise BenchError(f"one model gave different results: {timed}")


def plain(corpus: Corpus) -> Iterator[Row]:
    timed = in_c(corpus, reference(corpus), default(corpus), default(corpus, "whole-least"))
    check_same(timed[1:])
    yield from beside(corpus, "CRFsuite", timed, "Plain", "Least workspace")


def short(corpus: Corpus) -> Iterator[Row]:
    """The few five-word commands get no word cache, in which they would all soon be."""
    timed = in_c(corpus, reference(corpus), default(corpus, "by-line"))
    yield from beside(corpus, "CRFsuite", timed, "A call for each sentence")
    if corpus.name == "commands":
        sentences = (sentence for sentence in corpora.commands(True) if len(sentence) == 5)
        five = corpora.with_test(corpus, "five-words", sentences)
        timed = in_c(five, reference(five), default(five, "by-line-least"))
        yield from beside(five, "CRFsuite", timed, "Five words a call, least workspace")


def streaming(corpus: Corpus) -> Iterator[Row]:
    timed = in_c(corpus, reference(corpus), default(corpus, "chunks"), default(corpus, "gathered"))
    check_same(timed[1:])
    yield from beside(corpus, "CRFsuite", timed, "64-byte chunks", "64-byte chunks, gathered")


def confidence(corpus: Corpus) -> Iterator[Row]:
    timed = in_c(corpus, reference(corpus, "crfsuite-confidence"), default(corpus, "confidence"))
    yield from beside(corpus, "CRFsuite", timed, "With confidence")


def best(corpus: Corpus) -> Iterator[Row]:
    peer = crfpp.reference(corpus)
    timed = in_c(corpus, ("crfpp-best", peer.model), default(corpus, "best"), tokens=peer.test)
    yield from beside(corpus, "CRF++", timed, "5 best paths")


def transitions(corpus: Corpus) -> Iterator[Row]:
    """The Urdu paper's templates: trained with a lexicon for raw text, and imported."""
    peer, lexicon = crfpp.urdu_paper(corpus), corpus.folder / "parts-of-speech.tsv"
    entries = corpora.urdu_parts_of_speech().items()
    lexicon.write_text("".join(f"{word}\t{tag}\n" for word, tag in entries), encoding="utf-8")
    template = ROOT / "recipes" / "urdu-paper" / "paper.template"
    options = (f"--template={template}", f"--lexicon=pos={lexicon}")
    trained = nerlet.make(corpus.folder / "transitions.nerlet", "train", corpus.train, *options)
    imported = nerlet.make(corpus.folder / "imported.nerlet", "import", peer.model)
    contenders = ("crfpp", peer.model), ("whole", trained), ("columns", imported)
    timed = in_c(corpus, *contenders, tokens=peer.test)
    yield from beside(corpus, "CRF++", timed, "Input-dependent transitions", "The same, imported")


def hybrid(corpus: Corpus) -> Iterator[Row]:
    """CRFsuite has no rules, so it does less work here."""
    nerlet.italian_places()
    options = {"contacts": "--rules=contacts", "places": f"--feature-rules={PLACE_RULES}"}
    models = (
        nerlet.make(corpus.folder / f"with-{name}.nerlet", "train", corpus.train, option)
        for name, option in options.items()
    )
    timed = in_c(corpus, reference(corpus), *(("whole", model) for model in models))
    yield from beside(corpus, "CRFsuite", timed, "CRF and `contacts`", "CRF fed by `it`'s rules")


def with_classes(corpus: Corpus) -> Iterator[Row]:
    """The research recipes, and the bundled `ur`, which has fewer labels than its peer."""
    process.run(["make", "-C", ROOT / "models", "inputs", f"NERLET={nerlet.program()}"])
    recipe = ROOT / "recipes" / "research" / f"{corpus.name}.toml"
    models = {"With word classes": nerlet.make(corpus.folder / "classes.nerlet", "build", recipe)}
    if corpus.name == "urdu":
        models["Bundled `ur`"] = ROOT / "models" / "ur" / "ur.nerlet"
    timed = in_c(corpus, reference(corpus), *(("whole", model) for model in models.values()))
    yield from beside(corpus, "CRFsuite", timed, *models)


def rules(corpus: Corpus) -> Iterator[Row]:
    """aho-corasick matches the gazetteer's bytes, with no tokens, folding or contexts."""
    theirs = in_rust(corpus, "match", nerlet.italian_places())
    ours = in_rust(corpus, "nerlet", nerlet.ITALIAN / "it.nerlet")
    for row in beside(corpus, "aho-corasick", [theirs, ours], "Rules alone: `it`"):
        yield replace(row, text=corpus.title)


def rust(corpus: Corpus) -> Iterator[Row]:
    theirs, in_c_too = in_c(corpus, reference(corpus), default(corpus))
    ours = in_rust(corpus, "nerlet", nerlet.default_model(corpus.train))
    check_same([in_c_too, ours])
    yield from beside(corpus, "CRFsuite", [theirs, ours], "Plain, from Rust")


def large_file(corpus: Corpus) -> Iterator[Row]:
    """CRFsuite has no command that reads text, so its library is timed, on one copy."""
    one = corpora.with_test(corpus, "more", corpora.more_italian())
    copies = -(-FILE_BYTES // one.text.stat().st_size)
    large = replace(one, text=corpus.folder / "large.txt", test_tokens=copies * one.test_tokens)
    with large.text.open("wb") as out:
        out.writelines(one.text.read_bytes() for _ in range(copies))
    theirs = in_c(one, reference(one))[0].seconds / one.test_tokens

    def row(work: str, seconds: float) -> Row:
        return Row(work, f"100 MB of {corpus}", "CRFsuite", theirs, seconds / large.test_tokens)

    yield row("Plain", in_c(large, default(large))[0].seconds)
    files = "-m", nerlet.default_model(corpus.train), large.text
    for command in ("tag", "redact"):
        yield row(f"`nerlet {command}`", nerlet.run(command, *files, quiet=True).cpu_seconds)
    if len(available_cores()) > 1:
        yield row("`nerlet tag`, two cores", nerlet.run("tag", *files, cores=2, quiet=True).seconds)


# Each with its corpora.
SECTIONS: dict[str, tuple[Callable[[Corpus], Iterator[Row]], Sequence[str]]] = {
    "plain": (plain, list(corpora.SOURCES)),
    "short": (short, ["spanish", "commands"]),
    "streaming": (streaming, ["spanish"]),
    "confidence": (confidence, ["spanish", "urdu", "commands"]),
    "best": (best, ["spanish", "urdu", "commands"]),
    "transitions": (transitions, ["urdu"]),
    "hybrid": (hybrid, ["italian"]),
    "classes": (with_classes, ["spanish", "italian", "urdu", "commands"]),
    "rules": (rules, ["italian"]),
    "rust": (rust, ["spanish"]),
    "file": (large_file, ["italian"]),
}


def show(rows: Iterable[Row]) -> None:
    def cells(row: Row) -> list[str]:
        times = (report.number(seconds * 1e9) for seconds in (row.theirs, row.ours))
        return [row.work, row.text, row.peer, *times, report.ratio(row.theirs / row.ours)]

    header = ("Work", "Text", "Peer", "Peer, ns a token", "nerlet, ns a token", "Speed")
    report.table(header, list(map(cells, rows)), names=3)
