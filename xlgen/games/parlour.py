"""Poker dice, Farkle and Yahtzee: games of matched sets on six-sided dice."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from math import comb

from xlgen.dice.sets import Pattern, pattern_ways, straight_ways

STRAIGHT, BUST = "Straight", "Bust"
POKER_HANDS: dict[str, Pattern] = {
    "Five alike": (5,),
    "Four alike": (4, 1),
    "Full house": (3, 2),
    STRAIGHT: (1, 1, 1, 1, 1),
    "Three alike": (3, 1, 1),
    "Two pair": (2, 2, 1),
    "One pair": (2, 1, 1, 1),
    BUST: (1, 1, 1, 1, 1),
}


def poker_ways() -> dict[str, int]:
    """The ways to roll each hand, of 7,776."""
    patterns = pattern_ways(5, 6)
    ways = {hand: patterns[pattern] for hand, pattern in POKER_HANDS.items()}
    ways[STRAIGHT] = straight_ways(5, 6, 5)
    ways[BUST] -= ways[STRAIGHT]
    return ways


def farkle(dice: int, *, three_pairs_score: bool) -> Fraction:
    """The chance that nothing scores: only 2, 3, 4 and 6 show, and none three times."""
    ways = sum(
        count
        for pattern, count in pattern_ways(dice, 4).items()
        if pattern[0] < 3 and not (three_pairs_score and pattern == (2, 2, 2))
    )
    return Fraction(ways, 6**dice)


def _reroll(held: int) -> Counter[int]:
    """The ways to reach each largest set by rolling all but ``held`` dice that are alike."""
    ways: Counter[int] = Counter()
    for others in range(5 - held + 1):
        for pattern, count in pattern_ways(others, 5).items():
            ways[max((5 - others, *pattern))] += comb(5 - held, others) * count
    return ways


def yahtzee(rolls: int, held: int = 0) -> dict[int, Fraction]:
    """The chance of each largest set after so many rolls, always keeping the largest set."""
    chances = {held: Fraction(1)}
    for _ in range(rolls):
        after = dict.fromkeys(range(1, 6), Fraction(0))
        for before, chance in chances.items():
            for size, ways in _reroll(before).items():
                after[size] += chance * Fraction(ways, 6 ** (5 - before))
        chances = after
    return chances
