#!/usr/bin/env bash
# windows.sh [ARGS] - times tenon.exe beside the reference server on Windows' Node, both under wine
# and behind the same relay. ARGS are those of any benchmark.
set -euo pipefail
# shellcheck source=packaging/tools.sh
. "$(dirname "$0")/../../packaging/tools.sh"

build=$root/build-windows
tools=$cache/windows/bin
"$root/tests/interop/install" windows >&2
"$root/packaging/target" windows >&2
ninja -C "$build" tenon.exe >&2
"$tools/cc" -O2 -o "$build/relay.exe" "$root/tests/bench/relay.c"

relayed="'$tools/run' '$build/relay.exe' --"
server=$root/tests/interop/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js
exec "$root/dev" bench files "$@" \
    "windows=$relayed 'Z:$build/tenon.exe' --tools files --max-result 40000000" \
    "reference=$relayed 'Z:$root/tests/interop/.conda-windows/node.exe' 'Z:$server'"
