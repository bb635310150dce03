"""Tries each limit from both sides, under a cap on memory and time."""

import resource
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import process, rounded, row, table

MEMORY, SECONDS = 4 << 30, 120


def sheet(kind, **keys):
    return f'[[sheet]]\nkind = "{kind}"\n' + "".join(f"{key} = {value!r}\n" for key, value in keys.items())


CASES = [
    ("Dice in a pool", ["prob", "10000d2"], ["prob", "10001d2"]),
    ("Sides of a die", ["prob", "2d100000"], ["prob", "d100001"]),
    ("Exact counts of a roll", ["prob", "770d100"], ["prob", "790d100"]),
    ("Work of a roll", ["prob", "480d6+480d8"], ["prob", "500d6+500d8"]),
    ("Simulated rolls", ["prob", "20d6", "--simulate", "1e8"], ["prob", "21d6", "--simulate", "1e8"]),
    ("Forum grid", sheet("method-2", max_dice=316), sheet("method-2", max_dice=317)),
    ("Forum grid, d100", sheet("method-2", sides=100, max_dice=77), sheet("method-2", sides=100, max_dice=78)),
    ("Forum grid, d2", sheet("method-2", sides=2, max_dice=547), sheet("method-2", sides=2, max_dice=548)),
    ("Cheat sheet", sheet("cheat-sheet", max_dice=182), sheet("cheat-sheet", max_dice=183)),
    ("Sum calculator", sheet("sum", max_dice=54), sheet("sum", max_dice=55)),
    ("Roll sheet, totals", sheet("roll", roll="d20000"), sheet("roll", roll="d20001")),
    ("Roll sheet, counts", sheet("roll", roll="1950d6"), sheet("roll", roll="2000d6")),
    ("Matched sets", sheet("matched-sets", dice=20, sides=100), sheet("matched-sets", dice=21)),
    ("Sheets in a recipe", sheet("d20") * 100, sheet("d20") * 101),
    ("Cells in a recipe", sheet("method-1-chance", max_dice=316) * 2, sheet("method-1-chance", max_dice=316) * 3),
]


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def run(case, expected, scratch):
    if isinstance(case, str):
        Path(scratch, "case.toml").write_text(case)
        case = ["build", Path(scratch, "case.toml"), "--format", "xlsx", "-o", scratch]
    status, seconds, megabytes, output = process([sys.executable, "-m", "xlgen", *case], preexec_fn=cap)
    if status != expected:
        raise SystemExit(f"{case} ended with {status}, not {expected}:\n{output[-1000:]}")
    return seconds, megabytes


def main():
    table("Limit", "Just within: s", "MB", "Just past: refused in s")
    with tempfile.TemporaryDirectory() as scratch:
        for name, within, past in CASES:
            row(name, *map(rounded, (*run(within, 0, scratch), run(past, 2, scratch)[0])))


if __name__ == "__main__":
    main()
