"""The files of static C: their names, how they are written, and what they ask of a toolchain."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from helpers import changed, files_in, not_on_windows, program, refusal, run
from pokerdat import TableError, tablefile
from pokerdat_gen.cli import app
from pokerdat_gen.export.static import c_files, code
from pokerdat_gen.export.static.naming import check_prefix, default_prefix
from pokerdat_gen.files.packing import as_table

from .cases import FORMAT_1, FORMAT_2, OMAHA_LOW, hand_values, read_content
from .exported import C99, STRICT, compile_in, export

THREE_CARD = Path(tablefile.DATA_FOLDER, "poker-three-card.dat")

PROGRAM = """
int main(void)
{
    const uint8_t cards[] = {51, 3, 7, 11, 15, 19, 23};
    return !(hash_score(cards, 3) == prime_score(cards, 3) && hash_score(cards, 3) > 0
             && machine_score(cards, 3) > 0 && sorted_score(cards, 3) == -1
             && multiset_score(cards, 3) == -1 && omaha_score(cards, 4, cards + 4, 3) > 0
             && values_value(cards, 2) >= 0 && *hash_describe(1) && *omaha_digest());
}
"""


@pytest.fixture(scope="module")
def every_template(tmp_path_factory):
    """A folder of small exports."""
    folder = tmp_path_factory.mktemp("static")
    plain, any_deck = tablefile.read(FORMAT_1), tablefile.read(FORMAT_2)
    wide = changed(read_content(FORMAT_1), {"hash.3.offsets": np.zeros(1 << 14, "u2")})
    export(tablefile.read(OMAHA_LOW), folder, "omaha")
    export(plain, folder, "hash", sizes=[3, 5])
    export(as_table(wide), folder, "wide", sizes=[3], words=False)
    export(as_table(hand_values((2,), "u2")), folder, "values")
    for layout in ("machine", "prime"):
        export(plain, folder, layout, layout=layout, sizes=[3], words=False)
    for layout in ("multiset", "sorted"):
        export(any_deck, folder, layout, layout=layout, sizes=[5], words=False)
    return folder


def pasted(folder, pattern):
    return "".join(path.read_text() for path in sorted(folder.glob(pattern)))


@pytest.mark.slow
@not_on_windows("it reads ELF objects")
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_exports_link_into_one_program_and_have_only_constants(every_template, tmp_path, compiler):
    sources = sorted(every_template.glob("*.c"))
    compile_in(tmp_path, compiler, *C99, "-O2", "-fPIC", "-fno-stack-protector", "-c", *sources)
    objects = [tmp_path / f"{source.stem}.o" for source in sources]
    for file in objects:
        listing = subprocess.check_output([program("nm"), "-P", file], text=True)
        kinds = dict(line.split()[:2] for line in listing.splitlines())
        assert set(kinds.values()) <= set("Ttr"), listing
        assert all(name.startswith(f"{file.stem}_") for name in kinds if kinds[name] == "T")

    (tmp_path / "main.c").write_text(pasted(every_template, "*.h") + PROGRAM)
    compile_in(tmp_path, compiler, *C99, "main.c", *objects, "-o", "main")
    subprocess.run(tmp_path / "main", check=True)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["msp430", "thumbv6m-none-eabi", "powerpc-none-eabi"])
def test_other_machines_find_no_fault(every_template, tmp_path, target):
    """Their int has 16 or 32 bits, and the last is big-endian."""
    # Each of these has an array past 64 KiB, which the first has no addresses for.
    too_large = ["omaha", "multiset"] if target == "msp430" else []
    sources = [path for path in every_template.glob("*.c") if path.stem not in too_large]
    flags = [f"--target={target}", "-ffreestanding", "-fsyntax-only"]
    compile_in(tmp_path, "clang", *C99, *flags, *sources)


@not_on_windows("it needs g++")
def test_cpp_can_include_a_header_or_paste_it_all(every_template, tmp_path):
    headers = pasted(every_template, "*.h")
    (tmp_path / "pasted.cpp").write_text(headers + pasted(every_template, "*.c") + PROGRAM)
    compile_in(tmp_path, "g++", "-std=c++11", *STRICT, "-fsyntax-only", "pasted.cpp")

    call = "int main() { const uint8_t cards[] = {0, 1}; return values_index(cards, 2) < 0; }"
    (tmp_path / "main.cpp").write_text(headers + call)
    compile_in(tmp_path, "gcc", *C99, "-c", every_template / "values.c")
    compile_in(tmp_path, "g++", "-std=c++11", *STRICT, "main.cpp", "values.o", "-o", "main")
    subprocess.run(tmp_path / "main", check=True)


@not_on_windows("it needs gcc")
def test_a_source_refuses_the_header_of_another_export(tmp_path):
    table = tablefile.read(FORMAT_1)
    source = export(table, tmp_path, sizes=[1], words=False)
    (tmp_path / "table.h").write_bytes(c_files(table, "table", sizes=[2], words=False)["table.h"])
    with pytest.raises(AssertionError, match="from another export"):
        compile_in(tmp_path, "gcc", "-fsyntax-only", source)


@pytest.mark.parametrize(
    ("file", "prefix"),
    [
        ("tables/poker.dat", "poker"),
        ("poker-short-deck.dat", "poker_short_deck"),
        ("7-stud.dat", "table_7_stud"),
        (FORMAT_1.name, "poker_fixture"),
        ('_My  *"game"??.v2.dat', "my_game_v2"),
        ("pokerdat.dat", "table_pokerdat"),
        ("pd-x.dat", "table_pd_x"),
        ("stdint.dat", "table_stdint"),
        ("a-" * 100, "a_" * 39 + "a"),
        ("♠.dat", "poker_fixture"),
        ("-", "poker_fixture"),
    ],
)
def test_any_file_name_gives_a_prefix(file, prefix):
    assert default_prefix(tablefile.read(FORMAT_1), Path(file)) == prefix
    check_prefix(prefix)


@pytest.mark.parametrize("prefix", ["", "7up", "a__b", "_a", "a_", "../a", "a\n", "é", "pd", "A"])
def test_a_bad_prefix_is_refused(prefix):
    with pytest.raises(TableError, match="the prefix"):
        c_files(tablefile.read(FORMAT_1), prefix)


def test_the_command_writes_the_same_text_in_every_process(tmp_path):
    options = ["--c", tmp_path, "--layout", "machine", "--sizes", "5, 3", "--json"]
    result = run("tablegen", "export", "-", *options, stdin=FORMAT_1.read_bytes())
    expected = c_files(tablefile.read(FORMAT_1), "poker_fixture", layout="machine", sizes=[3, 5])
    assert files_in(tmp_path) == expected
    assert json.loads(result.stdout)["files"] == [str(tmp_path / name) for name in expected]


def test_the_command_keeps_a_file_that_is_no_export(tmp_path):
    (tmp_path / "poker_three_card.c").write_bytes(b"int main(void);")
    assert "is not an export" in refusal(run("tablegen", "export", THREE_CARD, "--c", tmp_path))
    assert files_in(tmp_path) == {"poker_three_card.c": b"int main(void);"}


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        (THREE_CARD, ["--sizes", "3,5"], "scores 3 cards, not 5"),
        (THREE_CARD, ["--sizes", "3-5"], "numbers of cards"),
        (THREE_CARD, ["--sizes", ""], "numbers of cards"),
        (THREE_CARD, ["--layout", "prime"], "it has no prime layout"),
        (OMAHA_LOW, ["--sizes", "4"], "only an evaluator has"),
        (THREE_CARD.with_name("bridge.dat"), [], "of kind 'bridge'"),
    ],
)
def test_the_command_refuses(tmp_path, file, options, cause):
    result = CliRunner().invoke(app, ["export", str(file), "--c", str(tmp_path / "out"), *options])
    assert result.exit_code
    assert cause in f"{result.output}{result.exception}"
    assert not (tmp_path / "out").exists()


def test_a_failed_write_leaves_the_old_pair(tmp_path):
    """The header fits under the limit on a file's size, and the source does not."""
    resource = pytest.importorskip("resource")
    table = tablefile.read(FORMAT_1)
    export(table, tmp_path, sizes=[1])
    export(table, tmp_path, sizes=[2])
    before, limits = files_in(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    assert before == c_files(table, "table", sizes=[2])

    header_bytes = len(c_files(table, "table", sizes=[3])["table.h"])
    resource.setrlimit(resource.RLIMIT_FSIZE, (header_bytes, limits[1]))
    try:
        with pytest.raises(TableError, match="File too large"):
            export(table, tmp_path, sizes=[3])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert files_in(tmp_path) == before


def test_the_limit_on_size(monkeypatch):
    monkeypatch.setattr(code, "MAX_INTEGERS", 169)
    assert c_files(as_table(hand_values((2,), "u8")), "table")
    too_large = [
        as_table(hand_values((2,), "u1", (2,))),
        *map(tablefile.read, [FORMAT_1, OMAHA_LOW]),
    ]
    for table in too_large:
        with pytest.raises(TableError, match="past the limit of 169"):
            c_files(table, "table")
