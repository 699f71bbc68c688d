"""The Windows Python that setup.sh makes. By hand: `xvfb-run -a python tests/support/wine/windows.py PYTHON_ARGS...`."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
HOME = Path(os.environ.get("FLOPTLE_WINE") or _CACHE / "floptle-arcade" / "wine").resolve()
LEFT_OUT = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe,winealsa.drv,xaudio2_8,xaudio2_9"  # each prompts or crashes
HINT = "No Windows Python. On Linux, tests/support/wine/setup.sh makes one under Wine in about two minutes."


def is_set_up():
    return (HOME / "ready").exists() and bool(shutil.which("wine"))


def windows_path(path):
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


class Wine:
    """A Windows of its own, since one stays on one display while it runs. It imports the working tree's code."""

    def __init__(self, display, dpi=96):
        self._folder = tempfile.TemporaryDirectory(prefix="wine-")
        prefix = Path(self._folder.name)
        self.drive_c = prefix / "drive_c"
        self.variables = {
            "DISPLAY": display,
            "WINEPREFIX": str(prefix),
            "WINEPATH": windows_path(HOME / "py/Library/bin"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"{LEFT_OUT}=;xinput1_4=n",
            "LC_ALL": "C.UTF-8",
            "ARCADE_SOUND_BACKENDS": "silent",
            "PYTHONPATH": ";".join(map(windows_path, (ROOT, ROOT / "tests/support", self.drive_c / "installed"))),
            "PYTHONPYCACHEPREFIX": windows_path(HOME / "pycache"),
            "PYTHONDONTWRITEBYTECODE": "",  # or each game takes seconds more to start
        }
        self._copy_windows(prefix, dpi)
        # Started apart from any Python, whose output they would otherwise hold open.
        self._quietly("wineserver", "--persistent")
        self._quietly("wine", "cmd", "/c", "exit")

    def _copy_windows(self, prefix, dpi):
        def link_the_bulk(folder, names):
            return ["windows"] if Path(folder).name == "drive_c" else ["wineserver"]

        shutil.copytree(HOME / "prefix", prefix, symlinks=True, ignore=link_the_bulk, dirs_exist_ok=True)
        (self.drive_c / "windows").symlink_to(HOME / "prefix/drive_c/windows")
        (prefix / ".update-timestamp").write_text("disable\n")
        with (prefix / "user.reg").open("a") as registry:
            registry.write(f'\n[Control Panel\\\\Desktop]\n"LogPixels"=dword:{dpi:08x}\n')
            # With no window manager, nobody would send the message that it otherwise waits for.
            registry.write('\n[Software\\\\Wine\\\\X11 Driver]\n"UseTakeFocus"="N"\n')
        about = self.drive_c / "installed" / "floptle_arcade-0.dist-info"
        about.mkdir(parents=True)
        # Wine 8 aborts in CopyFile2, which shutil can do without.
        about.with_name("sitecustomize.py").write_text("import _winapi\nvars(_winapi).pop('CopyFile2', None)\n")
        (about / "METADATA").write_text(
            f"Name: floptle-arcade\nVersion: {importlib.metadata.version('floptle-arcade')}\n"
        )

    def _quietly(self, *command):
        nowhere = subprocess.DEVNULL
        subprocess.run(command, env=self.environment(), stdin=nowhere, stdout=nowhere, stderr=nowhere, timeout=120)

    def environment(self):
        return {**os.environ, **self.variables}

    def command(self, *arguments):
        """Its output must go to a pipe: on a plain file, Python may die at start."""
        words = (
            windows_path(each) if isinstance(each, Path) and each.is_absolute() else str(each) for each in arguments
        )
        return ["wine", str(HOME / "py/python.exe"), *words]

    def run(self, *arguments, cwd=None, env=None, timeout=600):
        """Runs Python with these arguments. `env` adds variables."""
        return subprocess.run(
            self.command(*arguments),
            cwd=cwd,
            env=self.environment() | {"PYTHONIOENCODING": "utf-8"} | (env or {}),
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
        )

    def close(self):
        self._quietly("wineserver", "--kill")  # only this prefix's
        self._quietly("wineserver", "--wait")
        self._folder.cleanup()


if __name__ == "__main__":
    if not is_set_up():
        sys.exit(HINT)
    wine = Wine(os.environ["DISPLAY"])
    try:
        done = wine.run(*sys.argv[1:], timeout=None)
    finally:
        wine.close()
    print(done.stdout + done.stderr, end="")
    sys.exit(done.returncode)
