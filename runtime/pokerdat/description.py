"""The text in a file's header that says what the table is. Its SHA-256 is the table's digest."""

import reprlib

TYPE_CODES = {
    "u8": "B", "u16": "H", "u32": "I", "u64": "Q",
    "i8": "b", "i16": "h", "i32": "i", "i64": "q",
    "f32": "f", "f64": "d", "bool": "?",
}  # fmt: skip
MAX_SECTION_BYTES = 1 << 32
MAX_DIMENSIONS = 8


class Section:
    """One array of little-endian numbers, or of booleans."""

    def __init__(self, element_type: str, shape: tuple[int, ...], sha256: str) -> None:
        self.type = element_type
        self.shape = shape
        self.sha256 = sha256
        self.type_code = TYPE_CODES[element_type]
        """The same for `struct`, `memoryview` and NumPy."""
        self.item_bytes = self.raw_bytes = 1 if self.type == "bool" else int(self.type[1:]) // 8
        for length in shape:
            self.raw_bytes *= length


class Description:
    """A parsed description. Malformed text raises a ValueError that quotes the line."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.facts: dict[str, tuple[int, ...]] = {}
        self.sections: dict[str, Section] = {}
        lines = text.decode("latin-1").split("\n")
        if len(lines) < 4 or lines.pop():
            raise ValueError("its description is incomplete")
        for number, line in enumerate(lines):
            if not self._read_line(number, line.split(" ")):
                raise ValueError(f"line {number + 1} of its description is {reprlib.repr(line)}")
        self.raw_bytes = sum(section.raw_bytes for section in self.sections.values())

    def _read_line(self, number: int, words: list[str]) -> bool:
        match number, words:
            case 0, ["kind", kind] if is_name(kind):
                self.kind = kind
            case 1, ["name", name] if is_name(name):
                self.name = name
            case 2, ["version", version] if _is_number(version):
                self.version = int(version)
            case 0 | 1 | 2, _:
                return False
            case _, ["fact", key, *values] if is_name(key) and key not in self.facts:
                if not all(map(_is_number, values)):
                    return False
                self.facts[key] = tuple(map(int, values))
            case _, ["section", name, element_type, shape, sha256] if name not in self.sections:
                lengths = shape.split("x")
                if not (is_name(name) and element_type in TYPE_CODES and is_digest(sha256)):
                    return False
                if len(lengths) > MAX_DIMENSIONS or not all(map(_is_number, lengths)):
                    return False
                section = Section(element_type, tuple(map(int, lengths)), sha256)
                if not 0 < section.raw_bytes <= MAX_SECTION_BYTES:
                    raise ValueError(f"section {name} is empty or past the limit of 4 GiB")
                self.sections[name] = section
            case _:
                return False
        return True


def is_name(text: str) -> bool:
    """Whether it can name a table. Names end up in file names, so none can be read as a path.

    Args:
        text: A name is 1 to 64 of a-z, 0-9, ".", "-" and "_", and begins with a letter or digit.

    >>> is_name("short-deck"), is_name("../deck")
    (True, False)
    """
    allowed = "abcdefghijklmnopqrstuvwxyz0123456789.-_"
    return len(text) <= 64 and text[:1].isalnum() and not text.strip(allowed)


def is_digest(text: str) -> bool:
    """Whether it has the form of a table's digest.

    Args:
        text: A digest is 64 hexadecimal digits, in lower case.

    >>> is_digest("ab" * 32), is_digest("AB" * 32)
    (True, False)
    """
    return len(text) == 64 and not text.strip("0123456789abcdef")


def _is_number(text: str) -> bool:
    return 0 < len(text) <= 20 and not text.strip("0123456789")
