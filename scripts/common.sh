# shellcheck shell=bash
# Sourced by every script: moves to the top of the tree and installs what a script says it needs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Programs and libraries that Debian lacks are kept here, outside the tree, so that checkouts share them.
cache=${ZERO_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/zero-build}
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=locale

say() { echo "${0##*/}: $*" >&2; }
die() {
  say "$@"
  exit 1
}

# need_packages NAME...: installs the Debian packages that are missing.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian; going on as if you had the equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  say "installing ${missing[*]}"
  # Two scripts may run at once, and apt doesn't wait for its own locks.
  flock -o /var/lib/apt "${as_root[@]}" apt-get update -qq >&2
  flock -o /var/lib/apt "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# need_conda DIRECTORY SPEC...: installs conda-forge packages in $cache/DIRECTORY. Fails without micromamba.
need_conda() {
  [[ -e $cache/$1/.complete ]] && return
  command -v micromamba >/dev/null || return 1
  say "installing ${*:2} in $cache/$1"
  rm -rf "${cache:?}/$1"
  micromamba create --quiet --yes --prefix "$cache/$1" --override-channels --channel conda-forge "${@:2}" >&2 &&
    touch "$cache/$1/.complete"
}

# The libraries that are linked into the binary, but for mbedTLS and those that come with the compiler.
libraries=(libboost1.81-dev libboost-context1.81-dev libboost-program-options1.81-dev libboost-url1.81-dev
  nlohmann-json3-dev libre2-dev libpcre2-dev libutf8proc-dev libseccomp-dev libgumbo-dev libcmark-gfm-dev
  libcmark-gfm-extensions-dev libyaml-cpp-dev libcsv-dev zlib1g-dev)
# shellcheck disable=SC2034  # for the scripts that source this
release_options=(-DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG -D_FORTIFY_SOURCE=2')

# configure DIRECTORY [CMAKE ARGUMENT...]: installs the compiler and libraries, and runs CMake.
configure() {
  local directory=$1 prefix=
  shift
  # Without ca-certificates the binary would build, but trust no model's server.
  need_packages g++ cmake ninja-build ccache mold lowdown catch2 ca-certificates "${libraries[@]}"
  # TLS 1.3 needs mbedTLS 3.6, and Debian 12 has 2.28.
  if ! grep -qsE 'MBEDTLS_VERSION_STRING +"3\.6' /usr/include/mbedtls/build_info.h; then
    if need_conda mbedtls 'mbedtls=3.6'; then
      prefix=$cache/mbedtls
    else
      need_packages libmbedtls-dev
      say "using the system's mbedTLS; before 3.6 it has TLS 1.2 only (with micromamba on PATH, 3.6 is fetched)"
    fi
  fi
  cmake -S . -B "$directory" -G Ninja --log-level=WARNING -U 'MBEDTLS_*' -U 'mbed*_ARCHIVE' \
    -DCMAKE_PREFIX_PATH="$prefix" -DZERO_WERROR="${ZERO_WERROR:-OFF}" "$@" >&2
}

# run_scripts DIRECTORY [NAME...]: runs those programs in DIRECTORY, or all of them, with the binary's path in $ZERO.
run_scripts() {
  local directory=$1 name failed=()
  shift
  (($#)) || set -- "$directory"/*
  ZERO=$(realpath "${ZERO:-$(scripts/build)/zero}")
  export ZERO
  for name in "${@##*/}"; do
    [[ -e $directory/$name ]] || die "there is no $directory/$name"
    [[ -f $directory/$name && -x $directory/$name ]] || continue
    say "$name"
    "$directory/$name" || failed+=("$name")
  done
  ((${#failed[@]} == 0)) || die "failed: ${failed[*]}"
}
