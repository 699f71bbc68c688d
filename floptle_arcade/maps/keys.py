"""Every physical key, by its W3C code."""

from __future__ import annotations

from enum import Enum


class Spelled(Enum):
    """An enum whose value is its spelling in `input.ron`."""

    _value_: str
    __hash__ = object.__hash__  # Enum's own runs in Python, and every event is a lookup

    def __reduce_ex__(self, protocol: object) -> tuple[type, tuple[str]]:
        return type(self), (self._value_,)  # by name, as some Pythons do it, a numbered member would not be found


class Key(Spelled):
    """A place on the keyboard, named after the US layout. SHIFT, CONTROL, ALT and SUPER mean either side."""

    A = "KeyA"
    B = "KeyB"
    C = "KeyC"
    D = "KeyD"
    E = "KeyE"
    F = "KeyF"
    G = "KeyG"
    H = "KeyH"
    I = "KeyI"  # noqa: E741
    J = "KeyJ"
    K = "KeyK"
    L = "KeyL"
    M = "KeyM"
    N = "KeyN"
    O = "KeyO"  # noqa: E741
    P = "KeyP"
    Q = "KeyQ"
    R = "KeyR"
    S = "KeyS"
    T = "KeyT"
    U = "KeyU"
    V = "KeyV"
    W = "KeyW"
    X = "KeyX"
    Y = "KeyY"
    Z = "KeyZ"

    DIGIT_0 = "Digit0"
    DIGIT_1 = "Digit1"
    DIGIT_2 = "Digit2"
    DIGIT_3 = "Digit3"
    DIGIT_4 = "Digit4"
    DIGIT_5 = "Digit5"
    DIGIT_6 = "Digit6"
    DIGIT_7 = "Digit7"
    DIGIT_8 = "Digit8"
    DIGIT_9 = "Digit9"

    F1 = "F1"
    F2 = "F2"
    F3 = "F3"
    F4 = "F4"
    F5 = "F5"
    F6 = "F6"
    F7 = "F7"
    F8 = "F8"
    F9 = "F9"
    F10 = "F10"
    F11 = "F11"
    F12 = "F12"
    F13 = "F13"
    F14 = "F14"
    F15 = "F15"
    F16 = "F16"
    F17 = "F17"
    F18 = "F18"
    F19 = "F19"
    F20 = "F20"
    F21 = "F21"
    F22 = "F22"
    F23 = "F23"
    F24 = "F24"
    F25 = "F25"
    F26 = "F26"
    F27 = "F27"
    F28 = "F28"
    F29 = "F29"
    F30 = "F30"
    F31 = "F31"
    F32 = "F32"
    F33 = "F33"
    F34 = "F34"
    F35 = "F35"

    SPACE = "Space"
    ENTER = "Enter"
    ESCAPE = "Escape"
    TAB = "Tab"
    BACKSPACE = "Backspace"
    DELETE = "Delete"
    INSERT = "Insert"
    HOME = "Home"
    END = "End"
    PAGE_UP = "PageUp"
    PAGE_DOWN = "PageDown"
    ARROW_LEFT = "ArrowLeft"
    ARROW_RIGHT = "ArrowRight"
    ARROW_UP = "ArrowUp"
    ARROW_DOWN = "ArrowDown"

    SHIFT = "Shift"
    CONTROL = "Control"
    ALT = "Alt"
    SUPER = "Super"
    SHIFT_LEFT = "ShiftLeft"
    SHIFT_RIGHT = "ShiftRight"
    CONTROL_LEFT = "ControlLeft"
    CONTROL_RIGHT = "ControlRight"
    ALT_LEFT = "AltLeft"
    ALT_RIGHT = "AltRight"
    SUPER_LEFT = "SuperLeft"
    SUPER_RIGHT = "SuperRight"

    COMMA = "Comma"
    PERIOD = "Period"
    SLASH = "Slash"
    SEMICOLON = "Semicolon"
    QUOTE = "Quote"
    BACKQUOTE = "Backquote"
    BRACKET_LEFT = "BracketLeft"
    BRACKET_RIGHT = "BracketRight"
    BACKSLASH = "Backslash"
    MINUS = "Minus"
    EQUAL = "Equal"
    INTL_BACKSLASH = "IntlBackslash"
    INTL_RO = "IntlRo"
    INTL_YEN = "IntlYen"

    CAPS_LOCK = "CapsLock"
    NUM_LOCK = "NumLock"
    SCROLL_LOCK = "ScrollLock"
    PRINT_SCREEN = "PrintScreen"
    PAUSE = "Pause"
    CONTEXT_MENU = "ContextMenu"
    HELP = "Help"
    FN = "Fn"
    FN_LOCK = "FnLock"

    NUMPAD_0 = "Numpad0"
    NUMPAD_1 = "Numpad1"
    NUMPAD_2 = "Numpad2"
    NUMPAD_3 = "Numpad3"
    NUMPAD_4 = "Numpad4"
    NUMPAD_5 = "Numpad5"
    NUMPAD_6 = "Numpad6"
    NUMPAD_7 = "Numpad7"
    NUMPAD_8 = "Numpad8"
    NUMPAD_9 = "Numpad9"
    NUMPAD_ADD = "NumpadAdd"
    NUMPAD_SUBTRACT = "NumpadSubtract"
    NUMPAD_MULTIPLY = "NumpadMultiply"
    NUMPAD_DIVIDE = "NumpadDivide"
    NUMPAD_DECIMAL = "NumpadDecimal"
    NUMPAD_ENTER = "NumpadEnter"
    NUMPAD_EQUAL = "NumpadEqual"
    NUMPAD_COMMA = "NumpadComma"
    NUMPAD_BACKSPACE = "NumpadBackspace"
    NUMPAD_CLEAR = "NumpadClear"
    NUMPAD_CLEAR_ENTRY = "NumpadClearEntry"
    NUMPAD_HASH = "NumpadHash"
    NUMPAD_STAR = "NumpadStar"
    NUMPAD_PAREN_LEFT = "NumpadParenLeft"
    NUMPAD_PAREN_RIGHT = "NumpadParenRight"
    NUMPAD_MEMORY_ADD = "NumpadMemoryAdd"
    NUMPAD_MEMORY_CLEAR = "NumpadMemoryClear"
    NUMPAD_MEMORY_RECALL = "NumpadMemoryRecall"
    NUMPAD_MEMORY_STORE = "NumpadMemoryStore"
    NUMPAD_MEMORY_SUBTRACT = "NumpadMemorySubtract"

    CONVERT = "Convert"
    NON_CONVERT = "NonConvert"
    KANA_MODE = "KanaMode"
    LANG_1 = "Lang1"
    LANG_2 = "Lang2"
    LANG_3 = "Lang3"
    LANG_4 = "Lang4"
    LANG_5 = "Lang5"
    HIRAGANA = "Hiragana"
    KATAKANA = "Katakana"

    AUDIO_VOLUME_DOWN = "AudioVolumeDown"
    AUDIO_VOLUME_MUTE = "AudioVolumeMute"
    AUDIO_VOLUME_UP = "AudioVolumeUp"
    MEDIA_PLAY_PAUSE = "MediaPlayPause"
    MEDIA_SELECT = "MediaSelect"
    MEDIA_STOP = "MediaStop"
    MEDIA_TRACK_NEXT = "MediaTrackNext"
    MEDIA_TRACK_PREVIOUS = "MediaTrackPrevious"
    BROWSER_BACK = "BrowserBack"
    BROWSER_FAVORITES = "BrowserFavorites"
    BROWSER_FORWARD = "BrowserForward"
    BROWSER_HOME = "BrowserHome"
    BROWSER_REFRESH = "BrowserRefresh"
    BROWSER_SEARCH = "BrowserSearch"
    BROWSER_STOP = "BrowserStop"
    LAUNCH_APP_1 = "LaunchApp1"
    LAUNCH_APP_2 = "LaunchApp2"
    LAUNCH_MAIL = "LaunchMail"
    EJECT = "Eject"
    POWER = "Power"
    SLEEP = "Sleep"
    WAKE_UP = "WakeUp"

    AGAIN = "Again"
    COPY = "Copy"
    CUT = "Cut"
    FIND = "Find"
    OPEN = "Open"
    PASTE = "Paste"
    PROPS = "Props"
    SELECT = "Select"
    UNDO = "Undo"
    ABORT = "Abort"
    RESUME = "Resume"
    SUSPEND = "Suspend"
    HYPER = "Hyper"
    TURBO = "Turbo"

    UNIDENTIFIED = "Unidentified"  # no keyboard sends it, so it stands for a direction with no key


