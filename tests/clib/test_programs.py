"""Programs that are built against the installed library, as a user builds them."""

import re
import shutil
import subprocess
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from packaging.version import Version

import pokerdat
from conformance.cases import FORMAT_1, FORMAT_2
from helpers import EMBEDDED, ROOT, program, run

CENSUS = Path(__file__).with_name("census.c")

pytestmark = pytest.mark.clib


def output_of(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


def test_every_seven_card_hand_card_by_card_from_cpp(build):
    census = build("c++", "-std=c++11", "-pthread", "-x", "c++", CENSUS, "-x", "none", static=True)
    poker, found = pokerdat.load(), Counter()
    for score, count in enumerate(map(int, output_of(census, EMBEDDED, "hash", 7).split())):
        if count:
            found[poker.category(score)] += count
    assert list(found.values()) == [
        23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848,
        41_584,
    ]  # fmt: skip


def test_every_hand_of_the_fixtures_card_by_card_from_c(build):
    census = build("cc", "-std=c11", "-pthread", CENSUS)
    for path in (FORMAT_1, FORMAT_2):
        for layout in pokerdat.tablefile.layouts_of(pokerdat.open_table(path=path)):
            poker = pokerdat.load(path, layout=layout)
            for size in poker.sizes:
                scores = poker.score_many(list(combinations(poker.deck, size)))
                expected = np.bincount(scores, minlength=poker.top_score + 1).tolist()
                assert list(map(int, output_of(census, path, layout, size).split())) == expected


def test_the_manuals_program_beside_a_static_export(build, tmp_path):
    page = (ROOT / "docs/load/c.md").read_text(encoding="utf-8")
    source, printed = re.search(r"```c\n(.*?)```.*?```text\n(.*?)```", page, re.DOTALL).groups()
    (tmp_path / "showdown.c").write_text(source)
    shutil.copy(EMBEDDED, tmp_path)
    assert run("tablegen", "export", EMBEDDED, "--c", tmp_path, "--sizes", 5).returncode == 0
    showdown = build("cc", "-std=c11", tmp_path / "showdown.c", tmp_path / "poker.c")
    assert output_of(showdown, cwd=tmp_path) == printed


@pytest.mark.parametrize("target", ["pokerdat", "static"])
def test_the_manuals_odds_through_cmake(prefix, tmp_path, target):
    page = (ROOT / "docs/load/c.md").read_text(encoding="utf-8")
    pattern = r"```c\n(/\* odds.c.*?)```.*?```cmake\n(.*?)```.*?```text\n(.*?)```"
    source, listing, printed = re.search(pattern, page, re.DOTALL).groups()
    major, minor, patch = Version(pokerdat.__version__).release
    number = 10000 * major + 100 * minor + patch
    source += f'_Static_assert(POKERDAT_VERSION_NUMBER == {number}, "the version");\n'
    (tmp_path / "odds.c").write_text(source)
    (tmp_path / "CMakeLists.txt").write_text(listing.replace("::pokerdat", f"::{target}"))
    shutil.copy(EMBEDDED, tmp_path)
    output_of(program("cmake"), "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    output_of("cmake", "--build", "build", cwd=tmp_path)
    assert output_of(tmp_path / "build/odds", cwd=tmp_path) == printed
    assert (
        f'POKERDAT_VERSION "{pokerdat.__version__}"' in (prefix / "include/pokerdat.h").read_text()
    )


def symbols(*arguments):
    lines = output_of(program("nm"), "--defined-only", *arguments).splitlines()
    return [line.split()[1:] for line in lines if len(line.split()) == 3]


def test_it_exports_just_its_header_and_needs_just_zstd(prefix):
    header = (prefix / "include/pokerdat.h").read_text()
    declared = set(re.findall(r"^POKERDAT_API [^(]*?(\w+)\(", header, re.MULTILINE))
    assert {name for _, name in symbols("-D", prefix / "lib/libpokerdat.so")} == declared
    listing = output_of(program("readelf"), "-d", prefix / "lib/libpokerdat.so")
    assert set(re.findall(r"NEEDED.*\[lib(\w+)", listing)) - {"m"} == {"zstd", "c"}
    names = [name for _, name in symbols("-g", prefix / "lib/libpokerdat.a")]
    assert [name for name in names if not name.startswith(("pd_", "pokerdat_"))] == []


def test_it_has_no_global_state(prefix):
    listing = output_of(program("size"), "-A", prefix / "lib/libpokerdat.a")
    sizes = re.findall(r"^\.t?(?:data|bss)(?!\.rel\.ro)\S*\s+(\d+)", listing, re.MULTILINE)
    assert set(sizes) == {"0"}


def test_the_folder_of_an_install_is_only_text(tmp_path):
    name, staged = "a b'\"`false`$(error ran)\\n", tmp_path / "$(error ran)"
    output_of("make", "-s", "-C", ROOT, "clib-install", f"PREFIX=/{name}", f"DESTDIR={staged}")
    assert (staged / name / "include/pokerdat.h").is_file()
