#!/usr/bin/env bash
# Format and lint checks. `./run lint [FILES]` sets up what they need, and calls this.
set -euo pipefail

files() { git ls-files --cached --others --exclude-standard "$@"; }

files '*.c' '*.cpp' '*.h' '*.hpp' | xargs clang-format-19 --dry-run --Werror
ruff format --check --quiet
ruff check --quiet
mypy

# A file is passed over if it has passed before with the same headers, flags and checks.
tidy() {
  local stamp
  stamp=$passed/$({
    clang-tidy-19 --version
    clang-tidy-19 -p build-lint --dump-config "$1"
    grep -F "$PWD/$1" build-lint/compile_commands.json
    cat "$1" "$headers"
  } | sed "s|$PWD||g" | sha256sum | cut -d' ' -f1)
  [[ -e $stamp ]] && return
  clang-tidy-19 -p build-lint --quiet "$1" 2> >(grep -v 'warnings\? generated' >&2) && touch "$stamp"
}
export -f tidy
export passed=${XDG_CACHE_HOME:-$HOME/.cache}/ordkit/clang-tidy headers=build-lint/headers.sum
mkdir -p "$passed"
files '*.h' '*.hpp' | xargs sha256sum >"$headers"

# shellcheck disable=SC2016  # $1 is for the inner shell
if (($# > 0)); then printf '%s\n' "$@"; else files '*.c' '*.cpp'; fi |
  xargs -P "$(nproc)" -n 1 bash -c 'tidy "$1"' tidy