EITHER_SIDE = {
    Key.SHIFT: (Key.SHIFT_LEFT, Key.SHIFT_RIGHT),
    Key.CONTROL: (Key.CONTROL_LEFT, Key.CONTROL_RIGHT),
    Key.ALT: (Key.ALT_LEFT, Key.ALT_RIGHT),
    Key.SUPER: (Key.SUPER_LEFT, Key.SUPER_RIGHT),
}
MODIFIER_OF = {side: either for either, sides in EITHER_SIDE.items() for side in sides}

SYMBOLS = {
    **{key: key.value[-1] for key in Key if key.value[:-1] in ("Key", "Digit")},
    Key.COMMA: ",",
    Key.PERIOD: ".",
    Key.SLASH: "/",
    Key.SEMICOLON: ";",
    Key.QUOTE: "'",
    Key.BACKQUOTE: "`",
    Key.BRACKET_LEFT: "[",
    Key.BRACKET_RIGHT: "]",
    Key.BACKSLASH: "\\",
    Key.MINUS: "-",
    Key.EQUAL: "=",
}

BY_SPELLING = {key.value.lower(): key for key in Key} | {"metaleft": Key.SUPER_LEFT, "metaright": Key.SUPER_RIGHT}

# The short names of Floptle's raw polls.
BY_SHORT_NAME = {
    **{symbol.lower(): key for key, symbol in SYMBOLS.items()},
    **{f"num{digit}": Key(f"Numpad{digit}") for digit in range(10)},
    **{side.lower(): Key(f"Arrow{side}") for side in ("Left", "Right", "Up", "Down")},
    "ctrl": Key.CONTROL,
    "esc": Key.ESCAPE,
    "return": Key.ENTER,
    "num+": Key.NUMPAD_ADD,
    "num-": Key.NUMPAD_SUBTRACT,
    "num*": Key.NUMPAD_MULTIPLY,
    "num/": Key.NUMPAD_DIVIDE,
    "num.": Key.NUMPAD_DECIMAL,
}


def types_text(key: Key) -> bool:
    return (
        key in SYMBOLS or key is Key.SPACE or (key.value.startswith(("Numpad", "Intl")) and key.value != "NumpadEnter")
    )
