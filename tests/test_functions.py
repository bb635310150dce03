from fractions import Fraction

import pytest

import xlgen
from tests.hosts import cases
from xlgen import functions
from xlgen.dice import cache as caching
from xlgen.errors import RangeError
from xlgen.functions import FUNCTIONS, CellError, each


def test_the_table_through_the_shared_definitions():
    def rows(case):
        result = FUNCTIONS[case.name].call(*case.arguments)
        return each(result if isinstance(result, list) else [[result]], lambda cell: getattr(cell, "value", cell))

    table = cases.for_route("python")
    cases.assert_right(table, map(rows, table))


@pytest.mark.parametrize(
    "case",
    [c for c in cases.for_route("python") if c.name == "DICEPROB" and not isinstance(c.expected, list)],
    ids=str,
)
def test_the_table_through_the_python_function(case):
    if isinstance(case.expected, str):
        with pytest.raises(xlgen.XlgenError) as caught:
            xlgen.diceprob(*case.arguments)
        assert isinstance(caught.value, RangeError) == (case.expected == cases.NUM)
    else:
        result = xlgen.diceprob(*case.arguments)
        assert (type(result), result) == (Fraction, case.expected)


def test_a_missing_argument_or_unequal_ranges_are_errors_and_not_zero():
    assert FUNCTIONS["DICEPROB"].call(3, 6) is CellError.VALUE
    assert FUNCTIONS["DICEPROB"].call([[1], [2]], 6, [[1], [2], [3]]) is CellError.VALUE
    assert FUNCTIONS["DICEPROB"].call(3, 6, float("nan")) is CellError.NUM


def test_a_range_of_large_rolls_shares_one_budget(monkeypatch):
    monkeypatch.setattr(functions, "MAX_WORK", 5e7)
    result = FUNCTIONS["DICEPROB"].call([[dice] for dice in range(1000, 1100)], 6, 0, ">")
    assert (result[0], result[-1]) == ([1.0], [CellError.NUM])
    result = FUNCTIONS["ROLLMEAN"].call([["1" + "+1" * 200]] * 100)
    assert (result[0], result[-1]) == ([201.0], [CellError.NUM])
    assert FUNCTIONS["DICEPROB"].call(3, 6, [[1]] * (functions.MAX_CELLS + 1)) is CellError.NUM


def test_the_cache_reuses_rolls_and_forgets_the_oldest_past_its_bound(monkeypatch):
    cache = caching.Cache(1_000_000)
    monkeypatch.setattr(functions, "_CACHE", cache)
    for dice in range(100, 140):
        xlgen.diceprob(dice, 6, 400)
    assert 0 < cache.memory <= cache.capacity
    assert [roll.number for roll in cache.rolls] == list(range(140 - len(cache.rolls), 140))
    monkeypatch.delattr(caching, "solve")
    assert xlgen.diceprob(139, 6, 139) == Fraction(1, 6**139)
