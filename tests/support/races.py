"""A pytest plugin: with --rerun-races, a test marked `@pytest.mark.races("why")` runs once more if it fails.

The mark is for a test that races a signal or a thread, which a busy machine can make it lose. A crash or a sanitizer's
report is a fault however seldom it comes, so a test that meets one is never run again. The tests that
did run again are added to the file that ATONCE_RERUNS names.
"""

import os

import pytest

from support import process


def pytest_addoption(parser):
    parser.addoption("--rerun-races", action="store_true", help="run a failed test once more if it is marked `races`")


def pytest_configure(config):
    config.addinivalue_line("markers", "races(reason): races a signal or a thread, so CI may run it once more")
    if config.getoption("rerun_races") and not config.pluginmanager.hasplugin("rerunfailures"):
        raise pytest.UsageError("--rerun-races needs pytest-rerunfailures")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("flaky"):
            raise pytest.UsageError(f'{item.nodeid}: use races("why") in place of flaky')
        mark = item.get_closest_marker("races")
        if mark and not (len(mark.args) == 1 and isinstance(mark.args[0], str) and mark.args[0].strip()):
            raise pytest.UsageError(f'{item.nodeid}: say what the test races, as in races("why")')
        if mark and config.getoption("rerun_races"):
            item.add_marker(pytest.mark.flaky(reruns=1, condition=lambda error: not process.crashes))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    process.crashes.clear()


def pytest_runtest_makereport(call):
    if call.excinfo:
        process.note_ending(None, str(call.excinfo.value))


def pytest_terminal_summary(terminalreporter):
    if path := os.environ.get("ATONCE_RERUNS"):
        with open(path, "a") as listing:
            listing.writelines(f"{report.nodeid}\n" for report in terminalreporter.stats.get("rerun", []))


@pytest.hookimpl(tryfirst=True, optionalhook=True)
def pytest_handlecrashitem():
    """Keeps pytest-rerunfailures from running again a test that took its whole worker down."""
    return True
