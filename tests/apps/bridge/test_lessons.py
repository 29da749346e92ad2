"""Mixes, rotation, board numbers and the handout."""

import io
import json
import re
from collections import Counter
from html.parser import HTMLParser

import endplay.parsers.pbn
import numpy as np
import pytest

import pokerdat_bridge
from helpers import SCRIPTS
from pokerdat_bridge import ImpossibleError, Script, ScriptError, ScriptWarning, double_dummy, mix
from pokerdat_bridge.tables import SEATS

LESSON = (SCRIPTS / "even-mix.dl").read_text()
KINDS = "weak = hcp(south) < 6  fair = hcp(south) == 12  strong = hcp(south) > 21 "
# Law 2, for boards 1 to 16.
VULNERABLE = "None NS EW All NS EW All None EW All None NS All None NS EW".split()  # noqa: SIM905


def kind_of(responder):
    major = max(responder.shape[:2])
    return {4: "stayman", 5: "transfer"}.get(major, "texas" if major > 5 else "quant")


def strengths(deals):
    return ["weak" if d.south.hcp < 6 else "fair" if d.south.hcp < 13 else "strong" for d in deals]


def test_a_lesson_from_the_command_and_from_python(deal):
    shares = "stayman,transfer:4,texas:2,quant"
    flags = ["-p", 16, "-s", 1, "--mix", shares, "--rotate", "--first-board", 3, "--json"]
    printed = deal(LESSON, *flags)
    records = json.loads(printed.out)["deals"]
    lesson = {"seed": 1, "mix": shares, "rotate": True, "first_board": 3}
    boards = list(Script(LESSON).deals(16, **lesson))
    assert not printed.warnings
    assert Counter(r["kind"] for r in records) == {
        "stayman": 2,
        "transfer": 8,
        "texas": 4,
        "quant": 2,
    }
    for number, (record, board) in enumerate(zip(records, boards, strict=True), start=3):
        assert [record[seat] for seat in SEATS] == list(map(str, board.hands))
        assert record["board"] == board.board == number
        assert record["dealer"] == board.dealer == SEATS[(number - 1) % 4]
        assert record["vulnerable"] == board.vulnerable == VULNERABLE[(number - 1) % 16]
        assert 15 <= getattr(board, board.dealer).hcp <= 17
        assert kind_of(board.hands[(number + 1) % 4]) == record["kind"]
    masks = [[sum(1 << card for card in hand.cards) for hand in board.hands] for board in boards]
    assert Script(LESSON).sample(16, **lesson).tolist() == masks


def test_every_order_of_a_mix_is_as_likely():
    script = Script("weak = hcp(south) < 6  fair = hcp(south) == 12")
    orders = Counter(
        tuple(strengths(script.deals(4, seed=seed, mix=["weak", "fair"]))) for seed in range(600)
    )
    assert len(orders) == 6
    assert 65 < min(orders.values()) <= max(orders.values()) < 135


@pytest.mark.parametrize(
    ("count", "shares", "counts"),
    [
        (16, "weak,fair,strong", [6, 5, 5]),
        (16, "weak:15,fair:25,strong:60", [2, 4, 10]),
        (2, {"weak": 1, "fair": 1, "strong": 2}, [1, 0, 1]),
    ],
)
def test_shares_that_do_not_divide_the_count(count, shares, counts):
    with pytest.warns(ScriptWarning, match="{} weak, {} fair, {} strong".format(*counts)):
        found = strengths(Script(KINDS).deals(count, mix=shares))
    assert [found.count(kind) for kind in ("weak", "fair", "strong")] == counts


def test_a_long_mix_is_exact_across_its_rounds(monkeypatch):
    monkeypatch.setattr(mix, "_ROUND", 10)
    deals = list(Script(KINDS).deals(99, seed=1, mix="weak:20, fair : 10"))
    assert Counter(strengths(deals)) == {"weak": 66, "fair": 33}
    assert len({deal.hands for deal in deals}) == 99


def test_kinds_that_overlap_are_warned_of():
    with pytest.warns(ScriptWarning, match="'strong' is also 'opens'.*`strong and not opens`"):
        Script(KINDS + "opens = hcp(south) > 11").sample(4, mix="strong,opens")


