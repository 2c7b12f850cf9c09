# shellcheck shell=bash
# Shared by the other scripts, which source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=${MORPHKIT_DEPS:-$root/.deps}
build_dir=${MORPHKIT_BUILD_DIR:-$root/build}
export root deps build_dir

say() { printf '%s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null 2>&1; }

# Prints the conda client to use; prints nothing when libraries come from apt.
conda_client() {
  [[ ${MORPHKIT_PACKAGES:-} == apt ]] && return
  local client
  for client in micromamba mamba conda; do
    if have "$client"; then
      echo "$client"
      return
    fi
  done
}

# Installs those of the named Debian or Ubuntu packages that are missing.
apt_install() {
  local missing=() package as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! have apt-get; then
    say "Install the equivalents of these Debian packages, then run this again: ${missing[*]}"
    exit 2
  fi
  ((EUID == 0)) || as_root=(sudo)
  say "Installing with apt: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Usage: need COMMAND PACKAGE...
need() { have "$1" || apt_install "${@:2}"; }

# Installs the npm packages of the folder given, once for each version of its package.json.
npm_install() {
  need npm nodejs npm
  cmp -s "$1/package.json" "$1/node_modules/.installed" && return
  say "Installing the npm packages of ${1#"$root"/}"
  npm install --prefix "$1" --silent --no-audit --no-fund --no-package-lock >&2
  cp "$1/package.json" "$1/node_modules/.installed"
}

# Makes the scripts that follow build with Clang and the sanitizers, in build-sanitize/.
use_sanitizers() {
  apt_install clang libclang-rt-dev llvm
  build_dir=$root/build-sanitize
  export CC=clang CXX=clang++ MORPHKIT_BUILD_DIR=$build_dir
  export MORPHKIT_CMAKE_FLAGS=-DMORPHKIT_SANITIZE=ON
  # A report must not pass for exit code 1, which stands for findings.
  export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
}

# Only the build tools go on the PATH: the rest of the prefix would shadow the system's programs.
[[ -z $(conda_client) ]] || PATH=$deps/tools:$PATH
