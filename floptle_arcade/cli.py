"""The `floptle-arcade` command. Each subcommand imports what it needs, so `check` never loads a window library."""

from __future__ import annotations

import argparse
import importlib
import importlib.metadata
import io
import os
import random
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from floptle_arcade.errors import suggest
from floptle_arcade.tools import check, init, names

DEMOS = {
    "platformer": "run and jump, on keyboard or pad",
    "dialogue": "a small adventure in a pixel skin, with talk, a shop and a bag",
    "coop": "a gui title and options screen, then up to four players, on a split screen or online",
    "fighter": "a fighting game with motions, on one machine or online",
    "starter": "the starter nodes, on-screen controls and the debug overlay",
}


def _folder(text: str) -> Path:
    path = Path(text)
    if path.name == "input.ron" and path.is_file():
        return path.parent
    if not path.is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return path


def _file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="floptle-arcade", description="Tools for games that use floptle-arcade.")
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, help: str, folder: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=help, description=help)
        if folder:
            kind = Path if name == "init" else _folder
            sub.add_argument(
                "folder", nargs="?", default=".", type=kind, metavar="DIR", help="the project (default: here)"
            )
        return sub

    demo = command("demo", "play a demo", folder=False)
    demo.add_argument("name", nargs="?", default="platformer", help="which one (default: platformer)")
    demo.add_argument("--list", action="store_true", help="name the demos")
    start = command("init", "write input.ron and a small game, overwriting nothing")
    start.add_argument("--players", type=int, metavar="N", help="1 to 16; the first two share the keyboard")
    start.add_argument(
        "--minimal", action="store_true", help="add only the names that the project uses, and the menu's"
    )
    command("check", "find names that the code and the map disagree on").add_argument(
        "--json", action="store_true", help="print JSON"
    )
    command("edit", "edit input.ron in a window")
    typed = command("names", "write a typed module of the map's names")
    typed.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: DIR/input_names.py")
    command("pads", "list the pads, and show what they send", folder=False).add_argument(
        "--list", action="store_true", help="list them and stop"
    )
    record = command("record", "play a game, and record it", folder=False)
    record.usage = "%(prog)s [-o FILE] [--text] GAME [-- ARGUMENTS]"
    record.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: a new file called GAME.rec")
    record.add_argument("--text", action="store_true", help="also keep what is typed into text fields")
    replay = command("replay", "play a recording again", folder=False)
    replay.add_argument("recording", type=_file, metavar="FILE")
    replay.usage = "%(prog)s FILE [--fast] GAME [-- ARGUMENTS]"
    replay.add_argument("--fast", action="store_true", help="do not wait between frames")
    record.epilog = replay.epilog = "GAME is as for python: a script, a folder, or -m and a module."
    record.allow_abbrev = replay.allow_abbrev = False  # or one of the game's options might pass for one of ours
    bench = command("bench", "compare speed with arcade's own InputManager", folder=False)
    bench.add_argument("--quick", action="store_true", help="fewer runs, rougher figures")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] in (["record"], ["replay"]):
        ours = words.index("--") if "--" in words else len(words)
        args, others = parser.parse_known_args(words[:ours])
        args.game, args.may_restart = others + words[ours + 1 :], argv is None
    else:
        args = parser.parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names can be in any script, and consoles cannot
    if args.version:
        print(importlib.metadata.version("floptle-arcade"))
        return 0
    if args.command is None:
        parser.print_help()
        return 0
    try:
        return _run(args)
    except (OSError, ValueError) as error:
        print(f"floptle-arcade: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _run(args: argparse.Namespace) -> int:
    if args.command == "check":
        return check.main(args.folder, args.json)
    if args.command in ("record", "replay"):
        return _record_or_replay(args)
    if args.command == "init":
        print("\n".join(init.init(args.folder, args.minimal, args.players)))
    elif args.command == "names":
        print(f"Wrote {names.write(args.folder, args.output)}.")
    elif args.command == "demo":
        _demo(args)
    elif args.command == "edit":
        _need_display()
        importlib.import_module("floptle_arcade.tools.editor.window").main(args.folder)
    elif args.command == "pads":
        _need_display()
        importlib.import_module("floptle_arcade.tools.pads").main(args.list)
    else:
        _need_display()
        importlib.import_module("floptle_arcade.tools.bench.report").main(args.quick)
    return 0


def _record_or_replay(args: argparse.Namespace) -> int:
    from floptle_arcade.replay.file import RecordingReader
    from floptle_arcade.replay.program import Program, hash_seed

    game = Program.parse(args.game)
    reader = RecordingReader(args.recording.absolute()) if args.command == "replay" else None
    seed = reader.header.hash_seed if reader else random.randrange(1, 2**32) if hash_seed() is None else None
    if args.may_restart and seed not in (None, hash_seed()) and not sys.flags.ignore_environment:
        return _restart_with({"PYTHONHASHSEED": str(seed)})  # which orders a set of text, and is read only at the start
    _need_display()
    from floptle_arcade.replay.commands import record_game, replay_game

    return replay_game(reader, game, args.fast) if reader else record_game(game, args.output, args.text)


def _restart_with(variables: dict[str, str]) -> int:
    command, environment = [sys.executable, *sys.orig_argv[1:]], os.environ | variables
    if sys.platform != "win32":
        os.execve(sys.executable, command, environment)
    return subprocess.call(command, env=environment)  # Windows cannot replace a process


def _demo(args: argparse.Namespace) -> None:
    if args.list:
        print("\n".join(f"{name:<12}{about}" for name, about in DEMOS.items()))
        return
    if args.name not in DEMOS:
        raise ValueError(f"There is no demo called {args.name!r}.{suggest(args.name, DEMOS)}")
    _need_display()
    importlib.import_module(f"floptle_arcade.demos.{args.name}.game").main()


def _need_display() -> None:
    from floptle_arcade.devices.display import problem

    if reason := problem():
        raise OSError(reason)
