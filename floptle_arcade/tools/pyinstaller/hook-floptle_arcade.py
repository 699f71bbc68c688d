"""We load SDL by its name, and it loads its library by its path, so PyInstaller would see neither."""

from PyInstaller.utils.hooks import can_import_module, collect_data_files, collect_dynamic_libs  # type: ignore

hiddenimports: list[str] = []
binaries: list[tuple[str, str]] = []
datas: list[tuple[str, str]] = []

if can_import_module("sdl2"):
    hiddenimports.append("sdl2")
    if can_import_module("sdl2dll"):
        hiddenimports.append("sdl2dll")
        # SDL alone: its libraries for pictures, fonts and sound are several times the size.
        binaries += collect_dynamic_libs("sdl2dll", search_patterns=["SDL2.dll", "libSDL2-2*"])
        datas += collect_data_files("sdl2dll", includes=["dll/SDL2.framework"])
