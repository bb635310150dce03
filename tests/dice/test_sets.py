import itertools
from collections import Counter

import pytest

from xlgen.dice.sets import pattern_ways, patterns, straight_ways


@pytest.mark.parametrize(("dice", "sides"), [(2, 2), (3, 6), (5, 6), (6, 6), (8, 3), (4, 12), (3, 20)])
def test_patterns_and_straights_match_brute_force(dice, sides):
    seen, runs = Counter(), Counter()
    for throw in itertools.product(range(sides), repeat=dice):
        seen[tuple(sorted(Counter(throw).values(), reverse=True))] += 1
        shown = "".join("x" if face in throw else " " for face in range(sides))
        runs[max(map(len, shown.split()))] += 1
    assert pattern_ways(dice, sides) == seen
    assert [pattern for pattern in patterns(dice) if len(pattern) <= sides] == sorted(seen)
    for length in range(1, dice + 1):
        assert straight_ways(dice, sides, length) == sum(n for run, n in runs.items() if run >= length)


def test_twenty_dice_fall_into_classes_that_exclude_each_other():
    assert sum(pattern_ways(20, 10).values()) == 10**20
