"""Prints how many tests passed, failed and were skipped, over a folder of JUnit reports."""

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
counts = Counter(outcome(case) for report in reports for case in ElementTree.parse(report).iter("testcase"))
print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
