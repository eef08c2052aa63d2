// Submitted operations. They run as late as the program allows, so that launches in different
// streams reach the model together: when the host waits, exits, or has submitted nothing for a while.
#pragma once

#include "runtime/operation.h"

// Queues a copy of `work` after `timeline` and after what the host has waited for, and advances
// `timeline` past it.
void queue_submit(const Work *work, Timeline *timeline, uint64_t stream_id);

// Runs the queued operations, if `timeline` covers any. nullptr covers all.
void queue_run(const Timeline *timeline);

// The same, and orders the host after `timeline`. Returns the sticky error.
cudaError_t queue_wait(const Timeline *timeline);

// The same for every operation so far.
cudaError_t queue_wait_for_all(void);
