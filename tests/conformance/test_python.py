"""The Python runtime passes the suite, and the vectors in it are right by the plain rules."""

import json

import pytest

from helpers import EMBEDDED, changed, plain_value, refusal, run, write
from pokerdat import tablefile

from .cases import FORMAT_1, read_content
from .checking import check_all, check_damaged, check_table, open_in_python, read_json

KINDS = ("evaluator", "omaha", "hand-values", "machine", "arrays")


@pytest.mark.parametrize("forced", ["", "python"], ids=["best kernel", "python kernel"])
def test_every_case(cases, native, monkeypatch, forced):
    monkeypatch.setenv("POKERDAT_KERNEL", forced)
    listed = read_json(cases / "cases.json")
    assert check_all(open_in_python, cases, KINDS) == len(listed["tables"] + listed["damaged"])


def test_the_vectors_order_hands_as_the_rules_do(cases):
    vectors = read_json(cases / "poker.vectors.json")
    hands = [hand for hand in vectors["hands"] if len(hand["cards"]) >= 5]
    pairs = sorted({(plain_value(hand["cards"]), hand["score"]) for hand in hands})
    scores = [score for _, score in pairs]
    assert scores == sorted(set(scores))
    assert len(pairs) == len(dict(pairs)) > 200


def test_the_vectors_reach_every_category(cases):
    for path in cases.glob("poker*.vectors.json"):
        vectors = read_json(path)
        assert {hand["category"] for hand in vectors["hands"]} == set(vectors["categories"])


def test_the_checks_can_fail(cases):
    vectors = read_json(cases / "poker.vectors.json")
    vectors["hands"][-1]["score"] -= 1
    with pytest.raises(AssertionError):
        check_table(open_in_python, EMBEDDED, vectors)
    sound = {"file": "poker.dat", "kind": "evaluator", "layout": None, "digest": None, "cause": ""}
    with pytest.raises(AssertionError, match="no TableError"):
        check_damaged(open_in_python, cases, sound)


def test_the_command_writes_the_same_vectors_from_a_pipe(cases, tmp_path):
    result = run(
        "tablegen", "export", "-", "--vectors", tmp_path, "--json", stdin=FORMAT_1.read_bytes()
    )
    written = tmp_path / "poker-fixture.vectors.json"
    assert json.loads(result.stdout)["files"] == [str(written)]
    assert written.read_bytes() == (cases / "format-1.vectors.json").read_bytes()


def test_the_command_refuses_what_it_cannot_vouch_for(tmp_path):
    false = write(
        changed(read_content(FORMAT_1), name="standard", version=1), tmp_path / "false.dat"
    )
    preflop = f"{tablefile.DATA_FOLDER}/preflop.dat"
    for file, cause in [(false, "pins standard"), (preflop, "of kind 'preflop'")]:
        assert cause in refusal(run("tablegen", "export", file, "--vectors", tmp_path / "out"))
    assert not (tmp_path / "out").exists()
