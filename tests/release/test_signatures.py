import base64
import json
import shutil
import stat
import subprocess
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder

from helpers import ROOT, files_in, program, refusal, run
from pokerdat_gen.files.packing import SMALL


@pytest.fixture
def publish(tablegen, built):
    def call(dest, version, *options, seed=0, **expected):
        arguments = ["--version", version, "--from", built(seed), *options]
        return tablegen("publish", dest, *arguments, **expected)

    return call


@pytest.fixture
def fetch(tablegen):
    def call(source, version, *options, **expected):
        return tablegen("fetch", source, "--version", version, "--out", "out", *options, **expected)

    return call


def key_line(file):
    return file.read_text().splitlines()[1]


def git(folder, *arguments):
    return subprocess.check_output([program("git"), *arguments], cwd=folder, text=True)


def staged(folder):
    git(folder, "add", "-A")
    return set(git(folder, "ls-files").splitlines())


def minisign(*arguments, password=""):
    typed = f"{password}\n" * 2
    command = [program("minisign"), *map(str, arguments)]
    result = subprocess.run(command, input=typed, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_only_a_trusted_keys_release_is_put_in_place(site, keygen, publish, fetch, built, tmp_path):
    (ours, public), (theirs, their_public) = keygen(), keygen("theirs")
    publish(site.dest, "1.0", "--sign", ours)
    publish(site.dest, "1.1", "--sign", theirs, seed=1)
    publish(site.dest, "1.2", seed=2)
    for version, cause in [("1.1", "not trusted"), ("1.2", "not signed"), ("latest", "not signed")]:
        assert cause in fetch(site.source, version, "--key", public, "--pin", status=1).stderr
    assert not (tmp_path / "out").exists()
    assert "signed by" in fetch(site.source, "1.0", "--key", public).stdout
    assert files_in(tmp_path / "out") == files_in(built())
    for version in ("1.0", "1.1"):
        fetch(site.source, version, "--key", public, "--key", their_public)


def test_signing_later_and_with_a_new_key(site, keygen, publish, fetch, tablegen):
    (old, old_public), (new, new_public) = keygen("old"), keygen("new")
    publish(site.dest, "1.0")
    assert publish(site.dest, "1.0", "--sign", old, "--dry-run").stdout.startswith("would sign")
    tablegen("verify", site.source, "--key", old_public, status=1)
    assert publish(site.dest, "1.0", "--sign", old).stdout.startswith("signed")
    assert publish(site.dest, "1.0", "--sign", old).stdout.startswith("unchanged")
    assert publish(site.dest, "1.0").stdout.startswith("unchanged")
    assert "ok  signature" in tablegen("verify", site.source, "--key", old_public).stdout
    assert "not checked  signature" in tablegen("verify", site.source).stdout
    publish(site.dest, "1.0", "--sign", new)
    fetch(site.source, "1.0", "--key", old_public, status=1)
    fetch(site.source, "1.0", "--key", new_public)


def test_signing_another_account_of_the_same_tables_warns(keygen, publish, tmp_path):
    publish("site", "1.0")
    manifest = tmp_path / "site/1.0/manifest.json"
    manifest.write_text(manifest.read_text().replace('"checksums"', '"exhaustive"'))
    secret = keygen()[0]
    assert "another provenance" in publish("site", "1.0", "--sign", secret).stderr
    manifest.write_text(manifest.read_text().replace('"exhaustive"', '"sample"'))
    assert "changed after" in publish("site", "1.0", "--sign", secret, status=1).stderr


def test_whoever_can_write_the_store_cannot_forge(keygen, publish, fetch, tablegen, tmp_path):
    secret, public = keygen()
    site = tmp_path / "site"
    publish(site, "1.0", "--sign", secret)
    publish("forged", "1.0", seed=1)

    def refusals(version):
        folder = tablegen("verify", site / version, "--key", public, status=1)
        return folder.stderr, fetch(site, version, "--key", public, status=1).stderr

    shutil.copytree(site / "1.0", site / "2.0")
    assert all("version 1.0, served as 2.0" in said for said in refusals("2.0"))
    renamed = (site / "2.0/manifest.json").read_text().replace('"1.0"', '"2.0"')
    (site / "2.0/manifest.json").write_text(renamed)
    assert all("does not match" in said for said in refusals("2.0"))
    for copy in ("downloads", "v1.0"):
        tablegen("verify", shutil.copytree(site / "1.0", tmp_path / copy), "--key", public)

    signature = site / "1.0/manifest.json.minisig"
    honest = signature.read_text()
    for forged, cause in [(honest.replace("release 1.0", "release 9"), "not match"), ("", "malf")]:
        signature.write_text(forged)
        assert all(cause in said for said in refusals("1.0"))
    signature.write_text(honest)
    shutil.copytree(tmp_path / "forged/1.0", site / "1.0", dirs_exist_ok=True)
    assert all("does not match" in said for said in refusals("1.0"))
    assert not (tmp_path / "out").exists()


def test_a_key_is_never_taken_as_checked_where_there_is_no_signature(keygen, tablegen, built):
    public = keygen()[1]
    for path in (built(), built() / "poker-beta.dat"):
        assert "no signature" in tablegen("verify", path, "--key", public, status=1).stderr
    old = ROOT / "tests/fixtures/format-1"
    assert "not signed" in tablegen("verify", old, "--key", public, status=1).stderr


@pytest.mark.slow
def test_a_signed_release_is_never_seen_unsigned(make_site, keygen, publish, fetch, built):
    site, (secret, public) = make_site("s3"), keygen()
    site.proxy.meddle = lambda r: r.command == "PUT" and r.path.endswith(".json") and r.answer(400)
    for version in ("1.0", "1.1"):
        publish(site.dest, version, "--sign", secret, status=1)
    site.proxy.meddle = lambda request: False
    # What an abandoned attempt signed is not taken for the signature of the next.
    site.publish(built(level=SMALL), "1.1")
    assert "not signed" in fetch(site.source, "1.1", "--key", public, status=1).stderr

    written = []
    site.proxy.meddle = lambda r: r.command == "PUT" and written.append(r.path.split("/")[-1])
    publish(site.dest, "1.0", "--sign", secret)
    assert written == ["manifest.json.minisig", "manifest.json", "index.json"]


@pytest.mark.parametrize("password", ["", pytest.param("pass word", marks=pytest.mark.slow)])
def test_minisign_and_tablegen_take_each_others_keys_and_signatures(
    tablegen, publish, fetch, tmp_path, monkeypatch, password
):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    monkeypatch.setenv("TABLEGEN_KEY_PASSWORD", password)
    made = tablegen("keygen", ours, "--json", *([] if password else ["--no-password"]))
    plain = [] if password else ["-W"]
    minisign("-G", *plain, "-s", theirs, "-p", f"{theirs}.pub", password=password)
    assert stat.S_IMODE(ours.stat().st_mode) == 0o600

    publish("site", "1", "--sign", theirs)
    manifest = tmp_path / "site/1/manifest.json"
    assert "release 1 digest" in minisign("-V", "-p", f"{theirs}.pub", "-m", manifest)
    their_id = theirs.with_suffix(".pub").read_text().split()[5].rjust(16, "0")
    assert their_id in fetch("site", "1", "--key", f"{theirs}.pub").stdout

    for legacy in ([], ["-l"])[: 1 if password else 2]:
        minisign("-S", *legacy, "-s", ours, "-m", manifest, password=password)
        assert json.loads(made.stdout)["id"] in fetch("site", "1", "--key", f"{ours}.pub").stdout


def test_keys_from_variables_and_as_text(keygen, publish, fetch, monkeypatch, tmp_path):
    (secret, public), (_, other) = keygen(), keygen("other")
    for number, text in enumerate([secret.read_text(), key_line(secret)]):
        monkeypatch.setenv("SECRET", text.replace("\n", "\r\n"))
        publish("site", number, "--sign", "env:SECRET")
    monkeypatch.setenv("PUBLIC", public.read_text())
    (tmp_path / "both").write_text(other.read_text() + public.read_text(), "utf-16")
    for source in ("env:PUBLIC", key_line(public), public.read_text(), "both"):
        fetch("site", "1", "--key", source)
    (tmp_path / "retired").write_text(f"# {key_line(public)}\n{key_line(other)}")
    assert "not trusted" in fetch("site", "1", "--key", "retired", status=1).stderr


def test_mistakes_with_keys_are_named_and_show_no_secret(
    keygen, publish, fetch, tablegen, monkeypatch, tmp_path
):
    secret, public = keygen()
    line = key_line(secret)
    monkeypatch.setenv("CUT", line[:-8])
    monkeypatch.setenv("SECRET", line)
    (tmp_path / "damaged").write_text(line[:100] + ("B" if line[100] == "A" else "A") + line[101:])
    signing = {
        public: "it is a public key",
        line: "command line",
        secret.read_text(): "command line",
        f"env:{line}": "command line",
        "env:CUT": "not a minisign secret key",
        "env:UNSET": "UNSET is empty or not set",
        base64.b64encode(secret.read_bytes()).decode(): "no file of that name",
        "": "empty",
        "absent": "cannot read it",
        "damaged": "damaged",
    }
    for source, cause in signing.items():
        said = publish("site", "1", "--sign", source, status=1).stderr
        assert cause in said
        assert line[80:100] not in said
        assert len(said) < 250
    unquoted = publish("site", "1", "--sign", *secret.read_text().split(), status=1)
    assert line[80:100] not in unquoted.stdout + unquoted.stderr
    assert not (tmp_path / "site").exists()
    publish("site", "1", "--sign", secret)
    checking = {secret: "secret key", line: "secret key", "env:SECRET": "secret key", "": "empty"}
    for source, cause in (checking | {"site/index.json": "not a minisign public key"}).items():
        said = fetch("site", "1", "--key", source, status=1).stderr
        assert cause in said
        assert line[80:100] not in said
    assert "never replaced" in tablegen("keygen", secret, "--no-password", status=1).stderr
    assert key_line(secret) == line


@pytest.mark.slow
def test_a_password_is_needed_and_never_shown(tmp_path, built):
    def tablegen(*arguments, password=None):
        env = {} if password is None else {"TABLEGEN_KEY_PASSWORD": password}
        return run("tablegen", *arguments, cwd=tmp_path, env=env)

    for password in (None, ""):
        assert "--no-password" in refusal(tablegen("keygen", "key", password=password))
    made = tablegen("keygen", "key", password="hush1")
    signing = ["publish", "site", "--version", "1", "--from", built(), "--sign", "key"]
    assert "TABLEGEN_KEY_PASSWORD" in refusal(tablegen(*signing))
    wrong, right = (tablegen(*signing, password=password) for password in ("hush2", "hush1"))
    assert "password is wrong" in refusal(wrong)
    assert right.returncode == 0
    assert not any("hush" in result.stdout + result.stderr for result in (made, wrong, right))


def test_a_projects_keys_apply_without_a_flag(keygen, publish, fetch, tablegen, tmp_path):
    (secret, public), (second, second_public), (third, _) = map(keygen, ["a", "b", "c"])
    project = tmp_path / "tablegen.toml"
    keys = f'trusted-keys = ["a.pub", "{key_line(second_public)}"]\n'
    project.write_text(keys)
    publish("site", "1", "--sign", secret)
    publish("site", "2", "--sign", second)
    assert "not listed" in publish("site", "3", "--sign", third, status=1).stderr
    assert "no --sign" in publish("site", "4", status=1).stderr
    assert not list(tmp_path.glob("site/[34]"))
    project.unlink()
    publish("site", "3", "--sign", third), publish("site", "4")
    project.write_text(keys)
    for version, status in [(1, 0), (2, 0), (3, 1), (4, 1)]:
        fetch("site", version, status=status)
        tablegen("verify", "site", "--version", version, status=status)
        tablegen("mirror", "site", "copy", "--version", version, status=status)
    fetch("site", "4", "--no-key")
    fetch("site", "2", "--key", public, status=1)

    table = '[tables.absent]\nrules = "absent.py"\n'
    project.write_text(keys + table)
    fetch("site", "1")
    for text in (
        table + keys,
        "[tables.a.layouts]\n" + keys,
        "trusted-keys = []",
        'trusted_keys = ["a.pub"]',
    ):
        project.write_text(text)
        assert "trusted-keys" in fetch("site", "4", status=1).stderr
    project.unlink()
    for text in (keys, keys + "[tool.tablegen.tables.standard]", "[tool.ruff]\n" + keys):
        (tmp_path / "pyproject.toml").write_text(text)
        assert "under [tool.tablegen]" in fetch("site", "4", status=1).stderr
    (tmp_path / "pyproject.toml").write_text("[tool.tablegen]\n" + keys)
    assert "not signed" in fetch("site", "4", status=1).stderr


def test_the_extra_is_named_and_needed_only_for_keys(built, tmp_path):
    def without_the_extra(*arguments):
        code = "import sys; sys.modules['minisign'] = None\n"
        code += "from pokerdat_io.launch import tablegen; tablegen()"
        return run("python", "-c", code, *arguments, cwd=tmp_path)

    assert without_the_extra("publish", "site", "--version", "1", "--from", built()).returncode == 0
    said = refusal(without_the_extra("fetch", "site", "--version", "1", "--key", "key.pub"))
    assert 'pip install ".[sign]"' in said


def packed(project):
    """The files of the project's sdist."""
    files = SdistBuilder(str(project)).recurse_included_files()
    return {Path(file.path).name for file in files}


@pytest.mark.parametrize("gitignore", [None, "*.log", "*.key\n", "!*key*\n"])
@pytest.mark.parametrize("name", ["release.key", "keys/#our [1] key"])
def test_git_does_not_stage_a_secret_key(tablegen, tmp_path, gitignore, name):
    git(tmp_path, "init")
    own = (tmp_path / name).with_name(".gitignore")
    if gitignore:
        own.parent.mkdir(exist_ok=True)
        own.write_text(gitignore)
    for key in (name, f"{name}2"):
        tablegen("keygen", key, "--no-password")
    keys = {file for file in staged(tmp_path) if not file.endswith(".gitignore")}
    assert keys == {f"{name}.pub", f"{name}2.pub"}
    assert not gitignore or own.read_text().startswith(gitignore)


@pytest.mark.parametrize("has_repository", [False, True])
@pytest.mark.parametrize("project", [".", "app"])
@pytest.mark.parametrize("name", ["release.key", "keys/#our [1] key"])
def test_no_sdist_holds_a_secret_key(tablegen, tmp_path, has_repository, project, name):
    key = tmp_path / project / name
    key.parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / project / "pyproject.toml").write_text('[project]\nname = "a"\nversion = "1"')
    (tmp_path / project / "private.log").touch()
    (tmp_path / ".gitignore").write_text("*.log")
    if has_repository:
        git(tmp_path, "init")
        (tmp_path / ".git/info/exclude").write_text("*.key\n")
    tablegen("keygen", f"{project}/{name}", "--no-password")
    assert packed(tmp_path / project) - {".gitignore"} == {"pyproject.toml", f"{key.name}.pub"}


