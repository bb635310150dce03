"""Races between totals over repeated rolls, as in craps."""

from __future__ import annotations

from fractions import Fraction


def shut_out(ways: int, rival_ways: int, times: int) -> Fraction:
    """The chance that the rival comes up so many times before anything with ``ways`` ways does."""
    return Fraction(rival_ways, ways + rival_ways) ** times


def both_before(first: int, second: int, rival: int, times: int) -> Fraction:
    """The chance that two totals both come up before the rival's ``times``-th. Each is given by its ways."""
    missed = shut_out(first, rival, times) + shut_out(second, rival, times)
    return 1 - missed + shut_out(first + second, rival, times)


def at_least_once(chance: Fraction, rolls: int) -> Fraction:
    return 1 - (1 - chance) ** rolls
