"""The command line. Each command imports what it needs, so that ``xlgen prob`` starts quickly."""

from __future__ import annotations

import argparse
import gc
import io
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from xlgen import __version__
from xlgen.errors import RefusedError, XlgenError

_MOST_DIFFERENCES = 1000


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _build(arguments: argparse.Namespace) -> None:
    from xlgen import recipe

    if arguments.simulate and not arguments.roll:
        raise XlgenError("--simulate goes with --roll. In a recipe, give a sheet the key simulate.")
    recipes = [recipe.load(name) for name in arguments.recipes]
    for name in arguments.recipes:
        if name.lower() in recipe.templates() and os.path.isfile(f"{name}.toml"):
            _say(f"Note: {name} is the bundled template. For your own copy, run: xlgen build {name}.toml")
    if arguments.roll:
        recipes.append(recipe.from_rolls(arguments.roll, arguments.simulate, arguments.seed))
    recipes = recipes or [recipe.bundled(name) for name in recipe.templates()]
    from xlgen import pipeline  # Only now, so that a bad recipe is refused without the wait.

    for path in pipeline.build(recipes, arguments.out_dir, arguments.format, arguments.force, _say):
        print(f"Wrote {path}")


def _prob(arguments: argparse.Namespace) -> None:
    from xlgen import terminal

    sys.set_int_max_str_digits(0)  # A variance has twice the digits that the limits allow a count.
    answer = terminal.answer(" ".join(arguments.roll).strip(), arguments.simulate, arguments.seed)
    (terminal.print_json if arguments.json else terminal.print_text)(answer)


def _new(arguments: argparse.Namespace) -> None:
    from xlgen import files, recipe

    templates = recipe.templates()
    if not arguments.template:
        for name, data in templates.items():
            print(f"{name:<18} {data.decode().splitlines()[0].lstrip('# ')}")
        print("\nCopy one to edit with: xlgen new TEMPLATE")
        return
    name = recipe.template_name(arguments.template.removesuffix(".toml"))
    path = arguments.file or Path(name)
    path = path / name if arguments.file and path.is_dir() else path
    path = path if path.suffix else path.with_name(f"{path.name}.toml")
    files.create(path, templates[name])
    print(f'Wrote {path}. Edit it, then run: xlgen build "{path}"')


def _check(arguments: argparse.Namespace) -> None:
    from xlgen.check import check

    report = check(arguments.workbook, arguments.engine, _say)
    for difference in report.differences[:_MOST_DIFFERENCES]:
        print(difference)
    if count := len(report.differences):
        listed = f" (the first {_MOST_DIFFERENCES:,} are listed)" * (count > _MOST_DIFFERENCES)
        raise RefusedError(
            f"{arguments.workbook} fails the check. Cells that differ: {count:,}{listed}. "
            "Edited cells come first on each sheet: undo those edits, or build the workbook again."
        )
    print(f"OK: all {report.cells:,} live cells match their exact values ({arguments.engine} engine).")


def _addin(arguments: argparse.Namespace) -> None:
    from xlgen.hosts import install

    make = install.excel if arguments.program == "excel" else install.libreoffice
    make(Path(arguments.out_dir), arguments.install, print)


