// Reads of many 16-byte chunks of shared memory by one agent, as of a matrix operand.
#pragma once

#include "model/memory/chunk_log.h"

// Has the effect of memory_access for a weak read of each chunk. Calls for the same chunks and stamp,
// with no write in between, may share `writes`: a later one then only has to check its own clocks.
bool memory_read_chunks(const Actor *actor, Region *shared, const uint32_t *offsets,
                        unsigned chunk_count, ChunkWrites *writes);
