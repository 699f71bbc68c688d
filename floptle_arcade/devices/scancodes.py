"""Each system's numbers for the physical keys."""

from __future__ import annotations

from floptle_arcade.maps.keys import Key


def _table(runs: dict[int, str]) -> dict[int, Key]:
    """Each run names consecutive codes. A single character is a letter or digit, and "-" skips a code."""
    return {
        first + offset: Key(name if len(name) > 1 else f"Digit{name}" if name.isdigit() else f"Key{name}")
        for first, names in runs.items()
        for offset, name in enumerate(names.split())
        if name != "-"
    }


_PC_BLOCK = _table({
    1: """Escape 1 2 3 4 5 6 7 8 9 0 Minus Equal Backspace Tab Q W E R T Y U I O P BracketLeft BracketRight Enter
        ControlLeft A S D F G H J K L Semicolon Quote Backquote ShiftLeft Backslash Z X C V B N M Comma Period Slash
        ShiftRight NumpadMultiply AltLeft Space CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 NumLock ScrollLock
        Numpad7 Numpad8 Numpad9 NumpadSubtract Numpad4 Numpad5 Numpad6 NumpadAdd Numpad1 Numpad2 Numpad3 Numpad0
        NumpadDecimal - - IntlBackslash F11 F12""",
})  # fmt: skip

EVDEV = _PC_BLOCK | _table({
    85: "Lang5",
    89: """IntlRo Lang3 Lang4 Convert KanaMode NonConvert - NumpadEnter ControlRight NumpadDivide PrintScreen AltRight
        - Home ArrowUp PageUp ArrowLeft ArrowRight End ArrowDown PageDown Insert Delete - AudioVolumeMute
        AudioVolumeDown AudioVolumeUp Power NumpadEqual - Pause - NumpadComma Lang1 Lang2 IntlYen SuperLeft SuperRight
        ContextMenu BrowserStop Again Props Undo Select Copy Open Paste Find Cut Help - LaunchApp2 - Sleep WakeUp
        LaunchApp1""",
    155: "LaunchMail BrowserFavorites - BrowserBack BrowserForward - Eject - MediaTrackNext MediaPlayPause",
    165: "MediaTrackPrevious MediaStop - - - - MediaSelect BrowserHome BrowserRefresh",
    179: "NumpadParenLeft NumpadParenRight - - F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24",
    217: "BrowserSearch",
})  # fmt: skip

# X11's symbols for the keys that type nothing, which is what a desktop can turn a key into. 0xFE03 is AltGr.
KEYSYMS = _table({
    0x20: "Space",
    0xFE03: "AltRight",
    0xFF08: "Backspace Tab - - - Enter - - - - - Pause ScrollLock - - - - - - Escape",
    0xFF50: "Home ArrowLeft ArrowUp ArrowRight ArrowDown PageUp PageDown End",
    0xFF61: "PrintScreen - Insert - - - ContextMenu",
    0xFF7F: "NumLock",
    0xFFBE: " ".join(f"F{number}" for number in range(1, 36)),
    0xFFE1: """ShiftLeft ShiftRight ControlLeft ControlRight CapsLock - - - AltLeft AltRight SuperLeft SuperRight
        Hyper Hyper""",
    0xFFFF: "Delete",
    0x1008FF11: """AudioVolumeDown AudioVolumeMute AudioVolumeUp MediaPlayPause MediaStop MediaTrackPrevious
        MediaTrackNext BrowserHome LaunchMail - BrowserSearch""",
    0x1008FF26: "BrowserBack BrowserForward BrowserStop BrowserRefresh",
})  # fmt: skip


def _row(row: str, first: int, count: int) -> dict[str, Key]:
    return {f"{row}{place + 1:02}": EVDEV[first + place] for place in range(count)}


