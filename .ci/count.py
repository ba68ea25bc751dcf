"""Prints how many tests passed, failed and were skipped, and how many ran twice, over a folder of JUnit reports."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"


reports = Path(sys.argv[1]).glob("*.xml")
reruns = Path(sys.argv[1], "reruns.txt")
repeated = reruns.read_text().splitlines() if reruns.exists() else []
print(f"{len(repeated)} run again after losing a race", *repeated, sep="\n  ")
counts = Counter(outcome(case) for report in reports for case in ElementTree.parse(report).iter("testcase"))
print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
