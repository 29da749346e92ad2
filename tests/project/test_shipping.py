"""From a project's tables to an app that loads them."""

import io
import os
import pickle
import re
import shutil
import subprocess
import zipfile

import pytest

import pokerdat
from helpers import EMBEDDED, ROOT, command, files_in, program, refusal, run
from pokerdat import TableError
from pokerdat_odds import HandTable

LOAD = "import pokerdat; p = pokerdat.load({}); print(p.info.source, p.score('As2c'))"


def zipped(team, folder="app"):
    archive = team.root.parent / "app.zip"
    with zipfile.ZipFile(archive, "w") as file:
        for name, data in files_in(team.root / folder).items():
            file.writestr(f"{folder}/{name}", data)
    return {"cwd": archive.parent, "env": {"PYTHONPATH": str(archive)}}


def test_embedded_tables_load_from_a_folder_or_a_zip_and_are_held_against_their_pins(mine):
    mine.write("app/__init__.py", "")
    mine.build()
    mine.project.embed()
    code = LOAD.format("rules='mine', package='app.tables'")
    assert mine.python(code) == mine.python(code, **zipped(mine)) == "embedded 13"
    assert mine.python(LOAD.format("package='app.tables'")) == "embedded 13"
    assert "pins no table named 'b'" in mine.python(LOAD.format("rules='b', package='app.tables'"))
    assert "not a package" in mine.python(LOAD.format("package='app.absent'"))

    mine.rules("mine.py", body="return min(cards) // 4", version=2)
    mine.build()
    assert mine.python(code, env={"POKERDAT_PATH": "artifacts"}) == "embedded 13"
    shutil.copy(mine.project.path_of("mine"), mine.root / "app/tables")
    assert "but app.tables pins mine to" in mine.python(code)


def test_fetching_with_pins_leaves_the_folder_that_embedding_does(mine):
    mine.list('embed = "app/tables"\n[tables.mine]\nrules = "mine.py"\n[tables.bridge]')
    mine.build(update_lock=True)
    mine.project.embed()
    digest = mine.project.publish(mine.root / "site", "1")
    mine.ok("fetch", "site", "--version", "1", "--digest", digest, "--out", "other", "--pin")
    assert files_in(mine.root / "other") == files_in(mine.root / "app/tables")
    onto_the_lock = mine.run("fetch", "site", "--version", "1", "--out", "artifacts", "--pin")
    assert "would replace the lock" in refusal(onto_the_lock)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*poker-sums.dat was removed")
def test_a_table_that_is_not_embedded_is_found_in_the_cache_by_its_pin(mine, native):
    mine.values("v.py")
    listed = (
        'embed = "app/tables"\n[tables.mine]\nrules = "mine.py"\n[tables.sums]\nvalues = "v.py"\n'
    )
    for ending, files in [("", 2), ("embed = false", 1)]:
        mine.list(listed + ending)
        mine.build(update_lock=True)
        mine.project.embed()
        assert len(list(mine.root.glob("app/tables/*.dat"))) == files
    mine.project.publish(mine.root / "site", "1")
    mine.ok("fetch", "site", "--version", "1")
    code = (
        "from pokerdat_odds import *; print(HandTable('sums', package='app.tables').lookup('AsKs'))"
    )
    assert mine.python(code) == "23"
    with pytest.raises(TableError, match="only by its digest") as error:
        HandTable("sums", source="cache")
    (digest,) = re.findall("digest='(.*)'", str(error.value))
    assert HandTable("sums", source="cache", digest=digest).lookup("AsKs") == 23


@pytest.mark.slow
def test_shipped_definitions_regenerate_their_tables(mine):
    generate = LOAD.format("rules={!r}, package='app.tables', source='generate', cache={}")
    mine.build()
    mine.project.embed()
    assert "does not ship" in mine.python(generate.format("mine", False))

    for name in ("app/__init__.py", "app/rules/__init__.py"):
        mine.write(name, "")
    mine.write("app/rules/helper.py", "STEP = 4")
    mine.write("app/cards.py", "high = max")
    body = "import helper; return high(cards) // helper.STEP"
    mine.rules("app/rules/mine.py", body=body, imports="from ..cards import high")
    mine.list(
        """
        embed = "app/tables"
        [tables.mine]
        rules = "app/rules/mine.py"
        [tables.two]
        rules = "standard"
        layouts = { hash = [2] }
        """
    )
    mine.build()
    for path in mine.project.embed():
        path.unlink()
    for place in ({}, zipped(mine)):
        assert mine.python(generate.format("mine", False), **place) == "generate 13"
    two = pokerdat.load().score("As2c")
    assert [mine.python(generate.format("two", True)) for _ in "ab"] == [
        f"generate {two}",
        f"cache {two}",
    ]
    mine.write("app/rules/helper.py", "STEP = 8")
    assert "but app.tables pins mine" in mine.python(generate.format("mine", False))


def test_regenerating_an_evaluator_imports_no_app_and_no_other_kind(team):
    code = """
        import pokerdat, sys
        pokerdat.load(rules='three-card', source='generate')
        print(*sys.modules)
    """
    imported = team.python(code).split()
    assert not [name for name in imported if name.startswith(("pokerdat_odds", "pokerdat_bridge"))]
    kinds = {name.split(".")[2] for name in imported if name.startswith("pokerdat_gen.tables.")}
    assert kinds == {"evaluator"}


