import re
import shutil

import pytest

import pokerdat
from helpers import ROOT, random_hands, refusal
from pokerdat import TableError


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('embeb = "a"\n[tables.badugi]', "line 1: embeb: unknown key. Did you mean embed"),
        ('[tables.a]\nrules = "a.py"\nmax_bytes = 9', "line 3: tables.a.max_bytes: .*max-bytes"),
        ('[tables.a]\nrules = "a.py"\nmax-bytes = "9"', "line 3: .*a whole number, not '9'"),
        ('[tables.a]\nrules = "a.py"\nmax-bytes = true', "a whole number, not true"),
        ('[tables.a]\nrules = "a.py"\nmax-bytes = 0', "from 1 to"),
        ('[tables.a]\nrules = "a.py"\nembed = "no"', "true or false"),
        ('[tables.a]\nrules = "a.py"\ninputs = "x"', "line 3: .*a list"),
        ('[tables.a]\nrules = "a.py"\ninputs = ["x/*.npy"]', "line 3: .*no file matches"),
        ('[tables.a]\nrules = "b.py"', "line 2: tables.a.rules: there is no file"),
        ('[tables.a]\nrules = "standrad"', "no such rules among standard"),
        ('[tables.a]\nrules = "omaha"', "no such rules"),
        ('[tables.a]\nrules = "r\\teen.py"', "write / in paths"),
        ('[tables.a]\nrules = "a.py"\nvalues = "a.py"', "line 3: .*not both"),
        ('[tables.a]\nvalues = "a.py"\nsizes = [5]', "only a table of rules"),
        ('[tables.a]\nrules = "standard"\nlayouts = { tree = [5] }', "line 3: .*'tree'"),
        ('[tables.a]\nrules = "standard"\nlayouts = { hash = [10] }', "numbers from 1 to 9"),
        (
            '[tables.a]\nrules = "badugi"\nsizes = [5]',
            "line 1: tables.a: its rules score 4 cards, not 5",
        ),
        ('[tables.a]\nrules = "standard"\nlayouts = ["prime"]', "up to 5 cards"),
        ("[tables.tarot]", "line 1: tables.tarot: give it rules or values"),
        ('[tables.badugi]\nrules = "a.py"', "line 2: .*is a built-in table"),
        ('[tables."../A"]\nrules = "a.py"', "a table's name must be"),
        ("[tables.badugi]\n\n[tables.badugi]", "a name is repeated.*line 3"),
        ('[tables.a]\nrules = "b"\n[tables.b]\nrules = "a"', "line [13]: .*cycle: . needs . needs"),
        ('[tables.a]\nrules = "a.py"\nneeds = ["a"]', "line 1: .*cycle: a needs a"),
        ('[tables.a]\nrules = "a.py"\nneeds = ["b"]', "line 3: .*no table is named 'b'"),
        ('[tables]\na = { rules = "a.py", x = 1 }', "line 2: tables.a.x: unknown key"),
        ('[tables.badugi]\n[bench]\ntime = "5%"', "line 3: bench.time: it must be a percentage"),
        ('[tables.badugi]\n[bench.limits]\n"a*" = { tim = 5 }', "line 3: .*Did you mean time"),
        ('[tables.badugi]\n[bench]\ntests = ["absent"]', "line 3: .*no file or folder"),
        ("tables = 5", "line 1: tables: it must be a table"),
        ("", "a project lists 1 to"),
        ('out = "a.py"\n[tables.badugi]', "line 1: out: .*is a file"),
        ('embed = "artifacts"\n[tables.badugi]', "differ from `out`"),
        ("[tables.a\n", "not valid TOML.*line 1"),
        pytest.param("a." * 100_000, "nested too deeply", id="dotted"),
        pytest.param("a = " + "[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_nothing_is_written(team, text, cause):
    team.rules("a.py")
    team.list(text)
    before = team.stamps()
    with pytest.raises(TableError, match=f"tablegen.toml.*{cause}"):
        team.build()
    assert team.stamps() == before


def test_the_project_may_be_in_pyproject_and_is_found_from_below(team):
    team.rules("mine.py")
    team.write(
        "pyproject.toml", '[project]\n[tool.tablegen]\nout = "o"\ntables.mine.rules = "mine.py"'
    )
    (team.root / "src").mkdir()
    team.ok("build", cwd=team.root / "src")
    assert team.project.status() == {}
    assert (team.root / "o/poker-mine.dat").exists()
    team.list("[tables.badugi]")
    assert "Both" in refusal(team.run("build"))


def test_another_tools_pyproject_is_no_project(team):
    team.write("pyproject.toml", '[project]\ndescription = "uses tablegen"\nbroken')
    assert "artifacts/poker-three-card.dat" in team.ok("build", "three-card")
    assert [path.name for path in (team.root / "artifacts").iterdir()] == ["poker-three-card.dat"]
    assert team.run("status").returncode == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "layouts"),
    [
        ("layouts = { hash = [5, 6, 7] }", {"hash": (5, 6, 7)}),
        ("layouts = { hash = [7] }", {"hash": (5, 7)}),
        ('layouts = ["machine"]\nsizes = [5]', {"machine": (5,)}),
        ("sizes = [3, 4]", {"hash": (3, 4), "machine": (3,)}),
    ],
)
def test_built_in_rules_with_fewer_layouts_keep_their_scores(team, keys, layouts):
    team.list(f'[tables.small]\nrules = "standard"\n{keys}')
    team.build()
    path = team.project.path_of("small")
    assert pokerdat.tablefile.layouts_of(pokerdat.open_table("small", path)) == list(layouts)
    for layout, sizes in layouts.items():
        small, hands = pokerdat.load(path, layout=layout), random_hands(500, sizes[-1])
        assert small.sizes == sizes
        assert small.score_many(hands).tolist() == pokerdat.load().score_many(hands).tolist()


