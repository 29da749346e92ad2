"""Whatever a definition reads makes its table stale, with no setting."""

import json
import shutil

import pytest

from background import dask_scheduler, dask_worker
from helpers import files_in, not_on_windows, refusal
from pokerdat_odds import HandTable

SUMS = '[tables.sums]\nvalues = "v.py"'
PAY = "return np.full(len(hands), {})"


def stored(team):
    return set(HandTable(path=team.project.path_of("sums")).values.tolist())


@pytest.fixture
def pays(team, native):
    """A locked table of a payout, which `inputs` does not list."""
    team.values("v.py", imports="import json", body=PAY.format("json.load(open('pay.json'))"))
    team.write("pay.json", "250")
    team.list(f'embed = "app"\n{SUMS}')
    team.build(update_lock=True)
    return team


def test_no_command_ships_a_table_whose_data_file_has_changed(pays):
    pays.write("pay.json", "800")
    assert pays.project.status() == {"sums": ["pay.json changed"]}
    assert "pay.json changed" in refusal(pays.run("embed"))
    assert "pay.json changed" in refusal(pays.run("publish", "site", "--version", "1"))
    refusal(pays.run("verify"))
    assert not (pays.root / "app").exists()
    assert not (pays.root / "site").exists()
    assert "raise the table's version" in refusal(pays.run("build"))
    assert "sums in artifacts is stale" in pays.run("diff", "artifacts", "artifacts").stderr


READERS = """
import glob, os, pathlib, sqlite3, tempfile
tempfile.NamedTemporaryFile(dir='.').close()
tempfile.TemporaryFile().close()
def from_sqlite(name):
    return sqlite3.connect(name, uri=True).execute("pragma user_version").fetchone()[0]
def optional():
    try:
        return len(open("extra.txt").read())
    except FileNotFoundError:
        return 0
"""
READS = [
    "len(pathlib.Path('a.txt').read_bytes())",
    "int(np.loadtxt('b.txt'))",
    "(os.close(os.open('c.txt', os.O_RDONLY)) or 0)",
    "from_sqlite('pay.db')",
    "from_sqlite('file:more%20pay.db?mode=ro')",
    "optional()",
    "len(glob.glob('globbed/*.csv'))",
    "len(list(pathlib.Path('listed').iterdir()))",
    "len(os.environ.get('BONUS', ''))",
    "len(os.getenv('SECRET'))",
    "('SWITCH' in os.environ)",
]


def test_each_way_to_read_is_recorded(team, native, monkeypatch):
    """In shards on other processes, and not as the file loads."""
    body = f"return np.full(len(hands), 7 if len(hands) == 200 else 7 + 0 * ({' + '.join(READS)}))"
    team.values("v.py", imports=READERS, body=body)
    team.list(SUMS)
    for name in ("a.txt", "b.txt", "c.txt", "globbed/1.csv", "listed/1"):
        team.write(name, "1")
    team.write("pay.db", ""), team.write("more pay.db", "")
    monkeypatch.setenv("POKERDAT_CACHE", str(team.root))
    monkeypatch.setenv("SECRET", "hunter2")
    team.build(workers=2)
    assert not any(b"hunter2" in data for data in files_in(team.root).values())
    monkeypatch.setenv("UNREAD", "1")
    team.write("unread.txt", "1")
    assert team.project.status() == {}

    files = ("a.txt", "b.txt", "c.txt", "pay.db", "more pay.db")
    for name in (*files, "extra.txt", "globbed/2.csv", "listed/2"):
        team.write(name, "22")
    for name in ("BONUS", "SECRET", "SWITCH"):
        monkeypatch.setenv(name, "2")
    assert set(team.project.status()["sums"]) == {
        *(f"{name} changed" for name in files),
        "extra.txt is new",
        "the list of files in globbed/ changed",
        "the list of files in listed/ changed",
        "the environment variable BONUS is new",
        "the environment variable SECRET changed",
        "the environment variable SWITCH is new",
    }


def test_the_version_of_an_imported_package_is_recorded(team, tmp_path, monkeypatch):
    site = tmp_path / "site-packages"

    def install(version):
        shutil.rmtree(site, ignore_errors=True)
        (about := site / f"house_edge-{version}.dist-info").mkdir(parents=True)
        (about / "METADATA").write_text(f"Name: house-edge\nVersion: {version}\n")
        (about / "top_level.txt").write_text("edge\n")
        (site / "edge.py").write_text("open('pay.json').close()")

    install("1.0")
    team.write("pay.json", "250")
    monkeypatch.syspath_prepend(site)
    team.rules("mine.py", imports="import edge")
    team.list('[tables.mine]\nrules = "mine.py"')
    team.build()
    assert team.project.status() == {}
    install("1.1")
    team.write("pay.json", "800")
    reasons = {"the package house-edge changed from 1.0 to 1.1", "pay.json changed"}
    assert set(team.project.status()["mine"]) == reasons


@not_on_windows("a link needs a privilege there")
def test_a_file_above_a_linked_folder_is_recorded(team):
    imports = "import os; open(os.path.dirname(__file__) + '/../pay.json').close()"
    team.rules("../shared/rules/mine.py", imports=imports)
    (team.root / "rules").symlink_to("../shared/rules")
    team.write("../shared/pay.json", "250")
    team.list('[tables.mine]\nrules = "rules/mine.py"')
    team.build()
    team.write("../shared/pay.json", "800")
    assert team.project.status() == {"mine": ["../shared/pay.json changed"]}


