"""Installs with meson into a folder of the test's own, and uses nothing but what lands there."""

import sys

import pytest

from support.paths import EXAMPLES, ROOT
from support.process import run

pytestmark = pytest.mark.packaging

CLEAN = {"PYTHONPATH": None, "VIRTUAL_ENV": None}
BUILD_SECONDS = 900


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    build = ROOT / "build-install"
    settings = [f"--prefix={folder}", "--libdir=lib", "-Dtests=false", f"-Dpython={sys.executable}"]
    run("meson", "setup", *(["--wipe"] if build.exists() else []), *settings, build, ROOT)
    run("meson", "install", "-C", build, timeout=BUILD_SECONDS)
    return folder


def test_the_command_runs_haskell_and_python(prefix, write):
    assert run(prefix / "bin/atonce", "run", "-e", "sum [1 .. 100]", env=CLEAN).stdout == "5050\n"
    script = write("a.py", "import atonce\nprint(atonce.__file__)")
    assert run(prefix / "bin/atonce", "run", script, env=CLEAN).stdout.startswith(f"{prefix}/")


def test_man_finds_the_page(prefix):
    assert "atonce compare FILE" in run("man", "atonce", env={"MANPATH": prefix / "share/man"}).stdout


def test_bash_finds_the_completion(prefix):
    script = "source /usr/share/bash-completion/bash_completion; _completion_loader atonce; complete -p atonce"
    assert "-F _atonce " in run("bash", "-c", script, env={"XDG_DATA_DIRS": prefix / "share"}).stdout


@pytest.mark.parametrize("compiler", [["cc"], ["c++", "-xc++"]], ids=["c", "c++"])
def test_the_example_builds_with_pkg_config_and_runs(prefix, tmp_path, compiler):
    flags = run("pkg-config", "--cflags", "--libs", "atonce", env={"PKG_CONFIG_LIBDIR": prefix / "lib/pkgconfig"})
    source = EXAMPLES / "embedding/embed.c"
    run(*compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", source, *flags.stdout.split(), "-o", tmp_path / "embed")
    lines = run(tmp_path / "embed", env={"LD_LIBRARY_PATH": prefix / "lib"}).stdout.splitlines()
    assert (lines[0], lines[-2:]) == ("FIB 10 IS 55", ["FIB 80 IS 23416728348467685", "8 calls"])


def test_the_library_exports_only_what_its_header_declares(prefix):
    header = (prefix / "include/atonce.h").read_text()
    exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", prefix / "lib/libatonce.so")
    assert [name for name in exported.stdout.split() if f"{name}(" not in header] in ([], ["_end"])  # the linker's
