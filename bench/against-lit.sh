#!/usr/bin/env bash
# Times gpusem and lit with nvcc's executables on the same launches. Needs a GPU and nvcc.
# Usage: against-lit.sh GPUSEM LIT HARDWARE-RECORD [EVERY], to take every EVERY-th test.
set -euo pipefail
. "$(dirname "$0")/launches.bash"
. "$bench/timing.bash"
use_gpusem "$1"
lit=$(realpath "$(command -v "$2")") record=$(realpath "$3")
enter_scratch

query -c --argjson every "${4:-1}" --arg suite "$suite" --arg device "$device" \
  --arg host "$bench/baseline/host.cu" -f "$bench/baseline/sample.jq" "$record" >sample.json
mapfile -t tests < <(jq -r .test sample.json)
launch_count=$(jq -s 'map(.launches) | add' sample.json)
mkdir lit
cp "$bench/baseline/lit.cfg.py" lit
jq -r '.baseline | join("\t")' sample.json | awk '{ gsub("\t", "\n"); print >(file = "lit/" NR ".test"); close(file) }'
echo "${#tests[@]} tests with $launch_count launches, on $(nproc) cores"
same_settings=(env CUDA_DEVICE_MAX_CONNECTIONS=1 CUDA_CACHE_DISABLE=1)

# best_workers COMMAND...: sets `workers` to the -j at which lit runs a tenth of the sample fastest.
best_workers() {
  local best=1e9
  for jobs in 1 2 4 "$(nproc)"; do
    measure "  a tenth of the tests, -j$jobs" $((launch_count / 10 + 1)) "$@" -q -j "$jobs" --filter '1\.test' lit
    [ "$(least "$best" "$seconds")" != "$seconds" ] || best=$seconds workers=$jobs
  done
}

measure "nvcc and lit, -j$(nproc)" "$launch_count" "$lit" -q -v -D build=1 lit
cold_baseline=$seconds
best_workers "$lit"
measure "lit, prebuilt, -j$workers" "$launch_count" "$lit" -q -v -j "$workers" lit
baseline=$seconds
best_workers "${same_settings[@]}" "$lit"
measure "lit, prebuilt, gpusem's driver settings, -j$workers" "$launch_count" \
  "${same_settings[@]}" "$lit" -q -v -j "$workers" lit
tuned_baseline=$seconds

run=("$gpusem" run --backend gpu -sv "${tests[@]}")
measure "gpusem, cold cache" "$launch_count" "${run[@]}"
cold=$seconds
"$gpusem" run --backend gpu -o digests.json "${tests[0]}" >/dev/null # a first record hashes the tools
declare -A warm
for isolation in process test shared; do
  measure "gpusem --isolation $isolation" "$launch_count" \
    "${run[@]}" --isolation $isolation -o $isolation.json
  warm[$isolation]=$seconds
done
cmp <(jq '.tests[].code' test.json) <(jq '.tests[].code' shared.json)

contexts=64 floor=1e9
nvcc -x c++ -cudart none "$bench/baseline/bare-context.cu" -lcuda -o bare-context
coproc holder { ./bare-context hold; }
sleep 1
for jobs in 2 "$(nproc)"; do
  measure "a bare context, gpusem's driver settings, -j$jobs" $contexts "${same_settings[@]}" \
    xargs -a <(seq $contexts) -P "$jobs" -I {} ./bare-context
  floor=$(least "$floor" "$seconds")
done

echo
for isolation in process test shared; do
  ratio "--isolation $isolation: times as fast as lit" "$baseline" "${warm[$isolation]}"
  ratio "  as lit with the same settings" "$tuned_baseline" "${warm[$isolation]}"
  ratio "  bare contexts for each launch" "${warm[$isolation]} * $contexts" "($floor * $launch_count)"
done
ratio "cold cache: times as fast as nvcc and lit" "$cold_baseline" "$cold"
