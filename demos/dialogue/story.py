"""What people say. Each talk is a generator, run a line at a time, so it always sees the gold as it is now."""

from __future__ import annotations

from collections.abc import Generator

from floptle_arcade import DialogueLine, Hinted
from floptle_arcade.demos.dialogue.art import ELDER, HERO, TRADER, portrait
from floptle_arcade.demos.dialogue.progress import COLD_TORCH, GEM, MUSHROOM, STAR, TORCH, Progress
from floptle_arcade.demos.dialogue.sound import Effect

Talk = Generator[DialogueLine, str | None, None]  # it is sent the answer to each line


def oskar(text: str) -> DialogueLine:
    return DialogueLine("Oskar", text, portrait=portrait(ELDER))


def mira(text: str, *answers: str) -> DialogueLine:
    # No answer is selected at first, so a player who hurries buys nothing by mistake.
    return DialogueLine("Mira", text, answers, portrait=portrait(TRADER), selected=None)


def talk_to_oskar(progress: Progress) -> Talk:
    if STAR in progress.items:
        yield oskar(f"Our star! {progress.name}, you did it. Quick, throw it as high as you can!")
        progress.won.emit()
    elif TORCH in progress.items:
        yield oskar("What a flame! Follow the road east. One of those slimes has swallowed the key.")
    elif COLD_TORCH in progress.items:
        yield oskar("Mira's shop has a coin over its door. Short of gold? People drop it behind the trees.")
    else:
        yield oskar(f"{progress.name}! Slimes have stolen our star, and it has been dusk ever since.")
        yield DialogueLine(
            progress.name, "Then I will fetch it back. What are slimes afraid of?", portrait=portrait(HERO)
        )
        progress.gain(COLD_TORCH)
        progress.add_gold(6)
        yield oskar("Sparks. Take my old torch and these 6 gold. Mira, next door, will sell you a flame.")


def talk_to_mira(progress: Progress, stock: dict[str, int]) -> Talk:
    if COLD_TORCH not in progress.items and TORCH not in progress.items:
        yield mira(f"Oskar is looking for you, {progress.name}. See him first!")
        return
    while stock:
        offers = {f"{ware}: {price} gold": ware for ware, price in stock.items()}
        answer = yield mira(f"You have {progress.gold} gold, {progress.name}. What will it be?", *offers, "Goodbye")
        if answer not in offers:
            return
        ware = offers[answer]
        if progress.gold < stock[ware]:
            Effect("error2").play()
            yield mira(f"You need {stock[ware] - progress.gold} more gold. Have you looked behind the trees?")
        else:
            progress.add_gold(-stock.pop(ware))
            yield hand_over(ware, progress)
    yield mira("I am sold out. What a day!")


def hand_over(ware: str, progress: Progress) -> DialogueLine:
    Effect("upgrade1").play()
    if ware == "Flame":
        progress.lose(COLD_TORCH)
        progress.gain(TORCH)
        return mira(Hinted("There! Aim with {Aim} and throw sparks with {Fire}. Not at my shelves."))
    progress.gain(MUSHROOM if ware == "Mushroom" else GEM)
    return mira(Hinted("A fine choice. Press {Bag} to find it in your bag."))
