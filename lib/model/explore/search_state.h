// The state of one search over schedules.
#pragma once

#include "model/explore/exhaustive/search.h"
#include "model/explore/prefetch.h"

typedef struct {
  const ModelDevice *device;
  const ModelOptions *options;
  unsigned worker_count;
  Workspace *primary; // on the device's own memory
  Workspace **copies; // by worker, each on a copy of that memory; nullptr until needed
  Prefetch *prefetch; // or nullptr
  bool is_first_running;
  bool holds_first_writes;    // the device's memory is as the first schedule has left it
  ImageChanges *first_writes; // those writes once they have been rolled back, or nullptr
  bool keeps_final_errors;    // no suppression applies to an error that ends a schedule
  RunResult reported;         // the first schedule, or the one that decides the outcome
  ModelReport *merged;        // the findings of all schedules
  uint64_t step_limit;        // of all schedules, once there is an error other than a failure; or 0
  bool depends_on_leader;     // `reported` passes if every election picks the lowest lane
  uint64_t steps;
  unsigned schedule_count, skipped_count, sampled_count, truncated_count;
  bool is_canceled; // by the observer
  Proof proof;
} Search;
