"""Makes the package importable from the build tree, as links to its sources: stage.py FOLDER EXTENSION STAMP."""

import compileall
import os
import sys
from pathlib import Path


def stage(package: Path, extension: Path) -> None:
    sources = [path for path in (Path(__file__).resolve().parent / "atonce").iterdir() if path.name != "__pycache__"]
    wanted = {package / path.name: Path(os.path.relpath(path, package)) for path in [*sources, extension]}
    package.mkdir(parents=True, exist_ok=True)
    for link in package.iterdir():
        if link.is_symlink() and link.readlink() != wanted.get(link):
            link.unlink()
    for link, target in wanted.items():
        if not link.is_symlink():
            link.symlink_to(target)
    # A run's first call waits while the package is imported. `compile_dir` does not go through links to folders.
    for folder in (package, *(link for link in wanted if link.is_dir())):
        compileall.compile_dir(folder, quiet=1)


if __name__ == "__main__":
    stage(Path(sys.argv[1]).resolve() / "atonce", Path(sys.argv[2]).resolve())
    Path(sys.argv[3]).touch()
