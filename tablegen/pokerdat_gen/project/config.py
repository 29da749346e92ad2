"""Find and read a project's file. Every mistake is named with its place."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from pokerdat import tablefile
from pokerdat_gen.bench.limits import DEFAULTS, Limits
from pokerdat_gen.errors import NAME_RULE, ProjectError
from pokerdat_gen.inputs import matching_files
from pokerdat_gen.recipe import Recipe
from pokerdat_gen.tables import BUILT_IN, DEFINITION_KINDS
from pokerdat_io.text import Unreadable, read_text

from . import bucket_keys
from .document import Section
from .settings import DEFAULT_OUT, BenchOptions, Settings

FILE_NAME = "tablegen.toml"
MAX_CHARACTERS = 1_000_000
MAX_TABLES = 1000

_PYPROJECT = "pyproject.toml"
_TRUST = "trusted-keys"
_TRUST_LINE = re.compile(r"^[ \t]*trusted[-_]keys?[ \t]*=", re.MULTILINE)
_ENDLESS_KEY = re.compile(r"(?:\.[^.,=#\n]++){64}")
_SOURCE_KEYS = (*DEFINITION_KINDS, bucket_keys.KEY)
_SETTINGS_KEYS = ("embed", "on-request", "max-bytes")
_CONTENT_KEYS = ("version", "layouts", "sizes", "params", "inputs", "needs")


def find_file(folder: Path, upward: bool = True) -> Path | None:
    """In the folder, or the nearest one above it within the same repository."""
    start = Path(os.path.abspath(folder))
    for step, above in enumerate([start, *start.parents] if upward else [start]):
        shown = folder.joinpath(*[os.pardir] * step)
        files = [shown / FILE_NAME] if (above / FILE_NAME).exists() else []
        if _has_a_project(shown / _PYPROJECT):
            files.append(shown / _PYPROJECT)
        if len(files) > 1:
            raise ProjectError(f"Both {files[0]} and {files[1]} list tables. Keep one.")
        if files or (above / ".git").exists():
            return files[0] if files else None
    return None


def read_project(path: Path) -> Settings:
    """`path` is a project's file, or its folder."""
    top = _settings_at(path)
    file, listed, keys = top.file, top.section("tables"), _trusted_keys(top)
    # An app that only fetches has keys, and no tables.
    if not (listed.values or keys) or len(listed.values) > MAX_TABLES:
        cause = f"a project lists 1 to {MAX_TABLES:,} tables, each under a line like [tables.NAME]"
        raise listed.fault(cause)

    out, embed = _out(top), _folder(top, "embed")
    if embed and embed.resolve() == out.resolve():
        raise top.fault("it must differ from `out`, whose lock it would replace", "embed")
    sections = {name: listed.section(name) for name in listed.values}
    recipes: dict[str, Recipe] = {}
    for name in _in_order(sections, listed):
        recipes[name] = _recipe(name, sections[name], recipes, out)
    lock_path, bench = out / tablefile.LOCK_NAME, _bench(top.section("bench"))
    return Settings(file, recipes, out, lock_path, embed, bench, trusted_keys=tuple(keys))


def read_trusted_keys(path: Path) -> tuple[list[str], Path]:
    """With the folder from which their paths start. The tables' files need not be there."""
    top = _settings_at(path)
    return _trusted_keys(top), top.file.parent


def read_lock_path(path: Path) -> Path:
    """The tables' files need not be there."""
    return _out(_settings_at(path)) / tablefile.LOCK_NAME


def _out(top: Section) -> Path:
    return _folder(top, "out") or top.file.parent / DEFAULT_OUT


def _has_a_project(pyproject: Path) -> bool:
    """One that does not mention us is none of our business, even if it is broken."""
    text = _text_of(pyproject) if pyproject.is_file() else ""
    if _TRUST_LINE.search(text):
        return True
    if "tablegen" not in text:
        return False
    try:
        tools = _parsed(text).get("tool")
    except (tomllib.TOMLDecodeError, RecursionError):
        return "tool.tablegen" in text
    return isinstance(tools, dict) and "tablegen" in tools


def _text_of(file: Path) -> str:
    try:
        return read_text(file, MAX_CHARACTERS)
    except Unreadable as error:
        raise ProjectError(f"{error}.") from None


def _parsed(text: str) -> dict[str, Any]:
    # tomllib takes quadratic time over the parts of one key.
    if _ENDLESS_KEY.search(text):
        raise RecursionError
    return tomllib.loads(text)


