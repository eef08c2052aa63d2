// st.async and red.async: writes to a peer's shared memory that credit their bytes to its barrier.
#pragma once

#include "mbarrier.cuh"

#define GPUSEM_ST_ASYNC "st.async.shared::cluster.mbarrier::complete_tx::bytes"
#define GPUSEM_RED_ASYNC "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes"

#define GPUSEM_DEFINE_REMOTE_WRITE(name, opcode, Type, constraint)                                 \
  __device__ __forceinline__ void name(cluster_ptr<Type> to, Type value,                           \
                                       cluster_ptr<mbarrier> bar) {                                \
    asm volatile(opcode " [%0], %1, [%2];" ::"r"(to.address), constraint(value), "r"(bar.address)  \
                 : "memory");                                                                      \
  }

GPUSEM_DEFINE_REMOTE_WRITE(st_async, GPUSEM_ST_ASYNC ".u32", unsigned, "r")
GPUSEM_DEFINE_REMOTE_WRITE(st_async, GPUSEM_ST_ASYNC ".u64", unsigned long long, "l")
GPUSEM_DEFINE_REMOTE_WRITE(red_async_add, GPUSEM_RED_ASYNC ".add.u32", unsigned, "r")
GPUSEM_DEFINE_REMOTE_WRITE(red_async_add, GPUSEM_RED_ASYNC ".add.u64", unsigned long long, "l")
GPUSEM_DEFINE_REMOTE_WRITE(red_async_min, GPUSEM_RED_ASYNC ".min.u32", unsigned, "r")
GPUSEM_DEFINE_REMOTE_WRITE(red_async_min, GPUSEM_RED_ASYNC ".min.s32", int, "r")
GPUSEM_DEFINE_REMOTE_WRITE(red_async_max, GPUSEM_RED_ASYNC ".max.u32", unsigned, "r")
GPUSEM_DEFINE_REMOTE_WRITE(red_async_max, GPUSEM_RED_ASYNC ".max.s32", int, "r")
GPUSEM_DEFINE_REMOTE_WRITE(red_async_inc, GPUSEM_RED_ASYNC ".inc.u32", unsigned, "r")
GPUSEM_DEFINE_REMOTE_WRITE(red_async_dec, GPUSEM_RED_ASYNC ".dec.u32", unsigned, "r")
GPUSEM_DEFINE_REMOTE_WRITE(red_async_and, GPUSEM_RED_ASYNC ".and.b32", unsigned, "r")
GPUSEM_DEFINE_REMOTE_WRITE(red_async_or, GPUSEM_RED_ASYNC ".or.b32", unsigned, "r")
GPUSEM_DEFINE_REMOTE_WRITE(red_async_xor, GPUSEM_RED_ASYNC ".xor.b32", unsigned, "r")

__device__ __forceinline__ void st_async(cluster_ptr<uint4> to, uint4 value,
                                         cluster_ptr<mbarrier> bar) {
  asm volatile(GPUSEM_ST_ASYNC ".v4.u32 [%0], {%1, %2, %3, %4}, [%5];"
               :
               : "r"(to.address), "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w),
                 "r"(bar.address)
               : "memory");
}
