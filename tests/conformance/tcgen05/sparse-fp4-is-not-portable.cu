// A family target has no sparse mxf4, whether it is asked for by .sp or by the descriptor.
// For the descriptor, ptxas adds the guardrail sp_used_in_unsupported_env under -G.
//
// RULE: tcgen05.descriptor-valid, tcgen05.target
// REQUIRES: tcgen05, nvdisasm
// RUN: %compile %s --arch sm_100f --build debug --emit sass | FileCheck %s --check-prefix=FAMILY
// RUN: %compile %s --arch sm_100a --build debug --emit sass \
// RUN:   | FileCheck %s --check-prefix=EXACT --implicit-check-not=sp_used_in_unsupported_env
// RUN: %compile %s --arch sm_100a -D SPARSE --emit cubin -o %t
// RUN: not %compile %s --arch sm_100f -D SPARSE --emit sass 2>&1 | FileCheck %s
// RUN: %launch %s --block 128
// FAMILY: guardrail_trap_sp_used_in_unsupported_env
// EXACT: guardrail_trap_sparse_mismatch_between_idesc_mod
// CHECK: '.kind::mxf4 with .sp modifier' not supported on .target 'sm_100f'

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

#ifdef SPARSE
#define OPCODE "tcgen05.mma.sp"
#define METADATA "[%4], "
#else
#define OPCODE "tcgen05.mma"
#define METADATA ""
#endif

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  // Every element is 1.5 and every scale 2, so that no layout matters.
  constexpr unsigned elements = 0x33333333, scales = 0x80808080;
  constexpr unsigned e2m1 = 1, ue8m0 = 1;
  constexpr unsigned instruction = e2m1 << 7 | e2m1 << 10 | 16 / 8 << 17 | ue8m0 << 23 | 1 << 27;
  unsigned base = mma.prepare_unfilled();
  for (unsigned word = 0; word < 8; word++)
    operand_word(mma.left, thread_rank(), word) = elements;
  operand_word(mma.right, thread_rank() / 8, thread_rank() % 8) = elements;
  for (unsigned column = 16; column < 32; column++)
    tmem_write(own_quarter(base) + column, scales);
  fence_proxy_async();
  tmem_sync();
  if (block_leader()) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, 0, 0; " OPCODE
                 ".cta_group::1.kind::mxf4.block_scale.block32 [%0], %1, %2, " METADATA
                 "%3, [%4], [%4], p; }"
                 :
                 : "r"(base), "l"(tcgen05_descriptor(mma.left)), "l"(tcgen05_descriptor(mma.right)),
                   "r"(instruction), "r"(base + 16)
                 : "memory");
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 15);
  tmem_release(base);
  CHECK_EQ(seen, 64 * 3 * 3);
}
