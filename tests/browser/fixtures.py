"""Fixtures for browser tests. Import them into a test module or a conftest.py."""

import pytest

from tests.browser.servers import chromium, new_page


# Playwright allows one instance a thread and keeps an event loop running, so it ends with the
# module and leaves other tests alone.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    with new_page(browser) as tab:
        yield tab
