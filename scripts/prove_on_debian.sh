#!/usr/bin/env bash
# Builds the .deb and installs it in a minimal Debian, which gets only what the package asks for.
# It runs the built app's tests there with no Python and no network. It needs root.
set -euo pipefail
cd "$(dirname "$0")/.."

. scripts/install_tools.sh
install_packages debootstrap dpkg-dev libwayland-cursor0
PATH=$PATH:/usr/sbin:/sbin
uv sync --locked
uv run pyinstaller --noconfirm --log-level WARN build.spec
package=$(uv run python -m scripts.pack | grep '\.deb$')
root=$PWD/build/debian
rm -rf "$root"
debootstrap --variant=minbase bookworm "$root"
cp "$package" "$root/scalelab.deb"
in_root() { DEBIAN_FRONTEND=noninteractive chroot "$root" "$@"; }
in_root apt-get install -y -qq --no-install-recommends /scalelab.deb
if compgen -G "$root/usr/bin/python*"; then
  echo "This Debian has a Python." >&2
  exit 1
fi

# The tests' files and the display's socket are under /tmp. The mounts end with each run.
enter="mount --bind /tmp $root/tmp && mount -t proc proc $root/proc"
enter+=" && exec $(command -v chroot) $root /usr/bin/scalelab \"\$@\""
SCALELAB_APP="unshare --mount --net /bin/sh -c '$enter' sh" uv run pytest tests/standalone "$@"

in_root dpkg --purge scalelab
test ! -e "$root/opt/scalelab"
echo "All passed: $package"
