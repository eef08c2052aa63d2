#include "model/explore/exhaustive/controller.h"

#include "model/explore/exhaustive/accesses.h"
#include "model/explore/exhaustive/fence_order.h"
#include "model/explore/exhaustive/fences.h"
#include "model/explore/exhaustive/loops.h"
#include "model/explore/exhaustive/mbarriers.h"
#include "model/explore/exhaustive/phases.h"
#include "model/explore/exhaustive/probes.h"
#include "model/explore/exhaustive/promised_signals.h"
#include "model/explore/exhaustive/resources.h"
#include "model/explore/exhaustive/stalls.h"
#include "model/explore/exhaustive/successors.h"
#include "model/explore/exhaustive/symmetry.h"
#include "model/ordering/agent.h"

#include <string.h>

// The PTX ISA has the same lane elected each time for the same member mask.
typedef struct {
  LaneMask candidates;
  unsigned leader;
} Election;

static Gap find_gap(const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  switch (instruction->opcode) {
  case PTX_OP_READ_SPECIAL:
    return ptx_special_is_timer(instruction->special) ? GAP_TIMER : GAP_NONE;
  case PTX_OP_ACTIVEMASK:
    return has_several_lanes(lanes->warp->live) ? GAP_ACTIVE_MASK : GAP_NONE;
  case PTX_OP_MBARRIER_ARRIVE:
  case PTX_OP_MBARRIER_EXPECT_TX:
  case PTX_OP_MBARRIER_COMPLETE_TX:
    return ptx_has_flag(instruction, PTX_FLAG_MULTICAST) ? GAP_NEWER_FORM : GAP_NONE;
  case PTX_OP_BULK_COPY:
  case PTX_OP_FENCE_PROXY_ALIAS:
    return instruction->modifiers.scope && !instruction->modifiers.operation ? GAP_NEWER_FORM
                                                                             : GAP_NONE;
  case PTX_OP_TRY_CANCEL:
    return GAP_CLUSTER_CANCELLATION;
  case PTX_OP_CALL:
    const PtxFunction *callee = instruction->call->callee;
    return callee && !callee->defined && strcmp(callee->name, "malloc") == 0 ? GAP_HEAP : GAP_NONE;
  default:
    return GAP_NONE;
  }
}

static void finish_call(Execution *execution) {
  dependencies_pass_arguments(&execution->lanes);
}

static LaneMask admit_by_opcode(Execution *execution, const Lanes *lanes) {
  switch (lanes->instruction->opcode) {
  case PTX_OP_FENCE:
    return fences_admit(execution, lanes);
  case PTX_OP_MBARRIER_ARRIVE:
  case PTX_OP_MBARRIER_EXPECT_TX:
  case PTX_OP_MBARRIER_COMPLETE_TX:
  case PTX_OP_CP_ASYNC_MBARRIER_ARRIVE:
    return mbarriers_admit_change(execution, lanes);
  case PTX_OP_MBARRIER_TEST_WAIT:
  case PTX_OP_MBARRIER_TRY_WAIT:
    return mbarriers_admit_wait(execution, lanes);
  case PTX_OP_BARRIER_SYNC:
  case PTX_OP_BARRIER_ARRIVE:
  case PTX_OP_BARRIER_RED:
    return resources_admit_barrier(execution, lanes);
  case PTX_OP_CLUSTER_ARRIVE:
  case PTX_OP_CLUSTER_WAIT:
    resources_admit_cluster_barrier(execution, lanes);
    return lanes->mask;
  case PTX_OP_TMEM_ALLOC:
  case PTX_OP_TMEM_DEALLOC:
  case PTX_OP_TMEM_RELINQUISH:
  case PTX_OP_SETMAXNREG:
  case PTX_OP_GRIDDEP_LAUNCH:
  case PTX_OP_FENCE_PROXY_TENSORMAP:
  case PTX_OP_TENSORMAP_CP_FENCEPROXY:
    return resources_admit_use(execution, lanes);
  case PTX_OP_CALL:
    execution->finish = finish_call;
    return lanes->mask;
  default:
    return lanes->mask;
  }
}

