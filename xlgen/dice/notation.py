"""Reads dice notation into a tree.

test    = sum [comparison sum]
sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = {"+" | "-"} (pool | atom)
pool    = [atom] "d" faces {rule}
atom    = number | "(" test ")" | ("max" | "min") "(" test "," test {"," test} ")"
"""

from __future__ import annotations

import re
import string
from collections.abc import Sequence
from dataclasses import replace

from xlgen.dice.limits import MAX_LENGTH, MAX_NESTING, MAX_SIDES, too_large
from xlgen.dice.tree import Condition, Dice, Keep, Node, Operation
from xlgen.errors import RangeError, XlgenError

# One character for one, so that a position means the same in the typed text.
_PLAIN = str.maketrans(string.ascii_uppercase + "−–‑×·÷\u200b\ufeff", string.ascii_lowercase + "---**/  ")
_SPELLINGS = {"≥": ">=", "=>": ">=", "≤": "<=", "=<": "<=", "≠": "<>", "!=": "<>", "==": "="}


def _token(pattern: str) -> re.Pattern[str]:
    """A space in the pattern stands for any amount of white space."""
    return re.compile(f"({pattern})".replace(" ", r"\s*") + r"\s*")


_USUAL = re.compile("([0-9]+)d([1-9][0-9]{0,3})")
"""Most rolls, for which the grammar would take longer than the mathematics."""
_START = _token(" (?:/ r(?:oll)?)?")
_NUMBER = _token("[0-9]+")
_INTEGER = _token("[-+]? [0-9]+")
_COMPARISON = _token("> =|< =|< >|= >|= <|= =|! =|[=<>≥≤≠]")
_PLUS, _TIMES, _DIE = _token("[-+]"), _token("[*/]"), _token("[dw]")
_OPEN, _CLOSE, _COMMA = _token(r"\("), _token(r"\)"), _token("[,;]")
_EXTREME = _token(r"(?:max|min)(?= \()")
_SPECIAL_FACES, _END_FACES, _FAILURE = _token("[%f{]"), _token("}"), _token("f")
_RULE = _token("(?:keep|drop) (?:the )?(?:highest|lowest)|k [hl]|d [hl]|k(?!eep)|r [or]|min?|! !|!|c s|r|d(?= [0-9])|x")


def parse(roll: str) -> Node:
    """The tree of a roll; a mistake raises XlgenError with a pointer to its place."""
    if not isinstance(roll, str):
        raise XlgenError(f'A roll is text such as "3d6", not {type(roll).__name__}.')
    if len(roll) > MAX_LENGTH:
        raise RangeError(f"This roll has {len(roll):,} characters. Shorten it to {MAX_LENGTH} or fewer.")
    if usual := _USUAL.fullmatch(roll):
        return Dice(int(usual[1]), range(1, int(usual[2]) + 1))
    return _Parser(roll).roll()


