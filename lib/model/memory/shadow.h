// Checks accesses against the shadow state, and records them.
#pragma once

#include "model/memory/lines.h"

// The ordering part of memory_access. `changes` says whether a write alters the bytes.
bool shadow_access(const Actor *actor, Location location, const Access *access, bool changes);

// Reports the conflicts of a read of one aligned scalar, without recording the read.
void shadow_check_read(const Actor *actor, Location location, const Access *access);

// shadow_access for a read or a weak write by several lanes to one region. `access->size`
// is that of one lane, to which each offset is aligned. It only accepts accesses that plainly have no
// conflict, and reports nothing: it returns the lanes that need shadow_access.
LaneMask shadow_access_lanes(const Lanes *lanes, const LaneLocations *locations,
                             const Access *access);

// The same for an agent with one clock slot for each lane of `mask`, all in the leaf of its stamp.
LaneMask shadow_access_agent_lanes(const Actor *actor, LaneMask mask, Region *region,
                                   const uint32_t *offsets, const Access *access);

// Drops the history of bytes whose next user has nothing to do with the last.
void shadow_forget(Machine *machine, Location location, uint64_t size);

// Calls `visit` for accesses to the bytes, some of them more than once. `visit` may give one an
// `observed` stamp.
typedef void ShadowVisit(Machine *machine, Location location, uint64_t size,
                         void (*visit)(Record *record, void *data), void *data);

// The writes that the bytes now hold; the reads since the last weak write; the volatile loads of data
// among those.
ShadowVisit shadow_visit_writes, shadow_visit_reads, shadow_visit_data_loads;
