# shellcheck shell=bash
# Source this to get Qt's libraries, uv and `install_packages` on a new Debian machine.

install_packages() {
  if command -v apt-get >/dev/null && ! dpkg -s "$@" >/dev/null 2>&1; then
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
      --no-install-recommends "$@"
  fi
}

# The last four build the app and drive it.
install_packages libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 \
  fonts-dejavu-core libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 \
  libxcb-render-util0 libxcb-shape0 libxkbcommon-x11-0 binutils strace xdotool xvfb

if ! uv --version >/dev/null 2>&1; then
  python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv ca-certificates
  python3 -m venv build/tools
  build/tools/bin/pip install --quiet uv
  ln -sfn bin/uv build/tools/uv # alone in its folder, so that no other Python comes into the path
  PATH=$PWD/build/tools:$PATH
fi