def test_max_bytes_limits_a_file(mine):
    mine.list('[tables.mine]\nrules = "mine.py"\nmax-bytes = 100')
    with pytest.raises(TableError, match="over its max-bytes of 100 in .*tablegen.toml, line 1"):
        mine.build(update_lock=True)
    assert not (mine.root / "artifacts").exists()
    mine.list('[tables.mine]\nrules = "mine.py"\nmax-bytes = 100_000')
    mine.build(update_lock=True)
    mine.list('[tables.mine]\nrules = "mine.py"\nmax-bytes = 100')
    assert "max-bytes" in mine.project.status()["mine"][0]
    for command in (["build"], ["verify"], ["publish", "out", "--version", "1"]):
        assert "max-bytes" in refusal(mine.run(*command))


def test_init_overwrites_nothing(team):
    team.write("Makefile", "ours")
    assert "Makefile: already there" in team.ok("init")
    assert (team.root / "Makefile").read_text() == "ours"
    before = team.stamps()
    team.ok("init")
    assert {path: stamp for path, stamp in team.stamps().items() if path.is_file()}.items() <= (
        before.items()
    )


@pytest.mark.slow
def test_the_contributing_guide_adds_a_kind_with_one_folder_and_one_line(team, tmp_path):
    guide = (ROOT / "docs/reference/contributing.md").read_text()
    code, line = re.findall(r"```(?:python|text)\n(.*?)```", guide, re.DOTALL)
    tables = (
        shutil.copytree(ROOT / "tablegen/pokerdat_gen", tmp_path / "site/pokerdat_gen") / "tables"
    )
    (tables / "squares").mkdir()
    (tables / "squares/__init__.py").write_text(code)
    listed = (tables / "__init__.py").read_text()
    (tables / "__init__.py").write_text(listed.replace("_RECIPES = [\n", f"_RECIPES = [\n{line}"))
    env = {"PYTHONPATH": str(tmp_path / "site")}
    team.ok("build", "squares", "--update-lock", env=env)
    assert "ok  squares: all 52" in team.ok("verify", env=env)
    assert "squares" in team.ok("publish", "site", "--version", "1", env=env)
