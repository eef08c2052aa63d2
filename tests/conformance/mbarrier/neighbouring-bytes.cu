// A barrier owns exactly 8 bytes: data may touch it on both sides, but not overlap it by one byte.
//
// RULE: mbarrier.no-plain-access, mbarrier.placement
// REQUIRES: sm_80+
// RUN: %launch %s --arg u32:16
// RUN: %launch %s --arg u32:15 --expect undefined:mbarrier.no-plain-access

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned data_resumes) {
  __shared__ mbarrier arena[3];
  mbarrier *bar = &arena[1];
  volatile unsigned char *bytes = reinterpret_cast<unsigned char *>(arena);

  mbarrier_init(bar, 2);
  mbarrier_arrive(bar);
  for (unsigned i = 0; i < sizeof arena; i++)
    if (i < 8 || i >= data_resumes)
      bytes[i] = 0xc0 + i;

  CHECK_TRUE(!mbarrier_test_wait(bar, 0));
  mbarrier_arrive(bar);
  mbarrier_wait(bar, 0);
  mbarrier_inval(bar);
  for (unsigned i = 0; i < sizeof arena; i++)
    if (i < 8 || i >= data_resumes)
      CHECK_EQ(bytes[i], 0xc0 + i);
}
