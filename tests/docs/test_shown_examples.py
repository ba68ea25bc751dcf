"""Runs what the README and the manual show, and compares the output.

In a `console` block each `$ ` line is a command, and the lines after it are its output. In that output `...` stands
for anything, a number with a decimal point for any such number, and a run of spaces for any other. A block whose first
line is a comment that holds only a file's name is saved under that name. The blocks of a page share a folder.
Model calls go to a server on loopback. A script on the `openai` package is not run where that is not installed.
"""

import os
import re
import shlex
import shutil
import sys
from importlib.util import find_spec
from textwrap import dedent

import pytest

from support.paths import BUILD, COMMAND, EXAMPLES, ROOT
from support.process import run
from support.provider import together

BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:--|#|//|%) ([\w./-]+\.\w+)\n")
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PAGES = [
    page for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))] if "```console" in page.read_text()
]


def tidy(text):
    lines = (" ".join(line.split()) for line in text.strip().splitlines())
    return "".join(re.sub(r"\d+\.\d+", "0.0", line) + "\n" for line in lines)


def matches(shown, printed):
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else ".*?".join(map(re.escape, line.split("..."))) + "\n"
        for line in tidy(shown).splitlines()
    )
    return re.fullmatch(pattern, tidy(printed)) is not None


@pytest.fixture
def shell(tmp_path):
    folder, tools = tmp_path / "work", tmp_path / "bin"
    shutil.copytree(EXAMPLES, folder / "examples")
    (folder / "docs").symlink_to(ROOT / "docs")
    (folder / "build").symlink_to(BUILD)
    tools.mkdir()
    for name, target in {"atonce": COMMAND, "python": sys.executable, "python3": sys.executable}.items():
        (tools / name).write_text(f'#!/bin/sh\nexec {shlex.quote(str(target))} "$@"\n')
        (tools / name).chmod(0o755)
    variables = {"PATH": f"{tools}:{os.environ['PATH']}", "PYTHONUNBUFFERED": "1"}

    def execute(command):
        return run("bash", "-c", f"exec 2>&1\n{command}", status=None, cwd=folder, env=variables).stdout

    return folder, execute


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_shows_what_is_printed(page, shell, provider):
    folder, execute = shell
    if page.name == "README.md":
        provider.usual = together(3)  # as it says
    wrong, unfit = [], set()
    for _, language, indented in BLOCK.findall(page.read_text()):
        text = dedent(indented)
        if language == "console":
            for command, shown in STEP.findall(text):
                if unfit.intersection(command.split()):
                    continue
                printed = execute(command)
                if not matches(shown, printed):
                    wrong.append(f"$ {command}\n--- shown\n{shown}--- printed\n{printed}")
        elif name := FILE_NAME.match(text):
            (folder / name[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / name[1]).write_text(text)
            if re.search(r"^(from|import) openai", text, re.MULTILINE) and not find_spec("openai"):
                unfit.add(name[1])
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    ("shown", "printed", "same"),
    [
        ("a  1.5 s", "a 12.25 s\n", True),
        ("a\n...\nd ... f", "a\nb\nc\nd e f\n", True),
        ("steps 10", "steps 11\n", False),
        ("a", "a\nb\n", False),
        ("", "a\n", False),
    ],
)
def test_only_what_varies_may_differ(shown, printed, same):
    assert matches(shown, printed) == same


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *EXAMPLES.rglob("*.md")]:
        prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
        for target in re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
