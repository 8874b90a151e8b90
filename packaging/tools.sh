# shellcheck shell=bash disable=SC2164
# tools.sh - the cache, and the ways in which tools and libraries come into it. It relies on set -e.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${TENON_CROSS_CACHE:-$root/build-cross}
mkdir -p "$cache"

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# require PACKAGE... installs whichever of these Debian packages are missing.
require() {
    local package present missing=() as_root=()
    command -v apt-get >/dev/null || die "building for other systems needs Debian 12"
    present=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package; do
        grep -qxF "installed $package" <<<"$present" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "${0##*/}: installing ${missing[*]}"
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# once NAME COMMAND... runs the command, unless it has succeeded in this cache with the same words
# and, if it is a function, the same text. Only a failure's output is shown.
once() (
    local stamp=$cache/stamps/$1 words
    mkdir -p "${stamp%/*}"
    exec 9>"$stamp.lock"
    flock 9
    words=$(echo "${*:2}"; for word in "${@:2}"; do declare -f -- "${word%%=*}" || true; done)
    [ "$(cat "$stamp" 2>/dev/null)" != "$words" ] || exit 0
    echo "${0##*/}: preparing $1"
    rm -f "$stamp"
    # Not `command || ...`, within which bash would ignore set -e.
    "${@:2}" >"$stamp.log" 2>&1 9>&- &
    wait $! || { tail -n 40 "$stamp.log"; die "$1 failed; see $stamp.log"; }
    echo "$words" >"$stamp"
)

# from_conda FOLDER PLATFORM PACKAGE... installs conda-forge's packages in a folder of the cache.
from_conda() {
    command -v micromamba >/dev/null || die "put micromamba on PATH: it installs ${*:3}"
    rm -rf "${cache:?}/$1"
    micromamba create --quiet --yes --prefix "$cache/$1" --platform "$2" --override-channels \
        --channel conda-forge "${@:3}"
}

# with_lists KIND COMMAND... runs an apt command on lists of its own, so the system's stay as they
# are. KIND is `source` or a Debian architecture.
with_lists() {
    local folder=$cache/apt/$1 architecture=${1/source/$(dpkg --print-architecture)}
    "$2" -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$folder/lists" -o Dir::State::status=/dev/null \
        -o Dir::Cache="$folder" -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none \
        -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" "${@:3}"
}

# update_lists KIND DAY; the day is there for `once`, as Debian withdraws what it has replaced.
update_lists() {
    local type=deb
    [ "$1" != source ] || type=deb-src
    mkdir -p "$cache/apt/$1/lists/partial"
    apt-get indextargets --format "$type \$(REPO_URI) \$(RELEASE) \$(COMPONENT)" \
        'Created-By: Packages' 'Origin: Debian' | sort -u >"$cache/apt/$1/sources.list"
    [ -s "$cache/apt/$1/sources.list" ] || die "apt knows no Debian archive; run apt-get update"
    with_lists "$1" apt-get -qq update
}

# debian KIND COMMAND...
debian() {
    once "lists/$1" update_lists "$1" "$(date +%F)" >&2
    with_lists "$@"
}

download_source() (
    rm -rf "$cache/sources/$1"
    mkdir -p "$cache/sources/$1"
    cd "$cache/sources/$1"
    debian source apt-get -qq source --download-only --only-source "$1"
)

# unpack_source PACKAGE FOLDER leaves the patched source in FOLDER. Targets share the download.
unpack_source() {
    once "sources/$1" download_source "$1"
    rm -rf "$2"
    dpkg-source --extract --no-copy "$cache/sources/$1"/*.dsc "$2"
}
