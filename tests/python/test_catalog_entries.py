"""How the catalog comes into a process, with a small package in place of a real library."""

import json

import pytest

CLIENT = """
class Client:
    def chat(self, model, messages):
        return messages

    def generate(self, engine):
        return engine
"""
SCRIPT = """
import json
from ollama._client import Client
from atonce import _catalog

Client().chat("m", "a"), Client().generate("m")
print(json.dumps(_catalog.skipped()))
"""


def run_with_package(atonce, write, folder, *flags):
    write(f"{folder}/ollama/_client.py", CLIENT)
    packages = write(f"{folder}/ollama/__init__.py", "").parents[1]
    script = write("a.py", f"import sys; sys.path.insert(0, {str(packages)!r})\n{SCRIPT}")
    stats = script.with_name("stats.json")
    skipped = json.loads(atonce("run", script, "--stats", stats, *flags).stdout)
    return json.loads(stats.read_text())["calls"], skipped


def test_an_entry_that_does_not_fit_is_skipped_and_the_others_hold(atonce, write):
    calls, skipped = run_with_package(atonce, write, "site-packages")
    assert calls == 1
    assert "no parameter 'model'" in skipped["ollama._client.Client.generate"]
    assert skipped["ollama._client.Client.embed"] == "this release has no such function"


@pytest.mark.parametrize(("folder", "flags"), [("site-packages", ["--no-catalog"]), ("own", [])])
def test_nothing_is_annotated_without_the_catalog_or_in_the_users_own_package(atonce, write, folder, flags):
    assert run_with_package(atonce, write, folder, *flags) == (0, {})


def test_a_script_without_these_libraries_loads_none_of_the_entries(atonce, write):
    script = write("a.py", "import sys, json; print([name for name in sys.modules if 'atonce._catalog.' in name])")
    assert atonce("run", script).stdout == "[]\n"
