// A loop with no exit in its code ends long before the budget does, though it changes memory. An
// equally long one with an exit runs to its end.
//
// RUN: %launch %s --block 32 -D 'GO_ON=i<50000' --replay plain
// DEFINE: %{endless} = %launch %s --block 32 -D GO_ON=true --expect timeout
// RUN: %{endless} --build release 2>&1 | FileCheck %s
// CHECK: is in a loop that has no way out
//
// The PTX of a debug build keeps a branch out of the loop, so only the budget ends it.
// RUN: %{endless} --build debug --steps 40000000 2>&1 | FileCheck %s --check-prefix BUDGET
// BUDGET: is still running after

extern "C" __global__ void test(unsigned *out) {
  for (unsigned i = 0; GO_ON; i++)
    atomicAdd(out, 1);
}
