"""Hold a reader that has the Python runtime's calls against a folder of cases.

This needs only the standard library, so it also runs where the runtime alone is installed:
`python checking.py FOLDER`.
"""

import hashlib
import json
import sys
from pathlib import Path

import pokerdat


def read_json(path):
    return json.loads(path.read_text(encoding="ascii"))


class ValuesInPython:
    def __init__(self, path, digest):
        from pokerdat_odds import HandTable

        self._table = HandTable(path=path, digest=digest)
        self.scale = self._table.scale
        self.class_of = self._table.index.index

    def stored(self, cards):
        if self._table.by_subset:
            return self._table.lookup(cards).tolist()
        return self._table.values[self.class_of(cards)].ravel().tolist()


class ArraysInPython:
    def __init__(self, path, digest):
        self._table = pokerdat.open_table(path=path, digest=digest)

    def section(self, name):
        said = self._table.description.sections[name]
        return said.type, list(said.shape), self._table.view(name)


def open_in_python(path, kind, layout=None, digest=None):
    if kind == "arrays":
        return ArraysInPython(path, digest)
    if kind == "evaluator":
        return pokerdat.load(path, layout=layout, digest=digest)
    if kind == "omaha":
        return pokerdat.load_omaha(path, digest=digest)
    if kind == "machine":
        return pokerdat.load_machine(path, digest=digest)
    return ValuesInPython(path, digest)


def refusal(error_type, call, *arguments):
    try:
        result = call(*arguments)
    except error_type as error:
        return str(error)
    raise AssertionError(f"{arguments} gave {result!r}, and no {error_type.__name__}")


def forms_of(hand):
    """The arguments of a call: as numbers, and as text."""
    for keys in (("cards", "board"), ("text", "board_text")):
        if keys[0] in hand:
            yield [hand[key] for key in keys if key in hand]


def check_illegal(call, vectors):
    for hand in vectors["illegal"]:
        for arguments in forms_of(hand):
            message = refusal(pokerdat.CardError, call, *arguments)
            assert hand["cause"] in message, (hand, message)


def check_scores(scorer, vectors, hands):
    assert scorer.info.digest == vectors["digest"]
    assert (scorer.info.name, scorer.info.table_version) == (vectors["name"], vectors["version"])
    assert (list(scorer.deck), scorer.top_score) == (vectors["deck"], vectors["top_score"])
    assert hands
    for hand in hands:
        for arguments in forms_of(hand):
            assert scorer.score(*arguments) == hand["score"], hand
        assert scorer.category(hand["score"]) == hand["category"], hand
        assert scorer.describe(hand["score"]) == hand["description"], hand
        if "points" in hand:
            assert scorer.points(hand["score"]) == hand["points"], hand
    for score in vectors["non_scores"]:
        assert "is not a score" in refusal(ValueError, scorer.describe, score)
        assert "is not a score" in refusal(ValueError, scorer.category, score)


def check_values(table, vectors):
    assert table.scale == vectors["scale"]
    for hand in vectors["hands"]:
        for (cards,) in forms_of(hand):
            assert table.class_of(cards) == hand["index"], hand
            assert table.stored(cards) == hand["values"], hand
    check_illegal(table.stored, vectors)


def check_table(open_table, path, vectors):
    kind = vectors["kind"]
    scorer = open_table(path, kind, digest=vectors["digest"])
    if kind == "arrays":
        for section in vectors["sections"]:
            *form, items = scorer.section(section["name"])
            assert form == [section["type"], section["shape"]]
            assert hashlib.sha256(items).hexdigest() == section["sha256"]
        return
    if kind == "hand-values":
        check_values(scorer, vectors)
        return
    check_illegal(scorer.score, vectors)
    if kind == "machine":
        for hand in vectors["hands"]:
            assert all(scorer.score(*given) == hand["score"] for given in forms_of(hand)), hand
    if kind == "omaha":
        check_scores(scorer, vectors, vectors["hands"])
    for layout, sizes in vectors.get("layouts", {}).items():
        scorer = open_table(path, kind, layout)
        assert list(scorer.sizes) == sizes
        hands = [hand for hand in vectors["hands"] if len(hand["cards"]) in sizes]
        check_scores(scorer, vectors, hands)


def check_damaged(open_table, folder, case):
    def use():
        """A reader may leave the words unread until they are asked for."""
        table = open_table(folder / case["file"], case["kind"], case["layout"], case["digest"])
        return case["kind"] in ("hand-values", "machine") or table.describe(1)

    message = refusal(pokerdat.TableError, use)
    assert case["cause"] in message, (case, message)


def check_all(open_table, folder, kinds):
    """Return how many files were checked."""
    cases, count = read_json(folder / "cases.json"), 0
    for case in cases["tables"]:
        vectors = read_json(folder / case["vectors"])
        if vectors["kind"] in kinds:
            check_table(open_table, folder / case["file"], vectors)
            count += 1
    for case in cases["damaged"]:
        if case["kind"] in kinds:
            check_damaged(open_table, folder, case)
            count += 1
    return count


if __name__ == "__main__":
    kinds = "evaluator", "omaha", "machine", "arrays"
    print(check_all(open_in_python, Path(sys.argv[1]), kinds), "files conform")
