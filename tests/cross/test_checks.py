"""The checks of `make cross` can fail."""

import copy
import sys

import pytest

from cross import comparing, compilers
from cross.steps import Failure, Log, call
from helpers import program

OURS = {
    "facts": {"platform": "linux-x86_64", "kernel": "avx2", "kernels": ["avx2"], "gil": True},
    "answers": {"equity": [0.5, 0.1 + 0.2], "table": "abc"},
}


def report(answers=None, **facts):
    theirs = copy.deepcopy(OURS)
    theirs["facts"] |= facts
    theirs["answers"] = answers or theirs["answers"]
    return theirs


def test_equal_answers_pass():
    assert not list(comparing.faults("windows", report(platform="win-amd64"), OURS))
    assert not list(comparing.faults("free-threaded", report(gil=False), OURS))


@pytest.mark.parametrize(
    ("target", "theirs", "fault"),
    [
        ("free-threaded", report(), "gil is True"),
        ("free-threaded", report(gil=False, kernel="python"), "C extension is not used"),
        ("free-threaded", report({"equity": [0.5, 0.3], "table": "abc"}, gil=False), "equity"),
        ("free-threaded", report({"equity": [0.5, 0.1 + 0.2]}, gil=False), "table: None there"),
        ("windows", report(), "platform is 'linux-x86_64'"),
        ("windows", report(platform="win-amd64", kernel="portable"), "kernel is 'portable'"),
        ("aarch64", report(platform="linux-aarch64"), "kernel is 'avx2'"),
    ],
)
def test_any_difference_is_a_fault(target, theirs, fault):
    assert fault in "\n".join(comparing.faults(target, theirs, OURS))


def test_a_failed_step_is_recorded_and_shown(capsys):
    log = Log("windows")
    with log.step("tests"):
        call(sys.executable, "-c", "raise SystemExit(str(6 * 7) + '!')")
    assert log.failures == ["windows: tests"]
    assert "42!" in capsys.readouterr().out


def compile_text(name, body, folder):
    compiler = compilers.COMPILERS[name]
    program(compiler.command[0])
    if name == "clang in the place of MSVC":
        program("x86_64-w64-mingw32-gcc")
        program("micromamba")
    else:
        compiler = compiler._replace(headers=list)
    (folder / "some.c").write_text(f"int some(int n);\nint some(int n)\n{{\n{body}\n}}\n")
    compilers.compile_each(compiler, [folder / "some.c"], folder)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "body", "complaint"),
    [
        ("gcc", "return ({ n; });", "ISO C forbids"),
        ("clang", "int unused; return n;", "unused"),
        ("gcc for i686", "long wide = n * 5000000000; return wide > 0;", "conversion"),
        ("clang in the place of MSVC", "int all[n]; return (int)sizeof all;", "variable length"),
        ("clang in the place of MSVC", "return __builtin_ctz((unsigned)n);", "poisoned"),
        ("clang in the place of MSVC", "__extension__ __int128 w = n; return !w;", "poisoned"),
        ("clang in the place of MSVC", "#ifdef _MSC_VER\n#error seen\n#endif\nreturn n;", "seen"),
    ],
)
def test_unportable_c_is_refused(tmp_path, name, body, complaint):
    with pytest.raises(Failure, match=f"error: .*{complaint}"):
        compile_text(name, body, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gcc", "clang in the place of MSVC"])
def test_gnu_c_behind_a_guard_is_allowed(tmp_path, name):
    body = """
    #ifdef __GNUC__
        return __builtin_ctz((unsigned)n);
    #else
        #include <intrin.h>
        unsigned long place;
        _BitScanForward(&place, (unsigned long)n);
        return (int)place;
    #endif"""
    compile_text(name, body, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("compiler", "unwanted"), [("i686-linux-gnu-gcc", "fmul"), ("aarch64-linux-gnu-gcc", "fmadd")]
)
def test_the_flags_round_every_step_to_a_double(tmp_path, compiler, unwanted):
    """The x87 and a fused multiply-add do not, and they are what these compilers would choose."""
    (tmp_path / "some.c").write_text("void some(double *x) { x[0] = x[0] * x[1] + x[2]; }")
    to_assembly = [program(compiler), "-O2", "-S", "-o", "-", tmp_path / "some.c"]
    assert unwanted in call(*to_assembly)
    assert unwanted not in call(*to_assembly, *compilers.BUILD.gnu_flags([compiler]))
