"""Where the tests find the project and its build. ATONCE_BUILD names another build directory."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
BUILD = Path(os.environ.get("ATONCE_BUILD", ROOT / "build")).resolve()
COMMAND = BUILD / "atonce"
PACKAGES = BUILD / "python"
SANITIZED = "ASAN_OPTIONS" in os.environ  # set by scripts/sanitizer-options
