"""An authoritative server, and a client that predicts. docs/online.md explains it."""

import json

from floptle_arcade import Action, Axis1, HeadlessView, InputMap, Keys1, NetInput, PredictedNode
from floptle_arcade.testing import Playtest

DT, LIMIT = 1 / 60, 60
MAP = InputMap(actions=[Action("Dash", ["Space"])], axes1=[Axis1("Run", [Keys1("KeyA", "KeyD")])], players=2)


class Runner(PredictedNode):
    x = 0.0

    def on_fixed_update(self, delta_time):
        self.x += self.input.axis1("Run") * 200 * delta_time
        self.x += 100 * (self.input.released_after("Dash") or 0)  # longer holds dash further


def decode(text):
    return NetInput.from_bytes(bytes.fromhex(text), MAP)


class Server:
    def __init__(self):
        self.view = HeadlessView(MAP)
        self.runners = [self.view.add_child(Runner(), player_number=n) for n in (1, 2)]
        self.inputs = self.view.input_system.sample_tick(DT)
        self.tick, self.used, self.queues = 0, [0, 0], [[], []]

    def receive(self, player, packet):
        first, texts = json.loads(packet)
        queue = self.queues[player - 1]
        for number, text in enumerate(texts, first):
            if number == self.used[player - 1] + len(queue) and len(queue) < LIMIT:
                queue.append(decode(text))

    def step(self):
        for i, queue in enumerate(self.queues):
            self.used[i] += bool(queue)
            self.inputs[i] = queue.pop(0) if queue else self.inputs[i].predicted()
        self.view.step_tick(DT, self.inputs)
        self.tick += 1
        return json.dumps(
            {
                "tick": self.tick,
                "used": self.used,
                "queued": list(map(len, self.queues)),
                "xs": [runner.x for runner in self.runners],
                "inputs": [each.to_bytes().hex() for each in self.inputs],
                "states": [self.view.save_input(n).hex() for n in (1, 2)],
            }
        )


class Client:
    def __init__(self, view, player):
        self.view, self.me = view, player - 1
        self.runners = [view.add_child(Runner(), player_number=n) for n in (1, 2)]
        self.guesses = view.input_system.sample_tick(DT)
        self.tick, self.used, self.unconfirmed, self.queued = 0, 0, [], [0]
        view.tick_inputs = self.predict

    def predict(self, local):
        mine = local[0]  # this machine's player 1 controls
        if len(self.unconfirmed) == LIMIT:
            return None  # wait: presses come again
        if min(self.queued) > 1 and mine == mine.predicted():  # too far ahead, and no press to delay
            self.queued = [count - 1 for count in self.queued]
            return None
        self.unconfirmed.append(mine)
        return self.with_guesses(mine)

    def with_guesses(self, mine):
        return [mine if i == self.me else guess for i, guess in enumerate(self.guesses)]

    def outgoing(self):  # repeats inputs, since packets get lost
        return json.dumps([self.used, [each.to_bytes().hex() for each in self.unconfirmed]])

    def receive(self, packet):
        news = json.loads(packet)
        if news["tick"] <= self.tick:
            return  # a newer one came first
        del self.unconfirmed[: news["used"][self.me] - self.used]
        self.tick, self.used = news["tick"], news["used"][self.me]
        self.queued = [*self.queued[-LIMIT:], news["queued"][self.me]]
        self.guesses = [decode(text).predicted() for text in news["inputs"]]
        for i, runner in enumerate(self.runners):
            runner.x = news["xs"][i]
            self.view.load_input(i + 1, bytes.fromhex(news["states"][i]))
        for mine in self.unconfirmed:
            self.view.step_tick(DT, self.with_guesses(mine))


server, game = Server(), Playtest(MAP)
client = Client(game.view, 1)  # in a game, an InputView
game.press("KeyD").run(ticks=9).release("KeyD")  # these arrive late
for _ in range(30):
    game.run(ticks=1)
    server.receive(1, client.outgoing())
    client.receive(server.step())
assert client.runners[0].x == server.runners[0].x > 0
