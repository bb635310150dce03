"""The classic World of Darkness: pools of d10 in which ones cancel successes."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from xlgen.dice.sums import repeat
from xlgen.dice.tally import Tally

SIDES = 10


@lru_cache(maxsize=512)
def _net(dice: int, difficulty: int, specialty: bool) -> Tally:
    """Successes less ones."""
    scores = [-1, *(int(face >= difficulty) for face in range(2, SIDES)), 2 if specialty else 1]
    return Tally(repeat(Counter(scores), dice))


def at_least(dice: int, difficulty: int, successes: int, *, specialty: bool, willpower: bool) -> Fraction:
    """The chance of so many net successes, 1 or more. Ones cannot cancel the success from Willpower."""
    need = successes - willpower
    return _net(dice, difficulty, specialty).chance(">=", need) if need else Fraction(1)


def botch(dice: int, difficulty: int, *, revised: bool, specialty: bool, willpower: bool) -> Fraction:
    """Revised and V20: a 1 and no success. Early editions: more ones than successes."""
    if willpower:
        return Fraction(0)
    if revised:
        return Fraction((difficulty - 1) ** dice - (difficulty - 2) ** dice, SIDES**dice)
    return _net(dice, difficulty, specialty).chance("<", 0)


def failure(dice: int, difficulty: int, *, revised: bool, specialty: bool, willpower: bool) -> Fraction:
    """Neither a success nor a botch."""
    switches = {"specialty": specialty, "willpower": willpower}
    return 1 - at_least(dice, difficulty, 1, **switches) - botch(dice, difficulty, revised=revised, **switches)
