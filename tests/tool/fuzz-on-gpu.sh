# gpusem fuzz on a mock GPU, whose kernels leave the buffers that the model has saved.
source "$(dirname "$0")/harness.bash"

assert_exit_status 0 gpusem fuzz --backend compile --count 48 --keep-all -o kept
export MOCK_PROGRAMS=$work/programs
mkdir programs

# save_buffer INDEX: gives the mock the model's buffer for that program.
save_buffer() {
  local test option options
  test=kept/seed0-$(printf %06d "$1").ptx
  read -ra options < <(sed -n "s|^// RUN: %launch %s\(.*\)%t|\1programs/program$1|p" "$test")
  assert_exit_status 0 gpusem launch "$test" --replay plain "${options[@]}"
  for option in "${options[@]}"; do
    case $option in
    tensormap:*) printf '\x80' ;;
    alias:*) printf '\x08' ;;
    esac
  done | tee "programs/program$1.sizes" >"programs/program$1_predecessor.sizes"
}
for index in {0..5}; do save_buffer $index; done

# In program $warned a warp collective follows a release. Program $counted has a barrier with a
# thread count, and a wait for an mbarrier.
warned= counted=
for index in {6..47}; do
  test=kept/seed0-$(printf %06d $index).ptx
  if [ -z "$counted" ] && grep -Eq 'bar(rier)?\.sync [0-9]+, (64|96|[0-9]{3})' $test && grep -q test_wait $test; then
    counted=$index
    save_buffer $index
  elif [ -z "$warned" ] && grep -q ' turn[0-9]' $test; then
    save_buffer $index
    if grep -q defect.vote-above-release "$work/output"; then warned=$index; fi
  fi
done
assert_exit_status 0 test -n "$warned" -a -n "$counted"
use_mock_driver
fuzz() { gpusem fuzz -j 2 --build jit "$@"; }

assert_exit_status 0 fuzz --count 4 --build release -o same
assert_output_contains "0 new, 0 known" "8 launches on Mock"

# The mock ignores the code, so it misses every fault. One that could block never reaches it.
assert_exit_status 0 fuzz --count 6 --copies 1 -o injected \
  --inject 'warp.shuffle-lane,barrier.sync-count,cluster.barrier-dropped,mbarrier.init-fewer'
assert_json injected/fuzz.json '.faults["warp.shuffle-lane"].missed > 0 and
  ([.faults[].unsafe] | add) > 0 and .launches == 6 + ([.faults[].missed] | add)'

# With a thread count in a barrier, a program gets no fault of such barriers, but gets the others.
assert_exit_status 0 fuzz --first $counted --count 1 --copies 1 -o counted --inject 'barrier.*'
assert_json counted/fuzz.json '([.faults[].unsafe] | add) > 0 and .launches == 1'
assert_exit_status 0 fuzz --first $counted --count 1 --copies 1 -o ordered \
  --inject 'mbarrier.*relaxed,memory.*,proxy.*'
assert_json ordered/fuzz.json '([.faults[].missed] | add) > 0 and .launches > 1'

# No fault that adds arrivals reaches an mbarrier.
assert_exit_status 0 fuzz --count 6 --copies 1 -o surplus --inject mbarrier.init-fewer
assert_json surplus/fuzz.json '.faults["mbarrier.init-fewer"] | keys == ["unsafe"]'

# overwrite_bytes PROGRAM OFFSET BYTES
overwrite_bytes() { printf "$3" | dd of="programs/program$1" bs=1 seek="$2" conv=notrunc status=none; }

# The last word is in the last column, and the first names a step whose wait has timed out.
overwrite_bytes 1 $(($(stat --format %s programs/program1) - 1)) '\x5a'
overwrite_bytes 3 0 '\xff\xff'
overwrite_bytes $warned 0 '\xff\xff'
assert_exit_status 0 fuzz --first $warned --count 1 -o known
assert_output_contains "KNOWN: defect.vote-above-release (seed0-$(printf %06d $warned).ptx)"
assert_exit_status 1 fuzz --count 4 -o different
assert_output_contains "NEW: wrong result of final values (seed0-000001.ptx)" "NEW: timeout in "
assert_json different/fuzz.json '.causes["wrong result of final values"] |
  .options == {"--build jit": 1} and (.detail | test("in 1 of .* threads\n  thread .* has 0x5a"))'
assert_exit_status 0 test ! -e different/seed0-000000.ptx -a -e different/seed0-000003.ptx
assert_exit_status 1 gpusem run -v different/seed0-000001.ptx
assert_output_contains "FAIL" "the model"

# A fault is traced to its program, which then does not run in the other build.
touch programs/program0.fault
assert_exit_status 1 fuzz --count 4 --build release -o faulting
assert_json faulting/fuzz.json '.launches == 7 and .causes["launch: CUDA_ERROR_LAUNCH_FAILED"].tests ==
  ["seed0-000000.ptx"]'

MOCK_DAMAGE=$work/damage assert_rejected "failed its health check" \
  fuzz --count 4 -o damaged
assert_json damaged/fuzz.json '.launches == 0 and (.causes | keys) == ["launch: CUDA_ERROR_LAUNCH_FAILED in a batch"]'
assert_json damaged/fuzz.json '.next == 4 and .pending == []'

touch programs/program{1..5}.fault
assert_rejected "6 launches have faulted" fuzz --count 6 -o repeated
# --resume would launch none of them again.
assert_json repeated/fuzz.json '.next == 6 and .pending == []'
