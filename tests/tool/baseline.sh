# Blessing what a GPU does where the PTX ISA is silent, and holding later runs to it.
. "$(dirname "$0")/harness.bash"
use_mock_driver
mkdir expected
# test_file NAME OPTIONS
test_file() {
  write_kernel "suite/$1.cu"
  echo "// RUN: %launch %s $2" >>"suite/$1.cu"
}
test_file steady "--kernel fault --expect undefined:mbarrier.tx-range"
test_file moody "--kernel moody --expect undefined:mbarrier.tx-range"
test_file lane "--kernel observe"
test_file racy "--kernel fault --expect race"
test_file timing "--kernel fault --expect undefined:tma.no-touch-in-flight"
test_file broken "--kernel observe_fault"
run=(gpusem run suite --expected expected)
bless=(gpusem bless --expected expected)

assert_exit_status 1 "${run[@]}" -o a.json
assert_output_contains "There is no baseline for sm_90"
assert_exit_status 1 "${run[@]}" -o b.json
MOCK_MOOD=1 assert_exit_status 1 "${run[@]}" -o c.json
for name in d e; do MOCK_MOOD=1 assert_exit_status 1 "${run[@]}" --build debug -o $name.json; done

assert_exit_status 0 "${bless[@]}" a.json
assert_output_contains "left out, as it ran only once" "would have 0 entries"
assert_exit_status 0 "${bless[@]}" a.json b.json c.json
assert_output_contains "+ suite :: steady.cu: steady.cu --kernel fault (sm_90a): failure (CUDA_ERROR_LAUNCH_FAILED)" \
  "pass, 'lane 0'" "left out, as it varied: suite :: moody.cu" "would have 2 entries"
assert_output_lacks racy timing broken
assert_exit_status 0 gpusem bless --expected new/directory --write a.json b.json c.json
assert_json new/directory/sm_90.json '.entries | length == 2'
[ ! -e expected/sm_90.json ] || fail_test "bless wrote without --write"

assert_exit_status 0 "${bless[@]}" a.json b.json d.json e.json --write
assert_output_contains "moody (sm_90a): pass in release" "(CUDA_ERROR_LAUNCH_FAILED) in debug"
assert_json expected/sm_90.json '[.entries[].observed] == ["a.json", "a.json", "d.json", "a.json"]'
assert_exit_status 0 "${bless[@]}" b.json a.json e.json d.json
assert_output_lacks "+ " "- suite"
# One run of each build confirms the entries of those builds, and drops one that it contradicts.
assert_exit_status 0 "${bless[@]}" a.json d.json
assert_output_contains "would have 4 entries"
assert_output_lacks "+ " "- suite"
assert_exit_status 1 "${run[@]}" --build debug -o f.json
assert_exit_status 0 "${bless[@]}" c.json f.json
assert_output_contains "- suite :: moody.cu: moody.cu --kernel moody (sm_90a): pass in release"

assert_exit_status 1 "${run[@]}" -a
assert_output_contains "FAIL: suite :: broken.cu" "Failed: 1" "as the baseline has failure"
assert_output_lacks "no baseline"
MOCK_MOOD=1 MOCK_LANE=3 assert_exit_status 1 "${run[@]}" -v -o changed.json
assert_output_contains "FAIL: suite :: moody.cu" "FAIL: suite :: lane.cu" "but the baseline has pass, 'lane 0'"
assert_json changed.json '.tests[2].launches[0] | .verdict == "unexpected" and .baseline.outcome == "pass"'
MOCK_MOOD=1 assert_exit_status 0 "${run[@]}" --build debug --filter moody
echo '// edited, so what was seen of it no longer holds' >>suite/moody.cu
MOCK_MOOD=1 assert_exit_status 0 "${run[@]}" --filter moody

# What others report is shown, and binds nobody.
write_lines expected/sm_90.json '{"format": 1, "arch": "sm_90", "entries":' \
  '[{"rule": "mbarrier.tx-range", "outcome": "pass", "reported": "a forum"}]}'
assert_exit_status 0 "${run[@]}" -a --filter steady
assert_output_contains "no baseline" "but others report pass"
assert_exit_status 0 "${bless[@]}" a.json b.json --write
assert_json expected/sm_90.json '.entries[0].reported == "a forum"'

assert_exit_status 0 gpusem run suite/lane.cu --backend compile -o compiled.json
assert_rejected "takes only hardware records" "${bless[@]}" a.json compiled.json
assert_rejected "the same run" "${bless[@]}" a.json a.json
MOCK_CAPABILITY=86 assert_exit_status 0 gpusem run suite/lane.cu -o ampere.json
assert_rejected "one architecture at a time" "${bless[@]}" a.json ampere.json
write_lines expected/sm_90.json '{"format": 2}'
assert_exit_status 1 "${run[@]}" --filter steady
assert_output_contains UNRESOLVED "needs a later gpusem"
