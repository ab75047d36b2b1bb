#!/usr/bin/env bash
# Installs a build, moves it, and works against it as a plugin author and a host's author would.
set -euo pipefail
build=$1
source=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

cmake --install "$build" --prefix first >/dev/null
mv first moved
export PATH=$work/moved/bin:$PATH CXXFLAGS="-Wall -Wextra -Werror"
unset ORDKIT_PLUGIN_PATH
ordkit plugins knn | grep -qF "$work/moved/" || fail "the moved command uses other plugins"
"$build/bin/make-bestiary" >/dev/null
table=(synthetic-bestiary.csv --target level --ignore "name,published" --quiet)

# compile FOLDER [CMAKE-OPTION...]
compile() { cmake -S "$1" -B "$1/build" -G Ninja "${@:2}" >/dev/null && cmake --build "$1/build"; }

# beats_baseline OPTION...: the one model among the options ranks first.
beats_baseline() { ordkit compare "${table[@]}" "$@" | grep -E '^ *2  baseline' || fail "$*"; }

for kind in regressor mapper model splitter; do
  ordkit new "my-$kind" --kind $kind >/dev/null
  (($(wc -l <"my-$kind/my-$kind.cpp") <= 60)) || fail "the $kind starter is over 60 lines"
  if [[ $kind == model ]]; then
    compile "my-$kind" -DCMAKE_CXX_COMPILER="$(command -v clang++-19 || command -v clang++)"
  else
    compile "my-$kind"
  fi
  ordkit check "my-$kind/build/plugins/my-$kind.so"
  export ORDKIT_PLUGIN_PATH=${ORDKIT_PLUGIN_PATH:-}:$work/my-$kind/build/plugins
done
readelf -p .comment my-model/build/plugins/my-model.so | grep -q clang || fail "clang built nothing"
beats_baseline --models my-regressor+dijkstra
beats_baseline --models knn+my-mapper
beats_baseline --models "auto(members=[my-model,ordered-logit])"
beats_baseline --models "tuned(my-regressor+my-mapper,trials=5)" --split my-splitter \
  --inner-split my-splitter

# The guide's plugin is its C++ block, built by its CMake block.
block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$source/docs/$2"; }
mkdir guide
block cpp plugins.md >guide/bagged.cpp
block cmake plugins.md >guide/CMakeLists.txt
compile guide
ordkit check guide/build/plugins/bagged.so
beats_baseline --plugin-dir guide/build/plugins --models "bagged(knn,bags=3)+exact"

block cpp embedding.md | cmp - "$source/docs/examples/host/editor.cpp" ||
  fail "docs/embedding.md does not show docs/examples/host/editor.cpp"
cp -r "$source/docs/examples/host" editor
compile editor
ordkit fit "${table[@]}" --model ordered-logit -o bestiary.ordkit
[[ $(editor/build/editor bestiary.ordkit synthetic-bestiary.csv | grep -c 'level 5$') == 2 ]] ||
  fail "the example host does not give its level 5 ogre level 5"