// Whether a Fence-SC order could put a wait before the arrival that it sees, or keep one from failing.
static bool is_weak_signal(const PtxInstruction *instruction) {
  return ptx_has_property(instruction->opcode, PTX_PROPERTY_MBARRIER_WAIT) ||
         (instruction->opcode == PTX_OP_CLUSTER_ARRIVE &&
          instruction->modifiers.semantics == PTX_SEM_RELAXED);
}

// Ends the iterations of wait loops that the instruction can't be part of.
static void update_loops(Execution *execution, const Lanes *lanes) {
  if (ptx_has_property(lanes->instruction->opcode, PTX_PROPERTY_MBARRIER_WAIT))
    return;
  LaneMask with_effect = activity_add_instruction(lanes);
  if (with_effect)
    mbarriers_end_iterations(execution, lanes->warp, with_effect);
}

// The successors and the live registers of such an instruction each take a pass over its function. That
// counts against the budget, even if an earlier launch has left the results in the cache.
static void count_analysis_steps(Execution *execution, const Lanes *lanes) {
  enum { INSTRUCTIONS_PER_STEP = 8 };
  const PtxInstruction *instruction = lanes->instruction;
  Exploration *exploration = execution->exploration;
  bool is_analyzed = instruction_is_strong(instruction) || instruction->opcode == PTX_OP_FENCE ||
                     ptx_has_property(instruction->opcode, PTX_PROPERTY_MBARRIER);
  if (!is_analyzed || !exploration->step_limit ||
      !g_hash_table_add(exploration->analyzed_instructions, (void *)instruction))
    return;
  execution->machine->steps += lanes->frame->code->function->code_count / INSTRUCTIONS_PER_STEP;
  // The budget is otherwise polled only between the time slices of warps.
  if (execution->machine->steps < exploration->step_limit)
    return;
  execution_note_gap(execution, GAP_BUDGET);
  execution_discard(execution, EXECUTION_INVALID);
}

static LaneMask admit_guarded_lanes(Execution *execution, const Lanes *lanes) {
  count_analysis_steps(execution, lanes);
  if (execution_is_over(execution))
    return 0;
  if (instruction_is_strong(lanes->instruction)) {
    Lanes lane = lanes_select(lanes, lanes->mask & -lanes->mask);
    if (accesses_is_strong(&lane)) {
      mbarriers_end_iterations(execution, lane.warp, lane.mask);
      return execution_is_over(execution) ? 0 : accesses_admit(execution, &lane);
    }
    update_loops(execution, &lane);
    symmetry_add_instruction(execution, &lane);
    dependencies_propagate(&lane, lane.mask);
    return lane.mask;
  }
  Gap gap = find_gap(lanes);
  if (gap)
    execution_note_gap(execution, gap);
  if (execution->controller.weakens_sc_fences && is_weak_signal(lanes->instruction))
    fence_order_abandon(execution);
  if (execution->promised_signal_count && signals_fulfill(execution, lanes))
    return 0;
  update_loops(execution, lanes);
  Lanes admitted =
      lanes_select(lanes, execution_is_over(execution) ? 0 : admit_by_opcode(execution, lanes));
  if (!admitted.mask)
    return 0;
  symmetry_add_instruction(execution, &admitted);
  if (execution->is_probe && lanes->instruction->opcode == PTX_OP_ST)
    probes_record_weak_store(execution, &admitted);
  if (execution->is_probe)
    probes_record_synchronization(execution, &admitted);
  if (execution_has_promises(execution) && opcode_is_synchronization(lanes->instruction->opcode))
    dependency_record_issue(&admitted);
  dependencies_propagate(&admitted, admitted.mask);
  return admitted.mask;
}

