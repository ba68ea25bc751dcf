"""Builds a wheel with scripts/wheel, and uses it in a new Debian system that has only Python. Needs root.

That system is a folder made by mmdebstrap. It shares this one's network, so it reaches the tests' loopback servers.
"""

import json
import os
import platform
import re
import shutil
import ssl
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from textwrap import dedent

import pytest

from support.paths import ROOT
from support.postgres import PASSWORD
from support.process import run
from support.provider import Provider
from support.terminal import Terminal

pytestmark = [pytest.mark.packaging, pytest.mark.skipif(os.geteuid() != 0, reason="only root can enter a new system")]

BUILD_SECONDS = 900
ATONCE, PYTHON = "/venv/bin/atonce", "/venv/bin/python3"
DEBIAN_CERTIFICATES = "etc/ssl/certs/ca-certificates.crt"
# All that the wheel may expect of the system.
SYSTEM_LIBRARIES = re.compile(r"(ld-linux.*|libc|libm|libresolv|libz)\.so\.\d")


class System:
    def __init__(self, folder):
        self.folder = folder

    def words(self, *command, **variables):
        settings = [f"{name}={value}" for name, value in {"PATH": "/usr/bin", "LANG": "C.UTF-8", **variables}.items()]
        return ["unshare", "--mount-proc", f"--root={self.folder}", "--wd=/root", "env", "-i", *settings, *command]

    def run(self, *command, status=0, **variables):
        return run(*self.words(*command, **variables), status=status)

    def write(self, name, text):
        (self.folder / "root" / name).write_text(dedent(text))
        return name


