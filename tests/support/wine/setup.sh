#!/usr/bin/env bash
# Makes a Windows Python under Wine for the tests, in $FLOPTLE_WINE or else in the user's cache folder.
# It takes about two minutes and 1 GB. On Debian and Ubuntu it installs the system packages too.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
home=$(realpath -m "${FLOPTLE_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/floptle-arcade/wine}")

if ! command -v micromamba >/dev/null; then
    echo "The Windows Python comes from conda-forge, which needs micromamba. Install it, and put it on PATH." >&2
    exit 1
fi
packages=(wine wine64 gcc-mingw-w64-x86-64-win32 xvfb xauth libgl1 libglx-mesa0 libgl1-mesa-dri libxi6 libxcomposite1
    fonts-dejavu-core)
if command -v dpkg >/dev/null && ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
fi
for tool in wine wineserver x86_64-w64-mingw32-gcc xvfb-run; do
    command -v $tool >/dev/null || { echo "No $tool. On Debian, these packages are needed: ${packages[*]}" >&2; exit 1; }
done

mkdir -p "$home" && cd "$home"
rm -rf ready mamba py prefix
micromamba create -qy -r "$home/mamba" -p "$home/py" --platform win-64 --override-channels -c conda-forge python=3.12 >/dev/null
rm -rf mamba py/lib py/DLLs/_wmi.pyd # lib/ shadows Lib/; _wmi aborts in Wine 8, and pytest imports it

# Only what the project depends on: each run brings the working tree. pip judges markers by the host, so name colorama.
mapfile -t needs < <(grep '^dependencies' "$here/../../../pyproject.toml" | grep -o '"[^"]*"' | tr -d '"')
"${PYTHON:-python3}" -m pip install -q --platform win_amd64 --python-version 3.12 --only-binary=:all: --no-compile \
    --no-warn-conflicts --target py/Lib/site-packages "${needs[@]}" pytest hypothesis colorama pysdl2 pysdl2-dll

# pyglet wants ordinal 108 of xinput1_4, which Wine 8 lacks. This stand-in has it, and reads its pads from a file.
x86_64-w64-mingw32-gcc -shared -o py/xinput1_4.dll "$here/xinput.c" "$here/xinput.def"

export WINEPREFIX=$home/prefix WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe="
xvfb-run -a bash -ec '
    wine winecfg -v win10
    wine reg add "HKCU\Software\Wine\Fonts\Replacements" /f /v "Segoe UI" /d "DejaVu Sans" >/dev/null
    wineserver -w' 2>&1 | cat
touch ready
