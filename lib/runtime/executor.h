// Runs operations: launches on the model, and the rest directly.
#pragma once

#include "runtime/operation.h"

// Runs `operations`, which are in the order of submission. `host_timeline` covers what all of
// them, and every later one, are ordered after.
void executor_run(const GPtrArray *operations, const Timeline *host_timeline);
