// A CTA may not initialise or invalidate a peer's barrier, even though it can address the word.
//
// RULE: mbarrier.remote-no-wait
// REQUIRES: sm_90+
// DEFINE: %{pair} = %launch %s --cluster 2
// RUN: %{pair} -D INIT=cluster_rank -D INVAL=cluster_rank
// RUN: %{pair} -D INIT=next_rank -D INVAL=cluster_rank --expect undefined:mbarrier.remote-no-wait
// RUN: %{pair} -D INIT=cluster_rank -D INVAL=next_rank --expect undefined:mbarrier.remote-no-wait

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  cluster_sync();
  asm volatile("mbarrier.init.b64 [%0], 1;" ::"l"(map_generic(&bar, INIT())) : "memory");
  cluster_sync();

  out[cluster_rank()] = pattern(cluster_rank());
  mbarrier_arrive(map_shared(&bar, next_rank()));
  mbarrier_wait_cluster(&bar, 0);
  CHECK_EQ(out[previous_rank()], pattern(previous_rank()));

  cluster_sync();
  asm volatile("mbarrier.inval.b64 [%0];" ::"l"(map_generic(&bar, INVAL())) : "memory");
  cluster_sync();
}
