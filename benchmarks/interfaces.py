"""The time of every command and public function: `python benchmarks/interfaces.py [WORD ...]`.

A whole run writes interfaces.md. With words, it only prints the rows whose name or section has one of them.
It needs `pip install ".[test]"`. Run it twice if the kernel cache is empty.
"""

import os
import platform
import shlex
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import chdir
from functools import partial
from pathlib import Path
from statistics import median
from timeit import timeit

import psutil
from interface_calls import CALLS
from interface_commands import COMMANDS

from ludosim.agents.plugins.worker_pool import end_workers_if, in_a_worker
from ludosim.engine.vector.compiling import WIDTH
from ludosim.plumbing.notices import ResultWarning

PAGE = Path(__file__).with_suffix(".md")
MOST_ROUNDS, SECONDS_FOR_ROUNDS = 5, 0.3
TIMES = ("small input", "time", "large input", "time", "time for each")
INTRODUCTION = """\
# The time of every command and function

`python benchmarks/interfaces.py` writes this page. It shows calls that are far slower than their neighbours.
This run had {cores} cores of {processor}, {lanes} lanes, Python {python} and a warm cache.

- A function is timed in CPU seconds, with `jobs=1`, after a first call that loads its kernels. The time is
  the median of up to {rounds} calls, each on a new input. Workers count, but outside programs do not.
- A command is timed once by the wall clock, from the start of its process to its exit, on all cores.
- Solved games and learned networks come from the cache too.
- The time for each is that of the large input over its size, so it includes a share of the fixed cost.
"""


def duration(seconds):
    for unit, length in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= length:
            return f"{float(f'{seconds / length:.3g}'):g} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def cells(unit, sizes, seconds):
    if len(sizes) == 1:
        return "", duration(seconds[0]), "", "", ""
    small, large = (f"{size:,} {unit.removesuffix('s') if size == 1 else unit}" for size in sizes)
    return small, duration(seconds[0]), large, duration(seconds[1]), duration(seconds[1] / sizes[1])


def call_seconds(call, size, workers_seconds):
    spent, began = [], time.perf_counter()
    while not spent or (len(spent) < MOST_ROUNDS and time.perf_counter() - began < SECONDS_FOR_ROUNDS):
        work, workers_start = call.prepare(size, len(spent) + 1), workers_seconds()
        # `timeit` turns off the garbage collector, whose pauses come from all the rows before.
        own = timeit(work, timer=time.process_time, number=1)
        spent.append(own + workers_seconds() - workers_start)
    return median(spent)


def call_row(call):
    end_workers_if(lambda: True)  # Only a row that needs a worker has one.
    call.prepare(call.sizes[0], 0)()
    workers_seconds = partial(in_a_worker, time.process_time) if psutil.Process().children() else lambda: 0
    return cells(call.unit, call.sizes, [call_seconds(call, size, workers_seconds) for size in call.sizes])


def command_seconds(command, size):
    words, typed = shlex.split(command.line(size)), command.typed(size)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    folder = tempfile.mkdtemp(dir=Path.cwd())
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "ludosim", *words], cwd=folder, text=True, **pipes
    ) as process:
        if words[0] == "play" and process.stdout.readline():  # it has given its address, and would never end
            process.kill()
        elif (errors := process.communicate(typed)[1]) and process.returncode:
            sys.exit(f"ludosim {shlex.join(words)} failed: {errors}")
    return time.perf_counter() - began


def command_row(command):
    command_seconds(command, command.sizes[0])  # it may have to compile
    return cells(command.unit, command.sizes, [command_seconds(command, size) for size in command.sizes])


def sections():
    """Each section's title, and by name what measures a row."""
    for title, calls in CALLS.items():
        yield title, {call.name: partial(call_row, call) for call in calls}
    yield "Commands", {name: partial(command_row, each) for name, each in COMMANDS.items()}


def processor():
    about = Path("/proc/cpuinfo")
    lines = about.read_text().splitlines() if about.exists() else []
    return next((line.split(": ")[1] for line in lines if line.startswith("model name")), platform.machine())


def lines_of_tables(words):
    for title, rows in sections():
        chosen = [name for name in rows if not words or any(word in f"{title} {name}" for word in words)]
        if chosen:
            yield from (
                "",
                f"## {title}",
                "",
                f"| what | {' | '.join(TIMES)} |",
                "|---|" + "--:|" * len(TIMES),
            )
        for name in chosen:
            yield f"| {name} | {' | '.join(rows[name]())} |"


def main(words):
    warnings.simplefilter("ignore", ResultWarning)  # small inputs give vague figures
    lines = []
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for line in lines_of_tables(words):
            print(line, flush=True)
            lines.append(line)
    if not lines:
        sys.exit(f"No row has {' or '.join(words)}. {PAGE.name} lists them.")
    if not words:
        machine = {"cores": os.cpu_count(), "processor": processor(), "python": platform.python_version()}
        introduction = INTRODUCTION.format(**machine, lanes=WIDTH, rounds=MOST_ROUNDS)
        PAGE.write_text(introduction + "\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
