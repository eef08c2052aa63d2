// A lock in one CTA's shared memory guards data in another's, if the unlock is a release.
//
// RULE: memory.release-acquire, memory.atomicity, dsmem.mapa
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4 -D UNLOCK=release
// RUN: %launch %s --cluster 4 -D UNLOCK=relaxed --expect race

#include "gpusem.cuh"

__device__ bool try_lock(cluster_ptr<unsigned> lock) {
  unsigned old;
  asm volatile("atom.acquire.cluster.shared::cluster.cas.b32 %0, [%1], 0, 1;"
               : "=r"(old)
               : "r"(lock.address)
               : "memory");
  return old == 0;
}

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned lock, total;
  constexpr unsigned rounds = 3;

  lock = 0;
  total = pattern(0);
  cluster_sync();

  for (unsigned round = 0; round < rounds; round++) {
    WAIT_UNTIL(try_lock(map_shared(&lock, 0)));
    cluster_ptr<unsigned> guarded = map_shared(&total, 1);
    cluster_store(guarded, cluster_load(guarded) + (1u << 4 * cluster_rank()));
    store<scope::cluster, order::UNLOCK>(map_generic(&lock, 0), 0);
  }
  cluster_sync();
  CHECK_EQ(total, pattern(0) + (cluster_rank() == 1 ? rounds * 0x1111 : 0));
}
