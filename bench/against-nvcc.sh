#!/usr/bin/env bash
# Times compiling the suite's CUDA kernels with gpusem and with nvcc, on every core. Needs no GPU.
# Usage: against-nvcc.sh GPUSEM RECORD [EVERY], to take every EVERY-th test.
set -euo pipefail
. "$(dirname "$0")/launches.bash"
. "$bench/timing.bash"
use_gpusem "$1"
record=$(realpath "$2")
enter_scratch

query -c --argjson every "${3:-1}" --arg gpusem "$gpusem" --arg suite "$suite" --arg device "$device" '
  include "launches";
  [.tests[].launches | map(select(.outcome != "rejected").command | select(test(" <suite>/\\S+\\.cu\\b")))
   | select(length > 0)]
  | to_entries[] | select(.key % $every == 0) | .key as $test | .value | to_entries
  | map("\($test)-\(.key)" as $name | .value
        | {nvcc: "\(nvcc($suite; $device)) main.cu -o \($test).out",
           gpusem: ([$gpusem, "compile", "\($suite)/\(source)", "--emit", "cubin", "--arch", option("arch"; ""),
                     "--build", option("build"; ""), defines[], "-o", "\($name).cubin"] | @sh)})' "$record" >sample.json
count=$(jq -s 'map(length) | add' sample.json)
echo 'int main() {}' >main.cu
echo "$count launches, on $(nproc) cores"

# compile_all JQ-FILTER: tests side by side, and each one's launches in turn, as a runner has them.
compile_all() {
  jq -r "map($1) | join(\" && \")" sample.json | xargs -d '\n' -n 1 -P "$(nproc)" sh -c
}

measure "gpusem, cold cache" "$count" compile_all .gpusem
own=$seconds
measure "nvcc, to executables" "$count" compile_all .nvcc
ratio "  times as long" "$seconds" "$own"
measure "nvcc, to cubins alone" "$count" compile_all '.nvcc + " -cubin"'
ratio "  times as long" "$seconds" "$own"

sha256sum ./*.cubin >first.sums
rm ./*.cubin
GPUSEM_CACHE=/dev/null/none compile_all .gpusem
sha256sum --check --quiet first.sums
echo "every cubin is that of a fresh process with no cache"
