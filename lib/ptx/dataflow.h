// Where values go within a thread: through registers, fixed stack locations and direct calls.
//
// The analysis is flow-insensitive. That loses little, since compilers write most registers once.
#pragma once

#include "ptx/module.h"

// The def-use graphs of a module's functions, each built on first use. Not thread-safe.
typedef struct PtxDataflow PtxDataflow;

PtxDataflow *ptx_dataflow_new(const PtxModule *module);
void ptx_dataflow_free(PtxDataflow *dataflow);

// The function whose code holds `instruction`.
const PtxFunction *ptx_dataflow_find_function(const PtxDataflow *dataflow,
                                              const PtxInstruction *instruction);

// Whether it is a load, a store or an atomic other than of the thread's stack or a kernel parameter.
bool ptx_dataflow_accesses_memory(PtxDataflow *dataflow, const PtxFunction *function,
                                  const PtxInstruction *instruction);

// Whether `matches` holds for the instruction, or for one in a wrapper that it calls, as under -G.
bool ptx_matches_through_wrappers(const PtxInstruction *instruction,
                                  bool (*matches)(const PtxInstruction *));

// Stands for a guard, for a call's argument and for a function's result.
constexpr unsigned PTX_NO_POSITION = PTX_MAX_OPERANDS;

// A read of a value by an instruction that does more than compute another value from it.
typedef struct {
  const PtxInstruction *instruction;
  unsigned position;          // of the operand
  const PtxInstruction *site; // `instruction`, or the outermost call that leads to it
} PtxUse;

// Returns the uses of the results of `source`, and of all that is computed from them, as an array of
// PtxUse. A result of `function` is used by its last instruction, the return.
[[nodiscard]] GArray *ptx_dataflow_find_uses(PtxDataflow *dataflow, const PtxFunction *function,
                                             const PtxInstruction *source);

// Sets the flag in `slice` of each instruction that the operand at `position` is computed from. The
// slice starts at loads from memory, at special registers and at results of other units, and takes a
// call's results to come from its arguments.
void ptx_dataflow_mark_slice(PtxDataflow *dataflow, const PtxFunction *function,
                             const PtxInstruction *instruction, unsigned position, bool *slice);

// Slices all operands at once. `marks` has a set of bits for each instruction. The caller frees the
// result, from which ptx_dataflow_get_marks gives the union of `marks` over the slice of an operand.
[[nodiscard]] uint8_t *ptx_dataflow_propagate_marks(PtxDataflow *dataflow,
                                                    const PtxFunction *function,
                                                    const uint8_t *marks);
unsigned ptx_dataflow_get_marks(PtxDataflow *dataflow, const PtxFunction *function,
                                const uint8_t *propagated, const PtxInstruction *instruction,
                                unsigned position);

// Whether the instruction's first result has an earlier writer in the code, as a loop counter has.
bool ptx_dataflow_is_reassignment(PtxDataflow *dataflow, const PtxFunction *function,
                                  const PtxInstruction *instruction);

// The instruction that writes the register, or nullptr unless there is exactly one.
const PtxInstruction *ptx_dataflow_find_only_writer(PtxDataflow *dataflow,
                                                    const PtxFunction *function,
                                                    const PtxValue *value);
