// What the operands of an instruction are computed from, and where it lies among the fences of its
// function. Each is computed once for the whole function.
#pragma once

#include "model/state/analysis.h"

static inline bool is_memory_store(const Subject *subject, const PtxInstruction *at) {
  return at->opcode == PTX_OP_ST &&
         ptx_dataflow_accesses_memory(subject->dataflow, subject->function, at);
}

static inline bool opcode_scales_or_offsets(PtxOpcode opcode) {
  return opcode == PTX_OP_MOV || opcode == PTX_OP_CVT || opcode == PTX_OP_CVTA ||
         opcode == PTX_OP_CVTA_TO || opcode == PTX_OP_ADD || opcode == PTX_OP_SUB ||
         opcode == PTX_OP_MUL || opcode == PTX_OP_MAD || opcode == PTX_OP_SHL;
}

// What the slice of an operand can contain.
typedef enum : uint8_t {
  SLICE_MEMORY = 1 << 0,       // an access to memory
  SLICE_THREAD_INDEX = 1 << 1, // a read of %tid or %laneid
  SLICE_CTA_INDEX = 1 << 2,
  SLICE_REASSIGNMENT = 1 << 3, // see ptx_dataflow_is_reassignment
  SLICE_COMPUTATION = 1 << 4,  // anything but `mov`
  SLICE_NONLINEAR = 1 << 5,    // anything but `ld` and what scales or offsets a value
} SliceContent;

// The union of SliceContent over the instructions that the operand at `position` is computed from.
unsigned get_operand_contents(const Subject *subject, const PtxInstruction *instruction,
                              unsigned position);

// The same for the address of a load or a store. A call may have it in any argument.
unsigned get_address_contents(const Subject *subject, const PtxInstruction *access);

// Returns a flag for each reassignment in the slice of that address, which the caller frees, or nullptr
// if there is none.
[[nodiscard]] bool *find_address_reassignments(const Subject *subject,
                                               const PtxInstruction *access);

// A flag for each fence, and for each call of a wrapper of one.
const bool *get_fences(const Subject *subject);

// Whether a fence can run after the subject's instruction, and before it.
bool is_followed_by_fence(const Subject *subject);
bool is_preceded_by_fence(const Subject *subject);
