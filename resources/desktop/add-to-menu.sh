#!/bin/sh
# Lists ScaleLab, where it now lies, in your desktop's menu of applications.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
mkdir -p "$menu"
# The entry's format wants these signs escaped within quotes, and each backslash escaped again.
quoted=$(printf '%s' "$here" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
  grep -v -e '^Exec=' -e '^Icon=' "$here/scalelab.desktop"
  printf 'Exec="%s/scalelab" %%f\nIcon=%s/scalelab.png\n' "$quoted" "$here"
} >"$menu/scalelab.desktop"
echo "Added. To take it out again, delete $menu/scalelab.desktop"
