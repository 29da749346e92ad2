"""The `--help` of every command: what it does, its options, and examples, in plain columns.

Give `cls=Command` or `cls=Group` to typer. A command's docstring may end with a line `Examples:`,
and the lines under that are shown as they stand. An option's value is called by its `metavar`, or
else after its type or its name. Its `rich_help_panel` is a heading to list it under.
"""

import inspect
import os
import shutil
import textwrap
from collections.abc import Iterator
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

_EXAMPLES = "\nExamples:\n"
_NARROWEST, _WIDEST = 50, 100
_WIDEST_TERM = 24
_VALUE_NAMES = {"int": "N", "float": "X", "path": "PATH", "file": "FILE"}

Rows = list[tuple[str, str]]


class _PlainHelp:
    def format_help(self, ctx: Any, formatter: Any) -> None:
        # Typer expects the page to be printed here, as its own is.
        typer.echo("\n\n".join(_sections(self, ctx)))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return _usage_words(self, ctx)


class Command(_PlainHelp, TyperCommand):
    """A command with a plain page of help."""


class Group(_PlainHelp, TyperGroup):
    """A command of commands, with a plain page of help."""


def _sections(command: Any, ctx: Any) -> Iterator[str]:
    width = min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST) - 1
    about, _, examples = inspect.cleandoc(command.help or "").partition(_EXAMPLES)
    yield " ".join([_bold("Usage:"), ctx.command_path, *_usage_words(command, ctx)])
    for paragraph in filter(None, about.strip().split("\n\n")):
        yield textwrap.fill(paragraph, width)

    arguments, options = _parameters(command, ctx)
    below = getattr(command, "commands", {})
    lists: dict[str, Rows] = {
        "Commands:": [(name, _summary(one)) for name, one in below.items() if not one.hidden],
        "Arguments:": [(_argument_term(one), _explained(one)) for one in arguments],
        "Options:": [],
    }
    for option in options:
        heading = f"{getattr(option, 'rich_help_panel', None) or 'Options'}:"
        lists.setdefault(heading, []).append((_option_term(option), _explained(option)))
    for heading, rows in lists.items():
        if rows:
            yield "\n".join([_bold(heading), *_columns(rows, width)])
    if examples:
        yield _bold("Examples:") + "\n" + textwrap.indent(textwrap.dedent(examples), "  ")


def _parameters(command: Any, ctx: Any) -> tuple[list[Any], list[Any]]:
    """The arguments, and the options."""
    shown = [one for one in command.get_params(ctx) if not one.hidden]
    options = [one for one in shown if one.opts[0].startswith("-")]
    return [one for one in shown if one not in options], options


def _usage_words(command: Any, ctx: Any) -> list[str]:
    words = ["[OPTIONS]"]
    for argument in _parameters(command, ctx)[0]:
        term = _argument_term(argument)
        words.append(term if argument.required else f"[{term}]")
    return [*words, "COMMAND ..."] if isinstance(command, TyperGroup) else words


def _summary(command: Any) -> str:
    """Its first sentence."""
    first_paragraph = inspect.cleandoc(command.help or "").partition("\n\n")[0]
    return first_paragraph.partition(". ")[0].removesuffix(".") + "."


def _argument_term(argument: Any) -> str:
    name: str = (argument.metavar or argument.name.upper()).strip("[].")
    return name if argument.nargs == 1 else f"{name}..."


def _option_term(option: Any) -> str:
    flags = ", ".join(sorted(option.opts, key=len))
    if option.secondary_opts:
        flags += " / " + ", ".join(option.secondary_opts)
    if option.is_flag or option.count:
        return flags
    return f"{flags} {option.metavar or _value_name(option)}"


def _value_name(option: Any) -> str:
    # Older versions of typer have click's types, and newer ones only the annotation.
    described = (option.type.name if hasattr(option, "type") else option.bare_type()).lower()
    for word, name in _VALUE_NAMES.items():
        if word in described:
            return name
    return str(max(option.opts, key=len)).rpartition("-")[2].upper()


def _explained(parameter: Any) -> str:
    words = parameter.help or ""
    if parameter.required:
        return f"{words} Required." if parameter.opts[0].startswith("-") else words
    if isinstance(parameter.show_default, str):
        return f"{words} Default: {parameter.show_default}."
    default = getattr(parameter.default, "value", parameter.default)
    is_worth_telling = isinstance(default, (str, int, float, os.PathLike)) and default != ""
    if parameter.show_default and is_worth_telling and not isinstance(default, bool):
        return f"{words} Default: {default}"
    return words


def _columns(rows: Rows, width: int) -> Iterator[str]:
    """A term that is too long for its column gets a line of its own."""
    column = max((len(term) for term, _ in rows if len(term) <= _WIDEST_TERM), default=0)
    indent = " " * (column + 4)
    for term, words in rows:
        lines = textwrap.wrap(words.strip(), width - len(indent), break_on_hyphens=False)
        beside = lines.pop(0) if lines and len(term) <= column else ""
        gap = " " * (column - len(term) + 2)
        yield f"  {_bold(term)}{gap}{beside}".rstrip()
        yield from (indent + line for line in lines)


def _bold(text: str) -> str:
    """`typer.echo` takes the style out again, unless it writes to a terminal."""
    return text if os.environ.get("NO_COLOR") else typer.style(text, bold=True)