# XKB names a key by its place, whatever code the server gives it.
XKB_NAMES = {
    **_row("AE", 2, 12), **_row("AD", 16, 12), **_row("AC", 30, 11), **_row("AB", 44, 10),
    **{f"FK{number:02}": Key(f"F{number}") for number in range(1, 25)},
    **{f"KP{digit}": Key(f"Numpad{digit}") for digit in range(10)},
    **{name: Key(key) for name, key in (pair.split("=") for pair in """
        TLDE=Backquote BKSL=Backslash AC12=Backslash LSGT=IntlBackslash AB11=IntlRo AE13=IntlYen ESC=Escape TAB=Tab
        BKSP=Backspace RTRN=Enter SPCE=Space CAPS=CapsLock LFSH=ShiftLeft RTSH=ShiftRight LCTL=ControlLeft
        RCTL=ControlRight LALT=AltLeft RALT=AltRight LWIN=SuperLeft RWIN=SuperRight MENU=ContextMenu COMP=ContextMenu
        PRSC=PrintScreen SYRQ=PrintScreen SCLK=ScrollLock PAUS=Pause BRK=Pause INS=Insert DELE=Delete HOME=Home END=End
        PGUP=PageUp PGDN=PageDown UP=ArrowUp DOWN=ArrowDown LEFT=ArrowLeft RGHT=ArrowRight NMLK=NumLock
        KPDV=NumpadDivide KPMU=NumpadMultiply KPSU=NumpadSubtract KPAD=NumpadAdd KPEN=NumpadEnter KPDL=NumpadDecimal
        KPEQ=NumpadEqual HKTG=KanaMode HENK=Convert XFER=Convert MUHE=NonConvert NFER=NonConvert
    """.split())},  # noqa: SIM905
}  # fmt: skip

EXTENDED = 0x100
WINDOWS = _PC_BLOCK | _table({
    0x45: "Pause",
    0x54: "PrintScreen",
    0x59: "NumpadEqual",
    0x64: "F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 - KanaMode Lang2 Lang1 IntlRo - - F24 Lang4 Lang3 Convert",
    0x7B: "NonConvert - IntlYen NumpadComma",
    0x110: "MediaTrackPrevious",
    0x119: "MediaTrackNext - - NumpadEnter ControlRight - - AudioVolumeMute LaunchApp2 MediaPlayPause - MediaStop",
    0x12E: "AudioVolumeDown - AudioVolumeUp - BrowserHome - - NumpadDivide - PrintScreen AltRight",
    0x145: "NumLock Pause Home ArrowUp PageUp - ArrowLeft - ArrowRight - End ArrowDown PageDown Insert Delete",
    0x15B: "SuperLeft SuperRight ContextMenu Power Sleep - - - WakeUp - BrowserSearch BrowserFavorites",
    0x167: "BrowserRefresh BrowserStop BrowserForward BrowserBack LaunchApp1 LaunchMail MediaSelect",
})  # fmt: skip

MACOS = _table({
    0x00: """A S D F H G Z X C V IntlBackslash B Q W E R Y T 1 2 3 4 6 5 Equal 9 7 Minus 8 0 BracketRight O U
        BracketLeft I P Enter L J Quote K Semicolon Backslash Comma Slash N M Period Tab Space Backquote Backspace
        NumpadEnter Escape SuperRight SuperLeft ShiftLeft CapsLock AltLeft ControlLeft ShiftRight AltRight ControlRight
        Fn""",
    0x40: """F17 NumpadDecimal - NumpadMultiply - NumpadAdd - NumLock AudioVolumeUp AudioVolumeDown AudioVolumeMute
        NumpadDivide NumpadEnter - NumpadSubtract F18 F19 NumpadEqual Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5
        Numpad6 Numpad7 F20 Numpad8 Numpad9 IntlYen IntlRo NumpadComma""",
    0x60: """F5 F6 F7 F3 F8 F9 Lang2 F11 Lang1 F13 F16 F14 - F10 ContextMenu F12 - F15 Insert Home PageUp Delete F4
        End F2 PageDown F1 ArrowLeft ArrowRight ArrowDown ArrowUp""",
})  # fmt: skip


def code_of(table: dict[int, Key], key: Key) -> int | None:
    return next((code for code, each in table.items() if each is key), None)
