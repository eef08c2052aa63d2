# The model warns about each form that a conformance test shows a GPU or ptxas to get wrong.
. "$(dirname "$0")/harness.bash"

# assert_warns TEST RULE
assert_warns() {
  assert_exit_status 0 gpusem run --backend model "$here/../conformance/$1" -o record.json
  assert_output_contains "Warnings:" "  $2 ("
  assert_json record.json "[.tests[].launches[] | select(any(.findings[]?; .rule == \"$2\"))]
    | length > 0 and all(.outcome == \"pass\")"
  rm record.json
}
assert_warns tma/tensor-store-ragged-row.cu defect.tensor-store-overruns-row
assert_warns dsmem/wide-minimum-is-atomic.cu defect.peer-atomic-loses-updates
assert_warns warp/vote-stays-after-release.cu defect.vote-above-release
assert_warns warp/barrier-stays-after-release.cu defect.vote-above-release
assert_warns control/signed-branch-after-unsigned.ptx defect.signed-branch-after-unsigned
assert_warns wgmma/repeated-product-accumulates.ptx defect.repeated-wgmma-dropped

# The last launch of each expected failure in `arithmetic` has the warning of the test's name.
mapfile -t tests < <(grep -l XFAIL "$here"/../conformance/arithmetic/*.cu)
((${#tests[@]} >= 47)) || fail_test "found only ${#tests[@]} expected failures"
for test in "${tests[@]}"; do
  read -ra options < <(sed -n 's|^// RUN: %launch %s||p' "$test" | tail -n 1)
  assert_exit_status 0 gpusem launch "$test" "${options[@]}" --backend model --replay plain
  assert_output_contains "[defect.$(basename "$test" .cu)]"
done

write_kernel mmio.cu 'unsigned long long word;
  asm volatile("ld.mmio.relaxed.sys.global.u64 %0, [%1];" : "=l"(word) : "l"(out));
  out[2] = word >> SHIFT;'
assert_exit_status 0 gpusem launch mmio.cu -D SHIFT=0 --strict
assert_output_contains "mmio.cu:4: warning: " "[defect.mmio-load-narrowed]"
assert_exit_status 0 gpusem launch mmio.cu -D SHIFT=16
assert_output_lacks warning

# A function that is only called through a pointer is scanned too.
write_lines indirect.ptx '.version 8.0' '.target sm_90' '.address_size 64' \
  '.func (.reg .b32 d) extract(.reg .b32 a) { bfe.s32 d, a, 32, 4; ret; }' \
  '.visible .entry test() { .reg .b64 pointer; .reg .b32 d; mov.u64 pointer, extract;' \
  '  type: .callprototype (.reg .b32 _) _ (.reg .b32 _); call (d), pointer, (5), type; ret; }'
assert_exit_status 0 gpusem launch indirect.ptx --backend model
assert_output_contains "[defect.bfe-beyond-sign]"

# The forms that are right have no warning.
write_kernel atomic.cu '__shared__ unsigned long long word;
  word = 9;
  cluster_sync();
  OPERATION(map_generic(&word, RANK), 5ULL);
  cluster_sync();'
assert_exit_status 0 gpusem launch atomic.cu --cluster 2 -D OPERATION=atomicMin -D RANK=0
assert_output_contains "atomic.cu:6: warning: CTA (1,0,0)"
assert_exit_status 0 gpusem launch atomic.cu --cluster 2 -D OPERATION=atomicMin -D RANK=blockIdx.x
assert_output_lacks warning
assert_exit_status 0 gpusem launch atomic.cu --cluster 2 -D OPERATION=atomicAdd -D RANK=0
assert_output_lacks warning
