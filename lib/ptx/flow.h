// Where control can go within one function. A call is taken to return.
#pragma once

#include "ptx/module.h"

// Whether it is a return, an exit or a trap.
bool ptx_is_final(const PtxInstruction *instruction);

// Appends to `pending`, an array of uint32_t, the indices that can run right after `index`.
void ptx_add_successors(GArray *pending, const PtxFunction *function, uint32_t index);

// Returns a flag for each instruction that can run after `from`, which the caller frees. A path ends
// at an instruction whose flag in `stops` is set. `stops` may be nullptr.
[[nodiscard]] bool *ptx_find_reachable(const PtxFunction *function, const PtxInstruction *from,
                                       const bool *stops);

// Whether `to` can run after `from`, and lies on every path from there to a return or an exit.
bool ptx_must_reach(const PtxFunction *function, const PtxInstruction *from,
                    const PtxInstruction *to);

// Whether a return, an exit, a trap or a call can run at or after `from`.
bool ptx_can_leave(const PtxFunction *function, const PtxInstruction *from);

// Returns a distinct rank for each instruction, which the caller frees. The ranks are a topological
// order of all edges but back edges, in which each loop is contiguous and starts with its header.
// So a loop ranks before its exits, and both sides of a branch before the point where they join.
[[nodiscard]] uint32_t *ptx_rank_instructions(const PtxFunction *function);
