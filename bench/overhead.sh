#!/usr/bin/env bash
# Times gpusem and lit on tests that do nothing, and gives their peak memory. Needs GNU time.
# Usage: overhead.sh GPUSEM LIT [TESTS...]
set -euo pipefail
. "$(dirname "$0")/timing.bash"
gpusem=$(realpath "$(command -v "$1")") lit=$(realpath "$(command -v "$2")")
counts=("${@:3}")
enter_scratch

# best_of_three LABEL COUNT COMMAND...
best_of_three() {
  local best=1e9
  for _ in 1 2 3; do
    measure "$1" "$2" env time -o memory.txt -f %M "${@:3}"
    best=$(least "$best" "$seconds")
  done
  seconds=$best
  ratio "  peak memory, MiB" "$(cat memory.txt)" 1024
}

for count in ${counts[@]:-5000 10000 20000}; do
  mkdir "$count"
  for ((i = 0; i < count; i++)); do echo 'RUN: true' >"$count/$i.test"; done
  printf '%s\n' 'import lit.formats' 'config.suffixes = [".test"]' \
    'config.test_format = lit.formats.ShTest()' "config.test_exec_root = '$scratch/output-$count'" \
    >"$count/lit.cfg.py"
  best_of_three "lit, $count tests" "$count" "$lit" -q -o lit.json "$count"
  theirs=$seconds
  best_of_three "gpusem, $count tests" "$count" "$gpusem" run --backend model -s -o own.json "$count"
  ratio "  of lit's time" "$seconds" "$theirs"
done
