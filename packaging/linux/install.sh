#!/bin/sh
# Copies Fogwire to ~/.local/bin and adds it to the desktop's list of applications.
set -eu
cd "$(dirname "$0")"
data=${XDG_DATA_HOME:-$HOME/.local/share}
program=$HOME/.local/bin/fogwire
icon=$data/icons/hicolor/scalable/apps/fogwire.svg
entry=$data/applications/fogwire.desktop

install -D fogwire "$program"
install -D -m 644 fogwire.svg "$icon"
mkdir -p "$data/applications"
# A desktop's PATH may lack ~/.local/bin.
{
  grep -v '^Exec=' fogwire.desktop
  printf 'Exec="%s" %%f\n' "$program"
} >"$entry"
printf 'Installed these, which you can delete to remove Fogwire:\n'
printf '  %s\n' "$program" "$icon" "$entry"
