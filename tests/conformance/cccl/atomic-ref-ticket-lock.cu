// A ticket lock made of atomic_ref's fetch_add, wait and notify_all guards ordinary data, also
// between lanes of one warp.
//
// RULE: memory.release-acquire, memory.atomicity
// REQUIRES: sm_80+
// RUN: %launch %s --grid 2 --block 4 --then check --grid 1 --block 1

#include "gpusem.cuh"
#include <cuda/atomic>

extern "C" __global__ void test(unsigned *out) {
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> next(out[0]), serving(out[1]);
  unsigned ticket = next.fetch_add(1, cuda::memory_order_relaxed);
  for (unsigned now; (now = serving.load(cuda::memory_order_acquire)) != ticket;)
    serving.wait(now, cuda::memory_order_relaxed);
  out[2] = out[2] * 3 + pattern(ticket);
  serving.store(ticket + 1, cuda::memory_order_release);
  serving.notify_all();
}

extern "C" __global__ void check(const unsigned *out) {
  unsigned in_ticket_order = 0;
  for (unsigned ticket = 0; ticket < 8; ticket++)
    in_ticket_order = in_ticket_order * 3 + pattern(ticket);
  CHECK_EQ(out[2], in_ticket_order);
}
