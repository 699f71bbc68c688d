"""Runs a game, and answers the test's questions from inside its loop: `python remote.py PORT GAME.py ARGS...`."""

import ast
import os
import queue
import socket
import sys
import threading
import traceback
from pathlib import Path

line = socket.create_connection(("127.0.0.1", int(sys.argv[1])))  # first, so that the test hears of a failed import

import arcade  # noqa: E402
import pyglet  # noqa: E402
from arcade.clock import GLOBAL_CLOCK, GLOBAL_FIXED_CLOCK  # noqa: E402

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
        if sys.platform == "linux":
            pyglet.lib.load_library("X11")["XSync"](arcade.get_window()._x_display, False)
        yield
        frames, ticks = GLOBAL_CLOCK.ticks + 2, GLOBAL_FIXED_CLOCK.ticks + 2
        while GLOBAL_CLOCK.ticks < frames or (GLOBAL_CLOCK.speed and GLOBAL_FIXED_CLOCK.ticks < ticks):
            yield
        line.sendall(f"{answer(questions.get())!a}\n".encode())


def listen():
    for question in line.makefile():
        questions.put(ast.literal_eval(question))
    os._exit(0)


server = serve()
pyglet.clock.schedule_interval(lambda dt: next(server), 0.004)
threading.Thread(target=listen, daemon=True).start()
exec(compile(Path(sys.argv[0]).read_text(encoding="utf-8"), sys.argv[0], "exec"), game)
