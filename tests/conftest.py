"""`make bench AGAINST=` loads this file with an earlier release, which has other private names.

So a fixture imports those that it needs itself.
"""

import importlib.util
import os
import sys

import pytest

import pokerdat

# Each of the many short processes would otherwise start threads that only spin.
os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path):
    monkeypatch.delenv("POKERDAT_PATH", raising=False)
    monkeypatch.setenv("POKERDAT_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def native():
    if importlib.util.find_spec("pokerdat._native") is None:
        if os.environ.get("POKERDAT_REQUIRE_EXTENSION"):
            pytest.fail("the C extension was not built")
        pytest.skip("the C extension was not built")
    return importlib.import_module("pokerdat._native")


def usable_kernels():
    """Without the extension, the fixture `native` says what becomes of the portable kernel."""
    extension = sys.modules.get("pokerdat._native")
    return [*getattr(extension, "KERNELS", ["portable"]), "python"]


@pytest.fixture(params=usable_kernels())
def kernel(request, monkeypatch):
    if request.param != "python":
        request.getfixturevalue("native")
    elif os.environ.get("POKERDAT_TEST_EMULATOR") == "qemu":
        pytest.skip("the python kernel is slow to emulate; its answers are compared there instead")
    monkeypatch.setenv("POKERDAT_KERNEL", request.param)
    return request.param


@pytest.fixture(scope="session")
def standard_content():
    from helpers import made

    return made("standard")


@pytest.fixture(scope="session")
def prime_file(tmp_path_factory):
    from helpers import made, write

    return write(made("prime"), tmp_path_factory.mktemp("prime") / "poker-prime.dat")


@pytest.fixture(scope="session")
def small_content():
    from helpers import SMALL_RULES
    from pokerdat_gen.tables.evaluator.layouts import evaluator_content

    layouts = {"hash": SMALL_RULES.sizes, "machine": (3, 5, 7), "prime": (5,)}
    return evaluator_content(SMALL_RULES, layouts)


@pytest.fixture(scope="session")
def cases(tmp_path_factory):
    """The folder of the conformance cases."""
    from conformance.cases import write_cases

    folder = tmp_path_factory.mktemp("conformance")
    write_cases(folder)
    return folder


@pytest.fixture(scope="session")
def loaded():
    return {}


@pytest.fixture
def evaluator(kernel, loaded, request):
    """Load a layout of the standard rules on the kernel under test, once for the whole run."""

    def load(layout):
        if (kernel, layout) not in loaded:
            path = request.getfixturevalue("prime_file") if layout == "prime" else None
            loaded[kernel, layout] = pokerdat.load(path, layout=layout)
        assert loaded[kernel, layout].info.kernel == kernel
        return loaded[kernel, layout]

    return load


@pytest.fixture
def poker(evaluator):
    return evaluator("hash")


@pytest.fixture(params=["hash", "machine", "prime"])
def any_layout(request, evaluator):
    return evaluator(request.param)