def test_a_key_made_before_git_init_is_not_staged(tablegen, tmp_path):
    assert ".gitignore" in tablegen("keygen", "~/release.key", "--no-password").stdout
    git(tmp_path, "init")
    assert staged(tmp_path) == {".gitignore", "release.key.pub"}


def test_no_key_is_made_at_a_path_that_git_tracks(tablegen, tmp_path):
    git(tmp_path, "init")
    (tmp_path / "a.key").touch()
    staged(tmp_path)
    (tmp_path / "a.key").unlink()
    assert "outside the repository" in tablegen("keygen", "a.key", "--no-password", status=1).stderr
    assert not list(tmp_path.glob("a.key*"))


def test_a_mirror_replaces_a_signature_only_with_a_trusted_one(keygen, publish, fetch, tablegen):
    (theirs, their_public), (ours, our_public) = keygen("theirs"), keygen("ours")
    publish("site", "1", "--sign", theirs)
    tablegen("mirror", "site", "copy")
    publish("copy", "1", "--sign", ours)
    assert "keeps its own signature" in tablegen("mirror", "site", "copy").stderr
    tablegen("mirror", "site", "copy", "--key", our_public, status=1)
    fetch("copy", "1", "--key", our_public)
    assert "signature replaced" in tablegen("mirror", "site", "copy", "--key", their_public).stdout
    fetch("copy", "1", "--key", their_public)


def test_a_store_that_git_checked_out_with_crlf(keygen, publish, tablegen, tmp_path):
    (secret, public), (new, new_public) = keygen(), keygen("new")
    publish("site", "1", "--sign", secret)
    tablegen("mirror", "site", "copy")
    git(tmp_path / "site", "init")
    git(tmp_path / "site", "add", "-A")
    git(tmp_path / "site", "-c", "core.autocrlf=true", "checkout-index", "-a", "--prefix=../crlf/")
    before = files_in(tmp_path / "crlf")
    assert all(b"\r\n" in before[f"1/{name}"] for name in ("SHA256SUMS", "manifest.json"))
    tablegen("verify", "crlf", "--key", public)
    assert publish("crlf", "1", "--sign", secret).stdout.startswith("unchanged")
    assert tablegen("mirror", "crlf", "copy", "--key", public).stdout == "1: unchanged\n"
    assert files_in(tmp_path / "crlf") == before
    publish("crlf", "1", "--sign", new)
    shutil.copy(tmp_path / "crlf/1/manifest.json.minisig", tmp_path / "site/1")
    tablegen("verify", "site", "--key", new_public)
