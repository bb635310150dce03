"""Warmachine and Hordes: attack and damage rolls on 2d6, or on 3d6 when boosted."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

from xlgen.dice.evaluate import plain


def _needed(dice: int, need: int) -> int:
    """All ones miss and all sixes hit."""
    return min(6 * dice, max(dice + 1, need))


def hit(dice: int, need: int) -> Fraction:
    return plain(dice, 6).chance(">=", _needed(dice, need))


def critical(dice: int, need: int) -> Fraction:
    """A hit with any two dice alike."""
    throws = product(range(1, 7), repeat=dice)
    return Fraction(sum(sum(t) >= _needed(dice, need) and len(set(t)) < dice for t in throws), 6**dice)


def damages(dice: int, margin: int) -> Fraction:
    """The chance of any damage, where ``margin`` is POW minus ARM."""
    return plain(dice, 6).chance(">", -margin)


def mean_damage(dice: int, margin: int) -> Fraction:
    return Fraction(sum(max(0, total + margin) * ways for total, ways in plain(dice, 6).ways.items()), 6**dice)
