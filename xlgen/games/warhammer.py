"""Warhammer Fantasy Battle, 8th edition."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from xlgen.dice.evaluate import plain, solve
from xlgen.dice.notation import parse
from xlgen.dice.sums import repeat
from xlgen.dice.tally import Tally

MAX_DICE = 6
LOWEST_CAST = 3
"""A natural 1 or 2 fails, for a spell and for a dispel."""
BEST_LEADERSHIP = 10
NO_SAVE = 7


@lru_cache(maxsize=MAX_DICE + 1)
def _ordinary(dice: int) -> Counter[int]:
    """The ways to roll each total with fewer than two sixes."""
    ways = Counter(plain(dice, 5).ways)
    if dice:
        ways.update({total + 6: dice * count for total, count in plain(dice - 1, 5).ways.items()})
    return ways


def irresistible(dice: int) -> Fraction:
    """Two or more sixes."""
    return 1 - Fraction(_ordinary(dice).total(), 6**dice)


def cast(dice: int, value: int, level: int) -> Fraction:
    """The chance to cast a spell of this value. Dispelling a total works the same way."""
    need = max(LOWEST_CAST, value - level)
    ways = sum(count for total, count in _ordinary(dice).items() if total >= need)
    return irresistible(dice) + Fraction(ways, 6**dice)


def duel(dice: int, value: int, level: int, dispel_dice: int, dispel_level: int) -> Fraction:
    """The chance that a spell is cast and not dispelled."""
    need = max(LOWEST_CAST, value - level)
    return irresistible(dice) + sum(
        Fraction(count, 6**dice) * (1 - cast(dispel_dice, total + level, dispel_level))
        for total, count in _ordinary(dice).items()
        if total >= need
    )


def leadership(value: int, *, break_test: bool, cold_blooded: bool, reroll: bool) -> Fraction:
    """The chance to pass against a Leadership that includes its modifiers."""
    value = min(BEST_LEADERSHIP, max(value, 2) if break_test else value)
    passes = solve(parse("3d6kl2" if cold_blooded else "2d6")).chance("<=", value)
    return passes * (2 - passes) if reroll else passes


def charge(distance: int, *, swiftstride: bool) -> Fraction:
    """The chance that the dice cover this distance."""
    return solve(parse("3d6kh2" if swiftstride else "2d6")).chance(">=", distance)


def roll_of(need: int, reroll: str = "none") -> Fraction:
    """The chance of ``need`` or more on a die, rerolling ``none``, ``ones`` or ``failures`` once."""
    chance = Fraction(7 - need, 6)
    rerolled_faces = {"none": 0, "ones": min(1, need - 1), "failures": need - 1}[reroll]
    return chance * (1 + Fraction(rerolled_faces, 6))


def unsaved(hit: Fraction, wound: Fraction, armour: int, ward: int) -> Fraction:
    """The chance that one attack hits, wounds and passes both saves."""
    return hit * wound * (1 - roll_of(armour)) * (1 - roll_of(ward))


def wounds(attacks: int, chance: Fraction) -> Tally:
    """The number of unsaved wounds, when each attack causes one with this chance."""
    return Tally(repeat({0: chance.denominator - chance.numerator, 1: chance.numerator}, attacks))
