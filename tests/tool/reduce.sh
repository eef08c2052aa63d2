# `gpusem reduce` keeps a launch's symptom, and writes a test that shows it.
. "$(dirname "$0")/harness.bash"
faulty="$build/tests/tool/example-backend xor.b32 or.b32"

# write_ptx FILE KERNEL LINE...
write_ptx() {
  write_lines "$1" '.version 8.0' '.target sm_90a' '.address_size 64' ".entry $2(.param .u64 out) {" \
    '.reg .b64 base;' '.reg .b32 value, other;' 'ld.param.u64 base, [out];' "${@:3}" '}'
}

write_ptx mismatch.ptx test 'mov.u32 other, 1;' 'bar.sync 0;' \
  'xor.b32 value, 5, 3;' 'st.u32 [base], value;' \
  '// RUN: %launch %s --arg buffer:2 --expect undefined' '// RUN: %launch %s --arg buffer:64,save=%t' '// RUN: false'
assert_exit_status 0 gpusem reduce -j1 mismatch.ptx --external "$faulty" -o small.ptx
assert_output_contains "while the external back end gives a wrong result where the model passes"
assert_exit_status 0 cat small.ptx
assert_output_contains xor.b32 "RUN: %launch %s --compare-with-model"
assert_output_lacks bar.sync other save=
assert_exit_status 1 gpusem run small.ptx --external "$faulty"
assert_exit_status 0 gpusem run small.ptx --backend model
assert_exit_status 1 gpusem reduce -j1 mismatch.ptx --external "${faulty%% *}" -o none.ptx
assert_output_contains "Nothing to reduce"
assert_exit_status 1 test -e none.ptx

assert_rejected "it is the input" gpusem reduce -j1 mismatch.ptx --backend model -o mismatch.ptx
assert_rejected "will not overwrite small.ptx" gpusem reduce -j1 mismatch.ptx --backend model -o small.ptx
assert_rejected "must end in .ptx" gpusem reduce -j1 mismatch.ptx -o other.cu
assert_rejected "makes 2 launch(es)" gpusem reduce -j1 mismatch.ptx --launch 3 -o other.ptx
assert_rejected "--backend model reduces that finding" gpusem reduce -j1 mismatch.ptx --arg buffer:2 --external "$faulty" -o other.ptx

# A finding of the model, in CUDA with a header, and with a data file.
write_lines source/store.h '#pragma once' '#define STORE *out = threadIdx.x;'
write_lines source/race.cu '#include "store.h"' 'extern "C" __global__ void test(int *out) {' '#if RACY' 'STORE' '#endif' '}'
printf 1234 >'100% data.bin'
assert_exit_status 0 gpusem reduce -j1 source/race.cu -D RACY --block 4 --arg 'buffer:4,load=100% data.bin' --backend model -o race.cu
assert_exit_status 0 cat race.cu
assert_output_contains "// The model reports memory.data-race." "REQUIRES: model" "--block 2"
assert_output_lacks store.h RACY
assert_exit_status 1 gpusem run -v race.cu
assert_output_contains "[memory.data-race]"

assert_rejected "unknown rule 'memory.datarace'" gpusem reduce race.cu --rule memory.datarace -o other.cu
for rule in execution.deadlock defect.vote-above-release defect.tensor-store-overruns-row; do
  assert_exit_status 1 gpusem reduce small.ptx --rule $rule -o other.ptx
done

# The prepared program must have the symptom of the original.
write_lines source/computed.cu '#define HEADER "store.h"' '#include HEADER' 'extern "C" __global__ void test(int *out) { STORE }'
assert_rejected "once its headers are inlined, the compiler rejects it" gpusem reduce source/computed.cu --block 2 -o other.cu

# The RUN line's target and build, and its %t files as they are at the launch.
write_lines temporary.cu 'extern "C" __global__ void test(int *out) { if (out[1]) *out = threadIdx.x; }' \
  '// RUN: cp %s %t.cu && printf abcdefgh > data.bin' \
  '// RUN: %launch %t.cu --arch sm_80 --build debug --block 2 --arg buffer:8,load=data.bin' '// RUN: rm %t.cu data.bin'
assert_exit_status 0 gpusem reduce -j1 temporary.cu --backend model -o debug.ptx
assert_output_contains "while the model reports memory.data-race"
assert_exit_status 0 cat debug.ptx
assert_output_contains ".target sm_80"
assert_output_lacks .section sm_90a
write_ptx temporary.ptx test 'ld.u32 value, [base];' 'st.u32 [base], value;' \
  '// RUN: printf abcd > %t.bin' '// RUN: %launch %s --arg buffer:4,load=%t.bin'
truncating="${faulty%% *} ld.u32 ld.u8"
assert_exit_status 0 gpusem reduce -j1 temporary.ptx --external "$truncating" -o loading.ptx
assert_exit_status 0 grep -x abcd loading.1.bin
assert_exit_status 1 gpusem run -v loading.ptx --external "$truncating"
assert_output_contains "differs from the model's"

assert_interruptible 1 gpusem reduce small.ptx --external "bash -c '$hanging_command'" -o other.ptx

write_ptx rejected.ptx test 'st.u32 [base], 1;' 'add.f16 value, other, other;'
assert_exit_status 0 gpusem reduce -j1 rejected.ptx --backend compile -o rejection.ptx
assert_exit_status 0 cat rejection.ptx
assert_output_contains "The compiler rejects it" add.f16
assert_output_lacks st.u32

# A captured launch, whose argument points into a buffer that holds the address of another.
write_ptx capture/kernel.ptx test 'ld.u64 base, [base];' 'xor.b32 value, 5, 3;' 'st.u32 [base], value;'
truncate -s 16 capture/buffer{0,1}.bin
jq -n '{format: 1, kernel: "test", grid: [1, 1, 1], block: [1, 1, 1], cluster: [0, 0, 0], shared_bytes: 0, cooperative: false,
  variables: {}, parameters: [{bytes: "AAAAAAAAAAA=", addresses: [{at: 0, buffer: 0, offset: 8}]}],
  buffers: [{file: "buffer0.bin", size: 16, compare: false, addresses: [{at: 8, buffer: 1, offset: 4}]},
    {file: "buffer1.bin", size: 16, compare: true, addresses: []}]}' >capture/kernel.launch.json
assert_rejected "the output must be in" gpusem reduce -j1 capture/kernel.ptx --external "$faulty" -o elsewhere.ptx
assert_exit_status 0 gpusem reduce -j1 capture/kernel.ptx --external "$faulty" -o capture/small.ptx
assert_exit_status 1 gpusem run -v capture/small.ptx --external "$faulty"
assert_output_contains "buffer 1 differs from the model's in 1 word(s), first at byte 4"

# The mock GPU executes nothing, so any store of a nonzero value differs.
use_mock_driver
write_ptx gpu.ptx test 'add.u32 value, 1, 2;' 'st.u32 [base], value;'
assert_exit_status 0 gpusem reduce -j1 gpu.ptx -o on-gpu.ptx
assert_output_contains "while the GPU gives a wrong result"
assert_exit_status 1 gpusem run on-gpu.ptx
assert_exit_status 1 grep add.u32 on-gpu.ptx
write_ptx fault.ptx fault
assert_rejected "each candidate would fault or hang it again" gpusem reduce -j1 fault.ptx -o faulting.ptx
assert_exit_status 0 test -z "$(ls tmp)"