@pytest.mark.parametrize(
    ("shares", "cause"),
    [
        (
            "weak,Fair",
            "'Fair', which is not a variable of the script: its variables are weak, fair",
        ),
        ("weak,weak", "twice"),
        ("weak:0", "from 1 to 10,000"),
        ("weak:1.5", "a whole share"),
        ("weak,", "a whole share"),
        ("weak,points", "'points', which is a number, not true or false"),
        ({}, "from 1 to 100 kinds"),
    ],
)
def test_a_wrong_mix_is_refused(shares, cause):
    with pytest.raises(ScriptError, match=cause):
        Script(KINDS + "points = hcp(south)").deals(mix=shares)


def test_a_kind_that_cannot_be_filled_prints_no_board(deal, capsys):
    with pytest.raises(ImpossibleError, match="the kind 'strong' is impossible"):
        deal(KINDS + "hcp(north) > 20", "--mix", "weak,strong", "--format", "pbn")
    assert not capsys.readouterr().out
    with pytest.raises(ScriptError, match=r"for the kind 'rare', only \d of 8 deals"):
        Script(KINDS + "rare = rnd(999) == 0").deals(16, mix="weak,rare", generate=500, seed=1)


def test_a_mix_is_explained_kind_by_kind(deal):
    found = json.loads(deal(KINDS, "--mix", "fair", "--explain", "--json").out)
    assert found["kinds"]["fair"]["probability"] == pytest.approx(0.0802687, rel=1e-5)
    assert deal(KINDS, "--mix", "fair", "--explain").out.startswith("fair:\n1. south")


@pytest.mark.parametrize("dealer", ["", "dealer west"])
def test_rotation_moves_predealt_cards_and_a_set_vulnerability(dealer):
    script = Script(f"predeal south SAKQ {dealer} vulnerable NS")
    still, turned = (list(script.deals(8, seed=1, rotate=r, first_board=6)) for r in (False, True))
    for before, after in zip(still, turned, strict=True):
        seat = after.hands.index(before.south)
        assert after.hands[seat:] + after.hands[:seat] == before.hands[2:] + before.hands[:2]
        assert after.dealer == SEATS[(after.board - 1) % 4]
        assert getattr(after, after.dealer) == (before.west if dealer else before.north)
        assert after.vulnerable == ("NS", "EW")[seat % 2]
        assert before.vulnerable == "NS"


def test_rotation_leaves_the_scripts_values_alone(deal, monkeypatch):
    monkeypatch.setattr(double_dummy, "tricks", lambda hands, seat, _: hands[8 * seat] % 14)
    text = """hcp(south) > 19 produce 8 action printes(hcp(south), " ", tricks(south, spades), \\n),
        average hcp(south), frequency (spades(west), 0, 4)"""
    assert deal(text, "-vs1", "--rotate").out == deal(text, "-vs1").out


def test_every_layout_shows_the_turned_deal_and_its_number(deal):
    script = "predeal north SAKQJT98765432 produce 2 action "

    def printed(action):
        return deal(script + action, "-vs1", "--rotate", "--first-board", 10).out

    assert [line.split()[3] for line in printed("printoneline").splitlines()][:1] == [
        "AKQJT98765432..."
    ]
    assert printed("printrpt(north, hcp(north))") == (
        " e AKQJT98765432... ,10\n s AKQJT98765432... ,10\n"
    )
    assert re.findall(r"(\d+)\.", printed("printall")) == ["10", "11"]
    assert re.search(r"East hands:\s+10\. +11\. +\nA K Q J", printed("print(east)"))
    assert re.findall(r'\[(?:Board|Dealer) "(\w+)', printed("printpbn")) == ["10", "E", "11", "S"]
    with pytest.raises(ValueError, match="first board must be from 1"):
        deal("", "--first-board", 0)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_the_handout_has_every_card_and_keeps_text_as_text(deal):
    title = "</title><script>alert(1)</script> & <img src=x> Übung"
    script = f'title "{title}" predeal west SAKQJT98765432 action printes("<b>"), average "<i>" 1'
    text = deal(script, "-p", 3, "-s", 1, "--format", "html").out
    page = Page(text)
    assert text.isascii()
    assert not page.tags & {"script", "img", "b", "i", "link"}
    assert page.text.count(title) == 2
    shown = "".join(page.text.split())
    assert "Board2Dealer:EastVulnerable:N-S" in shown
    for board in Script(script).deals(3, seed=1):
        for seat, hand in zip(SEATS, board.hands, strict=True):
            suits = (s + (r.replace("T", "10") or "—") for s, r in zip("♠♥♦♣", hand, strict=True))
            assert f"{seat.title()}{hand.hcp}HCP{''.join(suits)}" in shown


