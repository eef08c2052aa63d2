# `gpusem export` writes a manifest, and programs that check their own results without gpusem.
. "$(dirname "$0")/check.bash"

write_lines suite/Inputs/pair.h '#pragma once' 'struct Pair { unsigned char tag; unsigned *words; };'
write_lines suite/k.cu '// A kernel with every kind of argument.' '// RULE: mbarrier.phase-needs-zero-tx' \
  '#include "gpusem.cuh"' '#include "gpusem/tensor.cuh"' '#include "Inputs/pair.h"' '#include <cstdio>' \
  'namespace { __constant__ unsigned offset; } __device__ unsigned sync, dup;' \
  'template <int Factor> __global__ void first(const Pair *pair, unsigned *out, const __grid_constant__ tensor_map map) {' \
  '  extern __shared__ __align__(128) unsigned tile[];' \
  '  tensor_load_and_wait(tile, 32, &map, 4, 1);' '  CHECK_EQ(tile[5], 37 * LIMIT);' \
  '  out[cluster_rank()] = (pair->words[3] * Factor + pair->tag) ^ offset;' '  printf("rank %u %s\n", cluster_rank(), __FILE__);' '}' \
  'template __global__ void first<3>(const Pair *, unsigned *, const __grid_constant__ tensor_map);' \
  'extern "C" __global__ void second(unsigned *out) { asm("griddepcontrol.wait;" ::: "memory"); out[2] = out[0] + out[1]; }' \
  "// DEFINE: %{options} = --kernel 'first<3>' --cluster 2 --smem 60000 --constant offset=u32:6 \\" \
  "// DEFINE:   --arg 'pointer:struct:u8:2;buffer:16,fill=iota' --arg buffer:14,fill=poison,name=out \\" \
  '// DEFINE:   --arg tensormap:type=u32,dims=16x4,box=4x2,fill=iota --dependent second --arg @out' \
  '// RUN: %launch %s %{options} -D LIMIT=1' '// RUN: %launch %s %{options} -D LIMIT=2 --expect failure'
write_lines suite/blackwell.test 'REQUIRES: tcgen05' 'RUN: true'

assert_exit_status 0 gpusem export suite --manifest out
assert_json out/manifest.json '.format == 1 and (.omitted | map(.test)) == ["suite :: blackwell.test"]
  and (.launches | map(.expected.outcome)) == ["pass", "failure"] and .launches[1].expected.buffers == null'
assert_json out/manifest.json '.launches[0] | .rules == ["mbarrier.phase-needs-zero-tx"]
  and .expected.output == ["rank 0 /@source/k.cu", "rank 1 /@source/k.cu"] and (.buffers | map(.mailbox)) == [false, false, false, false, true]
  and (.kernels | map(.dependent)) == [false, true] and .kernels[0].grid == [2, 1, 1]'
ptx=out/$(jq -r '.launches[0].ptx' out/manifest.json)
expected=out/$(jq -r '.launches[0].expected.buffers[2]' out/manifest.json)
assert_exit_status 0 od -An -tu4 -N12 "$expected"
assert_output_contains "13         13         26"
# An entry of the manifest is all that a back end needs.
jq '.launches[0] | .result = "result.json" | .buffers |= [to_entries[] | .value + {output: "\(.key).out"}]' out/manifest.json >out/launch.json
assert_exit_status 0 "$build/tests/tool/example-backend" out/launch.json
assert_exit_status 0 cmp out/2.out "$expected"
assert_exit_status 0 gpusem export suite --manifest out
echo edited >"$expected"
assert_rejected "it has been edited" gpusem export suite --manifest out
write_lines mine/manifest.json '{"name": "mine"}'
assert_rejected "will not overwrite" gpusem export suite --manifest mine

assert_rejected "choose one with --launch N" gpusem export suite/k.cu -o program.cu
assert_rejected "it is the input" gpusem export suite/k.cu --launch 1 -o suite/k.cu
assert_rejected "the compiler rejects the kernel" gpusem export suite/k.cu --block 1 -o program.cu
assert_rejected "--block: " gpusem export suite/k.cu --block 0 -o program.cu
assert_exit_status 0 gpusem export suite/k.cu --launch 1 -o program.cu
assert_rejected "will not overwrite program.cu" gpusem export suite/k.cu --launch 1 -o program.cu
assert_exit_status 0 gpusem export suite/k.cu --launch 2 --embed-ptx -o "é 1.cu"
mv "é 1.cu" embedded.cu
assert_exit_status 0 grep -F "nvcc -std=c++17 'é 1.cu' -o" embedded.cu
write_lines suite/computed.cu '#define HEADER "Inputs/pair.h"' '#if __has_include(HEADER)' '#define VALUE 1' '#else' '#define VALUE 2' \
  '#endif' 'extern "C" __global__ void test(int *out) { *out = VALUE; }'
assert_rejected "compiles to other code" gpusem export suite/computed.cu -o computed.cu
write_lines plain/k.cu '// RUN: %launch %s' 'extern "C" __global__ void test(int *out) { *out = 3 * out[1]; }'
assert_exit_status 0 gpusem export plain/k.cu -o unpacked.cu
assert_exit_status 0 gpusem run plain --pack pack
assert_exit_status 0 gpusem export plain/k.cu --toolkit pack -o packed.cu
assert_exit_status 0 cmp <(sed -n '/^#line/,$p' unpacked.cu) <(sed -n '/^#line/,$p' packed.cu)

require_nvcc
rm -r suite
build_program program program.cu -cudart shared -std=c++17 -gencode arch=compute_90a,code=compute_90a
assert_exit_status 0 run_check -- ./program
assert_output_contains "rank 1" "pass, as expected" "2 of 2 launches checked"
# The program takes other code, here with a fault that changes a buffer, and one that changes the output.
sed s/xor.b32/or.b32/ "$ptx" >faulty.ptx
assert_exit_status 1 run_check -- ./program faulty.ptx
assert_output_contains "buffer 2 differs at byte 0: expected 0x0000000d, actual 0x0000000f"
sed 's/{114, 97, 110, 107,/{116, 97, 110, 107,/' "$ptx" >faulty.ptx
assert_exit_status 1 run_check -- ./program faulty.ptx
assert_output_contains "tank 1" "the printed lines differ"

build_program embedded embedded.cu -x c++ -cudart shared -std=c++17
assert_exit_status 0 run_check -- ./embedded
assert_output_contains "k.cu:11: " "expected 0x4a, actual 0x25" "failure, as expected"