def make_system(folder):
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    mirrors = run("apt-get", "indextargets", "--format=$(REPO_URI)", "Label: Debian", f"Codename: {release}").stdout
    options = ["--variant=essential", "--include=python3-venv", "--dpkgopt=force-unsafe-io"]
    run("mmdebstrap", *options, release, folder, mirrors.split()[0], timeout=BUILD_SECONDS)
    system = System(folder)
    system.run("python3", "-m", "venv", "/venv")
    return system


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The wheel and the system, which are made at the same time."""
    folder = tmp_path_factory.mktemp("wheel")
    with ThreadPoolExecutor() as pool:
        system = pool.submit(make_system, folder / "system")
        run(ROOT / "scripts/wheel", folder / "dist", "/usr/bin/python3", timeout=BUILD_SECONDS)
    (wheel,) = (folder / "dist").iterdir()
    yield wheel, system.result()
    shutil.rmtree(folder / "system")


@pytest.fixture(scope="module")
def wheel(made):
    return made[0]


@pytest.fixture(scope="module")
def system(made):
    wheel, system = made
    assert not [*system.folder.glob("usr/bin/*cc"), *system.folder.glob("usr/lib/*/libglib*")]
    assert not [*system.folder.glob("usr/lib/*/libcurl*"), *system.folder.glob("usr/lib/*/libpq*")]
    shutil.copy(wheel, system.folder / "root")
    system.run(PYTHON, "-m", "pip", "install", "--no-index", wheel.name)
    return system


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificate")
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out cert"
    run("openssl", *options.split(), "-addext", "subjectAltName=IP:127.0.0.1", cwd=folder)
    return folder / "cert"


@pytest.fixture
def server(certificate):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, certificate.with_name("key"))
    with Provider(tls) as provider:
        provider.variables = {"OPENAI_BASE_URL": provider.url, "OPENAI_MODEL": "small"}
        yield provider


@pytest.fixture
def trust(system, certificate):
    """Makes the server's certificate the system's only one, and keeps it in the given place."""
    usual, aside = system.folder / "etc/ssl/certs", system.folder / "etc/ssl/aside"
    usual.rename(aside)
    added = []

    def keep_in(place):
        added.append(system.folder / place)
        added[-1].parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(certificate, added[-1])

    yield keep_in
    for path in added:
        path.unlink()
    aside.replace(usual)


def test_it_needs_of_the_system_only_the_c_library_and_zlib(wheel, tmp_path):
    assert "-manylinux_" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    binaries = [path for path in tmp_path.rglob("*") if path.is_file() and path.read_bytes().startswith(b"\x7fELF")]
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "--dynamic", *binaries).stdout))
    brought = {path.name for path in (tmp_path / "atonce.libs").iterdir()}
    assert [name for name in needed - brought if not SYSTEM_LIBRARIES.fullmatch(name)] == []
    assert brought - needed == {"libatonce-curl.so", "libatonce-pq.so"}


def test_each_library_has_its_licence(system):
    (packages,) = system.folder.glob("venv/lib/*/site-packages")
    (licences,) = packages.glob("atonce-*.dist-info/licenses")
    sections = re.findall(r"^(\S+), from the source \S+=\S+\n((?: +\S+\n)+)", (licences / "NOTICE").read_text(), re.M)
    listed = {name for _, names in sections for name in names.split()}
    assert listed == {path.name for path in (packages / "atonce.libs").iterdir() if "libatonce" not in path.name}
    for package, _ in sections:
        terms = (licences / "libraries" / f"{package}.copyright").read_text()
        assert "copyright" in terms.lower()
        for name in re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", terms):
            assert (licences / "common" / name).is_file()


def test_typed_haskell_with_library_modules(system):
    program = """
    import qualified Data.Map as Map
    import Data.List (sort)

    class Sized a where size :: a -> Integer
    instance Sized Bool where size _ = 2 ^ 70

    main = print (Map.toList (Map.fromListWith (+) [(c, size True) | c <- sort "aba"]))
    """
    assert system.run(ATONCE, "run", system.write("a.hs", program)).stdout == f"[('a',{2**71}),('b',{2**70})]\n"
    wrong = system.write("wrong.hs", "main = print (not 'a')")
    assert "found a character" in system.run(ATONCE, "run", wrong, status=1).stderr


def test_rec(system):
    program = """\
    REC-SPEC Peano
    SORTS
      Nat
    CONS
      d0 : -> Nat
      s : Nat -> Nat
    OPNS
      plus : Nat Nat -> Nat
    VARS
      N M : Nat
    RULES
      plus(d0, N) -> N
      plus(s(N), M) -> s(plus(N, M))
    EVAL
      plus(s(d0), s(d0))
    END-SPEC
    """
    assert system.run(ATONCE, "run", system.write("a.rec", program)).stdout == "s(s(d0))\n"


def test_prolog(system):
    program = system.write("a.pl", "joined([], Y, Y).\njoined([H|X], Y, [H|Z]) :- joined(X, Y, Z).\n")
    assert system.run(ATONCE, "run", program, "-e", "joined(X, [b], [a, b])").stdout == "X = [a]\n"


def test_the_repl_edits_lines(system):
    with Terminal(*system.words(ATONCE, "repl", TERM="xterm")) as terminal:
        terminal.expect_editor("> ")
        terminal.type("11 * 11\x011\n")  # Ctrl-A goes to the start of the line
        terminal.expect("1221")


STORED = f"""
import os, sqlite3, subprocess, sys
from atonce import pure

@pure
def square(n):
    return n * n

print(square(0))
own = sqlite3.connect("a.db")
own.execute("SELECT count(*) FROM entries").fetchall()
own.close()
subprocess.run(["{ATONCE}", "store", "info", "a.db"], check=True, capture_output=True)
print([square(n) for n in range(1, 5)], flush=True)
if sys.argv[1:]:
    os.kill(os.getpid(), 9)
"""


def test_python_with_a_store_that_its_own_sqlite_also_opens(system):
    """The wheel's SQLite and Python's are two copies. If they missed each other's locks, answers would be lost."""
    command = [ATONCE, "run", system.write("stored.py", STORED), "--store", "a.db", "--stats", "stats.json"]
    assert system.run(*command, "--", "die", status=-9).stdout == "0\n[1, 4, 9, 16]\n"
    assert system.run(*command).stdout == "0\n[1, 4, 9, 16]\n"
    assert json.loads((system.folder / "root/stats.json").read_text())["calls"] == 0


