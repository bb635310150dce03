"""What the benchmarks share."""

import os
import subprocess
import tempfile
import time


def table(*heads):
    print("\n| " + " | ".join(heads) + " |\n|---" + "|--:" * (len(heads) - 1) + "|")


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def rounded(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.2g}" if number < 1 else f"{number:.1f}"


def process(command, **options):
    """Run a command. Returns its exit status, seconds, peak megabytes and output."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, **options)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return child.returncode, seconds, usage.ru_maxrss / 1024, output.read().decode()
