// The checks that every access to memory goes through.
#pragma once

#include "model/memory/region.h"
#include "model/state/access.h"

// Finds `size` bytes, or returns false without a report. Only a thread has local memory.
bool memory_find(const Actor *actor, PtxSpace space, uint64_t address, uint64_t size,
                 Location *location);

// The same, but reports a bad address as undefined: under `rule`, or memory.out-of-bounds if nullptr.
bool memory_resolve(const Actor *actor, PtxSpace space, uint64_t address, uint64_t size,
                    const char *rule, Location *location);

// Resolves an access that must be aligned to its size.
bool memory_resolve_aligned(const Actor *actor, PtxSpace space, uint64_t address, uint64_t size,
                            Location *location);

// Reports, and returns false, if `address` is computed from one variable and `location` is in
// another.
bool memory_check_variable(const Thread *thread, const PtxValue *address, Location location);

// Checks an access against the rules and against earlier accesses, and records it under the actor's
// stamp. The caller moves the bytes afterwards, unless this has reported and returned false.
bool memory_access(const Actor *actor, Location location, const Access *access);

// Calls ModelOptions.observe_access, as memory_access does. `location` is not in local memory.
void memory_observe_access(const Actor *actor, Location location, const Access *access);

// Fast path of memory_resolve_aligned. False, with no report, unless every lane's `size` bytes at
// `address` are valid and lie in one variable or allocation other than local memory.
bool memory_find_lanes(const Lanes *lanes, PtxSpace space, const PtxValue *address, unsigned size,
                       LaneLocations *locations);

// Fast path of memory_access for a read or a weak write of `access->size` bytes by each lane. Returns the
// lanes that still need memory_access. The caller moves the bytes of the others first, and calls
// warp_note_change if that alters any.
LaneMask memory_access_lanes(const Lanes *lanes, const LaneLocations *locations,
                             const Access *access);

// The same for an agent of the generic proxy that acts for the lanes of `mask`. Each has its own clock
// slot, in the leaf of the agent's stamp, and the agent's view holds for them all.
LaneMask memory_access_agent_lanes(const Actor *actor, LaneMask mask,
                                   const LaneLocations *locations, const Access *access);
