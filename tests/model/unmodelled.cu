// An instruction that the model lacks is named when it is reached, and does no harm until then.
//
// RUN: %launch %s --arg u32:0
// RUN: %launch %s --arg u32:1 --expect unmodelled 2>&1 | FileCheck %s

extern "C" __global__ void test(unsigned reach) {
  if (reach)
    // CHECK: unmodelled.cu:[[@LINE+1]]: unmodelled: CTA (0,0,0) thread (0,0,0) executes `brkpt`
    asm volatile("brkpt;");
}
