"""Times the cases in one process, with their sides interleaved, and prints the best of several runs."""

from __future__ import annotations

import itertools
import platform
import random
import subprocess
import sys
import tempfile
import timeit
import tracemalloc
from pathlib import Path

import arcade

from floptle_arcade import InputSystem, Key
from floptle_arcade.tools.bench.cases import cases, recording
from floptle_arcade.tools.bench.match_cases import rollback, saving
from floptle_arcade.tools.bench.screen_cases import slowest_steps
from floptle_arcade.tools.bench.sides import DT, Case, Workload

_RUN_SECONDS = 0.004  # short and many, so that some runs escape whatever else the machine does


def _best_times(case: Case, runs: int) -> dict[str, float]:
    timers = {name: timeit.Timer(frame) for name, frame in case.sides.items()}
    counts = {name: max(1, int(_RUN_SECONDS / (timer.timeit(5) / 5))) for name, timer in timers.items()}
    rounds = [{name: timer.timeit(counts[name]) / counts[name] for name, timer in timers.items()} for _ in range(runs)]
    return {name: min(each[name] for each in rounds) for name in timers}


def _memory_growth(events: int, ticks: bool) -> int:
    """Bytes gained over `events`, after a warm-up."""
    system, chance = InputSystem(Workload.of(1).input_map()), random.Random(1)
    keys = [key for key in Key if len(key.name) == 1]

    def play(count: int) -> int:
        for index in range(count):
            (system.raw.press if chance.random() < 0.5 else system.raw.release)(chance.choice(keys))
            if index % 20 == 0:
                system.resolve_frame(DT)
                if ticks:
                    system.resolve_tick(DT)
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before = play(20_000)
        return play(events) - before
    finally:
        tracemalloc.stop()


def _import_seconds(module: str) -> float:
    code = f"import time; start = time.perf_counter(); import {module}; print(time.perf_counter() - start)"
    return float(
        subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, text=True).stdout.split()[-1]
    )


def _row(name: str, ratio: float, goal: float, detail: str) -> None:
    print(f"{name:<42}{ratio:>6.2f}{goal:>6.2f}  {'met' if ratio <= goal else 'MISSED':<7}{detail}", flush=True)


def main(quick: bool = False) -> None:
    print(f"Python {platform.python_version()}, arcade {arcade.__version__}, {platform.system()} {platform.machine()}")
    print(f"{'case':<42}{'ratio':>6}{'goal':>6}")
    for case in itertools.chain(cases(), [saving()]):
        times = _best_times(case, 3 if quick else 200)
        ours, other, *_ = times.values()
        _row(
            case.name, ours / other, case.goal, ", ".join(f"{name} {time * 1e6:.1f} us" for name, time in times.items())
        )
    case = rollback()
    (ours,) = _best_times(case, 3 if quick else 200).values()
    _row(case.name, ours / DT, case.goal, f"ours {ours * 1e3:.1f} ms")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        case = recording(Path(folder))
        ours, other = (time * 1e6 for time in _best_times(case, 3 if quick else 200).values())
        _row(case.name, ours - other, case.goal, f"ours {ours:.1f} us, off {other:.1f} us")
    for screen, step in slowest_steps(quick):
        detail = f"{step.name} {step.seconds * 1e3:.1f} ms, two draws {step.two_draws * 1e3:.1f} ms"
        _row(f"the slowest step in {screen}", step.seconds / step.two_draws, 1, detail)
    rounds = [[_import_seconds(module) for module in ("floptle_arcade", "arcade")] for _ in range(1 if quick else 10)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    _row("import", ours / theirs, 1 / 3, f"ours {ours * 1e3:.0f} ms, arcade {theirs * 1e3:.0f} ms")
    events = 20_000 if quick else 1_000_000
    both, one = (_memory_growth(events, ticks) / 1024 for ticks in (True, False))
    print(f"memory gained over {events:,} events: {both:.0f} KiB, and {one:.0f} KiB while ticks never resolve")
