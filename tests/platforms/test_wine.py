"""Part of the suite passes on Windows Python, under Wine."""

import environments
import pytest
from suites import NOT_ON_WINDOWS, WINDOWS, assert_pass

OPTIONS = ["-p", "tests.platforms.over_vulkan", "-k", f"not ({' or '.join(NOT_ON_WINDOWS)})"]


@pytest.fixture(scope="module")
def python():
    with environments.windows("wine-suite") as python:
        yield python


@pytest.mark.parametrize("part", WINDOWS)
def test_the_suite_passes(python, part):
    assert_pass(python, WINDOWS[part], *OPTIONS)
