"""Show that every reader's time is linear, up to its limit, on the texts that strain it most."""

import contextlib
import sys
import tempfile
import time
import warnings
from pathlib import Path

import pokerdat
from pokerdat_bridge import Script
from pokerdat_gen import Project
from pokerdat_gen.project.lock import Lock
from pokerdat_odds import OmahaRange, Range
from pokerdat_odds.reading.hand_files import read_hands

LIMIT = 1_000_000
GROWTH = 8
# Linear time gives about 8, and quadratic about 64.
MOST_RATIO = 20
# Under this, the time is mostly noise.
LEAST_SECONDS = 0.002

# A text is a start, a piece that is repeated, and an end.
RANGES = [
    *(("", piece, "") for piece in ("15%,", "AA,", "AKs:0.5 ", "Ax+,", "{50:AA}", "22\n", "0.5 ")),
    *(("", piece, "x#x") for piece in ("#", " ", " #", "\n", "#\n", "1", '"', "\t", ",", "A ")),
    *(("", piece, "") for piece in ("AA\t50%\n", "AA\n0.5;1\n", "title\n", '"AA",1\n', "AA 1\n")),
    ("7.1%,", "22+ ", ""),
    ("100:", "AA,50:", "KK"),
    ("hand,weight\n", "AA,1\n", ""),
    ("hand,weight" + ",x" * 20_000 + "\n", "AA,1\n", ""),
    ("#Range0#", "AA,", ""),
    ("", "#Range0#AA\n", ""),
    ("[Userdefined]\n", ".a {AA}\n", ""),
    ("[Userdefined]\n.", "{", ""),
    ("[Userdefined]\n.", " ", "x"),
    ("AA\t1\n", " ", "x"),
]
OMAHA_RANGES = [
    *(("", piece, "") for piece in ("AA**,", "15%,", "AAKK\t50%\n", "AAKK\n0.5;1\n", "title\n")),
    *(("", piece, "x#x") for piece in ("#", " ", "\n", "1", "(", "(A)")),
]
HANDS = [("", piece, "") for piece in ("AsKd\n", "#\n", "As" + " " * 9000 + "\n")]
TABLES = [
    *(("id,hand\n", piece, "") for piece in ("1,AsKd\n", '"a\nb",AsKd\n', "# a\n", "id,hand\n")),
    ("id,hand\n", '"' + "a\n" * 5000 + '",AsKd\n', ""),
    ("id,hand\n", '"' + '"" ' * 3000 + '",AsKd\n', ""),
    ("", "# a\n", "id,hand\n"),
]
SCRIPTS = [
    *(("", piece, "") for piece in (" ", "#\n", "/**/", "1\n", "produce 1 ", "predeal north S ")),
    *(("", piece, "1") for piece in ("/*", "\u201c", "!", "(", "1+", "1?1:", "9")),
    ("shape(north,", "any xxxx+", "4333)"),
    ("action printes(", '"a",', "1)"),
]
CARDS = [("As", " ", ""), ("", "x", "")]
PROJECTS = [("", piece, "") for piece in ("# a\n", "a.", " ", "[a")]
PROJECTS += [("[tables.a]\nneeds = [", '"b",', "]"), ("x = '", "a ", "'")]
LOCKS = [("", "# a\n", ""), ("a b ", "c ", "")]


def readers(path):
    def saved(text):
        path.write_text(text)
        return path

    return {
        "range": (Range, RANGES),
        "Omaha range": (OmahaRange, OMAHA_RANGES),
        "hands": (lambda text: list(read_hands(saved(text))), HANDS),
        "table of hands": (lambda text: list(read_hands(saved(text), ["hand"])), TABLES),
        "bridge script": (Script, SCRIPTS),
        "cards": (pokerdat.parse_cards, CARDS),
        "project file": (lambda text: Project(saved(text)), PROJECTS),
        "lock": (lambda text: Lock.read(saved(text)), LOCKS),
    }


def seconds(read, shape, length):
    start, piece, end = shape
    text = start + piece * ((length - len(start) - len(end)) // len(piece)) + end
    started = time.process_time()
    with contextlib.suppress(ValueError, pokerdat.TableError):
        read(text)
    return time.process_time() - started


def growth(read, shape):
    """The time at the limit, and its ratio to that of a shorter text. Noise gets three tries."""
    for _ in range(3):
        short, long = (seconds(read, shape, length) for length in (LIMIT // GROWTH, LIMIT))
        ratio = long / max(short, LEAST_SECONDS)
        if ratio <= MOST_RATIO:
            break
    return long, ratio


def main():
    warnings.simplefilter("ignore")
    faults = []
    print(f"| Reader | Texts | Slowest, at {LIMIT:,} characters | Most growth, for {GROWTH}x |")
    with tempfile.TemporaryDirectory() as folder:
        for name, (read, shapes) in readers(Path(folder, "text")).items():
            found = {shape: growth(read, shape) for shape in shapes}
            slowest, steepest = map(max, zip(*found.values(), strict=True))
            print(f"| {name} | {len(shapes)} | {slowest:.2f} s | {steepest:.1f}x |", flush=True)
            faults += [(name, shape) for shape in shapes if found[shape][1] > MOST_RATIO]
    for name, shape in faults:
        print(f"not linear: {name}, on {str(shape)[:80]}", file=sys.stderr)
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
