#!/usr/bin/env bash
# The suite's mutation score, with the survivors sorted by the labels in mutation-labels.txt.
# Usage: mutation.sh GPUSEM DIRECTORY [OPTION...]. Needs no GPU. The listings go to DIRECTORY, and those
# that are there already are used again. The options, such as -j 1, go to `gpusem mutate`.
set -euo pipefail
. "$(dirname "$0")/launches.bash"
use_gpusem "$1"
directory=$2
options=("${@:3}")
mkdir -p "$directory"

# mutate ARCH PATH...: status 1 only says that there are survivors.
mutate() {
  [ -f "$directory/$1.json" ] ||
    "$gpusem" mutate --arch "$@" "${options[@]}" --json "$directory/$1.json" >"$directory/$1.txt" || [ $? = 1 ]
}
mutate sm_90a "$suite"
mutate sm_100a "$suite"/{clc,tcgen05,tmem}
listings=("$directory"/sm_{90,100}a.json)
query -rs --rawfile labels "$bench/mutation-labels.txt" -f "$bench/mutation.jq" "${listings[@]}"

# mutate asks no assembler, so one mutant of each instruction and change is put to ptxas here.
forms=0 rejected=0 too_new=0
while read -r number command; do
  mapfile -d '' words < <(xargs printf '%s\0' <<<"${command#*launch }")
  "$gpusem" mutate --kernel test "${words[@]}" --print "$number" >"$directory/form.ptx"
  forms=$((forms + 1))
  "$gpusem" compile "$directory/form.ptx" --emit cubin -o /dev/null 2>"$directory/form.txt" && continue
  if grep -q 'Unsupported \.version' "$directory/form.txt"; then
    too_new=$((too_new + 1))
  else
    rejected=$((rejected + 1)) && echo "rejected: #$number of $command" && cat "$directory/form.txt"
  fi
done < <(query -rs '[.[].launches[] | .command as $command | .mutants[]
  | {$command, number, form: [.instruction, .change, ($command | test("--arch sm_80"))]}]
  | unique_by(.form)[] | "\(.number) \(.command)"' "${listings[@]}")
echo "ptxas rejects $rejected of $forms forms; $too_new more are in PTX that is newer than it"
[ $rejected = 0 ]
