// A grid barrier's counter may be reset only by the last CTA out, as another may still poll it.
// Reported in flashinfer#3615. Like any grid barrier, this needs its two CTAs to run at once.
//
// RULE: memory.release-through-rmw, memory.per-location-order
// REQUIRES: sm_80+
// RUN: %launch %s --grid 2 -D LAST_RESETS=1
// RUN: %launch %s --grid 2 -D LAST_RESETS=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *arrived = out, *departed = out + 1, *first_is_done = out + 2, *messages = out + 3;
  unsigned self = blockIdx.x, other = 1 - self;

  messages[self] = pattern(self);
  fetch_add<scope::gpu, order::release>(arrived, 1);
  // This only makes the second CTA slow to poll, which in the field is a matter of timing.
  if (self == 1)
    WAIT_UNTIL(load<scope::gpu, order::acquire>(first_is_done));
  // CHECK: grid-counter-reset.cu:[[@LINE+1]]: deadlock: CTA (1,0,0) thread (0,0,0)
  WAIT_UNTIL(load<scope::gpu, order::acquire>(arrived) == 2);
  CHECK_EQ(messages[other], pattern(other));

  bool last_out = fetch_add<scope::gpu, order::acq_rel>(departed, 1) == 1;
  if (LAST_RESETS ? last_out : self == 0)
    store<scope::gpu, order::relaxed>(arrived, 0);
  if (self == 0)
    store<scope::gpu, order::release>(first_is_done, 1);
}
