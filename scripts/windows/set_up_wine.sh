#!/usr/bin/env bash
# Makes a Wine prefix, and a Windows Python with the locked packages, in the folder given.
# Source FOLDER/env.sh to use them. It needs Wine, binutils, uv and a display.
set -euo pipefail
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR
project=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"
cd "$1"
packages=$PWD/python/Lib/site-packages

fetch=(uv run --quiet --script "$project/scripts/windows/python_for_wine.py")
"${fetch[@]}" "$PWD/python" "python=$(cat "$project/.python-version")"
"${fetch[@]}" "$PWD/icu" icu=78
cp python/LICENSE_PYTHON.txt python/LICENSE.txt # as every other Python for Windows names it
uv export --quiet --project "$project" --frozen --no-emit-project -o requirements.txt
install=(uv pip install --quiet --python "$project/.venv" --target "$packages")
"${install[@]}" --python-platform x86_64-pc-windows-msvc -r requirements.txt
"${install[@]}" --no-deps --editable "$project"
for link in "$packages"/*scalelab*.pth; do echo "Z:$project" >"$link"; done

# Offscreen, Qt takes the first font of this folder, whatever it is for.
mkdir -p fonts
cp /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf fonts
# Wine drops variables that start with QT_, and turns WINEQT_ into that.
cat >env.sh <<END
export WINEPREFIX='$PWD/prefix' WINEPATH='Z:$PWD/python/Library/bin' WINEDEBUG=-all LANG=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=;ucrtbase,mscms=n,b'
export WINEQT_QPA_FONTDIR='Z:$PWD/fonts'
END
# shellcheck source=/dev/null
. ./env.sh
wineboot --init
wine winecfg -v win10
wineserver --wait

# Windows 10 has these and Wine 8 lacks them. The stand-ins only pass calls on, and are never shipped.
system=$WINEPREFIX/drive_c/windows/system32
stand_in() {
  { printf 'LIBRARY %s.dll\nEXPORTS\n' "$1" && cat; } >"$1.def"
  rm -f "$system/$1.dll"
  ld -m i386pep --shared -e 0 -o "$system/$1.dll" "$1.def"
}
cp --remove-destination python/ucrtbase.dll icu/Library/bin/icu{uc,in,dt}78.dll "$system"
objdump -p "$packages/PySide6/Qt6Core.dll" |
  awk '$3 ~ /^(ucnv|UCNV)_/ { print $3 " = icuuc78." $3 "_78" }' | stand_in icuuc
strings "$packages"/pyarrow.libs/*atomic_wait* | grep -E '^(ucal|uenum)_' | sort -u |
  awk '{ print $1 " = " ($1 ~ /^ucal/ ? "icuin78" : "icuuc78") "." $1 "_78" }' | stand_in icu
echo 'ProcessPrng = advapi32.SystemFunction036' | stand_in bcryptprimitives
# That function returns 0, which Qt takes for "no colour profile".
printf '%s = kernel32.IsDebuggerPresent\n' OpenColorProfileW CloseColorProfile \
  GetColorProfileFromHandle WcsCreateIccProfile | stand_in mscms