@pytest.mark.parametrize(
    "place", [DEBIAN_CERTIFICATES, "etc/pki/tls/certs/ca-bundle.crt", "etc/ssl/ca-bundle.pem", "etc/ssl/cert.pem"]
)
def test_https_from_both_languages_trusts_the_systems_certificates(system, server, trust, place):
    trust(place)
    assert system.run(ATONCE, "run", "-e", 'llm "a"', **server.variables).stdout == '"A #1"\n'
    program = system.write("chat.py", "from atonce import ai\nprint(ai.chat('b'))")
    assert system.run(ATONCE, "run", program, **server.variables).stdout == "B #2\n"


def test_https_refuses_a_server_that_the_system_does_not_trust(system, server):
    assert "certificate" in system.run(ATONCE, "run", "-e", 'llm "a"', status=1, **server.variables).stderr
    assert not server.requests


BESIDE_PYTHONS_OWN = """
import ctypes, os, re, ssl, urllib.request
from atonce import ai

def loaded():
    return set(re.findall(r"/atonce.libs/lib(curl|pq|ssl)-", open("/proc/self/maps").read()))

def ask_with_pythons_ssl():
    body = b'{"model": "small", "messages": [{"role": "user", "content": "own"}]}'
    return urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body).status

print(ask_with_pythons_ssl(), sorted(loaded()))
print(ai.chat("a"), ask_with_pythons_ssl(), sorted(loaded()))
try:
    ctypes.CDLL("libcurl.so.4")
except OSError:
    print("hidden")
"""


def test_libraries_load_on_demand_and_keep_apart_from_pythons_own(system, server, certificate):
    variables = {**server.variables, "SSL_CERT_FILE": system.write("cert.pem", certificate.read_text())}
    lines = system.run(PYTHON, system.write("own.py", BESIDE_PYTHONS_OWN), **variables).stdout.splitlines()
    assert lines == ["200 []", "A #2 200 ['curl', 'ssl']", "hidden"]


def test_the_command_starts_without_python_and_without_those_libraries(system):
    loaded = system.run(ATONCE, "run", "-e", "1", LD_DEBUG="files").stderr
    assert "libgmp-" in loaded
    assert not re.search("libcurl|libpq|libssl|transferring control: .*python", loaded)


def test_the_package_and_the_command_use_a_store_on_postgresql(system, postgres):
    """The password is checked by SCRAM, as most servers do it, which needs the wheel's own OpenSSL."""
    postgres.sql(f"SET password_encryption = 'scram-sha-256'; CREATE ROLE ada SUPERUSER LOGIN PASSWORD '{PASSWORD}'")
    store = postgres.new_store().but(user=f"ada:{PASSWORD}")
    program = system.write("draw.py", "import atonce, random\nprint(atonce.pure(lambda: random.random())())")
    first, again = (system.run(ATONCE, "run", program, "--store", store) for _ in range(2))
    assert (again.stdout, again.stderr) == (first.stdout, "")
    assert "1 entry" in system.run(ATONCE, "store", "info", store).stdout


@pytest.mark.parametrize(
    ("option", "command"),
    [("--prefix=/usr", "/usr/local/bin/atonce"), ("--target=/target", "/target/bin/atonce")],
    ids=["system", "target"],
)
def test_the_command_finds_its_libraries_outside_a_virtual_environment(system, wheel, option, command):
    (pip,) = system.folder.glob("usr/share/python-wheels/pip-*.whl")
    install = ["python3", Path("/", pip.relative_to(system.folder), "pip"), "install", "--no-index", "--no-compile"]
    system.run(*install, "--break-system-packages", option, wheel.name)
    assert system.run(command, "run", "-e", "2 ^ 70").stdout == f"{2**70}\n"
