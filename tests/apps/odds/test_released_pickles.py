"""What the released code pickled still loads, wherever its classes now live."""

import pickle

import pytest

from pokerdat_odds import Range, equity, showdown
from released import Released

WRITE = """
import pickle, sys
from pokerdat_odds import *
from pokerdat_odds.hand_tables import _reopen
things = [Range("QQ+"), equity(["AhKh", "QQ+"]), showdown(["AhKh", "QsQd"], "2c7d9h")]
classes = [HandIndex, HandTable, _reopen, Strength, RangeError]
open(sys.argv[1], "wb").write(pickle.dumps((things, classes)))
"""


def test_released_pickles_load(tmp_path):
    written = Released(tmp_path).python(WRITE, tmp_path / "old.pickle")
    assert written.returncode == 0, written.stderr
    (hands, result, shown), classes = pickle.loads((tmp_path / "old.pickle").read_bytes())
    assert hands == Range("QQ+")
    assert shown == showdown(["AhKh", "QsQd"], "2c7d9h")
    assert result.categories[0] == pytest.approx(equity(["AhKh", "QQ+"]).categories[0])
    names = ["HandIndex", "HandTable", "_reopen", "Strength", "RangeError"]
    assert [found.__name__ for found in classes] == names
