// Which instructions are synchronisation steps, and the family of each.
#pragma once

#include "ptx/module.h"

// Such as "mbarrier". NULL for an instruction that is never mutated.
const char *step_family(const PtxInstruction *instruction);

// A load, a store, an atomic or a reduction.
static inline bool step_is_access(const PtxInstruction *instruction) {
  return instruction->opcode >= PTX_OP_LD && instruction->opcode <= PTX_OP_RED;
}

// The wait that makes one barrier with a cluster arrival, if only arithmetic lies between them.
const PtxInstruction *step_paired_wait(const PtxInstruction *instruction);

// Compilers turn a wait into one poll, and a loop with another for when that fails. This gives the
// second poll for the first, and otherwise NULL.
const PtxInstruction *step_retry(const PtxFunction *function, const PtxInstruction *instruction);

// Whether a proof knows nothing of what the instruction orders.
bool step_is_unreplayed(const PtxInstruction *instruction);

// Whether the instruction depends on where its warps last met, and not only on an order of accesses.
bool step_needs_convergence(const PtxInstruction *instruction);
