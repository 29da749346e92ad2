"""libpokerdat behind the Python runtime's calls, so that one set of checks serves both."""

import ctypes
import os
import weakref
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_uint16, c_uint64, c_void_p
from types import SimpleNamespace

from pokerdat import CardError, TableError

ERRORS = {-1: CardError, -2: TableError, -3: ValueError, -4: MemoryError}


class Error(ctypes.Structure):
    _fields_ = (("code", c_int), ("row", c_size_t), ("message", ctypes.c_char * 512))


class Options(ctypes.Structure):
    _fields_ = (
        *((name, c_char_p) for name in ("digest", "name", "kind", "layout", "kernel")),
        ("reserved", c_void_p * 5),
    )


class Section(ctypes.Structure):
    _fields_ = (
        ("items", c_void_p),
        ("type", c_char_p),
        ("count", c_size_t),
        ("dimensions", c_size_t),
        ("shape", c_uint64 * 8),
        ("name", ctypes.c_char * 72),
    )


class Info(ctypes.Structure):
    _fields_ = (
        *((name, c_char_p) for name in ("kind", "name", "digest")),
        ("table_version", c_uint64),
        ("format_version", c_int),
        ("deck", c_uint64),
        ("sizes", c_uint64),
        ("layout", c_char_p),
        ("kernel", c_char_p),
        ("top_score", c_int),
        ("classes", c_uint64),
        ("columns", c_size_t),
        ("scale", c_uint64),
        ("pieces", c_int),
        ("is_by_subset", c_int),
        ("sections", POINTER(Section)),
        ("section_count", c_size_t),
    )


RESULTS = {"open": c_void_p, "open_buffer": c_void_p, "index": c_int64}
RESULTS |= {"describe": c_char_p, "category": c_char_p, "get_section": c_void_p}


class Library:
    def __init__(self, path):
        self.functions = ctypes.CDLL(os.path.abspath(path))
        self.functions.pokerdat_get_info.restype = POINTER(Info)

    def call(self, name, *arguments):
        """Any function whose last argument is the error, which is raised as Python's would be."""
        function, error = getattr(self.functions, f"pokerdat_{name}"), Error()
        function.restype = RESULTS.get(name, c_int)
        result = function(*arguments, ctypes.byref(error))
        if result is None or (isinstance(result, int) and result < 0):
            assert result in (None, error.code)
            raised = ERRORS[error.code](error.message.decode())
            raised.row = error.row
            raise raised
        assert error.code == 0
        return result

    def open(self, source, kind=None, layout=None, digest=None, **more):
        """From a path, or from bytes."""
        given = {"kind": kind, "layout": layout, "digest": digest, **more}
        options = Options(**{key: value.encode() for key, value in given.items() if value})
        if isinstance(source, bytes):
            handle = self.call("open_buffer", source, c_size_t(len(source)), ctypes.byref(options))
        else:
            handle = self.call("open", os.fsencode(source), ctypes.byref(options))
        return Table(self, c_void_p(handle))


def members(bits):
    return [place for place in range(64) if bits >> place & 1]


class Table:
    def __init__(self, library, handle):
        self.library, self.handle = library, handle
        weakref.finalize(self, library.functions.pokerdat_close, handle)
        info = library.functions.pokerdat_get_info(handle).contents
        fields = {name: getattr(info, name) for name, _ in Info._fields_}
        texts = {name: text.decode() for name, text in fields.items() if isinstance(text, bytes)}
        self.info = SimpleNamespace(**fields | texts)
        self.deck, self.sizes = members(info.deck), members(info.sizes)
        self.top_score, self.scale = info.top_score, info.scale

    def call(self, name, *arguments):
        return self.library.call(name, self.handle, *arguments)

    def parse(self, text, room=54):
        cards = ctypes.create_string_buffer(room)
        count = self.call("parse", text.encode(), cards, room)
        return cards.raw[:count]

    def _counted(self, cards):
        cards = self.parse(cards) if isinstance(cards, str) else bytes(cards)
        return cards, len(cards)

    def score(self, cards, board=None):
        if self.info.kind == "machine":
            score = ctypes.c_int32()
            self.call("score_pieces", *self._counted(cards), c_size_t(1), ctypes.byref(score))
            return score.value
        if board is not None:
            return self.call("score_omaha", *self._counted(cards), *self._counted(board))
        if isinstance(cards, str):
            return self.call("score_text", cards.encode())
        return self.call("score", *self._counted(cards))

    def score_many(self, *arrays, out=None):
        """Of an array of hands, or of holes and boards."""
        rows = len(arrays[0])
        out = out or (c_uint16 * rows)()
        given = [part for array in arrays for part in (array.tobytes(), array.shape[1])]
        name = "score_many" if len(arrays) == 1 else "score_omaha_many"
        self.call(name, *given, c_size_t(rows), out)
        return list(out)

    def score_pieces(self, rows, are_counts=False):
        out, width = (ctypes.c_int32 * len(rows))(), [] if are_counts else [rows.shape[1]]
        name = "score_counts" if are_counts else "score_pieces"
        self.call(name, rows.tobytes(), *width, c_size_t(len(rows)), out)
        return list(out)

    def describe(self, score):
        return self.call("describe", score).decode()

    def category(self, score):
        return self.call("category", score).decode()

    def points(self, score):
        points = c_int64()
        self.call("points", score, ctypes.byref(points))
        return points.value

    def section(self, name, wanted_type=None):
        found = Section.from_address(self.call("get_section", name.encode(), wanted_type))
        item_bytes = 1 if found.type == b"bool" else int(found.type[1:]) // 8
        items = ctypes.string_at(found.items, found.count * item_bytes)
        return found.type.decode(), found.shape[: found.dimensions], items

    def class_of(self, cards):
        return self.call("index", *self._counted(cards))

    def stored(self, cards, room=None):
        values = (c_int64 * (self.info.columns if room is None else room))()
        self.call("lookup", *self._counted(cards), values, c_size_t(len(values)))
        return list(values)
