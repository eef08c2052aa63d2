// The bytes beyond a short src-size become zero, and all of them do when ignore-src is true.
//
// RULE: cpasync.zero-fill
// REQUIRES: sm_80+
// RUN: %launch %s --block 17 --arg buffer:16,fill=poison

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned char *in) {
  __shared__ alignas(16) unsigned char shortened[17][16], ignored[17][16];
  unsigned thread = thread_rank();
  for (unsigned i = 0; i < 16; i++)
    shortened[thread][i] = ignored[thread][i] = 0x55;

  cp_async<16>(shortened[thread], in, thread);
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, p; }"
      :
      : "r"(shared_address(ignored[thread])), "l"(global_address(in)), "r"(thread % 2)
      : "memory");
  cp_async_wait_all();

  for (unsigned i = 0; i < 16; i++) {
    CHECK_EQ(shortened[thread][i], i < thread ? in[i] : 0);
    CHECK_EQ(ignored[thread][i], thread % 2 ? 0 : in[i]);
  }
}
