"""Whole ``xlgen build`` processes: time and peak memory, beside XlsxWriter with icepool."""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import process, rounded, row, table

XLGEN = (sys.executable, "-m", "xlgen", "build")


def best(*commands, runs=5):
    """Seconds and megabytes of each command's fastest run. The commands take turns."""
    results = [[process(command) for command in commands] for _ in range(runs)]
    for status, _, _, output in results[0]:
        if status:
            raise SystemExit(output)
    return [min(run[1:3] for run in own) for own in zip(*results, strict=True)]


def main():
    with tempfile.TemporaryDirectory() as scratch:
        table("Method 1 ways", "Formulas", "xlgen s", "µs a formula", "xlgen MB", "Peer s", "Peer MB", "Time ratio")
        for dice in (32, 100, 316):
            recipe = Path(scratch, f"grid{dice}.toml")
            recipe.write_text(f'[[sheet]]\nkind = "method-1-ways"\nmax_dice = {dice}')
            peer = (sys.executable, "-m", "benchmarks.peer", dice, Path(scratch, "peer.xlsx"))
            ours, theirs = best((*XLGEN, recipe, "--format", "xlsx", "-o", scratch), peer, runs=5 if dice < 300 else 2)
            cells = 6 * dice * dice
            figures = (ours[0], 1e6 * ours[0] / cells, ours[1], *theirs)
            row(f"{dice}d6", f"{cells:,}", *map(rounded, figures), f"{ours[0] / theirs[0]:.2f}")
        table("Workbook and PDF", "s", "MB")
        for name, words in (("`xlgen build forum`", ["forum"]), ("`xlgen build` (all templates)", [])):
            row(name, *map(rounded, best((*XLGEN, *words, "-o", scratch), runs=3)[0]))


if __name__ == "__main__":
    main()
