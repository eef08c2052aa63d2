// On sm_120 and sm_121, a bulk load that names `.shared::cluster` may call a system routine.
//
// With `.shared::cta` it is one instruction.
//
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_120a -D SPACE=cta | FileCheck %s
// RUN: %{sass} sm_121 -D SPACE=cta | FileCheck %s
// RUN: %{sass} sm_121 -D SPACE=cluster -o %t
// RUN: not FileCheck %s < %t
// RUN: FileCheck %s --check-prefix CALL < %t

#include "gpusem.cuh"
#include "gpusem/text.cuh"

extern "C" __global__ void test(unsigned *out, unsigned tile, unsigned bar) {
  // CHECK-NOT: __cuda_syscall
  // CHECK: UBLKCP.S.G
  // CHECK-NOT: __cuda_syscall
  // CALL: __cuda_syscall_cp_async_bulk_unicast
  if (elect())
    asm volatile("cp.async.bulk.shared::" TEXT(SPACE) ".global.mbarrier::complete_tx::bytes "
                                                      "[%0], [%1], 1024, [%2];"
                 :
                 : "r"(tile), "l"(global_address(out)), "r"(bar)
                 : "memory");
}
