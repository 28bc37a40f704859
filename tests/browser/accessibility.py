"""Runs axe on a page."""

from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    page.wait_for_load_state()
    faults = [
        (fault["id"], [node["html"] for node in fault["nodes"]])
        for fault in Axe().run(page).response["violations"]
        if fault["impact"] in ("serious", "critical")
    ]
    assert not faults, faults
