// Defers the shadow state of warp accesses that can not conflict, because no other thread has written
// their lines or, for a write, has accessed them. Each takes one entry in the log of its page, and
// becomes records only if one of those lines needs an exact check later.
#pragma once

#include "model/memory/lines.h"

// Logs the weak accesses of `mask`, some of `lanes` that share one LaneOrder. `locations->is_affine` must
// be set. Returns the lanes that it has not logged.
LaneMask access_log_add(const Lanes *lanes, LaneMask mask, const LaneLocations *locations,
                        const Access *access);
