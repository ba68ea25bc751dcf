"""Makes a manylinux wheel that brings its own libraries out of a plain one: bundle.py WHEEL FOLDER.

auditwheel copies the libraries in, under names that no other copy in a process has, and chooses the tag. This adds
what it would leave out: GLib, the libraries that are loaded on demand, a command that starts without Python, and the
licences.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from auditwheel import policy
from auditwheel.libc import Libc
from auditwheel.main import main as auditwheel
from auditwheel.tools import dir2zip, zip2dir
from auditwheel.wheeltools import rewrite_record

from licences import write_licences

LIBRARIES = "atonce.libs"

# The engine opens these with dlopen, which auditwheel cannot see. Each gets a stub: an empty library that is linked to
# it. The engine opens the stub by its fixed name, and finds the real library's functions through it.
STUBS = {"libatonce-curl.so": "-lcurl", "libatonce-pq.so": "-lpq"}

# manylinux lets a wheel expect these of the system, but small systems lack them.
NOT_ON_EVERY_SYSTEM = {"libglib-2.0.so.0", "libgobject-2.0.so.0"}

# Where installers put packages, as seen from the folder where they put commands.
PACKAGE_FOLDERS = [
    "../lib/python{version}/site-packages",
    "../lib64/python{version}/site-packages",
    "../lib/python{version}/dist-packages",
    "../lib/python3/dist-packages",
    "..",  # pip install --target
]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def pack(tree: Path, wheel: Path, compression: int) -> None:
    rewrite_record(tree)
    dir2zip(tree, wheel, compression, None)


def repair(wheel: Path, scratch: Path) -> Path:
    """Runs auditwheel, with a policy that expects less of the system than manylinux does."""
    policies = json.loads(policy._POLICY_JSON_MAP[Libc.GLIBC].read_text())
    for each in policies:
        each["lib_whitelist"] = [name for name in each["lib_whitelist"] if name not in NOT_ON_EVERY_SYSTEM]
    policy._POLICY_JSON_MAP[Libc.GLIBC] = scratch / "policy.json"
    policy._POLICY_JSON_MAP[Libc.GLIBC].write_text(json.dumps(policies))

    sys.argv = ["auditwheel", "repair", "--zip-compression-level=0", f"--wheel-dir={scratch / 'repaired'}", str(wheel)]
    if auditwheel():
        sys.exit(f"auditwheel could not repair {wheel.name}")
    (repaired,) = (scratch / "repaired").iterdir()
    return repaired


def bundle(plain: Path, folder: Path, scratch: Path) -> Path:
    before, after = scratch / "before", scratch / "after"
    zip2dir(plain, before)
    (command,) = (path.relative_to(before) for path in before.glob("*.data/scripts/atonce"))
    run("strip", before / command, *before.glob("atonce/*.so"))
    (before / LIBRARIES).mkdir()
    for name, library in STUBS.items():
        run("cc", "-shared", "-s", "-xc", "/dev/null", "-Wl,--no-as-needed", library, "-o", before / LIBRARIES / name)
    # auditwheel would put a Python script in the command's place, and each run would wait for an interpreter to start.
    (before / command).rename(before / LIBRARIES / "atonce")
    pack(before, scratch / plain.name, compression=0)

    repaired = repair(scratch / plain.name, scratch)
    zip2dir(repaired, after)
    (after / command).parent.mkdir(parents=True, exist_ok=True)
    (after / LIBRARIES / "atonce").rename(after / command)
    version = plain.name.split("-")[2].replace("cp3", "3.")
    places = [f"$ORIGIN/{place.format(version=version)}/{LIBRARIES}" for place in PACKAGE_FOLDERS]
    run("patchelf", "--force-rpath", "--set-rpath", ":".join(places), after / command)

    (metadata,) = after.glob("*.dist-info")
    write_licences([path for path in (after / LIBRARIES).iterdir() if path.name not in STUBS], metadata / "licenses")
    pack(after, folder / repaired.name, compression=6)
    return folder / repaired.name


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        print(bundle(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), Path(temporary)))
