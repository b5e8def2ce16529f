# shellcheck shell=bash
# Sourced by a benchmark: a scratch directory to work in, ways to measure, and a line for each figure.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/common.sh"
need_packages hyperfine jq time

support=$PWD/tests/bench/support
scratch=$(mktemp -d)
mkdir "$scratch"/{home,tmp,work}
cd "$scratch/work" || exit
variables=(HOME="$scratch/home" TMPDIR="$scratch/tmp" PATH=/usr/bin:/bin)
missed=0
trap 'jobs -p | xargs -r kill 2>/dev/null || true; rm -rf "$scratch"; ((missed == 0)) || die "missed $missed of its targets"' EXIT

# clean COMMAND...: runs it with $variables alone.
clean() { env -i "${variables[@]}" "$@"; }

# median_ms RUNS COMMAND...: the median wall time.
median_ms() {
  clean hyperfine --shell none --style none --warmup 2 --runs "$1" --export-json "$scratch/times" \
    -- "$(printf '%q ' "${@:2}")" 2>"$scratch/errors" || die "$(cat "$scratch/errors")"
  jq '.results[0].median * 1000' "$scratch/times"
}

# median_of_pairs RUNS EXPRESSION A B: runs two command lines by turns, so that a drift in the machine's speed hits both.
# EXPRESSION is in jq, over their times in ms, $a and $b.
median_of_pairs() {
  local turns=() pair
  for ((pair = 0; pair <= $1; pair++)); do turns+=("$3" "$4"); done
  clean hyperfine --shell none --style none --runs 1 --export-json "$scratch/times" -- "${turns[@]}" 2>"$scratch/errors" ||
    die "$(cat "$scratch/errors")"
  jq "[.results[].mean * 1000] | [range(2; length; 2) as \$at | .[\$at:] as [\$a, \$b] | $2] | sort | .[length / 2 | floor]" "$scratch/times"
}

# peak_mb COMMAND...: the most resident memory. The command's output is left in $scratch/out.
peak_mb() {
  clean /usr/bin/time -f %M -o "$scratch/peak" "$@" >"$scratch/out" || die "failed: $*"
  jq '. * 1024 / 1e6' "$scratch/peak"
}

# figure NAME EXPRESSION UNIT [COMPARISON TARGET]: prints a figure, and beside it a target such as '<' 8.
figure() {
  local value verdict=
  value=$(jq -n "$2")
  if (($# > 3)); then
    verdict="target $4 $5"
    [[ $(jq -n "$value $4 $5") == true ]] || verdict+=", MISSED" missed=$((missed + 1))
  fi
  LC_ALL=C printf '%-62s %10.2f %-6s %s\n' "$1" "$value" "$3" "$verdict"
}

# script_calls TOOL: reads arguments, an object to a line, and makes $scratch/turns a turn of those calls and an answer.
script_calls() {
  jq -cs --arg name "$1" '{toolCalls: map({name: $name, arguments: .})}, {text: "done"}' >"$scratch/turns"
}

# shellcheck disable=SC2120  # most callers have no settings
# start_model [SETTING...]: serves one answer on loopback at $model_url, and names it in $variables. one_answer.py has the settings.
start_model() {
  need_packages python3
  rm -f "$scratch/url"
  mkfifo "$scratch/url"
  env -i "$@" /usr/bin/python3 "$support/one_answer.py" >"$scratch/url" &
  model_url=$(head -n 1 "$scratch/url")/v1
  variables+=(OPENAI_BASE_URL="$model_url" OPENAI_MODEL=mock OPENAI_API_KEY=made-up-key-7c41e09b55)
}