def _whole(text: str) -> int:
    if not re.fullmatch(r"\d{1,30}|\d{1,3}([,_ ]\d{3})+|\de\d", text.strip().lower()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number such as 100000")
    return int(float(text)) if "e" in text.lower() else int(re.sub(r"\D", "", text))


def _parser() -> argparse.ArgumentParser:
    def examples(*lines: str) -> str:
        return "examples:\n" + "\n".join(f"  xlgen {line}" for line in lines)

    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        "xlgen",
        description="Exact dice odds as live workbooks, cell functions and handouts.",
        epilog=examples("build forum", 'prob "2d6>=9"', "new warhammer my-army.toml", "build --help"),
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"xlgen {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: Callable[[argparse.Namespace], None], job: str, *lines: str) -> argparse.ArgumentParser:
        name, epilog = run.__name__.lstrip("_"), examples(*lines)
        sub = commands.add_parser(name, help=job, description=job, epilog=epilog, formatter_class=layout)
        sub.set_defaults(run=run)
        return sub

    build = command(
        _build,
        "Write workbooks and handouts.",
        "build",
        "build forum my-army.toml -o tables",
        "build --roll 4d6kh3 --roll 3d6 --format xlsx,html",
    )
    build.add_argument("recipes", nargs="*", metavar="RECIPE", help="a TOML file or a template (default: all)")
    build.add_argument("--roll", action="append", help="a roll in dice notation; repeat it to compare rolls")
    build.add_argument(
        "--format", default="xlsx,pdf", metavar="LIST", help="of xlsx,pdf,html,md,bbcode (default: xlsx,pdf)"
    )
    build.add_argument("--force", action="store_true", help="replace files even if you have changed them")

    prob = command(_prob, "Answer in the terminal.", "prob 4d6kh3", 'prob "2d6>=9"', "prob 3d6 --simulate 1000000")
    prob.add_argument("roll", nargs="+", metavar="ROLL", help="dice notation; put it in quotes if it has > < ! ( *")
    prob.add_argument("--json", action="store_true", help="print exact fractions as JSON")
    for sub in (build, prob):
        sub.add_argument("--simulate", type=_whole, default=0, metavar="N", help="also roll the dice N times")
        sub.add_argument("--seed", type=_whole, default=1, metavar="N", help="for the simulation (default: 1)")

    new = command(_new, "Copy a bundled recipe to edit; alone, list them.", "new", "new warhammer my-army.toml")
    new.add_argument("template", nargs="?", metavar="TEMPLATE")
    new.add_argument("file", nargs="?", type=Path, metavar="FILE", help="default: TEMPLATE.toml")

    check = command(
        _check,
        "Recalculate a workbook and compare it with the exact values.",
        "check output/forum.xlsx",
        "check output/forum.xlsx --engine libreoffice",
    )
    check.add_argument("workbook", type=Path, metavar="WORKBOOK")
    check.add_argument("--engine", type=str.lower, choices=("builtin", "libreoffice"), default="builtin")

    addin = command(_addin, "Build the add-in for DICEPROB and its kin.", "addin excel", "addin libreoffice --install")
    addin.add_argument("program", type=str.lower, choices=("excel", "libreoffice"))
    addin.add_argument("--install", action="store_true", help="also install it for the current user")
    for sub in (build, addin):
        sub.add_argument("-o", dest="out_dir", default="output", metavar="DIR", help="the folder (default: output)")
    return parser


def _arguments(words: Sequence[str]) -> argparse.Namespace:
    # A leading space keeps a roll such as -d6 from being read as an option.
    rolls = "prob" in words[:1] or "--roll" in words
    parser = _parser()
    arguments, rest = parser.parse_known_args([f" {w}" if rolls and re.match(r"-[\dd(]", w) else w for w in words])
    if hasattr(arguments, "recipes") and not any(word.startswith("-") for word in rest):
        arguments.recipes += rest  # argparse stops collecting them at the first option.
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return arguments


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A Windows code page lacks most characters.
    words = sys.argv[1:] if words is None else words
    arguments = _arguments(words or ["--help"])
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that drafts are cleared away.
    gc.disable()  # A build makes millions of cells and few cycles, so collecting only costs time.
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except XlgenError as error:
        _say(f"xlgen: {error}")
        return error.exit_status
    except KeyboardInterrupt:
        _say("xlgen: interrupted. No file was left half written.")
        return 130
    except MemoryError:
        _say("xlgen: this machine ran out of memory. Use fewer dice or fewer sheets.")
        return 1
    except BrokenPipeError:  # The reader, such as head, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _say(f"xlgen: the machine refused: {error}. Check the disk space and permissions, and try again.")
        return 1
    finally:
        gc.enable()
        signal.signal(signal.SIGTERM, before)
    return 0
