"""The streaming section: small chunks, a gigabyte through the command, and its start-up."""

import json
import statistics
from pathlib import Path

from . import nerlet, process, report
from .corpora import Corpus, read_columns
from .paths import C_SOURCES, ROOT, WORK

MODEL = ROOT / "models" / "en" / "en.nerlet"
STREAM_BYTES = 10**9
STARTS = 101
WAYS = {
    "whole": "Library, whole text",
    "chunked": "Library, 64-byte chunks",
    "gathered": "Library, 64-byte chunks, gathered",
}


def time_library(text: Path) -> dict[str, float]:
    """Bytes a second."""
    program, sources = WORK / "streaming", [C_SOURCES / "streaming.c", C_SOURCES / "support.c"]
    process.run(
        ["cc", "-O2", f"-I{nerlet.INCLUDE}", *sources, nerlet.static_library(), "-o", program]
    )
    seconds = json.loads(process.run([program, MODEL, text], cores=1).output)
    return {way: text.stat().st_size / seconds[way] for way in WAYS}


def run(corpus: Corpus) -> None:
    text, stream, sentence = (corpus.folder / f"{name}.txt" for name in ("text", "stream", "one"))
    with text.open("w", encoding="utf-8") as out:
        out.writelines(" ".join(word for word, _ in s) + "\n" for s in read_columns(corpus.train))
    sentence.write_text("Ada Lovelace was born in London.\n")
    program, library = nerlet.program(), time_library(text)

    def row(name: str, speed: float, memory: str = "") -> list[str]:
        return [name, f"{speed / 1e6:.0f}", report.ratio(speed / library["whole"]), memory]

    rows = [row(name, library[way]) for way, name in WAYS.items()]
    try:
        with stream.open("wb") as copies:
            while copies.tell() < STREAM_BYTES:
                copies.write(text.read_bytes())
        for command in ("tag", "redact"):
            for cores in range(1, min(2, len(process.available_cores())) + 1):
                process.progress(f"nerlet {command} on a gigabyte, cores: {cores}")
                ran = process.run([program, command, "-m", MODEL, stream], cores=cores, quiet=True)
                name, speed = (
                    f"nerlet {command}, cores: {cores}",
                    stream.stat().st_size / ran.seconds,
                )
                rows.append(row(name, speed, report.size(ran.peak_bytes)))
    finally:
        stream.unlink(missing_ok=True)

    def start_up(command: process.Command) -> float:
        return 1e3 * statistics.median(process.run(command).seconds for _ in range(STARTS))

    report.paragraph(f"## Streaming: {corpus.name}")
    report.paragraph("The `en` model on the training text, repeated to 1 GB for the command.")
    report.table(("Way", "MB/s", "vs whole text", "Peak memory"), rows)
    report.paragraph(
        f"One sentence as a whole process: {start_up([program, 'tag', '-m', 'en', sentence]):.1f}"
        f" ms, where `true` takes {start_up(['true']):.1f} ms (medians of {STARTS})."
    )
