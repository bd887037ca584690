"""The lowest versions that pyproject.toml allows are good enough."""

import json

import environments
import pytest
from packaging.requirements import Requirement
from packaging.version import Version
from suites import OLDEST, assert_pass

VERSIONS = """
import importlib.metadata, json, sys
print(json.dumps([importlib.metadata.version(name) for name in sys.argv[1:]]))
"""


def test_each_dependency_is_installed_at_its_floor():
    floors = {
        it.name: next(Version(bound.version) for bound in it.specifier if bound.operator == ">=")
        for it in map(Requirement, environments.dependencies())
    }
    installed = json.loads(environments.oldest()("-c", VERSIONS, *floors))
    assert dict(zip(floors, map(Version, installed), strict=True)) == floors


@pytest.mark.parametrize("part", OLDEST)
def test_the_suite_passes(part):
    assert_pass(environments.oldest(), OLDEST[part])
