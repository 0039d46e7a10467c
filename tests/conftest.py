import os
from contextlib import ExitStack

import pytest
from lab import NoBrowser, start


# By module, because Playwright's event loop would get in the way of nbval's.
@pytest.fixture(scope="module")
def lab():
    with ExitStack() as stack:
        try:
            running = stack.enter_context(start())
        except NoBrowser as reason:
            (pytest.fail if "LRVIZ_REQUIRE_BROWSER" in os.environ else pytest.skip)(str(reason))
        yield running
