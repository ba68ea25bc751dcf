"""The catalog against the real libraries. Importing one takes seconds, so each has one program of many scenarios."""

import ast
import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.models import Models

pytestmark = pytest.mark.long

PROGRAMS = Path(__file__).parent / "programs"
NEEDS = {"genai": ["google", "google.genai"], "http": ["requests", "httpx"], "langchain": ["langchain_openai"]}


def scenarios():
    for path in sorted(PROGRAMS.glob("on_*.py")):
        library = path.stem.removeprefix("on_")
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.FunctionDef) and any(isinstance(each, ast.Call) for each in node.decorator_list):
                yield library, node.name


def reports_of(library):
    with Models() as server:
        command = [sys.executable, PROGRAMS / f"on_{library}.py"]
        done = subprocess.run(command, env=server.environment(), capture_output=True, text=True, timeout=300)
    reports = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    return {report["name"]: report for report in reports}, done.stderr


def faults_in(report):
    ahead, plain = report["ahead"], report["plain"]
    checks = {
        "it fails in order": isinstance(plain["result"], dict) and "raised" in plain["result"],
        "its result differs": ahead["result"] != plain["result"],
        "its requests differ": sorted(ahead["asked"]) != sorted(plain["asked"]) and not report.get("may_waste"),
        "it overlaps without the catalog": "rounds" in report and plain["most_in_flight"] > 1,
        "an entry does not fit": report["skipped"],
        "it takes more rounds": ahead["rounds"] > report.get("rounds", ahead["rounds"]),
        "nothing was refused": report.get("is_crowded") and not ahead["refused"],
    }
    if (reason := report.get("reason")) is not None:
        checks["it is out of order"] = ahead["asked"] != plain["asked"] or ahead["most_in_flight"] > 1
        checks["the reason is not given"] = reason not in " ".join(report["kept_in_order"].values())
    if "resumed" in report:
        checks["a store changes it"] = not report["stored"]["result"] == report["resumed"]["result"] == plain["result"]
        checks["it asks again when resumed"] = report["resumed"]["asked"]
    return [fault for fault, is_there in checks.items() if is_there]


@pytest.mark.parametrize("library", sorted({library for library, _ in scenarios()}))
def test_scenarios(library):
    if not all(map(find_spec, NEEDS.get(library, [library]))):
        pytest.skip(f"{library} is not installed")
    reports, errors = reports_of(library)
    assert list(reports) == [name for each, name in scenarios() if each == library], errors
    faults = {name: found for name, report in reports.items() if (found := faults_in(report))}
    assert not faults, "\n".join(f"{name}: {faults[name]}\n{reports[name]}" for name in faults)
