"""The manual's examples run, and print what it says."""

import doctest
import importlib.util
import os
import re
import subprocess
import sysconfig
import venv

import pytest

import pokerdat
from helpers import ROOT, command, needs_three_way_table
from pokerdat_odds import HandIndex

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
THREE_WAY = "three = preflop_matrix"


def pages_with(text):
    return [pytest.param(page, id=page.name) for page in PAGES if text in page.read_text()]


def run_examples(page, *left_out):
    """Leave out each block that starts with one of these statements."""
    text = page.read_text(encoding="utf-8")
    for start in (*left_out, *["import numba"] * (not importlib.util.find_spec("numba"))):
        text = re.sub(rf"```pycon\n>>> {start}.*?```", "", text, flags=re.DOTALL)
    examples = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, page.name, "", 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize("page", pages_with(">>> "))
def test_python_examples(page):
    run_examples(page, THREE_WAY)


@pytest.mark.slow
@needs_three_way_table
@pytest.mark.parametrize("page", pages_with(f">>> {THREE_WAY}"))
def test_three_way_examples(page, monkeypatch):
    monkeypatch.setenv("POKERDAT_PATH", str(ROOT / "artifacts"))
    run_examples(page)


@pytest.fixture
def users_environment(tmp_path):
    """A Python that has what ours has, and that an example may install into."""
    venv.create(tmp_path / "env")
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    ours = sysconfig.get_path("purelib")
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({ours!r})")
    path = os.pathsep.join([str(tmp_path / "env/bin"), command(""), os.environ["PATH"]])
    # pip reads this setting backwards: with 0 it builds with what is installed, and needs no index.
    offline = {"PIP_NO_BUILD_ISOLATION": "0", "PIP_NO_INDEX": "1"}
    outside_make = {key: value for key, value in os.environ.items() if not key.startswith("MAKE")}
    return outside_make | offline | {"PATH": path}


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("```console"))
def test_shell_examples(page, tmp_path, users_environment):
    """In an empty folder, and in order. A block that starts with a file's name is that file."""
    folder, commands = tmp_path / "empty", 0
    folder.mkdir()
    for block in re.findall(r"^```\w+\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
        if name := re.match(r"(?:#|//) ([\w/]+\.(?:py|toml|c|dl))\n", block):
            (folder / name[1]).parent.mkdir(exist_ok=True)
            (folder / name[1]).write_text(block)
        for line, expected in re.findall(r"^\$ (.+)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            place = {"env": users_environment, "cwd": folder}
            assert subprocess.check_output(line, shell=True, text=True, **place) == expected
            commands += 1
    assert commands


@pytest.mark.parametrize(
    "module",
    ["pokerdat_bridge.tables", "pokerdat_gen.project.api", "pokerdat_gen.rules.wild"],
)
def test_docstring_examples(module):
    results = doctest.testmod(importlib.import_module(module))
    assert (results.failed, results.attempted > 0) == (0, True)


@pytest.mark.parametrize(
    "module", ["", ".deals", ".errors", ".files", ".planning.probability", ".script"]
)
def test_bridge_docstring_examples(native, module):
    results = doctest.testmod(importlib.import_module(f"pokerdat_bridge{module}"))
    assert (results.failed, results.attempted > 0) == (0, True)


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", prose_of(page)):
        yield (page.parent / (file or page.name)).resolve(), anchor


@pytest.mark.parametrize("page", pages_with("]("))
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}


def test_the_source_names_only_pages_that_exist():
    folders = ["apps", "tablegen", "runtime/pokerdat", "runtime/core", "runtime/c"]
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.*")]
    texts = [path.read_text() for path in sources if path.suffix in (".py", ".c", ".h")]
    named = set(re.findall(r"docs/[\w/-]+\.md", "".join(texts)))
    assert named
    assert {name for name in named if not (ROOT / name).exists()} == set()


def test_the_formats_test_values():
    text = (ROOT / "docs/reference/format.md").read_text()
    pattern = r"^\| `([\w-]+)` \| `(.+)` \| ([\d on]+) \| (\d+) \| (.+) \|$"
    rows = re.findall(pattern, text, re.MULTILINE)
    assert len(rows) == 21
    for name, cards, numbers, score, description in rows:
        scorer = (pokerdat.load_omaha if name.startswith("omaha") else pokerdat.load)(rules=name)
        parts = [pokerdat.parse_cards(part, jokers=scorer.jokers) for part in cards.split(" on ")]
        assert " on ".join(" ".join(map(str, part)) for part in parts) == numbers
        assert (scorer.score(*parts), scorer.describe(int(score))) == (int(score), description)
    assert f"`{pokerdat.load().info.digest}`" in text
    assert f"has the number {HandIndex((2, 3)).index('Ad Qc 3h 4c Jh')}." in text
