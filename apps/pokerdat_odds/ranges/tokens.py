"""The lexical rules of a range's text: numbers, weights, line ends and comments."""

import re

from pokerdat.cards import RANK_PATTERN
from pokerdat_io.sheets import FAILED_FORMULA, FENCE

from .errors import RangeError

GAP = r"[^\S\n]{0,40}+"
NUMBER = r"(?:[0-9]{1,40}+(?:\.[0-9]{0,40}+)?|\.[0-9]{1,40}+)(?:e[-+]?[0-9]{1,3})?"
FIGURE = re.compile(rf"(?P<number>[0-9]{{1,3}},[0-9]{{1,40}}|{NUMBER})(?P<percent>{GAP}%)?", re.I)
"""A number in a cell of its own, where a comma can only be a decimal one."""
WEIGHT_AFTER_A_MARK = rf"{GAP}(?P<mark>[:@]){GAP}(?P<weight>{NUMBER})(?:{GAP}(?P<percent>%))?"
"""As in AA:0.5, AA:50% and AA@50."""
DIGIT_HAND = re.compile(f"(?=[0-9]+$){RANK_PATTERN}{{2}}")
"""A hand that reads as a number too, such as 75."""

_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
# A line with text after a second # may be a tagged range, so it is not a comment. Nor is a sheet's
# row that starts with # or #1 as its label.
_COMMENT = re.compile(
    rf"(?:^[^\S\n]*+(?!{FAILED_FORMULA}|#[0-9]*+[,;\t]\w)#++|(?<=[^\S\n])#(?=\s))[^#\n]*+#*+[^\S\n]*+$",
    re.MULTILINE,
)
_FENCE = re.compile(f"^{FENCE}$", re.MULTILINE)


def read_weight(number: str, is_percent: bool) -> float:
    # Moving the point in the text gives 33.3% just the float that 0.333 has.
    digits, _, exponent = number.lower().partition("e")
    weight = float(f"{digits}e{int(exponent or 0) - 2 * is_percent}")
    if weight > 1:
        hint = "" if is_percent else f"; for a percentage write {number}%"
        raise RangeError(f"a weight runs from 0 to 1, or from 0% to 100%{hint}")
    if not weight and float(digits):
        raise RangeError("this weight is too close to 0; the least is 5e-324")
    return weight


def with_plain_lines(text: str) -> str:
    return _LINE_END.sub("\n", text).replace("\ufeff", "")


def without_comments(text: str) -> str:
    """Or Markdown's fences. Spaces take their place, so that every offset stays true."""
    for sign, pattern in (("#", _COMMENT), ("`", _FENCE)):
        if sign in text:
            text = pattern.sub(lambda found: " " * len(found[0]), text)
    return text
