// Ordinary loads, stores and atomics.
#pragma once

#include "model/state/access.h"

enum { MAX_ACCESS_BYTES = 64 };

WarpHandler access_load, access_store, access_atomic;

// The bytes of an access that each of the instruction's values stands for.
static inline unsigned access_get_value_bytes(const PtxInstruction *instruction) {
  return MIN(ptx_type_bytes(instruction->modifiers.types[0]), sizeof(uint64_t));
}

static inline bool access_is_supported_size(uint64_t size) {
  return size && size <= MAX_ACCESS_BYTES && !(size & (size - 1));
}

static inline PtxScope access_get_scope(const PtxInstruction *instruction) {
  PtxSemantics semantics = instruction->modifiers.semantics;
  if (semantics == PTX_SEM_WEAK)
    return PTX_SCOPE_NONE;
  return semantics == PTX_SEM_VOLATILE ? PTX_SCOPE_SYS : instruction->modifiers.scope;
}

static inline Access access_describe(const PtxInstruction *instruction, AccessType type) {
  return (Access){.type = type,
                  .size = ptx_get_access_size(instruction),
                  .element_bytes = ptx_type_lane_bytes(instruction->modifiers.types[0]),
                  .scope = access_get_scope(instruction),
                  .noncoherent = ptx_has_flag(instruction, PTX_FLAG_NC)};
}

// Sets `written` to what the thread's store or atomic would leave at `location`, with no effect.
// False for a compare-and-swap that would fail.
bool access_compute_written(const Thread *thread, Location location,
                            uint8_t written[MAX_ACCESS_BYTES]);

// Whether an atom or a red is relaxed, and no instruction reads its result.
bool access_is_blind_reduction(const Code *code, const PtxInstruction *instruction);
