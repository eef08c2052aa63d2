#include "model/execute/interpreter.h"

#include "model/execute/convergence.h"
#include "model/execute/decode.h"
#include "model/execute/exchanges.h"
#include "model/execute/speculation.h"
#include "model/instructions/control/control.h"
#include "model/instructions/poison/propagate.h"
#include "model/instructions/provenance.h"
#include "model/instructions/unknown.h"
#include "model/instructions/warp/exchange.h"
#include "model/state/controller.h"
#include "model/state/observer.h"
#include "model/state/report.h"
#include "model/state/trace.h"

static void report_unknown_value(const Lanes *lanes, LaneMask users) {
  Thread user = lanes_get_thread(lanes, get_first_lane(users));
  Machine *machine = user.actor.machine;
  g_autoptr(GString) use = g_string_new(nullptr);
  describe_origin(use, machine, user.actor.origin);
  Finding *finding =
      report_at(machine, warp_get_unknown_origins(lanes->warp)[user.lane], OUTCOME_UNDEFINED,
                "warp.shfl-absent-source",
                "shuffles from a lane that is outside the mask, has exited or does not exist\n"
                "  and the result is used by %s",
                use->str);
  finding_add_site(finding, machine, user.actor.origin);
}

// Returns the lanes of `guarded` that are to execute the instruction.
static LaneMask propagate_unknowns(const Lanes *group, LaneMask guarded) {
  Lanes undecided =
      lanes_select(group, frame_get_unknown_lanes(group->frame, &group->instruction->guard));
  Lanes lanes = lanes_select(group, guarded & ~undecided.mask);
  LaneMask users = lanes.mask ? unknown_propagate(&lanes) : 0;
  if (!ptx_is_arithmetic(group->instruction->opcode))
    users |= undecided.mask;
  else if (undecided.mask)
    unknown_set_results(&undecided, ALL_LANES);
  if (users)
    report_unknown_value(group, users);
  return lanes.mask;
}

static inline void execute_decoded(const DecodedInstruction *decoded, const Lanes *lanes) {
  Machine *machine = lanes->warp->machine;
  if (decoded->kind == DISPATCH_ARITHMETIC) {
    arithmetic_execute_lanes(&decoded->arithmetic, lanes->frame->registers, lanes->mask);
    return;
  }
  machine->depends_on_timing |= decoded->depends_on_timing;
  if (G_UNLIKELY(machine_is_idle(machine)) && ptx_is_collective(lanes->instruction->opcode))
    exchanges_begin(lanes);
  if (G_UNLIKELY(decoded->last_selection)) {
    speculation_execute_load(lanes, decoded->last_selection);
  } else if (decoded->handler) {
    decoded->handler(lanes);
  } else {
    lanes->warp->steps += count_lanes(lanes->mask) / 2;
    lanes_execute_each(lanes, decoded->thread_handler);
  }
}

// One step of a warp that is traced, observed or inspected, or holds unknown values.
static void execute_with_hooks(const DecodedInstruction *decoded, const Lanes *group,
                               LaneMask guarded) {
  Warp *warp = group->warp;
  Machine *machine = warp->machine;
  if (machine_tracks_provenance(machine))
    provenance_propagate(group, guarded);
  Lanes lanes = {warp, warp->tracks_unknowns ? propagate_unknowns(group, guarded) : guarded,
                 group->instruction, group->frame};
  if (lanes.mask && warp->inspector)
    warp->inspector(&lanes);
  if (!lanes.mask || machine->stopped)
    return;
  if (!ptx_is_arithmetic(lanes.instruction->opcode))
    lanes_notify_observer(&lanes, OBSERVED_STEP, nullptr, 0);
  if (machine->trace)
    trace_instruction(&lanes);
  execute_decoded(decoded, &lanes);
  if (machine->trace && (lanes.mask & warp->ready))
    trace_results(&lanes);
}

static bool has_hooks(const Warp *warp) {
  return warp->tracks_unknowns || warp->tracks_dependencies || warp->inspector ||
         warp->machine->trace || is_observed(warp->machine) ||
         machine_tracks_provenance(warp->machine);
}

