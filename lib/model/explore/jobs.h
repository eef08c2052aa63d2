// Chooses the schedules that follow the first, from what the first has shown.
#pragma once

#include "model/explore/run.h"

typedef struct {
  Schedule schedule;
  unsigned sample_count; // of isolated clusters, or 0 to run all in one machine
  uint64_t expected_steps;
  uint64_t step_budget;  // it is left out if the search would pass this many steps in all
  bool is_supplementary; // the report does not count it if it is left out
} Job;

// The most that the copies of the device's memory for concurrent jobs may hold together.
constexpr uint64_t MAX_COPIED_BYTES = UINT64_C(2) << 30;

constexpr uint64_t STEPS_TO_START_THREAD = 50'000;

// What it costs to start a thread with a copy of the device's memory, in steps.
static inline uint64_t jobs_get_worker_cost(const ModelDevice *device) {
  return STEPS_TO_START_THREAD + device->allocated_bytes / BYTES_PER_STEP;
}

// Returns an array of Job. It depends on nothing but its arguments.
GArray *jobs_select(const ModelDevice *device, const ModelOptions *options, const RunResult *first);