@pytest.mark.slow
def test_numba_keeps_no_old_data_and_makes_no_variable_an_input(pays, monkeypatch):
    pytest.importorskip("numba")
    imports = """import numba
PAY = int(open("pay.json").read())
@numba.njit(cache=True)
def pay():
    return PAY
"""
    pays.values("v.py", imports=imports, body=PAY.format("pay()"))
    (pays.root / "artifacts/tables.lock").unlink()
    for pay in (250, 800):
        pays.write("pay.json", str(pay))
        pays.build()
        assert stored(pays) == {pay}
    monkeypatch.setenv("UNREAD", "1")
    assert pays.project.status() == {}


def test_a_resumed_build_drops_the_shards_of_an_older_data_file(team, native):
    body = """assert len(hands) >= 20 or not os.path.exists("stop")
    return np.full(len(hands), int(open("pay.json").read()))"""
    team.values("v.py", imports="import os", body=body)
    team.list(SUMS)
    team.write("pay.json", "250")
    stop = team.write("stop", "")
    assert "AssertionError" in refusal(team.run("build", "--workers", 1))
    assert list(team.root.glob("artifacts/.shards/sums/*.shard"))
    stop.unlink()
    team.write("pay.json", "800")
    assert (team.json("build")[0]["shards_reused"], stored(team)) == (0, {800})


@pytest.mark.slow
def test_a_dask_worker_that_reads_something_else_fails_the_build(pays, tmp_path):
    (tmp_path / "cluster").mkdir()
    place = {"cwd": tmp_path / "cluster"}
    pays.values("v.py", imports="import os", body=PAY.format("int(os.environ['PAY'])"))
    with pytest.MonkeyPatch.context() as patch, dask_scheduler(tmp_path / "s", **place) as address:
        patch.setenv("PAY", "800")
        with dask_worker(address, **place):
            patch.setenv("PAY", "250")
            message = refusal(pays.run("build", "--force", "--scheduler", address))
    assert "the environment variable PAY differs on a worker" in message


@pytest.mark.slow
def test_a_dask_worker_in_another_folder_reads_the_same_full_path(team, tmp_path, native):
    """With no project, nothing moves the worker into the build's folder."""
    folder = tmp_path / "cluster/of/workers"
    folder.mkdir(parents=True)
    pay = str(team.write("pay.json", "250"))
    amount = f"os.path.exists({pay!r}) * int(open({pay!r}).read())"
    team.values("v.py", imports="import os", body=PAY.format(amount))
    with dask_scheduler(tmp_path / "s", cwd=folder) as address, dask_worker(address, cwd=folder):
        team.ok("build", "--values", "v.py", "--scheduler", address)
    assert set(HandTable(path=team.root / "artifacts/poker-sums.dat").values.flat) == {250}


def test_verify_and_publish_find_a_change_that_python_cannot_see(team, native):
    """To one class of 169, which a sample might miss."""
    body = "return (hands // 4 == 12).all(axis=1) * (800 if os.access('more', 0) else 250)"
    team.values("v.py", imports="import os", body=body)
    team.list(SUMS)
    team.build(update_lock=True)
    team.write("more", "")
    assert team.project.status() == {}
    for command in (["verify"], ["publish", "site", "--version", "1"]):
        assert "does not have its value by" in refusal(team.run(*command))


def test_provenance_names_what_was_read_but_no_secret(team, monkeypatch):
    imports = "import os; os.getenv('TOKEN'); open('pay.json').close(); open('.env').close()"
    team.rules("mine.py", imports=imports)
    team.list('[tables.mine]\nrules = "mine.py"')
    team.write("pay.json", "250"), team.write(".env", "PIN=1234")
    monkeypatch.setenv("TOKEN", "1234")
    team.build(update_lock=True)
    team.project.publish(team.root / "site", "1")
    manifest = json.loads((team.root / "site/1/manifest.json").read_text())
    origin = manifest["provenance"]["tables"]["mine"]
    assert (list(origin["inputs"]), origin["variables"]) == (["mine.py", "pay.json"], ["TOKEN"])


@pytest.mark.parametrize(
    ("module", "read"),
    [
        ("polars", "polars.read_csv('pay.csv', has_header=False).item()"),
        ("pandas, pyarrow", "int(pyarrow.memory_map('pay.csv').read())"),
        ("subprocess, sys", "int(subprocess.check_output([sys.executable, 'show.py']))"),
    ],
)
def test_what_python_cannot_see_is_built_every_time(team, native, module, read):
    pytest.importorskip(module.partition(",")[0])
    team.values("v.py", imports=f"import {module}\nPAID = {read}", body=PAY.format("PAID"))
    team.write("show.py", "print(open('pay.csv').read())")
    team.write("pay.csv", "250")
    team.list(f'embed = "app"\n{SUMS}')
    team.build()
    team.write("pay.csv", "200")
    assert "built every time" in team.project.status()["sums"][0]
    assert team.run("build").stderr.count("sums: it is built every time") == 1
    assert stored(team) == {200}
    team.run("build", "--update-lock")
    team.write("pay.csv", "100")
    assert "raise the table's version" in team.run("embed").stderr
    assert not (team.root / "app").exists()
    team.write("pay.csv", "200")

    team.list(f'{SUMS}\ninputs = ["pay.csv"]')
    assert (team.project.build(), team.project.build()) == (["sums"], [])
