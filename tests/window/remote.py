"""Runs a game, and answers the test's questions from inside its loop: `python remote.py ANSWER_FD GAME.py ARGS...`."""

import ast
import os
import queue
import sys
import threading
import traceback
from pathlib import Path

import arcade
import pyglet
from arcade.clock import GLOBAL_CLOCK, GLOBAL_FIXED_CLOCK

answers = os.fdopen(int(sys.argv[1]), "w", buffering=1)
questions = queue.Queue()
sys.argv = sys.argv[2:]
game = {"__name__": "__main__", "__file__": sys.argv[0]}


def answer(code):
    game.setdefault("arcade", arcade)
    game["win"] = arcade.get_window()
    try:
        *steps, last = ast.parse(code).body
        exec(compile(ast.Module(steps if isinstance(last, ast.Expr) else [*steps, last], []), "<test>", "exec"), game)
        return True, eval(compile(ast.Expression(last.value), "<test>", "eval"), game) if isinstance(
            last, ast.Expr
        ) else None
    except Exception:
        return False, traceback.format_exc()


def serve():
    while True:
        while questions.empty():
            yield
        # First let every event sent so far arrive, and both domains run on it.
        pyglet.lib.load_library("X11")["XSync"](arcade.get_window()._x_display, False)
        yield
        frames, ticks = GLOBAL_CLOCK.ticks + 2, GLOBAL_FIXED_CLOCK.ticks + 2
        while GLOBAL_CLOCK.ticks < frames or (GLOBAL_CLOCK.speed and GLOBAL_FIXED_CLOCK.ticks < ticks):
            yield
        print(ascii(answer(questions.get())), file=answers)


def listen():
    for line in sys.stdin:
        questions.put(ast.literal_eval(line))
    os._exit(0)


server = serve()
pyglet.clock.schedule_interval(lambda dt: next(server), 0.004)
threading.Thread(target=listen, daemon=True).start()
exec(compile(Path(sys.argv[0]).read_text(encoding="utf-8"), sys.argv[0], "exec"), game)
