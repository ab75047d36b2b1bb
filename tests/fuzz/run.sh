#!/usr/bin/env bash
# run.sh BUILD SECONDS [TARGET...]: seeds each fuzz target's corpus and runs it.
set -euo pipefail
build=$1 seconds=$2 fixtures=$(dirname "${BASH_SOURCE[0]}")/../fixtures
shift 2
(($# > 0)) || set -- table spec formula model
mkdir -p "$build"/corpus/{table,spec,formula,model}

# The fixtures are in format 1. These are in the current one, with categories, dates and gaps.
mkdir -p "$build/seeds"
for fit in 'postcodes knn+exact' 'date-feature ordered-logit' 'gaps corn(hidden=[2],epochs=1)' \
  'na-region cumulative-forest(trees=1,min_leaf=20)'; do
  read -r table spec <<<"$fit"
  "$build/bin/ordkit" fit - --target y --model "$spec" -o "$build/seeds/$table.ordkit" --quiet \
    < <(head -n 80 "$fixtures/faults/columns/$table.csv")
done

# The target takes the format's first byte, and adds the 28 bytes of the envelope itself.
for model in "$fixtures"/{saved-models,released/*}/*.ordkit "$build"/seeds/*.ordkit; do
  { head -c 9 "$model" | tail -c 1 && tail -c +29 "$model"; } >"$build/corpus/model/$(cksum <"$model" | cut -d' ' -f1)"
done

seed() { printf '%b' "$2" >"$build/corpus/$1/$(cksum <<<"$2" | cut -d' ' -f1)"; }
seed table '\x00x,s,y\n1.5,"a ""b""\nc",1\nNA,é,2\n−3,b,2\n'
seed table '\x07sep=;\r\nTitle\r\n;t;g;w;x;y;\r\n0;13/02/2024 10:00 PM;a;1;1,5;1;\r\n1;1 Feb 24;b;2;2;2;\r\n'
seed table '\x09t\tx\ty\n2024-01-01T00:00:00+01:00\t1\tNA\n2020-13-15\t2\t1\n'
seed table '\x81t,x,y\n2024Q4,?,1\n2024-W49,-9,2\nDec-24,1,1\n20241231,2,2\n'
seed table '\x00d,t,p,z,y\n13/2/24 1:00,8:30 PM,1 day 2:00:00,007,1\n,09:15:00,PT1H30M,N A,2\n'
seed table '\xa0y,1,2\n1,0,1\n2,1,0\n'
seed table '\x00# note\nx,p,m,y\nkg,%,,\n12 kg,47%,"$1,200.50",1 - Low\n.a,5%,($3),2 - High\n'
for table in "$fixtures"/formats/{codes.dta,haven.*,libreoffice.*,pandas*}; do
  { printf '\0' && cat "$table"; } >"$build/corpus/table/$(basename "$table")"
done
seed formula 'y ~ spline(x,2) * s + log(x) - z'
seed formula 'center(x):`z` + (1|s)'
seed spec 'tuned(corn(dropout=uniform(0,0.5),hidden=choice([2],[4])))'
seed spec 'tuned(knn(k=5,p=1e+0)+dijkstra(from=-1),trials=9)'
seed spec 'auto(members=[corn(hidden=[8,4]),column(name="a""b")+round],decision=mode)'
seed spec '{"name":"tuned","parameters":{"model":{"name":"coral","parameters":{"hidden":[2]}}}}'

for target; do
  "$build/tests/${target}_fuzzer" "$build/corpus/$target" -max_total_time="$seconds" -timeout=10 \
    -artifact_prefix="$build/" -print_final_stats=1
done
