// A work that has been submitted, with its position in the happens-before order.
#pragma once

#include "runtime/timeline.h"
#include "runtime/work.h"

// A GRcBox. The footprints that it leaves keep it alive.
typedef struct {
  Work work;
  Timeline timeline; // it covers the operation itself
  Epoch epoch;
  uint64_t stream_id;
  uint64_t launch_number;  // in the process, from 1; 0 if it is not a launch
  LaunchDecision decision; // a launch that is not checked runs one schedule with no race check
  bool writes_host_flag;   // it has made a strong write to memory that the host can read
} Operation;

// Whether it is a launch whose kernel has a fence or a release.
static inline bool operation_may_release(const Operation *operation) {
  return operation->launch_number && operation->work.launch.kernel->has_release;
}

void operation_release(Operation *operation);

// Such as "launch 3 in stream 2" or "cudaMemcpyAsync in the default stream".
char *operation_describe(const Operation *operation);
