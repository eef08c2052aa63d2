// Queries on the control-flow graph of one function, which take time in proportion to the part of it
// that they concern. A call is taken to return.
//
// A `stops` array has a flag for each instruction, or is nullptr. A path may end at an instruction whose
// flag is set, and may start at one, but can't pass through it.
#pragma once

#include "ptx/module.h"

// The graph's strongly connected components and post-dominators. It never changes, and g_free frees it.
typedef struct PtxFlow PtxFlow;

[[nodiscard]] PtxFlow *ptx_flow_new(const PtxFunction *function);

// Whether one of the `target_count` instructions of `targets` can run after `from`.
bool ptx_flow_reaches_any(const PtxFlow *flow, const PtxInstruction *from,
                          const PtxInstruction *const *targets, unsigned target_count,
                          const bool *stops);

static inline bool ptx_flow_reaches(const PtxFlow *flow, const PtxInstruction *from,
                                    const PtxInstruction *to) {
  return ptx_flow_reaches_any(flow, from, &to, 1, nullptr);
}

// Whether the two are the same instruction, or lie on one cycle.
bool ptx_flow_shares_component(const PtxFlow *flow, const PtxInstruction *first,
                               const PtxInstruction *second);

// The immediate post-dominator of `branch`: the first instruction that lies on every path from it to a
// return, an exit or a trap. Returns nullptr if there is none.
const PtxInstruction *ptx_flow_get_join(const PtxFlow *flow, const PtxInstruction *branch);

// Returns the instructions between `branch` and its join, which are those that it controls.
[[nodiscard]] GPtrArray *ptx_flow_list_controlled(const PtxFlow *flow,
                                                  const PtxInstruction *branch);

// Each of these takes a flag for each instruction, and returns another, which the caller frees.

// The instructions that one of `branches` controls.
[[nodiscard]] bool *ptx_flow_find_controlled(const PtxFlow *flow, const bool *branches);

// The instructions that can run after one of `sources`.
[[nodiscard]] bool *ptx_find_following(const PtxFunction *function, const bool *sources,
                                       const bool *stops);

// The instructions after which one of `targets` can run.
[[nodiscard]] bool *ptx_find_preceding(const PtxFunction *function, const bool *targets,
                                       const bool *stops);
