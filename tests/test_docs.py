"""The manual's examples run, and print what it says."""

import doctest
import os
import re
import subprocess

import pytest

import pokerdat
from helpers import ROOT, command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def pages_with(text):
    # Building a user's rules runs them on every hand.
    slow = {"rules.md": pytest.mark.slow} if text == "```console" else {}
    found = [page for page in PAGES if text in page.read_text()]
    return [pytest.param(page, id=page.name, marks=slow.get(page.name, ())) for page in found]


@pytest.mark.parametrize("page", pages_with(">>> "))
def test_python_examples(page):
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize("page", pages_with("```console"))
def test_shell_examples(page, tmp_path):
    env = os.environ | {"PATH": command("") + os.pathsep + os.environ["PATH"]}
    for code, name in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", page.read_text(), re.DOTALL):
        (tmp_path / name).write_text(code)
    examples = re.findall(r"^\$ (.+)\n((?:(?!\$ |```).*\n)*)", page.read_text(), re.MULTILINE)
    assert examples
    for line, expected in examples:
        assert (
            subprocess.check_output(line, shell=True, text=True, env=env, cwd=tmp_path) == expected
        )


@pytest.mark.parametrize("page", pages_with("]("))
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text()):
        assert (page.parent / target).exists()


def test_the_formats_test_values():
    poker = pokerdat.load()
    pattern = r"^\| `(.+)` \| ([\d ]+) \| (\d+) \| (.+) \|$"
    rows = re.findall(pattern, (ROOT / "docs/format.md").read_text(), re.MULTILINE)
    assert rows
    for cards, numbers, score, description in rows:
        assert pokerdat.parse_cards(cards) == tuple(map(int, numbers.split()))
        assert (poker.score(cards), poker.describe(int(score))) == (int(score), description)
