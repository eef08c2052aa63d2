#include "model/instructions/barrier/divergence.h"

#include "model/state/analysis.h"
#include "model/state/warp.h"
#include "ptx/flow.h"

// A store or a branch from which the barrier can be reached may have come before it.
static bool follows_barrier(const PtxFlow *flow, const PtxInstruction *barrier,
                            const PtxInstruction *site) {
  return site && !ptx_flow_shares_component(flow, barrier, site) &&
         ptx_flow_reaches(flow, barrier, site);
}

static bool is_past_barrier(const GridShape *shape, const PtxInstruction *barrier,
                            const PtxInstruction *store, const PtxInstruction *branch) {
  const PtxFlow *flow = module_get_flow(shape->module, shape->kernel);
  return follows_barrier(flow, barrier, store) ||
         (follows_barrier(flow, barrier, branch) && ptx_must_reach(shape->kernel, barrier, branch));
}

static bool is_branch_within_loop(const Subject *subject, const PtxInstruction *at) {
  if (at->opcode != PTX_OP_BRA || !ptx_is_register(&at->guard))
    return false;
  const PtxFlow *flow = subject_get_flow(subject);
  const PtxInstruction *join = ptx_flow_get_join(flow, at);
  return join && ptx_flow_shares_component(flow, at, join);
}

// Returns a flag for each instruction that an iteration of its loop can branch round.
static void *find_bypassed_code(const Subject *subject) {
  g_autofree bool *branches = subject_find_instructions(subject, is_branch_within_loop);
  return ptx_flow_find_controlled(subject_get_flow(subject), branches);
}

// A thread that has left such a loop has skipped the barrier, not merely made fewer iterations. A barrier
// with no join is in a loop of its own, which has no exit.
static bool has_bypassed_in_loop(const GridShape *shape, const PtxInstruction *barrier,
                                 const PtxInstruction *store) {
  const PtxFlow *flow = module_get_flow(shape->module, shape->kernel);
  if (!store || !ptx_flow_shares_component(flow, barrier, store) ||
      !ptx_flow_get_join(flow, barrier))
    return false;
  const bool *is_bypassed = module_analyze(shape->module, find_bypassed_code, shape->kernel->code);
  return is_bypassed[barrier - shape->kernel->code];
}

int divergence_find_skipper(const Warp *warp, const PtxInstruction *site) {
  const GridShape *shape = warp->cta->grid->shape;
  const PtxInstruction *cleared_store = nullptr, *cleared_branch = nullptr;
  FOR_EACH_LANE (lane, warp->existing & ~warp->live) {
    const PtxInstruction *store = lane_sites_get(&warp->last_stores, lane);
    const PtxInstruction *branch = lane_sites_get(&warp->last_branches, lane);
    if ((store != cleared_store || branch != cleared_branch) &&
        (is_past_barrier(shape, site, store, branch) || has_bypassed_in_loop(shape, site, store)))
      return (int)lane;
    cleared_store = store;
    cleared_branch = branch;
  }
  return -1;
}
