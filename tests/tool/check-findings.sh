# `gpusem check` reports each mistake of check/scenarios.cu, and passes its corrected form.
. "$(dirname "$0")/check.bash"
require_nvcc
source_file=$here/check/scenarios.cu
build_program scenarios "$source_file" -cudart shared -lineinfo -gencode arch=compute_90,code=compute_90

find_line() {
  echo "scenarios.cu:$(grep -n "// $1\$" "$source_file" | cut -d: -f1)"
}

# assert_finding SCENARIO TEXT...
assert_finding() {
  assert_exit_status 0 run_check -- ./scenarios "$1" fixed
  assert_output_contains "pass: 0 errors"
  assert_exit_status 1 run_check --json result.json -- ./scenarios "$1"
  assert_output_contains "FAILED: 1 error;" "${@:2}"
}

assert_finding shared_race "$(find_line "reverse's load")" "in launch 2: reverse(int*, bool)" \
  "continued with error 0" "3 of 3 launches checked"
assert_json result.json '.verdict == "unexpected" and .exit_status == 0 and .launches == 3
  and (.kernels | map([.demangled, .checked])) == [["void fill<int>(int*, int)", 1], ["reverse(int*, bool)", 2]]
  and (.findings[0] | .outcome == "race" and .count == 2 and .sites[0].kernel == "reverse(int*, bool)")'

store=$(find_line "fill's store")
assert_finding kernel_race "$store in launch 1" "$store in launch 2" "race: "
assert_finding late_kernel_race api.stream-race "$store in launch 1" "$store in launch 2" \
  "launch 2 in stream 2 writes byte 0 of allocation 1 (cudaMalloc), which launch 1 in stream 1 writes"
assert_finding copy_race api.stream-race "which cudaMemcpyAsync in stream 1 writes"
assert_finding overlap_race api.stream-race "byte 128 of allocation 1"
assert_finding default_stream_race api.stream-race "cudaMemset in the default stream"
assert_finding atomic_race api.stream-race "count(int*)"
assert_finding counted_race api.stream-race "fill_and_count(int*, int*)"
assert_finding distant_race api.stream-race "byte 20100 of allocation 4"
assert_finding unmeasured_race api.stream-race "which launch 1 in stream 1 writes"
assert_finding executables_race api.stream-race "in stream 2 writes"
assert_finding graph_race api.stream-race "a graph's copy in stream 1 reads"
assert_finding dependent_race "consume(int*, bool)" "produce(int*)"
assert_finding early_host_read api.copy-in-flight "the host accesses byte 12 of allocation 3" "host read 9"
for scenario in read_after_host_function read_in_host_function read_before_flag; do
  assert_finding "$scenario" api.copy-in-flight "the host accesses byte 12 of allocation 3"
done
assert_finding early_host_write api.copy-in-flight "the host writes byte 20 of allocation 3"
assert_finding kernel_after_free "$store" "allocation 1 (cudaMalloc)" freed
assert_finding copy_after_free api.use-after-free "cudaMemcpy accesses allocation 1" \
  "note: a CUDA call of the program returned cudaErrorInvalidValue"
assert_finding early_free api.stream-race "cudaFreeAsync in stream 2 frees"
assert_finding uninitialized_input api.uninitialized-read "$(find_line "add's first load")" "byte 252 of allocation 2"
assert_finding uninitialized_sum api.uninitialized-read "$(find_line "add's second load")"
assert_finding uninitialized_result api.uninitialized-read "copies 256 bytes of allocation 1"
assert_finding rejected_launch "fill<int>" cudaErrorInvalidValue
assert_json result.json '.findings[0].rule == "execution.invalid-launch"'
assert_finding small_heap "malloc(size)"
assert_finding failed_assertion "cudaErrorAssert, then cudaErrorAssert, then cudaSuccess"

# assert_passes SCENARIO TEXT...
assert_passes() {
  assert_exit_status 0 run_check -- ./scenarios "$1"
  assert_output_contains "${@:2}"
}

assert_passes managed_memory "totals 117 28"
assert_passes callback "host read 6"
assert_passes forked_child "child: cudaErrorInitializationError" "1 of 1 launches"
assert_passes many_allocations "no kernel was launched"
assert_passes device_name "gpusem model (sm_90) with 128 SMs"
assert_exit_status 0 run_check --arch sm_120 --sm-count 4 ./scenarios device_name
assert_output_contains "gpusem model (sm_120) with 4 SMs"

assert_exit_status 1 run_check ./scenarios own_fault_handler
assert_output_contains "0 errors" "exited with status 42"

# The launches of child processes count, even if their output and status are discarded.
assert_exit_status 1 run_check -- sh -c './scenarios callback; ./scenarios copy_race 2>/dev/null; true'
assert_output_contains api.stream-race "2 of 2 launches" "exited with status 0"

assert_rejected "0 of 1 launches checked" run_check ./scenarios abrupt_exit
assert_rejected "uses cudaMallocArray, which" run_check -- sh -c './scenarios texture; true'
assert_output_lacks continued
assert_rejected "uses cuArrayCreate_v2, which" run_check ./scenarios driver_array
assert_rejected "has no PTX that runs on sm_80 (it has compute_90)" run_check --arch sm_80 ./scenarios copy_race
assert_rejected "could not finish launch 1" run_check --steps 100000 ./scenarios long_launch

write_lines accepted.txt "api.stream-race scenarios.cu  # accepted" "api.use-after-free scenarios.cu  # unused"
assert_exit_status 0 run_check --suppressions accepted.txt --json result.json ./scenarios copy_race
assert_output_contains "1 finding suppressed" "unused suppression at accepted.txt:2"
assert_json result.json '.findings == [] and .suppressed[0].rule == "api.stream-race"'
write_lines accepted.txt "api.copy-in-flight *"
assert_exit_status 0 run_check --suppressions accepted.txt ./scenarios early_host_read
assert_output_contains "1 finding suppressed"
assert_exit_status 1 run_check --sarif result.sarif ./scenarios copy_race
assert_json result.sarif '.runs[0].results[0].ruleId == "api.stream-race"'
