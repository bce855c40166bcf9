#!/bin/sh
# Adds this folder's Stepforward to the current user's application menu.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/stepforward.desktop"
    printf 'Exec="%s/stepforward" %%f\nIcon=%s/stepforward.png\n' "$here" "$here"
} >"$menu/stepforward.desktop"
echo "Added Stepforward to the menu."
