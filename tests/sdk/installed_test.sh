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

for kind in regressor mapper model splitter network boosting search; do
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
beats_baseline --models "tuned(my-network(epochs=10,sharpness=uniform(1,4)),trials=3)" --split holdout
beats_baseline --models "auto(members=[my-network(epochs=10),my-boosting(rounds=30)])" --split holdout
beats_baseline --models "my-search(my-boosting(rounds=30),trials=3)" --split holdout

# block LANGUAGE: that code block of the page on standard input.
block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}"; }
ordkit fit "${table[@]}" --model ordered-logit -o bestiary.ordkit

# The manual's way from an idea to a table.
ordkit new mine --kind network >/dev/null
block c++ <"$source/docs/plugins.md" >mine/mine.cpp
block json <"$source/docs/plugins.md" | sed 's/"repeats": 10/"repeats": 2/' >paper.json
for name in wine cars loans; do head -150 "$source/tests/fixtures/inference/trial.csv" >$name.csv; done
compile mine
ordkit check mine/build/plugins/mine.so | grep -x 'ok *gradient' || fail "the manual's loss"
ordkit run paper.json --plugin-dir mine/build/plugins --quiet
grep -E '^\| mean rank( \| [*0-9.]+){4} \| - \|$' paper-results/results.md || fail "the manual's table"

# works_as_guide FOLDER: it holds the guide's plugin.
works_as_guide() {
  ordkit check "$1/bagged.so"
  beats_baseline --plugin-dir "$1" --models "bagged(knn,bags=3)+exact"
}

# follow_manual DOCS NAME: builds and runs the plugin and the host program that a manual shows.
follow_manual() {
  mkdir "$2-guide"
  block cpp <"$1/plugins.md" >"$2-guide/bagged.cpp"
  block cmake <"$1/plugins.md" >"$2-guide/CMakeLists.txt"
  compile "$2-guide"
  works_as_guide "$2-guide/build/plugins"

  block cpp <"$1/embedding.md" | cmp - "$1/examples/host/editor.cpp" ||
    fail "embedding.md does not show examples/host/editor.cpp"
  cp -r "$1/examples/host" "$2-editor"
  compile "$2-editor"
  [[ $("$2-editor/build/editor" bestiary.ordkit synthetic-bestiary.csv | grep -c 'level 5$') == 2 ]] ||
    fail "the example host does not give its level 5 ogre level 5"
}

follow_manual "$source/docs" current

block c <"$source/docs/embedding.md" | cmp - "$source/docs/examples/c/monster.c" ||
  fail "embedding.md does not show examples/c/monster.c"
read -ra flags < <(PKG_CONFIG_PATH=$work/moved/lib/pkgconfig pkg-config --cflags --libs ordkit)
cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$source/docs/examples/c/monster.c" "${flags[@]}" -o monster
ordkit fit "${table[@]}" --model "conformal(ordered-logit)" -o conformal.ordkit
./monster conformal.ordkit | grep -E '^level 5 \([45] to [56]\)$' || fail "the C example"

# The manual of 0.2.0 against this installation, and its plugin as the headers of 0.2.0 built it.
mkdir released
if git -C "$source" archive a937d2c docs core/include sdk/include | tar -x -C released; then
  follow_manual released/docs released
  c++ -std=c++20 -shared -fPIC -fvisibility=hidden -Ireleased/core/include -Ireleased/sdk/include \
    released-guide/bagged.cpp -o released/bagged.so
  works_as_guide released
else
  [[ ${CI:-} != true ]] || fail "the history lacks release 0.2.0"
fi
