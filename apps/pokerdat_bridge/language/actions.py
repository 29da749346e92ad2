"""Read a list of actions."""

from collections.abc import Callable
from math import prod

from pokerdat_bridge.tables import SEATS

from . import dealer_v2
from .cursor import SIDES, Cursor
from .expressions import MAX_VALUE
from .program import Action, Axis, Hands, Item

ACTIONS = (
    "printall", "printew", "printpbn", "printcompact", "printoneline", "printes", "print",
    "average", "frequency",
)  # fmt: skip
MAX_ACTIONS = 5000
MAX_FREQUENCY_CELLS = 1_000_000

_TAKING_NOTHING = ("printall", "printew", "printpbn", "printns")

Reader = Callable[[], int]

_HANDS = {
    **{name: Hands((seat,)) for seat, name in enumerate(SEATS)},
    "ns": Hands((0, 2)),
    "ew": Hands((1, 3)),
    "deal": Hands((0, 1, 2, 3)),
}


def read_actions(cursor: Cursor, expression: Reader) -> list[Action]:
    actions: list[Action] = []
    columns = cells = 0
    while at_action(cursor):
        place, name = cursor.peek().place, cursor.word()
        cursor.is_dealer_v2 |= name in dealer_v2.ACTIONS
        cursor.next()
        action = _read_action(name, cursor, expression)
        actions.append(action)
        columns += max(len(action.items), 1)
        cells += prod(axis.high - axis.low + 1 for axis in action.axes)
        if columns > MAX_ACTIONS or cells > MAX_FREQUENCY_CELLS:
            raise place.error(
                f"the actions are past the limit of {MAX_ACTIONS:,} items, or of "
                f"{MAX_FREQUENCY_CELLS:,} cells of frequencies"
            )
        if not cursor.skip(","):
            break
    if cursor.keyword().startswith("print") and not at_action(cursor):
        raise cursor.expected(f"one of {', '.join(ACTIONS + dealer_v2.ACTIONS)}")
    return actions


def at_action(cursor: Cursor, ahead: int = 0) -> bool:
    return cursor.word(ahead) in ACTIONS or cursor.keyword(ahead) in dealer_v2.ACTIONS


def _read_action(name: str, cursor: Cursor, expression: Reader) -> Action:
    if name in ("average", "frequency"):
        label = cursor.next().text if cursor.peek().kind == "text" else None
        if name == "average":
            return Action(name, (expression(),), label)
        cursor.expect("(")
        axes = [_read_axis(cursor, expression)]
        if cursor.skip(","):
            axes.append(_read_axis(cursor, expression))
        cursor.expect(")")
        return Action(name, (), label, tuple(axes))

    if name in _TAKING_NOTHING:
        return Action(name)
    if name == "printside":
        cursor.expect("(")
        side = SIDES[cursor.side()]
        cursor.expect(")")
        return Action(f"print{side}")
    if name in ("printrpt", "csvrpt"):
        return Action(name, _read_report(cursor, expression))

    items: list[Item] = []
    is_bracketed = cursor.skip("(")
    if name == "print" and not is_bracketed:
        raise cursor.expected("'('")
    if is_bracketed or name == "printes":
        items.append(_read_item(name, cursor, expression))
        while name in ("print", "printes") and cursor.word() == ",":
            if not is_bracketed and (at_action(cursor, 1) or cursor.peek(1).kind == "end"):
                break
            cursor.next()
            items.append(_read_item(name, cursor, expression))
    if is_bracketed:
        cursor.expect(")")
    return Action(name, tuple(items))


def _read_item(name: str, cursor: Cursor, expression: Reader) -> str | int:
    if name == "print":
        return cursor.seat()
    return _read_text_or_value(cursor, expression) if name == "printes" else expression()


def _read_text_or_value(cursor: Cursor, expression: Reader) -> str | int:
    if cursor.skip("\\n"):
        return "\n"
    return cursor.next().text if cursor.peek().kind == "text" else expression()


def _read_report(cursor: Cursor, expression: Reader) -> tuple[Item, ...]:
    cursor.expect("(")
    items: list[Item] = []
    while not items or cursor.skip(","):
        if cursor.keyword() in _HANDS:
            items.append(_HANDS[cursor.keyword()])
            cursor.next()
        else:
            items.append(_read_text_or_value(cursor, expression))
    cursor.expect(")")
    return tuple(items)


def _read_axis(cursor: Cursor, expression: Reader) -> Axis:
    counted = expression()
    cursor.expect(",")
    low = cursor.number(-MAX_VALUE, MAX_VALUE)
    cursor.expect(",")
    return Axis(counted, low, cursor.number(low, MAX_VALUE))
