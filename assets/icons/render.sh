#!/bin/sh
# Draws the committed PNG and ICO files from the SVG ones. Needs rsvg-convert, ImageMagick and optipng.
set -eu
cd "$(dirname "$0")"

draw() { rsvg-convert -w "$1" -h "$1" -o "$2" && optipng -quiet -strip all "$2"; }
# Phones cut their own shape out of a full square, and may keep only its middle 80%.
square() { sed 's/viewBox="0 0 64 64"/viewBox="-8 -8 80 80"/; s/<rect [^f]*/<rect x="-8" y="-8" width="80" height="80" /' web/icon.svg; }

draw 512 app.png <web/icon.svg
draw 192 web/icon-192.png <web/icon.svg
draw 512 web/icon-512.png <web/icon.svg
square | draw 512 web/maskable-512.png
square | draw 180 web/apple-touch-icon.png
# Android shows only the outline of a notification's badge.
sed '/<rect/d' web/icon.svg | draw 96 web/badge-96.png

for state in idle working waiting; do
	draw 64 "$state.png" <"$state.svg"
	convert "$state.png" -define icon:auto-resize=32,16 "$state.ico"
done