@pytest.mark.parametrize("form", ["pbn", "lin", "html"])
def test_python_writes_the_commands_files(deal, tmp_path, form):
    script = Script('title "Weak twos" seed 5 spades(north) == 6')
    title = {} if form == "lin" else {"title": script.title}
    getattr(pokerdat_bridge, f"write_{form}")(script.deals(5), tmp_path / "a", **title)
    printed = deal('title "Weak twos" seed 5 spades(north) == 6', "-p", 5, "--format", form).out
    assert (tmp_path / "a").read_bytes().decode() == printed


def test_endplay_reads_a_rotated_pbn_file():
    deals, file = list(Script(LESSON).deals(8, rotate=True, first_board=9)), io.StringIO()
    pokerdat_bridge.write_pbn(deals, file, title='Élan "2"')
    boards = endplay.parsers.pbn.load(io.StringIO(file.getvalue(), newline=None))
    assert [(b.board_num, b.deal.to_pbn()) for b in boards] == [
        (d.board, d.to_pbn()) for d in deals
    ]
    assert '[Event "Elan \\"2\\""]' in file.getvalue()


def test_a_failure_leaves_a_file_as_it_was(tmp_path):
    (path := tmp_path / "a.pbn").write_text("kept")
    with pytest.raises(ScriptError, match="division by zero"):
        pokerdat_bridge.write_pbn(Script("13/spades(north) > 0").deals(9999, seed=1), path)
    with pytest.raises(TypeError, match="a board is a Deal"):
        pokerdat_bridge.write_pbn(np.zeros((1, 4)), path)
    assert path.read_text() == "kept"


@pytest.mark.filterwarnings("ignore::pokerdat_bridge.ScriptWarning")
@pytest.mark.parametrize("form", ["pbn", "lin", "html"])
def test_python_writes_too_few_boards_only_from_a_list(tmp_path, form):
    write, path = getattr(pokerdat_bridge, f"write_{form}"), tmp_path / "boards"
    with pytest.raises(ScriptError, match="short of 11 of its boards"):
        write(Script("generate 5").deals(16), path)
    assert not path.exists()
    write(list(Script("generate 5").deals(16)), path)
    assert path.read_text().count("Board ") == 5


def test_a_set_of_kinds_is_dealt_in_the_order_of_its_names():
    script = Script(KINDS)
    as_set = script.deals(6, seed=1, mix={"weak", "strong", "fair"})
    assert list(as_set) == list(script.deals(6, seed=1, mix="fair,strong,weak"))


@pytest.mark.parametrize("shares", [{"weak": 0.5}, [("weak", 1)]])
def test_shares_of_the_wrong_type_name_the_mix(shares):
    with pytest.raises(ScriptError, match="in a mix"):
        Script(KINDS).deals(6, mix=shares)


def test_a_kind_need_not_make_sense_for_the_deals_of_another():
    text = "void = spades(north) == 0  rich = hcp(north) / spades(north) > 1 and spades(north) > 0"
    deals = Script(text).deals(200, seed=1, mix="void,rich")
    assert sum(not deal.north.spades for deal in deals) == 100


def test_patience_names_the_kind_that_it_ran_out_on(deal):
    text = "never = hcp(north) + hcp(south) > 20 and hcp(east) + hcp(west) > 20  always = 1"
    with pytest.raises(ScriptError, match="no deal met the kind 'never' in"):
        deal(text, "--mix", "always,never", "-t", 0.05, "-g", 10**12)


def test_a_title_is_respelt_for_pbn_and_any_loss_is_told():
    file = io.StringIO()
    title = "Partner\u2019s 4♠ \u2013 Réponses, Øst, Große?"
    pokerdat_bridge.write_pbn(Script("").deals(1), file, title=title)
    assert '[Event "Partner\'s 4S - Reponses, Ost, Grosse?"]' in file.getvalue()
    for title in ("Урок", "long " * 30):
        with pytest.warns(ScriptWarning, match="the title is written as"):
            pokerdat_bridge.write_pbn(Script("").deals(1), io.StringIO(), title=title)
