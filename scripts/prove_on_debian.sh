#!/usr/bin/env bash
# Runs the built app's tests in a minimal Debian that has a desktop's libraries, but no Python
# and no network. It needs root, debootstrap, strace, Xvfb and xdotool.
set -euo pipefail
cd "$(dirname "$0")/.."

root=$PWD/build/debian
desktop=libegl1,libgl1,libglib2.0-0,libdbus-1-3,libfontconfig1,libxkbcommon-x11-0,libx11-xcb1
desktop+=,libxcb-randr0,libxcb-render0,libxcb-shape0,fonts-dejavu-core
[ -d "$root" ] || debootstrap --variant=minbase --include="$desktop" bookworm "$root"
if compgen -G "$root/usr/bin/python*"; then
  echo "This Debian has a Python." >&2
  exit 1
fi
rm -rf "$root/opt/scalelab"
cp -a dist/scalelab "$root/opt/"

# The tests' files and the display's socket are under /tmp. The mounts end with each run.
enter="mount --bind /tmp $root/tmp && mount -t proc proc $root/proc"
enter+=" && exec $(command -v chroot) $root /opt/scalelab/scalelab \"\$@\""
SCALELAB_APP="unshare --mount --net /bin/sh -c '$enter' sh" uv run pytest tests/standalone "$@"
