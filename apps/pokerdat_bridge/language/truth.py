"""Refuse what C's rules take for a truth value, but a script's author would not.

`15 <= hcp(north) <= 17` and `spades(north) == 5 or 6` are legal in `dealer`, and always true.
"""

from typing import NamedTuple

from pokerdat_bridge.errors import ScriptError

from .cursor import Cursor
from .expressions import COMPARISONS, LOGIC, Graph, Op

_EQUALITIES = (Op.EQUAL, Op.UNEQUAL)
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
# "5 or 6" means either value after ==, and neither value after !=.
_JOINERS = {"==": "or", "!=": "and"}


class Comparison(NamedTuple):
    left: "Term"
    sign: str
    right: "Term"


class Term(NamedTuple):
    """An expression as written, with the brackets, variables and order that the graph drops."""

    node: int
    tokens: range
    op: Op | None = None
    """Its outermost operator, unless that is in brackets or behind a variable."""
    first: Comparison | None = None
    last: Comparison | None = None
    """The comparisons that it starts and ends with, outside brackets."""


class TruthChecker:
    """Each error shows what to write instead, in the script's own words."""

    def __init__(self, cursor: Cursor, graph: Graph) -> None:
        self._cursor, self._graph, self._text = cursor, graph, cursor.text

    def require_truth(self, term: Term, meant: str | None = None) -> None:
        """`meant` is the likeliest correction, if there is one."""
        if self._graph.is_truth[term.node]:
            return
        text = self._text(term.tokens)
        if self._graph.is_constant[term.node]:
            advice = "Write each comparison in full, as in `hcp(north) == 5 or hcp(north) == 6`"
        else:
            subject = f"({text})" if self._graph.nodes[term.node].op == Op.CHOICE else text
            advice = f"Give it a comparison of its own, as in `{subject} > 0`"
            if meant:
                advice = f"Write `{meant}`, or `{subject} > 0` for any number above 0"
        raise self._error(term, f"`{text}` is a number, not true or false. {advice}")

    def check_logic(self, left: Term, sign: str, right: Term) -> None:
        """Refuse a number as an operand of `and` or `or`, as in `spades(north) or x >= 5`."""
        if self._graph.is_truth[left.node] and self._graph.is_truth[right.node]:
            return
        one, other = self._text(left.tokens), self._text(right.tokens)
        after, before = self._constant_test(right.first), self._constant_test(left.last)
        self.require_truth(left, after and f"{one} {after} {sign} {other}")
        self.require_truth(right, before and f"{one} {sign} {other} {before}")

    def check_lone_number(self, left: Term, op: Op, term: Term) -> None:
        """Refuse a bare number after a comparison and `and` or `or`, as in `x == 5 or 6`."""
        node = self._graph.nodes[term.node]
        if not left.last or node.op != Op.NUMBER or self._graph.is_constant[left.node]:
            return
        # A 0 or a 1 may be a switch, unless it reads as one more value for the comparison.
        is_listed = left.last.sign == ("==" if op == Op.OR else "!=")
        if not is_listed and node.data in ((0,) if op == Op.OR else (0, 1)):
            return
        if not self._text(term.tokens).strip("()").isdigit():
            return
        first = self._subject_first(left.last)
        advice = "Give it a comparison of its own"
        if second := self._second_comparison(first, op, node.data):
            joiner, sign = second
            subject, bound = self._text(first.left.tokens), self._text(first.right.tokens)
            meant = f"{subject} {first.sign} {bound} {joiner} {subject} {sign} {node.data}"
            is_among_others = left.op not in COMPARISONS or self._cursor.word() in ("and", "&&")
            if joiner == "or" and is_among_others:
                meant = f"({meant})"
            advice = f"Write both comparisons, as in `{meant}`"
        raise self._error(term, f"`{node.data}` is compared with nothing. {advice}")

    def check_comparison(self, left: Term, op: Op, sign: str, right: Term) -> None:
        graph = self._graph
        is_chain = left.op in COMPARISONS or right.op in COMPARISONS
        # `a > 1 == b > 1` asks whether both hold or neither does.
        compares_truths = (
            op in _EQUALITIES
            and left.op not in _EQUALITIES
            and all(graph.is_truth[t.node] and not graph.is_constant[t.node] for t in (left, right))
        )
        if is_chain and not compares_truths:
            self._refuse_chain(left, sign, right)
            return
        for term, other in ((left, right), (right, left)):
            node, number = graph.nodes[term.node], graph.nodes[other.node]
            if graph.is_constant[term.node]:
                is_count = not graph.is_constant[other.node] and not graph.is_truth[other.node]
                if node.op in (Op.AND, Op.OR) and is_count:
                    subject, listed = self._text(other.tokens), "!=" if sign == "!=" else "=="
                    raise self._error(
                        term,
                        f"`{self._text(term.tokens)}` is one value, true or false. Write each "
                        f"comparison, as in `{subject} {listed} 0 {_JOINERS[listed]} "
                        f"{subject} {listed} 1`",
                    )
            elif node.op in (*COMPARISONS, *LOGIC) and number.op == Op.NUMBER and number.data > 1:
                cause = (
                    f"`{self._text(term.tokens)}` is 0 or 1, so comparing it with {number.data} "
                    "always gives the same result. Join whole comparisons by `and` or `or`"
                )
                # `==` and `!=` only warn, since one of dealer's own examples has `(a == b) == 4`.
                self._report(term, cause, is_error=op not in _EQUALITIES)

    def check_negated(self, negated: Term, sign: str) -> None:
        """Refuse `not x >= 5`, in which `not` applies to the number `x` alone."""
        (operand,) = self._graph.nodes[negated.node].operands
        if not self._graph.is_truth[operand] and not self._graph.is_constant[operand]:
            number = self._text(negated.tokens[1:])
            raise self._error(
                negated,
                f"`not` applies to `{number}` alone. Write `not ({number} {sign} ...)`, or "
                f"`({number} == 0) {sign} ...`",
            )

    def _refuse_chain(self, left: Term, sign: str, right: Term) -> None:
        if left.last:
            first, second = left.last, Comparison(left.last.right, sign, right)
        else:
            assert right.first
            first, second = Comparison(left, sign, right.first.left), right.first
        # In `x >= 15 <= 17` the subject of both comparisons is `x`, not the middle term.
        if self._is_constant(second.left, second.right):
            second = second._replace(left=first.left)
        elif self._is_constant(first.left, first.right):
            first = first._replace(right=second.right)
        has_one_subject = first.left is second.left or first.right is second.right
        joiner = " or " if has_one_subject and first.sign == second.sign == "==" else " and "
        meant = joiner.join(
            f"{self._text(one.tokens)} {between} {self._text(other.tokens)}"
            for one, between, other in (first, second)
        )
        cause = (
            f"a chain of comparisons compares one result, 0 or 1, with the rest. Write `{meant}`"
        )
        # One of dealer's own examples tests the order of the operators on constants.
        self._report(left, cause, is_error=not self._is_constant(left, right))

    def _is_constant(self, *terms: Term) -> bool:
        return all(self._graph.is_constant[term.node] for term in terms)

    def _subject_first(self, comparison: Comparison) -> Comparison:
        """Turn `5 <= x` into `x >= 5`."""
        left, sign, right = comparison
        return Comparison(right, _MIRRORED[sign], left) if self._is_constant(left) else comparison

    def _constant_test(self, comparison: Comparison | None) -> str | None:
        """The ">= 5" of `x >= 5` or of `5 <= x`. None unless one side is a constant."""
        if comparison is None:
            return None
        _, sign, bound = self._subject_first(comparison)
        return f"{sign} {self._text(bound.tokens)}" if self._is_constant(bound) else None

    def _second_comparison(self, first: Comparison, op: Op, number: int) -> tuple[str, str] | None:
        """The joiner and the sign that `first op number` must have meant, or None if unclear."""
        if first.sign in _JOINERS:
            return _JOINERS[first.sign], first.sign
        bound = self._graph.nodes[first.right.node]
        if bound.op != Op.NUMBER:
            return None
        is_lower_bound = first.sign.startswith(">")
        opposite = "<=" if is_lower_bound else ">="
        # How far the number lies inside the range that `first` allows; negative if outside.
        depth = number - bound.data if is_lower_bound else bound.data - number
        depth -= first.sign in ("<", ">")
        if op == Op.AND:
            return ("and", opposite) if depth >= 0 else None
        if depth >= 0:
            return None
        # Two adjacent ranges would cover every value.
        return "or", "==" if depth == -1 else opposite

    def _report(self, term: Term, cause: str, is_error: bool) -> None:
        if is_error:
            raise self._error(term, cause)
        self._cursor.warn(self._cursor.place_of(term.tokens), f"{cause}.")

    def _error(self, term: Term, cause: str) -> ScriptError:
        return self._cursor.place_of(term.tokens).error(f"{cause}.")
