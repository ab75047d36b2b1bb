#!/usr/bin/env bash
# main_job.sh ORDKIT: does what a first user would, with a command that was built some other way.
set -euo pipefail
ordkit=$(realpath "$1") fixtures=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../fixtures")
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

iconv -t utf-16 "$fixtures/faults/columns/date-feature.csv" >rows.csv
table=(rows.csv --encoding utf-16 --quiet)
"$ordkit" compare "${table[@]}" --target y --report report.html >ranking
grep -E '^14 +baseline' ranking
grep -q 'Chart.js v' report.html
"$ordkit" fit "${table[@]}" --target y -o model
"$ordkit" predict model "${table[@]}" --keep y |
  awk -F, 'NR > 1 { right += $1 == $2 } END { exit right < 0.8 * NR }'

for model in "$fixtures"/saved-models/*.ordkit; do
  "$ordkit" predict "$model" "$fixtures/saved-models/new.csv" --quiet |
    diff - <(cut -d, -f1 "${model%.ordkit}.csv")
done
