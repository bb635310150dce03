"""Says in words how a roll was read."""

from __future__ import annotations

from fractions import Fraction

from xlgen.dice.evaluate import throw
from xlgen.dice.limits import estimate
from xlgen.dice.tally import COMPARISONS
from xlgen.dice.tree import EXTRA_ROLLS, Condition, Dice, Node, Operation, is_test, pools

_OPERATIONS = {
    "+": "{} plus {}",
    "-": "{} minus {}",
    "*": "{} times {}",
    "/": "{} divided by {}, rounded down",
    "max": "the higher of {} and {}",
    "min": "the lower of {} and {}",
    "=": "whether {} is exactly {}",
    "<>": "whether {} is not {}",
    ">=": "whether {} is at least {}",
    "<=": "whether {} is at most {}",
    ">": "whether {} is more than {}",
    "<": "whether {} is less than {}",
}
_CONDITIONS = {
    "=": "{}",
    "<>": "anything but {}",
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "more than {}",
    "<": "less than {}",
}


def reading(node: Node) -> str:
    """A few sentences: what is rolled, and what the reader should know about it."""
    sentences = [f"Read as {_phrase(node)}."]
    if is_test(node):
        sentences.append("The result is 1 if so, and 0 if not.")
    if isinstance(node, Operation) and _looks_like_a_pool(node):
        sentences.append(f"This tests the total; to count single dice, write cs{node.symbol}{node.right}.")
    if any(pool.faces == range(1, 67) for pool in pools(node)):
        sentences.append("d66 is a 66-sided die here; for tens and units, write 10*d6+d6.")
    cut_off = sum(_cut_off(pool) for pool in pools(node) if pool.explode)
    if cut_off:
        one_in = max(1, int(1 / cut_off))
        rarity = f"{one_in:,}" if one_in < 10**15 else f"10^{len(str(one_in)) - 1}"
        sentences.append(
            f"A die explodes at most {EXTRA_ROLLS} times; that cut-off matters in at most 1 roll in {rarity}."
        )
    return " ".join(sentences)


def _looks_like_a_pool(test: Operation) -> bool:
    """Whether several dice are compared with one face, as in 10d6>=5, which some rollers read as a count."""
    pool = test.left
    if not isinstance(pool, Dice) or pool.number == 1 or pool.keep or pool.success:
        return False
    return test.symbol in (">", ">=") and isinstance(test.right, int) and test.right in pool.faces


def _cut_off(pool: Dice) -> Fraction:
    """The most dice that can be expected to show the top face on their last allowed throw."""
    faces = throw(pool)
    top = Fraction(faces.get(pool.faces[-1], 0), sum(faces.values()))
    return estimate(pool.number).high * top ** (EXTRA_ROLLS + 1)


def _phrase(node: Node) -> str:
    if isinstance(node, int):
        return str(node)
    if isinstance(node, Dice):
        return _pool(node)
    sides = []
    for side in (node.left, node.right):
        if isinstance(side, int):
            clear = True
        elif isinstance(side, Dice):
            clear = side.plain and not side.keep
        else:
            chained = side is node.left and node.symbol in ("+", "-")
            clear = side.symbol in ("+", "-") and (chained or node.symbol in COMPARISONS)
        sides.append(_phrase(side) if clear else f"({_phrase(side)})")
    return _OPERATIONS[node.symbol].format(*sides)


def _condition(condition: Condition) -> str:
    return _CONDITIONS[condition.comparison].format(condition.face)


def _pool(pool: Dice) -> str:
    noun = "die" if pool.number == 1 else "dice"
    number = str(pool.number) if isinstance(pool.number, int) else f"({_phrase(pool.number)})"
    if pool.faces == range(-1, 2):
        parts = [f"{number} Fate {noun}"]
    elif isinstance(pool.faces, range):
        parts = [f"{number} {noun} with {len(pool.faces)} sides"]
    else:
        parts = [f"{number} {noun} with the faces {', '.join(map(str, pool.faces))}"]
    if pool.reroll:
        how = "until it shows something else" if pool.reroll_always else "once"
        parts.append(f"rerolling a die that shows {_condition(pool.reroll)} {how}")
    if pool.minimum is not None:
        parts.append(f"counting a face below {pool.minimum} as {pool.minimum}")
    if pool.explode:
        where = "as an extra die" if pool.explode == "!" else "and adding it to the same die"
        parts.append(f"rolling again on a {pool.faces[-1]} {where}")
    if pool.keep:
        end = "highest" if pool.keep.highest else "lowest"
        parts.append(f"{'dropping' if pool.keep.drop else 'keeping'} the {end} {pool.keep.number}")
    if pool.success:
        parts.append(f"counting the dice that show {_condition(pool.success)}")
    if pool.failure:
        parts.append(f"less one for each that shows {_condition(pool.failure)}")
    return ", ".join(parts)