// Executes arithmetic, and branches that all lanes take or skip, from `decoded` on. Returns the next
// instruction.
static inline const DecodedInstruction *run_straight(const Lanes *group,
                                                     const DecodedInstruction *decoded,
                                                     uint32_t rank_limit, uint64_t end_step,
                                                     bool has_poison) {
  uint32_t *registers = group->frame->registers;
  LaneMask lanes = group->mask;
  uint64_t steps = group->warp->steps;
  for (; decoded->kind != DISPATCH_HANDLER && decoded->rank < rank_limit && steps < end_step;
       steps++) {
    if (has_poison && frame_has_poisoned_operand(group->frame, decoded->instruction))
      break;
    LaneMask guarded = lanes & (registers[decoded->guard_offset] ^ decoded->guard_inversion);
    if (!guarded) {
      decoded++;
    } else if (decoded->kind == DISPATCH_ARITHMETIC) {
      arithmetic_execute_lanes(&decoded->arithmetic, registers, guarded);
      decoded++;
    } else if (guarded == lanes) {
      control_note_branch(&(Lanes){group->warp, lanes, decoded->instruction, group->frame});
      decoded = decoded->target;
    } else {
      break;
    }
  }
  group->warp->steps = steps;
  return decoded;
}

// Runs the group until the warp has to select one again.
static void run_group(Warp *warp, LaneGroup *group, uint32_t rank_limit, uint64_t end_step) {
  Machine *machine = warp->machine;
  Lanes lanes = group_get_lanes(warp, group);
  const DecodedInstruction *decoded = code_find_decoded(lanes.frame->code, group->next);
  // Two callees of one indirect call have the same rank, and one of them has to make progress.
  rank_limit = MAX(rank_limit, decoded->rank + 1);
  group->round = machine->scheduler.round;
  if (warp->recording_lanes & lanes.mask)
    exchanges_finish(warp, lanes.frame, warp->recording_lanes & lanes.mask);
  warp->must_regroup = false;
  while (!warp->must_regroup && !machine->yielding) {
    bool is_hooked = has_hooks(warp);
    bool has_poison = lanes.frame->poisoned_slot_count != 0;
    if (!is_hooked && !has_poison)
      decoded = run_straight(&lanes, decoded, rank_limit, end_step, false);
    else if (!is_hooked)
      decoded = run_straight(&lanes, decoded, rank_limit, end_step, true);
    group->next = group->instruction = lanes.instruction = decoded->instruction;
    if (decoded->rank >= rank_limit || warp->steps >= end_step)
      return;
    LaneMask guarded =
        lanes.mask & (lanes.frame->registers[decoded->guard_offset] ^ decoded->guard_inversion);
    if (G_UNLIKELY(machine->controller)) {
      lanes.mask = machine->controller->admit_lanes(machine->controller, &lanes, guarded);
      if (!lanes.mask)
        return;
      guarded &= lanes.mask;
      group = warp_split_group(warp, group, lanes.mask);
    } else if (decoded->communicates && warp->split_steps && has_several_lanes(guarded)) {
      guarded = lanes.mask = warp_select_leading_lane(warp, guarded);
      group = warp_split_group(warp, group, guarded);
    }
    group->next++;
    warp->steps++;
    if (has_poison)
      guarded = poison_propagate(&lanes, guarded);
    if (has_poison && machine->stopped)
      return;
    if (is_hooked)
      execute_with_hooks(decoded, &lanes, guarded);
    else if (guarded)
      execute_decoded(decoded, &(Lanes){warp, guarded, decoded->instruction, lanes.frame});
    if (G_UNLIKELY(machine->controller))
      machine->controller->finish_instruction(machine->controller);
    decoded++;
  }
}

void warp_run(Warp *warp, uint64_t step_limit) {
  Machine *machine = warp->machine;
  uint64_t start = warp->steps, end = start + step_limit;
  while ((warp->ready || warp->querying) && !machine->yielding && warp->steps < end) {
    if (!warp->ready)
      warp_answer_active_mask(warp);
    uint32_t rank_limit;
    LaneGroup *group = warp_select_group(warp, &rank_limit);
    uint64_t before = warp->steps;
    bool is_apart = warp->split_steps && group->lanes != warp->live;
    run_group(warp, group, rank_limit, is_apart ? MIN(end, before + warp->split_steps) : end);
    if (is_apart)
      warp->split_steps -= (uint32_t)MIN(warp->steps - before, warp->split_steps);
  }
  machine->steps += warp->steps - start;
}