def test_bytes_files_and_resources_are_sources(tmp_path):
    blob = EMBEDDED.read_bytes()
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("poker.dat", blob)
    after_a_header = io.BytesIO(b"abc" + blob)
    after_a_header.seek(3)
    changing = bytearray(blob)
    with (
        zipfile.ZipFile(tmp_path / "a.zip") as archive,
        subprocess.Popen(["cat", EMBEDDED], stdout=subprocess.PIPE) as cat,
    ):
        places = [after_a_header, cat.stdout, zipfile.Path(archive, "poker.dat"), bytes(EMBEDDED)]
        loaded = [pokerdat.load(place) for place in places]
    loaded += [pokerdat.load(data=data) for data in (blob, changing, memoryview(blob))]
    changing[:] = b""
    for poker in loaded:
        assert poker.describe(poker.score("As Ks Qs Js Ts")) == "straight flush, ace high"
    omaha = pokerdat.load_omaha(data=EMBEDDED.with_name("poker-omaha.dat").read_bytes())
    assert omaha.score("AsKs2c2d", "QsJsTs") == 9841


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda blob: pokerdat.load(blob), TableError, "as data="),
        (lambda blob: pokerdat.load(bytearray(blob)), TableError, "as data="),
        (lambda blob: pokerdat.open_table(blob), TableError, "bytes as data"),
        (lambda blob: pokerdat.load(data=blob[:-1]), TableError, "the given data: it is cut off"),
        (lambda blob: pokerdat.load(data=blob, rules="badugi"), TableError, "holds the table"),
        (lambda blob: pokerdat.load(EMBEDDED, data=blob), ValueError, "cannot be combined"),
        (lambda blob: pokerdat.load(data="poker.dat"), TypeError, "bytes-like"),
        (lambda blob: pokerdat.load(io.StringIO("a")), TableError, "open as text"),
    ],
)
def test_a_wrong_source_is_explained_in_few_words(call, error, cause):
    with pytest.raises(error, match=cause) as raised:
        call(EMBEDDED.read_bytes())
    assert len(str(raised.value)) < 300


def test_a_hand_table_from_bytes_pickles(team, native):
    team.values("v.py")
    team.list('[tables.sums]\nvalues = "v.py"')
    team.build()
    table = HandTable(data=team.project.path_of("sums").read_bytes())
    assert pickle.loads(pickle.dumps(table)).lookup("AsKs") == 23


def test_an_app_with_its_own_tables_needs_none_of_ours(mine, tmp_path):
    mine.build()
    mine.project.embed()
    bare = shutil.ignore_patterns("data")
    shutil.copytree(ROOT / "runtime/pokerdat", tmp_path / "bare/pokerdat", ignore=bare)
    env = {"PYTHONPATH": str(tmp_path / "bare")}
    assert mine.python(LOAD.format("'artifacts/poker-mine.dat'"), env=env) == "file 13"
    assert mine.python(LOAD.format("package='app.tables'"), env=env) == "embedded 13"
    assert "tables.lock: it is missing from the package" in mine.python(LOAD.format(""), env=env)


@pytest.mark.slow
def test_a_plain_pyinstaller_build_has_our_tables_and_the_teams(mine):
    mine.build()
    mine.project.embed()
    mine.write("main.py", f"import names\n{LOAD.format('package=names.TABLES')}\n{LOAD.format('')}")
    mine.write("names.py", "TABLES = 'app.tables'")
    built = run("pyinstaller", "main.py", cwd=mine.root, env={"HOME": str(mine.root)})
    assert built.returncode == 0, built.stderr
    shutil.rmtree(mine.root / "app")
    printed = subprocess.check_output(mine.root / "dist/main/main", text=True, cwd=os.sep)
    assert printed == f"embedded 13\nembedded {pokerdat.load().score('As2c')}\n"


@pytest.mark.slow
def test_the_makefile_of_a_new_project_works(team):
    team.ok("init")
    with (team.root / "tablegen.toml").open("a") as file:
        file.write("[bench]\nagainst = 1000")  # No test may hang on a time.
    subprocess.run([program("actionlint"), team.root / ".github/workflows/tables.yml"], check=True)
    env = os.environ | {"PATH": command("") + os.pathsep + os.environ["PATH"], "MAKEFLAGS": ""}
    targets = ["tables", "lock", "verify", "embed", "bench", "publish"]
    targets += ["AGAINST=artifacts", "DEST=site", "VERSION=1"]
    subprocess.run(["make", *targets], cwd=team.root, env=env, check=True, capture_output=True)
    poker = pokerdat.load(team.root / "myapp/tables/poker-teen-patti.dat")
    best_first = ["2c2d2h", "AsKsQs", "As2s3s", "KsQsJs", "AsKdQs", "As2d3s", "AsKsJs", "AsAdKs"]
    scores = list(map(poker.score, best_first))
    assert scores == sorted(set(scores), reverse=True)
    assert (team.root / "site/1/manifest.json").exists()
