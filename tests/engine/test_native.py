"""Machine code, as a user meets it. native_test.c compares it with the interpreter."""

import ctypes
import json
import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="other processors only interpret")

PROGRAM = """
collatz :: Int -> Int -> Int
collatz 1 steps = steps
collatz n steps = steps `seq` collatz (if even n then n `div` 2 else 3 * n + 1) (steps + 1)

spin :: Double -> Double
spin x = x `seq` spin (x + 1)

main = do
  print (maximum [collatz n 0 | n <- [1 .. 3000]])
  readFile "/proc/self/maps" >>= putStr
"""
# Runs a command after prctl(PR_SET_MDWE), which forbids making memory executable.
REFUSING = "import ctypes, os, sys; ctypes.CDLL(None).prctl(65, 1, 0, 0, 0); os.execv(sys.argv[1], sys.argv[1:])"
PR_GET_MDWE = 66


@pytest.fixture
def program(write):
    return write("collatz.hs", PROGRAM)


def has_machine_code(output):
    answer, *lines = output.splitlines()
    assert answer == "216"
    mappings = [line.split() for line in lines]
    assert not [fields for fields in mappings if "wx" in fields[1]]
    return any(fields[1] == "r-xp" and len(fields) == 5 for fields in mappings)


def test_hot_functions_are_compiled_into_pages_that_cannot_be_written(atonce, program):
    assert has_machine_code(atonce("run", program).stdout)


def test_no_native_only_interprets(atonce, program):
    assert not has_machine_code(atonce("run", program, "--no-native").stdout)


@pytest.mark.skipif(ctypes.CDLL(None).prctl(PR_GET_MDWE, 0, 0, 0, 0) < 0, reason="needs Linux 6.3")
def test_a_system_that_refuses_executable_memory_interprets(atonce, program):
    command = atonce("--version").args[0]
    done = subprocess.run(
        [sys.executable, "-c", REFUSING, command, "run", program], capture_output=True, text=True, check=True
    )
    assert not has_machine_code(done.stdout)


@pytest.mark.parametrize("flags", [[], ["--no-native"]])
def test_a_compiled_loop_stops_at_the_limit_on_steps(atonce, program, tmp_path, flags):
    stats = tmp_path / "stats.json"
    atonce("run", program, "-e", "spin 0", "-s", "lazy", "--max-steps", "100000", "--stats", stats, *flags, status=3)
    assert json.loads(stats.read_text())["steps"] == 100000


def test_perf_is_told_the_names(atonce, program):
    source = program.read_text().replace('readFile "/proc/self/maps"', 'readFile "/proc/self/stat"')
    program.write_text(source)
    process = atonce("run", program, env={"ATONCE_PERF_MAP": "1"}).stdout.split()[1]
    path = Path(f"/tmp/perf-{process}.map")
    names = path.read_text()
    path.unlink()
    assert re.search(r"^[0-9a-f]+ [0-9a-f]+ collatz$", names, re.MULTILINE)
