"""Gathers the licences of a wheel's libraries from the Debian packages that they were copied from."""

import hashlib
import platform
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

COMMON = Path("/usr/share/common-licenses")

NOTICE = """\
Libraries that this wheel brings

atonce is under the MIT licence. The libraries in atonce.libs/ are not: each is under the terms in
libraries/PACKAGE.copyright, beside this file. Those that name {common}/ mean the texts in common/.

Each is the shared library of the {system} package listed below. Only its name, the names of the
libraries that it needs, and the path on which it looks for them were changed, by auditwheel.

Several are under the GNU Lesser General Public License. All are linked dynamically, so you may put a build of your own
in the place of any, under the same file name. `apt-get source SOURCE=VERSION` on that system gives the source of each,
and `scripts/wheel` in atonce's source makes this wheel from the packages that are installed.
"""


def ask_dpkg(*arguments: str) -> str:
    return subprocess.run(["dpkg-query", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def find_packages(libraries: list[Path]) -> dict[str, list[str]]:
    """Groups the libraries' names by package. auditwheel has put the start of the original's SHA-256 in each name."""
    originals = {re.sub(r"-[0-9a-f]{8}\.", ".", path.name, count=1): path.name for path in libraries}
    packages = defaultdict(list)
    for line in sorted(ask_dpkg("--search", "*/lib*.so.*").splitlines()):
        package, _, file = line.partition(": ")
        name = originals.get(Path(file).name)
        if name and f"-{hashlib.sha256(Path(file).read_bytes()).hexdigest()[:8]}." in name:
            packages[package].append(originals.pop(Path(file).name))
    if originals:
        raise LookupError(f"the licence is unknown, because no package installed these copies: {', '.join(originals)}")
    return packages


def write_licences(libraries: list[Path], folder: Path) -> None:
    (folder / "libraries").mkdir(parents=True)
    # The copyright files give the long licences only by name, and the LGPL version 3 adds to the GPL.
    shutil.copytree(COMMON, folder / "common")
    sections = [NOTICE.format(common=COMMON, system=platform.freedesktop_os_release()["PRETTY_NAME"])]
    packages = find_packages(libraries)
    columns = "${binary:Package} ${Package} ${source:Package}=${source:Version}\n"
    for line in ask_dpkg("--show", f"--showformat={columns}", *packages).splitlines():
        package, name, source = line.split()
        shutil.copyfile(f"/usr/share/doc/{name}/copyright", folder / "libraries" / f"{name}.copyright")
        sections.append(f"{name}, from the source {source}\n" + "".join(f"    {each}\n" for each in packages[package]))
    (folder / "NOTICE").write_text("\n".join(sections))
