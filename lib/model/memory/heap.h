// Device malloc and free. A machine works on its own copy of the device's blocks.
#pragma once

#include "model/state/machine.h"

// Blocks go round an arena that is larger than the capacity, which leaves room for gaps and keeps a
// freed address invalid for long.
static inline uint64_t heap_get_arena_size(uint64_t capacity) {
  return MAX(2 * capacity, UINT64_C(64) << 20);
}

// Returns a generic address, or 0 if the heap is full.
uint64_t heap_allocate(const Thread *thread, uint64_t size);

void heap_free(const Thread *thread, uint64_t address);

void heap_clear(Heap *heap);
