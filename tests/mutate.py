"""Plants one-line faults in a copy of the project, and tells how many the tests notice.

    python tests/mutate.py --seed 7                 100 mutants, 20 from each area
    python tests/mutate.py --keep DIR --unreached   lists the code that no test runs, and keeps the coverage in DIR
    python tests/mutate.py -- -m "not long"         what follows -- goes to pytest: here, the Wine tests too

The tests first run once on a copy in which each statement sets a byte in a shared file. That shows which tests run it,
even in a game that the test starts and kills, where coverage.py would lose its data. Each mutant then meets only those
tests, until one fails or hangs. At the end the tests that did so must pass with no mutant, or their kills are retried.

The figure errs low. A mutant survives if no test runs its line, so without the Wine tests all code that runs only on
Windows survives. It also survives if it outlasts `--budget`, or if it changes nothing that anyone could see.
Text is not mutated, nor are annotations and assertions.
"""

import argparse
import ast
import contextlib
import copy
import hashlib
import json
import mmap
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parent.parent
AREAS = {
    "events": ["floptle_arcade/events/**/*.py"],
    "contexts": ["contexts/**/*.py"],
    "nodes": ["nodes/tree/**/*.py", "nodes/pointer*.py"],
    "rebinding": ["floptle_arcade/rebinding/**/*.py"],
    "devices": ["floptle_arcade/devices/**/*.py"],
}
OPPOSITES = [
    (ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
    (ast.Lt, ast.GtE),
    (ast.Gt, ast.LtE),
    (ast.And, ast.Or),
    (ast.Add, ast.Sub),
    (ast.Mult, ast.Div),
    (ast.BitAnd, ast.BitOr),
    (ast.LShift, ast.RShift),
]
SWAPS = dict(OPPOSITES) | {b: a for a, b in OPPOSITES} | {ast.FloorDiv: ast.Mult, ast.Mod: ast.Mult}
FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef
PROBES = 1 << 15  # more than there are statements
FIRST_ROUND = 12  # tests: most mutants die of these, and pytest need not collect the others' files


# Mutants


class Mutant(NamedTuple):
    path: str
    node: ast.AST
    statement: ast.stmt
    text: str

    def applied_to(self, source):
        lines, node = source.encode().splitlines(keepends=True), self.node
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
        return before.decode() + (f"({self.text})" if isinstance(node, ast.expr) else self.text) + after.decode()

    def __str__(self):
        return f"{self.path}:{self.node.lineno}  {ast.unparse(self.node)[:90]}  ->  {self.text[:90]}"


def changed(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return ast.unparse(node)


def faults(node, in_function):
    """What may stand in this node's place."""
    match node:
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                yield changed(node, ops=[*ops[:index], SWAPS[type(op)](), *ops[index + 1 :]])
        case ast.BoolOp(op=op) | ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            yield changed(node, op=SWAPS[type(op)]())
        case ast.UnaryOp(op=ast.Not() | ast.USub() | ast.Invert()):
            yield ast.unparse(node.operand)
        case ast.Constant(value=bool(value)):
            yield repr(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield repr(value + 1)
        case ast.Assign(targets=[ast.Name()]):
            pass  # without it there is only a NameError, which is too easy
        case ast.Expr(value=ast.Call()) | ast.Assign() | ast.Delete() | ast.Raise() if in_function:
            yield "pass"
        case ast.Return(value=None) | ast.Break() | ast.Continue():
            yield "pass"


def mutants_in(path, node, statement=None, in_function=False):
    if isinstance(node, ast.Assert | ast.JoinedStr | ast.pattern):
        return
    statement = node if isinstance(node, ast.stmt) else statement
    for text in faults(node, in_function):
        yield Mutant(path, node, statement, text)
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from mutants_in(path, child, statement, in_function or isinstance(node, FUNCTIONS))


# Coverage


class Probe(NamedTuple):
    path: str
    statement: ast.stmt
    is_else: bool  # it stands for the `else` that an `if` does not have


def instrumented(path, tree, probes, hits):
    """The file's text, with a probe before each statement in a function. Adds them to `probes`."""

    def probe(statement, is_else=False):
        probes.append(Probe(path, statement, is_else))
        return ast.parse(f"__hits__[{len(probes) - 1}] = 1").body[0]

    def visit(node, in_function):
        made, in_function = copy.copy(node), in_function or isinstance(node, FUNCTIONS)
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            block = []
            for child in getattr(node, field, ()):
                is_text = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
                if in_function and isinstance(child, ast.stmt) and not is_text:
                    block.append(probe(child))
                block.append(visit(child, in_function))
            setattr(made, field, block)
        if in_function and isinstance(node, ast.If) and not node.orelse:
            made.orelse = [probe(node, is_else=True)]
        return made

    made = visit(tree, False)
    opening = f"with open({str(hits)!r}, 'r+b') as __hits__: __hits__ = __import__('mmap').mmap(__hits__.fileno(), 0)"
    futures = [index for index, each in enumerate(made.body) if getattr(each, "module", "") == "__future__"]
    made.body.insert(futures[-1] + 1 if futures else bool(ast.get_docstring(tree)), ast.parse(opening).body[0])
    return ast.unparse(made)


def digest(data):
    return hashlib.sha256(data).hexdigest()[:12]


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


class Recorder:
    """A pytest plugin that notes what each test runs. It leaves out those that it has noted before."""

    def __init__(self, hits, notes):
        with open(hits, "r+b") as file:
            self.hits = mmap.mmap(file.fileno(), 0)
        self.notes = Path(notes)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        known = {(note["test"], note["digest"]) for note in read_lines(self.notes)}
        self.digests = {path: digest(path.read_bytes()) for path in {item.path for item in items}}
        items[:] = [item for item in items if (item.nodeid, self.digests[item.path]) not in known]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self.hits[:] = bytes(PROBES)
        self.note = {"test": item.nodeid, "digest": self.digests[item.path], "seconds": 0, "passed": True}
        result = yield
        self.note["probes"] = [index for index, hit in enumerate(self.hits[:]) if hit]
        with self.notes.open("a") as notes:
            notes.write(json.dumps(self.note) + "\n")
        return result

    def pytest_runtest_logreport(self, report):
        self.note["seconds"] += report.duration
        self.note["passed"] &= report.passed


class Runner:
    """A pytest plugin that runs the given tests, fails one that hangs, and notes each start and end."""

    def __init__(self, plan, notes):
        (self.seconds, self.limit), self.notes = json.loads(Path(plan).read_text()), Path(notes)

    def note(self, test, state):
        with self.notes.open("a") as notes:
            notes.write(json.dumps([test, state]) + "\n")

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        """Quick ones first, and otherwise in the usual order, in which neighbours share what is slow to start."""
        chosen = [item for item in items if item.nodeid in self.seconds]
        items[:] = sorted(chosen, key=lambda item: int(self.seconds[item.nodeid]))

    def pytest_runtest_logstart(self, nodeid):
        self.note(nodeid, "started")
        signal.signal(signal.SIGALRM, lambda *_: pytest.fail("It hangs"))
        signal.setitimer(signal.ITIMER_REAL, self.limit, self.limit)

    def pytest_runtest_logreport(self, report):
        if report.failed or report.when == "teardown":
            self.note(report.nodeid, "failed" if report.failed else "ended")

    def pytest_runtest_logfinish(self):
        signal.setitimer(signal.ITIMER_REAL, 0)


class Project:
    """A copy of the checkout, and what each test runs in it."""

    def __init__(self, folder, pytest_arguments):
        self.folder, self.top, self.pytest_arguments = folder, folder / "project", pytest_arguments
        shutil.rmtree(self.top, ignore_errors=True)
        shutil.copytree(ROOT, self.top, ignore=shutil.ignore_patterns(".git", ".*_cache", "*venv", "build", "*.pyc"))
        self.areas = {
            area: sorted(path.relative_to(self.top).as_posix() for each in patterns for path in self.top.glob(each))
            for area, patterns in AREAS.items()
        }
        self.sources = {path: (self.top / path).read_text("utf-8") for paths in self.areas.values() for path in paths}
        self.trees = {path: ast.parse(source) for path, source in self.sources.items()}
        self.probes, self.seconds, self.tests_at = [], {}, defaultdict(set)

    @contextlib.contextmanager
    def holding(self, texts):
        def write(path, text):
            (file := self.top / path).write_text(text, "utf-8")
            for stale in file.parent.glob(f"__pycache__/{file.stem}.*"):  # Python goes by whole seconds
                stale.unlink()

        for path, text in texts.items():
            write(path, text)
        yield
        for path in texts:
            write(path, self.sources[path])

    def pytest(self, plugin, arguments, timeout=None, output=subprocess.DEVNULL):
        command = [sys.executable, Path(__file__).relative_to(ROOT), *plugin, "-q", "-n0", "--tb=no", *arguments]
        variables = os.environ | {"PYTHONPATH": str(self.top), "PYTHONDONTWRITEBYTECODE": "", "PYTHONHASHSEED": "0"}
        process = subprocess.Popen(
            command, cwd=self.top, env=variables, stdout=output, stderr=output, start_new_session=True
        )
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.wait(timeout)
        finally:
            with contextlib.suppress(ProcessLookupError):  # with any game or X server that it has left behind
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def measure(self):
        (hits := self.folder / "hits").write_bytes(bytes(PROBES))
        notes = self.folder / f"coverage-{digest(repr(self.sources).encode())}.jsonl"
        with self.holding({path: instrumented(path, tree, self.probes, hits) for path, tree in self.trees.items()}):
            if self.pytest(["Recorder", hits, notes], self.pytest_arguments, output=sys.stderr) not in (0, 1, 5):
                sys.exit("pytest could not run the tests")
        digests = {path: digest(path.read_bytes()) for path in self.top.glob("tests/**/*.py")}
        for note in read_lines(notes):
            if note["passed"] and note["digest"] == digests.get(self.top / note["test"].partition("::")[0]):
                self.seconds[note["test"]] = note["seconds"]
                for index in note["probes"]:
                    self.tests_at[self.probes[index]].add(note["test"])

    def tests_for(self, mutant):
        """Those that run it, the likeliest to kill it cheaply first."""
        in_file = [probe for probe in self.probes if probe.path == mutant.path]
        if (own := Probe(mutant.path, mutant.statement, False)) in in_file:
            tests = self.tests_at[own]
        else:  # it runs on import, so it matters where its names are used, or else nearby
            in_folder = [probe for probe in self.probes if Path(probe.path).parent == Path(mutant.path).parent]
            choices = (self.users_of(mutant), in_file, in_folder)
            tests = next(
                filter(None, (set().union(*(self.tests_at[each] for each in some)) for some in choices)), set()
            )
        # A test that runs lines of this file that few others do is probably about this file.
        interest = defaultdict(float)
        for probe in in_file:
            distance = abs(probe.statement.lineno - mutant.node.lineno)
            for test in self.tests_at[probe] & tests:
                interest[test] += 1 / len(self.tests_at[probe]) / (10 + distance)
        ranked = sorted(tests, key=lambda test: ((self.seconds[test] + 0.02) / (interest[test] + 1e-5), test))
        return [test for test in ranked if test in self.seconds]

    def users_of(self, mutant):
        def names(node):
            return {getattr(each, "id", None) or getattr(each, "attr", None) for each in ast.walk(node)} - {None}

        match mutant.statement:
            case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
                wanted = names(target)
                return [probe for probe in self.probes if wanted & names(probe.statement)]
        inside = set(ast.walk(mutant.statement))
        return [probe for probe in self.probes if probe.statement in inside]

    def failures(self, tests, *options):
        files = dict.fromkeys(test.partition("::")[0] for test in tests)
        # Any test of a file may now be the one that waits for a shared process to start.
        limit = 20 + 3 * max(seconds for test, seconds in self.seconds.items() if test.partition("::")[0] in files)
        (plan := self.folder / "plan.json").write_text(
            json.dumps([{test: self.seconds[test] for test in tests}, limit])
        )
        (notes := self.folder / "results.jsonl").write_text("")
        timeout = 120 + 4 * limit + 8 * sum(self.seconds[test] for test in tests)
        code = self.pytest(["Runner", plan, notes], ["-m", "", *options, *files], timeout)
        results = read_lines(notes)
        failed = [test for test, state in results if state == "failed"]
        if failed or code == 0:
            return failed
        return [results[-1][0] if results else tests[0]]  # it crashed, or could not be imported

    def killer_of(self, mutant, budget):
        """The test that fails, if one does; and if not, how hard that was tried."""
        tests, chosen, spent = self.tests_for(mutant), [], 0
        for test in tests:
            if spent + self.seconds[test] <= budget or len(chosen) < 3:
                chosen.append(test)
                spent += self.seconds[test]
        with self.holding({mutant.path: mutant.applied_to(self.sources[mutant.path])}):
            for batch in filter(None, (chosen[:FIRST_ROUND], chosen[FIRST_ROUND:])):
                if failed := self.failures(batch, "-x"):
                    return failed[0], ""
        return None, f"passed {len(chosen)} of the {len(tests)} tests that run it" if tests else "no test runs it"


# The command


def sample(project, areas, seed, count):
    for area in areas:
        everything = [each for path in project.areas[area] for each in mutants_in(path, project.trees[path])]
        for mutant in random.Random(f"{seed} {area}").sample(everything, min(count // len(areas), len(everything))):
            yield area, mutant


def judge(project, mutants, budget):
    verdicts, trusted, waiting = {}, {None}, mutants
    while waiting:
        for mutant in waiting:
            killer, why = verdicts[mutant] = project.killer_of(mutant, budget)
            print(f"{'killed  ' if killer else 'SURVIVED'} {mutant}  ({killer or why})", file=sys.stderr, flush=True)
        killers = {killer for killer, _ in verdicts.values()} - trusted
        unsound = set(project.failures(sorted(killers))) if killers else set()
        trusted |= killers - unsound
        for test in unsound:
            print(f"Left out, as it fails with no mutant: {test}")
            del project.seconds[test]
        waiting = [mutant for mutant in mutants if verdicts[mutant][0] in unsound]
    return verdicts


def print_unreached(project, areas):
    paths, shown = {path for area in areas for path in project.areas[area]}, set()
    for probe in project.probes:
        if probe.path in paths and not project.tests_at[probe] and probe.statement not in shown:
            if not probe.is_else:
                shown.update(ast.walk(probe.statement))
            text = ast.unparse(probe.statement).partition("\n")[0]
            print(f"{probe.path}:{probe.statement.lineno}  {'always true: ' * probe.is_else}{text[:100]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100, help="mutants in all, shared equally among the areas")
    parser.add_argument("--area", choices=AREAS, action="append", help="only this one; may be repeated")
    parser.add_argument("--budget", type=float, default=15, help="seconds of tests for each mutant")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the coverage here, and measure only new tests")
    parser.add_argument("--unreached", action="store_true", help="list the code that no test runs, and stop")
    parser.add_argument("pytest_arguments", nargs="*")
    options = parser.parse_args()
    areas = options.area or list(AREAS)
    with tempfile.TemporaryDirectory() as temporary:
        project = Project(Path(options.keep or temporary).resolve(), options.pytest_arguments)
        project.measure()
        if options.unreached:
            return print_unreached(project, areas)
        chosen = list(sample(project, areas, options.seed, options.count))
        verdicts = judge(project, [mutant for _, mutant in chosen], options.budget)
    for mutant, (killer, why) in verdicts.items():
        if not killer:
            print(f"{mutant}  ({why})")
    for name in [*areas, "all"]:
        killed = [bool(verdicts[mutant][0]) for area, mutant in chosen if name in (area, "all")]
        print(f"{name}: {sum(killed)} of {len(killed)} killed")


if __name__ == "__main__":
    if plugin := {"Recorder": Recorder, "Runner": Runner}.get("".join(sys.argv[1:2])):
        sys.exit(pytest.main(sys.argv[4:], [plugin(*sys.argv[2:4])]))
    main()
