// A loop in which threads poll together, through a vote, a shuffle or a barrier, is found stuck.
//
// DEFINE: %{launch} = %launch %s --grid 2 --block 64
// RUN: %{launch} -D FORM=0 -D VALUE=1
// RUN: %{launch} -D FORM=1 -D VALUE=1
// RUN: %{launch} -D FORM=2 -D VALUE=1
// RUN: %{launch} -D FORM=3 -D VALUE=1
// RUN: %{launch} -D FORM=0 -D VALUE=0 --expect deadlock 2>&1 | FileCheck %s
// RUN: %{launch} -D FORM=1 -D VALUE=0 --expect deadlock 2>&1 | FileCheck %s
// RUN: %{launch} -D FORM=2 -D VALUE=0 --expect deadlock 2>&1 | FileCheck %s
// RUN: %{launch} -D FORM=3 -D VALUE=0 --expect deadlock 2>&1 | FileCheck %s
// CHECK: deadlock: CTA (0,0,0) thread (0,0,0) polls buffer 0+0

__device__ bool is_set(volatile unsigned *flag) {
  __shared__ unsigned copy;
  if (FORM == 0)
    return __all_sync(~0u, *flag);
  if (FORM == 1)
    return __shfl_sync(~0u, threadIdx.x % 32 == 0 ? *flag : 0, 0);
  if (FORM == 2)
    return __syncthreads_or(threadIdx.x == 0 && *flag);
  __syncthreads();
  if (threadIdx.x == 0)
    copy = *flag;
  __syncthreads();
  return copy;
}

extern "C" __global__ void test(unsigned *out) {
  if (blockIdx.x == 1) {
    atomicExch(out, VALUE);
    return;
  }
  unsigned polls = 0;
  while (!is_set(out))
    polls++;
  out[1 + threadIdx.x] = polls != ~0u;
}
