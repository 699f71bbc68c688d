"""Every test that needs no window, on the Windows Python."""

import pytest
from words import ROOT

PARTS = 4  # for several workers to share
FILES = sorted(
    path.relative_to(ROOT).as_posix()
    for pattern in ("tests/test_*.py", "tests/rules/test_*.py")
    for path in ROOT.glob(pattern)
    # Each back end's cases choose their own system, and the other two are long and all arithmetic.
    if path.name not in ("test_pads.py", "test_sessions.py", "test_same_on_every_machine.py")
)


@pytest.mark.parametrize("part", range(PARTS))
def test_the_suite_passes_on_windows(wine, part):
    options = ["-q", "--tb=short", "-p", "no:cacheprovider", "-m", "not wine", f"--basetemp=C:/part{part}"]
    done = wine.run("-m", "pytest", *options, *FILES[part::PARTS], cwd=ROOT, env={"EXAMPLES": "20"}, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