def _settings_at(path: Path) -> Section:
    file = find_file(path, upward=False) if path.is_dir() else path
    if file is None:
        raise ProjectError(f"{path}: it has no {FILE_NAME}. Write one with `tablegen init {path}`.")
    top = _top_section(file)
    top.allow("out", "embed", _TRUST, "tables", "bench")
    return top


def _trusted_keys(top: Section) -> list[str]:
    keys = top.values.get(_TRUST, [])
    if _TRUST in top.values and (not keys or not isinstance(keys, list)):
        raise top.fault('it must list one or more public keys, as in ["release.pub"]', _TRUST)
    return top.texts(_TRUST)


def _refuse_misplaced_keys(whole: Section, top: Section) -> None:
    """TOML gives a line to the heading above it, and there it would quietly turn the check off."""
    waiting = [whole]
    while waiting:
        section = waiting.pop()
        for key, value in section.values.items():
            if isinstance(value, dict):
                waiting.append(section.section(key))
            elif _TRUST_LINE.match(f"{key}=") and section.keys != top.keys:
                place = "right under [tool.tablegen]" if top.keys else "above every [heading]"
                raise section.fault(f"put {_TRUST} {place}", key)


def _top_section(file: Path) -> Section:
    text = _text_of(file)
    try:
        top = whole = Section(file, text, (), _parsed(text))
    except RecursionError:
        raise ProjectError(f"{file}: it is nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        is_repeat = re.search("twice|overwrite|redefine", str(error))
        cause = "a name is repeated" if is_repeat else "it is not valid TOML"
        raise ProjectError(f"{file}: {cause}: {error}.") from None
    if file.name == _PYPROJECT or "tablegen" in top.section("tool").values:
        top = whole.section("tool").section("tablegen")
    _refuse_misplaced_keys(whole, top)
    return top


def _folder(top: Section, key: str) -> Path | None:
    name = top.text(key)
    if name is None:
        return None
    folder = top.file.parent / name
    if folder.exists() and not folder.is_dir():
        raise top.fault(f"{folder} is a file, and not a folder", key)
    return folder


def _bench(section: Section) -> BenchOptions:
    section.allow("tests", "baseline", "limits", "once", *DEFAULTS)
    root = section.file.parent
    tests = [root / name for name in section.texts("tests")]
    for path in tests:
        if not path.exists():
            raise section.fault(f"there is no file or folder {path}", "tests")
    if "tests" not in section.values and (root / "benchmarks").is_dir():
        tests = [root / "benchmarks"]

    once = section.section("once")
    for key in once.values:
        if not re.fullmatch(r"[^@]+@[1-9][0-9]*", key):
            raise once.fault('name a table and its new version, as in [bench.once."mine@2"]', key)
    limits = Limits(
        _percents(section),
        _by_pattern(section.section("limits"), *DEFAULTS),
        {key: _by_pattern(once.section(key), "size", "against") for key in once.values},
    )
    baseline = root / (section.text("baseline") or BenchOptions().baseline)
    return BenchOptions(tuple(tests), baseline, limits)


def _by_pattern(patterns: Section, *kinds: str) -> dict[str, dict[str, float]]:
    for pattern in patterns.values:
        patterns.section(pattern).allow(*kinds)
    return {pattern: _percents(patterns.section(pattern)) for pattern in patterns.values}


def _percents(section: Section) -> dict[str, float]:
    return {key: section.percent(key) for key in DEFAULTS if key in section.values}


def _in_order(sections: Mapping[str, Section], listed: Section) -> Iterator[str]:
    """Each table after those that it needs, or takes its rules from."""
    graph = {}
    for name, section in sections.items():
        before = [*section.texts("needs"), *(BUILT_IN[name].needs if name in BUILT_IN else ())]
        if (rules := section.text("rules")) not in BUILT_IN and rules:
            before.append(rules)
        if turn := bucket_keys.turn_named_by(section):
            before.append(turn)
        graph[name] = [other for other in before if other in sections]
    try:
        yield from TopologicalSorter(graph).static_order()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise listed.fault(f"the tables form a cycle: {' needs '.join(cycle)}", cycle[0]) from None


def _recipe(name: str, section: Section, earlier: Mapping[str, Recipe], out: Path) -> Recipe:
    if not tablefile.is_name(name):
        raise section.fault(f"a table's name must be {NAME_RULE}")
    section.allow(*_SOURCE_KEYS, *_CONTENT_KEYS, *_SETTINGS_KEYS)
    sources = [key for key in _SOURCE_KEYS if key in section.values]
    if len(sources) > 1:
        raise section.fault(f"give {' or '.join(sources[:2])}, not both", sources[1])

    if name in BUILT_IN:
        recipe = BUILT_IN[name]
        for key in section.values:
            if key not in _SETTINGS_KEYS and (key, section.values[key]) != ("rules", name):
                cause = f"{name} is a built-in table, which has one content. Choose another name"
                raise section.fault(cause, key)
    elif sources:
        recipe = _with_content_keys(_base(section, sources[0], earlier), section, out)
    else:
        keys = " or ".join(_SOURCE_KEYS)
        cause = f"give it {keys}, or name a built-in table: {', '.join(BUILT_IN)}"
        raise section.fault(cause)
    return replace(
        recipe,
        name=name,
        embedded=section.flag("embed", recipe.embedded),
        on_request=section.flag("on-request", False),
        max_bytes=section.number("max-bytes", tablefile.MAX_FILE_BYTES),
        place=section.place(),
    )


def _base(section: Section, key: str, earlier: Mapping[str, Recipe]) -> Recipe:
    """Buckets, a file of the team's or, for `rules`, another table's rules."""
    if key == bucket_keys.KEY:
        return bucket_keys.read_buckets(section, earlier)
    source = section.text(key) or ""
    other = BUILT_IN.get(source) or earlier.get(source)
    if key == "rules" and other and other.kind == DEFINITION_KINDS[key].blank.kind:
        return replace(other, file="", embedded=True, is_built_in=False)
    path = section.file.parent / source
    if not path.is_file():
        cause = f"there is no file {path}"
        if key == "rules" and not source.endswith(".py"):
            names = (
                name for name, recipe in BUILT_IN.items() if recipe.options.get("rules") == name
            )
            cause += f", and no such rules among {', '.join(names)}"
        raise section.fault(cause, key)
    return replace(DEFINITION_KINDS[key].blank, definition=path)


def _with_content_keys(recipe: Recipe, section: Section, out: Path) -> Recipe:
    options = dict(recipe.options)
    for key in ("layouts", "sizes"):
        if key in section.values and recipe.kind != DEFINITION_KINDS["rules"].blank.kind:
            raise section.fault("only a table of rules has this", key)
    if "layouts" in section.values:
        options["layouts"] = _layouts(section)
    if "sizes" in section.values:
        options["sizes"] = section.numbers("sizes", tablefile.MAX_CARDS)
    if "params" in section.values:
        params = _params(section, recipe)
        options["params"] = {**recipe.params, **params.values}
        places = {key: params.place(key) for key in params.values}
        recipe = replace(recipe, param_places={**recipe.param_places, **places})

    inputs, needs = section.texts("inputs"), section.texts("needs")
    for pattern in inputs:
        _check_input(section, pattern, out)
    for need in needs:
        if need not in BUILT_IN and need not in section.parent_keys:
            raise section.fault(f"no table is named {need!r}", "needs")
    return replace(
        recipe,
        options=options,
        version=section.number("version", 2**32 - 1) or recipe.version,
        inputs=(*recipe.inputs, *inputs),
        needs=tuple(dict.fromkeys([*recipe.needs, *needs])),
    )


def _params(section: Section, recipe: Recipe) -> Section:
    params = section.section("params")
    if recipe.definition is None:
        raise params.fault("only a table that a Python file defines has parameters")
    for key, value in params.values.items():
        try:
            json.dumps(value, allow_nan=False)
        except (TypeError, ValueError):
            cause = "a release's manifest cannot hold a date, a time, inf or nan. Put it in quotes"
            raise params.fault(cause, key) from None
    return params


def _layouts(section: Section) -> dict[str, list[int] | None]:
    """A list of names, or each name with its sizes."""
    layouts: dict[str, Any]
    if isinstance(section.values["layouts"], list):
        layouts = dict.fromkeys(section.texts("layouts"))
    else:
        given = section.section("layouts")
        layouts = {name: given.numbers(name, tablefile.MAX_CARDS) for name in given.values}
    if not layouts or not set(layouts) <= set(tablefile.LAYOUTS):
        cause = f"choose one or more of {', '.join(tablefile.LAYOUTS)}, not {list(layouts)}"
        raise section.fault(cause, "layouts")
    return layouts


def _check_input(section: Section, pattern: str, out: Path) -> None:
    root = section.file.parent
    files = matching_files(root, pattern)
    if not files:
        raise section.fault(f"no file matches {pattern!r}", "inputs")
    output = os.path.join(os.path.abspath(out), "")
    for file in files:
        is_ours = file.endswith((".dat", tablefile.LOCK_NAME))
        if is_ours and os.path.abspath(root / file).startswith(output):
            cause = f"{file} is written by the build. To use another table, list it in `needs`"
            raise section.fault(cause, "inputs")
