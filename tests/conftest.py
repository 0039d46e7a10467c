import os

import pytest
from lab import NoBrowser, find_browser, start


@pytest.fixture(scope="session")
def browser_is_there():
    try:
        find_browser()
    except NoBrowser as reason:
        (pytest.fail if "LRVIZ_REQUIRE_BROWSER" in os.environ else pytest.skip)(str(reason))


# By module, because Playwright's event loop would get in the way of nbval's.
@pytest.fixture(scope="module")
def lab(browser_is_there):
    with start() as running:
        yield running