class _Parser:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text = typed.translate(_PLAIN)
        self.at = 0
        self.depth = 0

    def take(self, token: re.Pattern[str]) -> str:
        """Step over the token if it comes next, and return it without spaces."""
        match = token.match(self.text, self.at)
        if not match:
            return ""
        self.at = match.end()
        return "".join(match[1].split())

    def need(self, token: re.Pattern[str], what: str) -> str:
        found = self.take(token)
        if not found:
            raise self.error(f"Expected {what}.")
        return found

    def error(self, message: str, at: int | None = None, kind: type[XlgenError] = XlgenError) -> XlgenError:
        at = self.at if at is None else at
        shown = "".join(char if char.isprintable() else " " for char in self.typed)
        start = max(0, at - 60)
        pointer = " " * (at - start) + "^"
        return kind(f"At character {at + 1} of the roll: {message}\n  {shown[start : at + 15]}\n  {pointer}")

    def roll(self) -> Node:
        self.take(_START)
        node = self.test()
        if self.at == len(self.text):
            return node
        if "adv" in self.text:
            raise self.error("For advantage write 2d20kh1, and for disadvantage 2d20kl1.")
        if self.text[self.at] == ".":
            raise self.error("A roll takes whole numbers only. For one and a half times, write *3/2.")
        raise self.error(f"Did not expect {self.typed[self.at]!r}. Rolls look like 3d6+2, 4d6kh3 or 2d6>=7.")

    def comparison(self) -> str:
        symbol = self.take(_COMPARISON)
        return _SPELLINGS.get(symbol, symbol)

    def test(self) -> Node:
        node = self.sum()
        start = self.at
        symbol = self.comparison()
        if not symbol:
            return node
        right = self.sum()
        if self.text.startswith("f", self.at):
            pool, face = self.typed[:start].strip(), right if isinstance(right, int) else 6
            raise self.error(
                "Dice rollers disagree on this: some count dice, and read > as 'or more'. "
                f"Write {pool}cs>={face}f1 to count successes, or {pool}>={face} to test the total.",
                start,
            )
        if _COMPARISON.match(self.text, self.at):
            raise self.error("A roll takes one comparison. To compare its result again, use brackets.")
        return Operation(symbol, node, right)

    def sum(self) -> Node:
        node = self.product()
        while symbol := self.take(_PLUS):
            node = Operation(symbol, node, self.product())
        return node

    def product(self) -> Node:
        node = self.signed()
        while symbol := self.take(_TIMES):
            node = Operation(symbol, node, self.signed())
        return node

    def signed(self) -> Node:
        negative = False
        while sign := self.take(_PLUS):
            negative ^= sign == "-"
        start = self.at
        node = 1 if _DIE.match(self.text, self.at) else self.atom()
        if self.take(_DIE):
            if isinstance(node, int) and node < 0:
                raise self.error("The number of dice must be 0 or more.", start, RangeError)
            node = self.pool(Dice(node, self.faces()), start)
        if not negative:
            return node
        return -node if isinstance(node, int) else Operation("-", 0, node)

    def atom(self) -> Node:
        if number := self.take(_NUMBER):
            return int(number)
        name = self.take(_EXTREME)
        self.need(_OPEN, "a number or dice, such as 3 or 2d6")
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"Brackets go more than {MAX_NESTING} deep. Use fewer.", kind=RangeError)
        node = self.test()
        if name:
            self.need(_COMMA, f"a comma and a second roll, as in {name}(0,d6-2)")
            node = Operation(name, node, self.test())
            while self.take(_COMMA):
                node = Operation(name, node, self.test())
        self.need(_CLOSE, "a closing bracket")
        self.depth -= 1
        return node

    def faces(self) -> Sequence[int]:
        start = self.at
        special = self.take(_SPECIAL_FACES)
        if special == "{":
            faces: list[int] = []
            while not faces or self.take(_COMMA):
                faces.append(int(self.need(_INTEGER, "a whole number, as in d{0,1,1,2}")))
            self.need(_END_FACES, "a comma or a closing }")
            return tuple(sorted(faces))
        if special:
            return range(1, 101) if special == "%" else range(-1, 2)
        sides = int(self.need(_NUMBER, "the number of sides, as in d6, d%, dF or d{0,1,1,2}"))
        if sides < 1:
            raise self.error("A die needs at least 1 side.", start, RangeError)
        if sides > MAX_SIDES:
            raise too_large(f"a die has more than {MAX_SIDES:,} sides")
        return range(1, sides + 1)

    def pool(self, pool: Dice, start: int) -> Dice:
        seen: set[str] = set()
        while True:
            at = self.at
            rule = self.take(_RULE)
            if not rule:
                return pool
            self.refuse_ambiguous(rule, self.typed[start:at].strip(), at)
            family = "k" if rule[0] == "d" else rule[0]
            if family in seen:
                raise self.error("These dice already have a rule of this sort. Leave one out.", at)
            seen.add(family)
            pool = self.ruled(pool, rule, at)
            if pool.keep and pool.explode == "!":
                raise self.error(
                    "Dice rollers disagree on whether the extra dice of ! can be kept or dropped. "
                    "Write !! to add them to the die that exploded, as in 4d6!!kh3.",
                    at,
                )

    def refuse_ambiguous(self, rule: str, dice: str, at: int) -> None:
        rest = "".join(self.text[self.at :].split())
        digits = re.search("[0-9]+", rest)
        number = int(digits[0]) if digits else 1
        if rule == "r":
            which = {"<": "<=", ">": ">="}.get(rest[:1], "") + str(number)
            fix = f"{dice}ro{which} to reroll once, or {dice}rr{which} to reroll until it is something else"
        elif rule in ("ro", "rr") and re.match("[<>][0-9]", rest):
            sign, without = rest[0], number + (1 if rest[0] == ">" else -1)
            fix = f"{dice}{rule}{sign}={number} to include {number}, or {dice}{rule}{sign}={without} not to"
        elif rule == "d":
            fix = f"{dice}dl{number} to drop the lowest, or ({dice})d{number} to roll that many dice"
        elif rule == "x":
            fix = f"{dice}*{number} to multiply, or {dice}! to explode"
        elif rule == "!" and self.text.startswith("!=", at):
            fix = f"{dice}<>{number} for 'not equal', or ({dice}!)={number} for exploding dice"
        else:
            return
        raise self.error(f"Dice rollers disagree on this. Write {fix}.", at)

    def ruled(self, pool: Dice, rule: str, at: int) -> Dice:
        if rule in ("ro", "rr"):
            reroll = self.condition()
            if rule == "rr" and all(map(reroll.holds, pool.faces)):
                raise self.error("This rerolls every face for ever. Leave one that stays.", at, RangeError)
            return replace(pool, reroll=reroll, reroll_always=rule == "rr")
        if rule[0] == "m":
            return replace(pool, minimum=int(self.need(_INTEGER, "the lowest value, as in 2d6min3")))
        if rule[0] == "!":
            return replace(pool, explode=rule)
        if rule == "cs":
            success = self.condition()
            return replace(pool, success=success, failure=self.condition() if self.take(_FAILURE) else None)
        keep = Keep(int(self.take(_NUMBER) or 1), not rule.endswith(("l", "lowest")), drop=rule[0] == "d")
        if isinstance(pool.number, int) and keep.number > pool.number:
            verb = "drop" if keep.drop else "keep"
            message = f"Cannot {verb} {keep.number} of {pool.number} dice. Roll more or {verb} fewer."
            raise self.error(message, at, RangeError)
        return replace(pool, keep=keep)

    def condition(self) -> Condition:
        symbol = self.comparison() or "="
        return Condition(symbol, int(self.need(_INTEGER, "a face, as in ro1, ro<=2 or cs>=6")))
