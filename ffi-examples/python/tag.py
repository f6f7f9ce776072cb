"""Tags a text from Python, with nothing but ctypes and the shared library.

python3 tag.py LIBRARY MODEL TEXT
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_size_t, c_uint16, c_uint64, c_void_p
from pathlib import Path

BATCH = 64
CACHE_BYTES = 1 << 20


class Entity(ctypes.Structure):
    _fields_ = [
        ("start", c_uint64),
        ("end", c_uint64),
        ("label", c_uint16),
        ("flags", c_uint16),
        ("rule", c_uint16),
    ]


class Position(ctypes.Structure):
    _fields_ = [(name, c_uint64) for name in ("bytes", "code_points", "utf16_units", "private_")]


class Tagger:
    """Serves one thread. The library keeps pointers into all that this object holds."""

    def __init__(self, library: str, model: bytes) -> None:
        self._library = ctypes.CDLL(library)
        self._library.nerlet_status_message.restype = c_char_p
        self._bytes, self._model, self._tagger = model, (c_uint64 * 64)(), c_void_p()
        self._call("model_open", self._model, model, c_size_t(len(model)))
        size = c_size_t()
        self._call("workspace_size", self._model, None, byref(size))
        size.value += CACHE_BYTES
        self._workspace = ctypes.create_string_buffer(size.value)
        self._call("tagger_init", self._model, None, self._workspace, size, byref(self._tagger))

    def _call(self, name: str, *arguments: object) -> None:
        if status := getattr(self._library, f"nerlet_{name}")(*arguments):
            raise ValueError(self._library.nerlet_status_message(status).decode())

    def tag(self, text: str) -> list[tuple[int, int, str]]:
        """Each entity's start, end and label, so that text[start:end] is the name."""
        # A lone surrogate becomes one "?", which keeps the indices true.
        data, position = text.encode(errors="replace"), Position()

        def index(offset: int) -> int:
            self._call(
                "position_seek", byref(position), data, c_size_t(len(data)), c_uint64(offset)
            )
            return int(position.code_points)

        self._call("tag", self._tagger, data, c_size_t(len(data)))
        found, batch, count, label = [], (Entity * BATCH)(), c_size_t(BATCH), c_char_p()
        while count.value == BATCH:
            self._call("next", self._tagger, batch, c_size_t(BATCH), byref(count))
            for entity in batch[: count.value]:
                self._call("model_label", self._model, c_uint16(entity.label), byref(label))
                found.append(
                    (index(entity.start), index(entity.end), bytes.decode(label.value or b""))
                )
        return found


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(f"usage: {sys.argv[0]} LIBRARY MODEL TEXT")
    _, library, model, text = sys.argv
    try:
        tagger = Tagger(library, Path(model).read_bytes())
        for start, end, label in tagger.tag(text):
            print(start, end, label, text[start:end], sep="\t")
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
