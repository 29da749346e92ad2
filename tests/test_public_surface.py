"""Programs written against a release must keep working, so the public surface only ever grows."""

import importlib
import inspect
import re

import pytest
import typer.main

from helpers import ROOT, run

PINNED = ROOT / "tests/fixtures/public-surface.txt"
PACKAGES = ["pokerdat", "pokerdat_odds", "pokerdat_bridge", "pokerdat_gen"]
PACKAGES += ["pokerdat.tablefile", "pokerdat_odds.tablekit"]
COMMANDS = {
    "tablegen": "pokerdat_gen",
    "pokerodds": "pokerdat_odds",
    "bridgedeal": "pokerdat_bridge",
}
# The others are only ever handed out.
CONSTRUCTED = {
    "OmahaRange",
    "Range",
    "HandIndex",
    "HandTable",
    "Script",
    "Rules",
    "HandValues",
    "Project",
}


def signature(function):
    found = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for name, p in found.parameters.items() if name != "self"]
    return str(found.replace(parameters=bare, return_annotation=found.empty))


def members(kind):
    for base in (base for base in kind.__mro__ if base.__module__.startswith("pokerdat")):
        is_named_tuple = base.__bases__ == (tuple,)
        source = "" if is_named_tuple else inspect.getsource(base)
        assigned = re.findall(r"self\.([a-z]\w*)(?:, self\.\w+)* = ", source)
        yield from (*vars(base), *inspect.get_annotations(base), *assigned)


def library():
    for package in map(importlib.import_module, PACKAGES):
        for name in package.__all__:
            item = getattr(package, name)
            is_called = inspect.isfunction(item) or name in CONSTRUCTED
            yield f"{package.__name__}.{name}{signature(item) if is_called else ''}"
            for member in set(members(item)) if inspect.isclass(item) else ():
                value = getattr(item, member, None)
                if not member.startswith("_"):
                    is_method = inspect.isfunction(value) or inspect.ismethod(value)
                    arguments = signature(value) if is_method else ""
                    yield f"{package.__name__}.{name}.{member}{arguments}"


def flags():
    for name, package in COMMANDS.items():
        top = typer.main.get_command(importlib.import_module(f"{package}.cli").app)
        below = {
            f"{name} {word}": command for word, command in getattr(top, "commands", {}).items()
        }
        for words, command in {name: top, **below}.items():
            options = (
                o for p in command.params for o in (*p.opts, *p.secondary_opts) if o[0] == "-"
            )
            yield f"{words}: {' '.join(sorted(options))}"


def surface():
    return sorted([*library(), *flags()])


def test_the_public_surface_is_the_pinned_one():
    """Add to the file on purpose. Never take a name, an argument or a flag out of it."""
    assert surface() == PINNED.read_text().splitlines()


@pytest.mark.parametrize(
    ("command", "typed", "completed"),
    [
        ("tablegen", "pub", "publish"),
        ("pokerodds", "eq", "equity"),
        ("bridgedeal", "--exp", "--explain"),
    ],
)
def test_shell_completion(command, typed, completed):
    asked = {f"_{command.upper()}_COMPLETE": "complete_bash", "COMP_CWORD": "1"}
    assert run(command, env=asked | {"COMP_WORDS": f"{command} {typed}"}).stdout.split() == [
        completed
    ]
