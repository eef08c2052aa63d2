# --skip-faulting leaves out the launches that may fault, and runs a test's other launches.
. "$(dirname "$0")/harness.bash"
use_mock_driver
write_kernel suite/k.cu 'CHECK_EQ(*out, 0); if (out[1] == 1) __trap();'
printf '// RUN: %%launch %%s %s\n' '--kernel fault --expect failure:CUDA_ERROR_ILLEGAL_ADDRESS' \
  '--kernel fault --expect undefined' '--kernel fault --expect failure' '--expect race' '' >>suite/k.cu
assert_exit_status 0 gpusem run suite --skip-faulting -o record.json
assert_output_contains "NOT_RUN: suite :: k.cu"
assert_json record.json '.environment.skip_faulting and ([.tests[0].launches[].verdict] ==
  ["not-run", "not-run", "not-run", "observed", "as-expected"])'
assert_json record.json '[.tests[0].launches[] | select(.gpu_health)] == []'
assert_json record.json '.tests[0].launches[4].id == "k.cu"'

echo '// RUN: %launch %s --kernel fault' >>suite/k.cu
assert_exit_status 1 gpusem run suite --skip-faulting
assert_output_contains "FAIL: suite :: k.cu" "--skip-faulting"

# With no stated cause, the model tells a failed check and a rejected launch from a trap.
launch=(gpusem launch suite/k.cu --backend model --skip-faulting --expect failure)
assert_exit_status 0 "${launch[@]}" --arg buffer:8,fill=7
assert_output_contains "failure on the CPU model"
assert_exit_status 0 "${launch[@]}" --grid 3 --cluster 2
assert_output_contains CUDA_ERROR_INVALID_CLUSTER_SIZE
assert_rejected "NOT_RUN: it may fault" "${launch[@]}" --arg buffer:8,fill=iota

# A command may fail after a skipped launch, however it gets that launch's output.
write_kernel lines/Inputs/k.cu ''
skipped='%S/Inputs/k.cu --kernel fault --expect failure:CUDA_ERROR_ILLEGAL_ADDRESS'
write_lines lines/a-directory.test 'RUN: mkdir %t' "RUN: %launch $skipped >%t/log 2>&1" 'RUN: grep -r ILLEGAL %t'
write_lines lines/b-own-command.test "RUN: %gpusem launch $skipped"
write_lines lines/c-later-launch.test "RUN: %launch $skipped >%t" 'RUN: %launch %S/Inputs/k.cu --kernel fault >%t'
assert_exit_status 1 gpusem run lines --skip-faulting -o lines.json
assert_json lines.json '[.tests[].code] == ["NOT_RUN", "NOT_RUN", "FAIL"]'