static LaneMask admit_lanes(Controller *controller, const Lanes *lanes, LaneMask guarded) {
  Execution *execution = (Execution *)controller;
  execution->finish = nullptr;
  controller->hides_phase_end = false;
  if (execution->is_probe && probes_skip_unknown(execution, lanes, guarded))
    return 0;
  if (ptx_is_arithmetic(lanes->instruction->opcode) || !guarded) {
    dependencies_propagate(lanes, guarded);
    return lanes->mask;
  }
  resources_leave_cluster_barrier(lanes);
  execution->admission_count++;
  execution->lanes = lanes_select(lanes, guarded);
  execution->epoch = lanes->warp->epoch;
  execution->lanes.mask = admit_guarded_lanes(execution, &execution->lanes);
  if (execution_is_over(execution))
    return 0;
  if (execution->lanes.mask != guarded)
    return execution->lanes.mask;
  Lanes skipping = lanes_select(lanes, ~guarded);
  if (skipping.mask)
    dependencies_propagate(&skipping, 0);
  return lanes->mask;
}

static void finish_instruction(Controller *controller) {
  Execution *execution = (Execution *)controller;
  if (execution->finish && !execution->machine->stopped)
    execution->finish(execution);
}

static bool admit_agent(Controller *controller, Actor *agent) {
  Execution *execution = (Execution *)controller;
  execution->admission_count++;
  execution->lanes = (Lanes){};
  return mbarriers_admit_agent(execution, agent);
}

static void record_count_change(Controller *controller, const Actor *actor, Mbarrier *barrier) {
  phases_record_change((Execution *)controller, actor, barrier);
}

static void record_round_end(Controller *, Cta *cta, unsigned barrier_id) {
  resources_end_round(cta, barrier_id);
}

static void record_async_reduction(Controller *controller, const Actor *agent, Location destination,
                                   uint64_t size, PtxOperation operation, PtxType type) {
  resources_record_reduction((Execution *)controller, agent, destination, size, operation, type);
}

static unsigned choose_leader(Controller *controller, LaneMask candidates) {
  static const AttachmentKind kind = {sizeof(GArray *), .clear = array_clear_attached};
  Execution *execution = (Execution *)controller;
  execution->exploration->has_election = true;
  bool is_pinned = execution->machine->options.lowest_leader;
  GArray *elections =
      attachment_get_array(&execution->machine->attachments, &kind, sizeof(Election));
  for (unsigned i = 0; i < elections->len; i++)
    if (g_array_index(elections, Election, i).candidates == candidates)
      return g_array_index(elections, Election, i).leader;
  unsigned choice = path_choose(execution->path, is_pinned ? 1 : count_lanes(candidates));
  Election election = {candidates, get_nth_lane(candidates, choice)};
  g_array_append_val(elections, election);
  return election.leader;
}

static bool resolve_stall(Controller *controller) {
  return stalls_resolve((Execution *)controller);
}

static void record_skip(Execution *execution, const Lanes *lanes) {
  warp_get_activity(lanes->warp)->with_effect |= lanes->mask;
  mbarriers_skip_instruction(execution, lanes);
}

void execution_begin(Execution *execution, Exploration *exploration, Machine *machine,
                     bool weakens_sc_fences) {
  weakens_sc_fences = path_record_value(&exploration->path, weakens_sc_fences);
  *execution = (Execution){{admit_lanes, finish_instruction, admit_agent, record_count_change,
                            record_round_end, record_async_reduction, resolve_stall, choose_leader,
                            .weakens_sc_fences = weakens_sc_fences},
                           exploration,
                           &exploration->path,
                           machine,
                           .sleepers = g_array_new(false, false, sizeof(Sleeper)),
                           .record_skip = record_skip};
  machine->controller = &execution->controller;
}

void execution_end(Execution *execution) {
  Machine *machine = execution->machine;
  phases_check_open(execution);
  resources_check_reductions(execution);
  timelines_check_counters(execution);
  if (execution_is_speculative(execution) && execution->status == EXECUTION_ACTIVE) {
    // An error has ended it before it could show whether its promises are kept, or all of a probe.
    if (machine->stopped)
      execution_note_gap(execution, GAP_LOAD_BUFFERING);
    execution->status = EXECUTION_INVALID;
  }
  for (unsigned i = 0; i < execution->sleepers->len; i++)
    if (g_array_index(execution->sleepers, Sleeper, i).agent)
      agent_unref(g_array_index(execution->sleepers, Sleeper, i).agent);
  g_array_unref(execution->sleepers);
  machine->controller = nullptr;
}
