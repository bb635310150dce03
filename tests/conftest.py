import functools
import itertools

import pytest
from hypothesis import HealthCheck, settings

import xlgen

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=200,
    suppress_health_check=HealthCheck,
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A bundled template's file in some format. Tests must not change it."""
    folder = tmp_path_factory.mktemp("built")
    return functools.cache(lambda name, form="xlsx": xlgen.build(name, folder, formats=form)[0])


@pytest.fixture
def make(tmp_path):
    """Build a recipe from its text or bytes, and return the file."""
    numbers = itertools.count()

    def make(recipe, form="xlsx"):
        path = tmp_path / f"recipe-{next(numbers)}.toml"
        path.write_bytes(recipe.encode() if isinstance(recipe, str) else recipe)
        return xlgen.build(path, tmp_path / "out", formats=form)[0]

    return make
