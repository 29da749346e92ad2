"""Other platforms' Pythons and packages, through the usual clients, into artifacts/cross/."""

import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from filelock import FileLock

from helpers import ROOT

from .steps import FOLDER, call

# The system's hooks would act on the system's own cache of packages.
_APT_SETTINGS = """
APT::Architecture "{architecture}";
#clear APT::Architectures;
APT::Architectures {{ "{architecture}"; }};
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
APT::Sandbox::User "root";
Dir::State "{state}";
Dir::State::status "{state}/status";
Dir::Cache "{state}";
"""


def debian(architecture, *packages):
    """A root folder with these packages and all that they need. Nothing is installed."""

    def fetch(root):
        with tempfile.TemporaryDirectory() as temporary:
            state = Path(temporary)
            for name in ("lists/partial", "archives/partial"):
                (state / name).mkdir(parents=True)
            (state / "status").touch()
            settings = _APT_SETTINGS.format(architecture=architecture, state=state)
            (state / "apt.conf").write_text(settings)
            apt = ["apt-get", "-qq", "--config-file", state / "apt.conf"]
            call(*apt, "update")
            call(*apt, "install", "--download-only", "--no-install-recommends", *packages)
            root.mkdir()
            for archive in state.glob("archives/*.deb"):
                call("dpkg-deb", "--extract", archive, root)

    return _kept(f"debian-{architecture}", packages, fetch)


def conda(platform, *packages):
    def fetch(prefix):
        channel = ["--override-channels", "--channel", "conda-forge"]
        call(
            "micromamba", "create", "-qy", "-p", prefix, "--platform", platform, *channel, *packages
        )

    return _kept(f"conda-{platform}", packages, fetch)


def wheels(platforms, python_version, *more):
    """A folder with what pokerdat needs in order to be built, installed, run and tested."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    needed = [*project["project"]["dependencies"], *project["build-system"]["requires"]]
    needed += ["pip", "pytest", *more]
    options = [f"--platform={platform}" for platform in platforms]
    options += [f"--python-version={python_version}", "--only-binary=:all:"]

    def fetch(folder):
        call(sys.executable, "-m", "pip", "install", "-q", "--target", folder, *options, *needed)

    return _kept(f"wheels-{platforms[0]}", [*options, *needed], fetch)


def _kept(name, request, fetch):
    """The folder is fetched again if the request has changed, or the last fetch did not finish."""
    folder = FOLDER / "fetched" / name
    receipt, wanted = folder.with_name(f"{name}.txt"), "\n".join(request)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{name}.lock")):
        if not (folder.exists() and receipt.exists() and receipt.read_text() == wanted):
            receipt.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            fetch(folder)
            receipt.write_text(wanted)
    return folder
