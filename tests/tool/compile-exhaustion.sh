# A tool that runs out of memory or disk space, or is killed, rejects nothing and leaves no cache entry.
. "$(dirname "$0")/harness.bash"
toolkit=$(realpath "$build/lib/gpusem/toolkit")
assert_cache_is_empty() { [ -z "$(find cache -type f 2>/dev/null)" ] || fail_test "cached: $(ls cache)"; }
with_limit() { bash -c 'trap "" XFSZ; ulimit "$0" "$1"; exec "${@:2}"' "$@"; }

write_lines k.ptx '.version 8.0' '.target sm_90a' '.address_size 64' \
  '.visible .const .align 4 .u32 table[12288] = {1};' '.visible .entry test(.param .u64 out) { ret; }'
assert_rejected "incomplete cubin" with_limit -f 32 gpusem compile k.ptx --emit cubin
TMPDIR=$work/absent assert_rejected "cannot run" gpusem compile k.ptx
assert_cache_is_empty

mkdir -p mock/bin
ln -s "$toolkit/lib" "$toolkit/include" mock
# mock_tool NAME LINE...
mock_tool() {
  write_lines "mock/bin/$1" '#!/bin/sh' "${@:2}"
  chmod +x "mock/bin/$1"
}
# assert_not_rejected FAULTY_PARTY TEXT SCRIPT_LINE: with that line as ptxas.
assert_not_rejected() {
  mock_tool ptxas "$3"
  assert_rejected "$2" gpusem launch k.ptx --toolkit mock --backend compile --expect rejected --json result.json
  assert_json result.json "(.at_fault // \"request\") == \"$1\""
  assert_cache_is_empty
}
assert_not_rejected machine "ran out of" "echo 'ptxas fatal   : Memory allocation failure'; exit 255"
assert_not_rejected machine "ran out of" "echo \"ptxas fatal   : Output file 'o' could not be opened\"; exit 255"
assert_not_rejected machine "died: Killed" 'kill -KILL $$'
assert_not_rejected request "died: Segmentation" 'kill -SEGV $$'
assert_not_rejected request "names no error" "exit 137"
assert_not_rejected request "wrote no cubin" "exit 0"

# With --repeat, a crash or varying code is a result. Exhaustion still is not.
repeat=(gpusem compile k.ptx --toolkit mock --repeat 3 --emit cubin -o repeated.cubin)
mock_tool ptxas "echo >>$work/runs; exec $toolkit/bin/ptxas \"\$@\""
assert_exit_status 0 "${repeat[@]}"
assert_exit_status 0 test "$(wc -l <runs)" = 3
for line in 'kill -SEGV $$' "sed -i \"s/{1}/{\$\$}/\" gpusem-input; exec $toolkit/bin/ptxas \"\$@\""; do
  mock_tool ptxas "$line"
  assert_exit_status 1 "${repeat[@]}"
  assert_output_contains "crashes on this file, or its code varies"
done
mock_tool ptxas 'kill -KILL $$'
assert_rejected "died: Killed" "${repeat[@]}"
mock_tool ptxas "echo 'ptxas fatal   : Memory allocation failure'; kill -ABRT \$\$"
assert_rejected "ran out of" "${repeat[@]}"
# A limit on address space can cause the crash. AddressSanitizer can't start under one.
mock_tool ptxas 'kill -SEGV $$'
if with_limit -v 1000000 gpusem --version >/dev/null 2>&1; then
  assert_rejected "died: Segmentation" with_limit -v 1000000 "${repeat[@]}"
fi
assert_cache_is_empty
write_lines k.cu 'extern "C" __global__ void test() {}'
assert_rejected "only to .ptx files" gpusem compile k.cu --repeat 2

gpusem compile k.ptx --emit cubin -o k.cubin
rm -r cache
for line in 'echo MOV; kill -KILL $$' 'echo "nvdisasm fatal   : Memory allocation failure"; exit 1' 'exit 0'; do
  mock_tool nvdisasm "$line"
  assert_rejected nvdisasm gpusem compile k.cubin --toolkit mock
  assert_cache_is_empty
done

# A source that merely says so is still rejected.
write_lines words.cu '#error out of memory: Memory allocation failure'
assert_exit_status 0 gpusem launch words.cu --expect rejected
write_lines words.ptx '.version 8.0' '.target sm_90a' '"Memory allocation failure"'
assert_exit_status 1 gpusem compile words.ptx

# AddressSanitizer can't start under a limit on address space, but has a limit of its own.
rm -r cache
write_lines large.cu '#include <cuda/barrier>' 'extern "C" __global__ void test(unsigned *out) {}'
limits=("with_limit -v 100000" "with_limit -v 140000" "with_limit -v 170000")
with_limit -v 1000000 gpusem --version >/dev/null 2>&1 ||
  limits=("env ASAN_OPTIONS=$ASAN_OPTIONS:allocator_may_return_null=1:max_allocation_size_mb=1")
for limit in "${limits[@]}"; do
  assert_rejected NVRTC $limit gpusem launch large.cu --expect rejected --json result.json
  assert_json result.json '.at_fault == "machine"'
  assert_cache_is_empty
done

# ptxas would need gigabytes for so many branches, but a mistake is still found.
{
  echo '.version 8.0 .target sm_90a .address_size 64'
  echo '.visible .entry test(.param .u64 out) { .reg .u64 a; .reg .u32 v; .reg .pred p;'
  echo 'ld.param.u64 a, [out]; ld.global.u32 v, [a];'
  seq 12000 | sed 's/.*/setp.eq.u32 p, v, &; @p bra L&; add.u32 v, v, 3; L&:/'
  echo 'st.global.u32 [a], v; ret; }'
} >branches.ptx
assert_exit_status 0 gpusem launch branches.ptx --backend model
assert_output_contains "needs more than 512 MiB" "pass on the CPU model"
sed -i 's/st.global.u32/st.global.u64/' branches.ptx
assert_exit_status 0 gpusem launch branches.ptx --backend model --expect rejected
