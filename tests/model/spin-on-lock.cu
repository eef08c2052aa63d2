// A lock that is never given back stops those that try for it, though their atomics keep running.
//
// DEFINE: %{launch} = %launch %s --grid 2 --block 40
// RUN: %{launch} -D 'TRY=atomicCAS(lock,0,1)' -D KEEPER=99
// RUN: %{launch} -D 'TRY=atomicExch(lock,1)' -D KEEPER=99
// RUN: %{launch} -D 'TRY=atomicCAS(lock,0,1)' -D KEEPER=5 --expect deadlock 2>&1 | FileCheck %s
// RUN: %{launch} -D 'TRY=atomicExch(lock,1)' -D KEEPER=5 --expect deadlock 2>&1 | FileCheck %s

extern "C" __global__ void test(unsigned *out) {
  unsigned *lock = out;
  // CHECK: spin-on-lock.cu:[[@LINE+1]]: deadlock: {{.*}} polls buffer 0+0, which stays 0x1
  while (TRY != 0) {
  }
  __threadfence();
  out[1]++;
  __threadfence();
  if (threadIdx.x != KEEPER)
    atomicExch(lock, 0);
}
