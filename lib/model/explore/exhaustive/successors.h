// What a thread may do after an instruction that another thread could wait for. The analysis is static,
// and true wherever it is in doubt.
#pragma once

#include "model/state/machine.h"

// An effect is a strong write or a synchronizing instruction. A weak write reaches other threads only
// through one of those.
typedef struct {
  bool has_effect;
  bool has_sc_fence; // this and the writes include the instruction itself
  // These count only what does not depend on the instruction's result.
  bool has_independent_effect, has_independent_exit;
  // A store, a strong access or a fence whose guard or address may depend on that result, or the
  // instruction's own write if it is a compare-and-swap. It is computed only if there is an independent effect.
  bool has_conditional_access;
  bool has_acquire;
  bool has_barrier;       // anywhere in its function
  bool has_unknown_write; // at an address that its registers do not hold yet
  unsigned write_count;
  const PtxInstruction *writes[]; // the other strong writes
} Successors;

const Successors *thread_get_successors(const Thread *thread);

// Whether the thread may make a strong write to any of the `size` bytes at `bytes`. That is true if it has
// an unknown write.
bool thread_may_write(const Thread *thread, const uint8_t *bytes, unsigned size);

// Whether the instruction may block, or may let another thread go on.
bool opcode_is_synchronization(PtxOpcode opcode);

static inline bool instruction_is_strong(const PtxInstruction *instruction) {
  return ptx_has_property(instruction->opcode, PTX_PROPERTY_ACCESS) &&
         instruction->modifiers.semantics != PTX_SEM_WEAK;
}
