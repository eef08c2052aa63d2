#include "model/explore/exhaustive/execution.h"

#include "model/ordering/lane_order.h"
#include "model/state/poison.h"

void execution_note_gap(Execution *execution, Gap gap) {
  if (!execution->exploration->gap)
    execution->exploration->gap = gap;
}

static void wake_sleeper(Machine *machine, const Sleeper *sleeper) {
  if (sleeper->agent)
    queue_push(&machine->scheduler.agents, sleeper->agent);
  else
    warp_unblock_lanes(machine_get_warp(machine, sleeper->lanes.first_thread),
                       sleeper->lanes.lanes);
}

void execution_wake(Execution *execution, const void *object) {
  GArray *sleepers = execution->sleepers;
  unsigned kept_count = 0;
  execution->machine->steps += sleepers->len / 16;
  if (execution->record_wake)
    execution->record_wake(execution, object);
  for (unsigned i = 0; i < sleepers->len; i++) {
    Sleeper sleeper = g_array_index(sleepers, Sleeper, i);
    if (!object || sleeper.object == object)
      wake_sleeper(execution->machine, &sleeper);
    else
      g_array_index(sleepers, Sleeper, kept_count++) = sleeper;
  }
  g_array_set_size(sleepers, kept_count);
}

void execution_wake_thread(Execution *execution, uint32_t thread) {
  for (unsigned i = 0; i < execution->sleepers->len; i++) {
    LaneSet lanes = g_array_index(execution->sleepers, Sleeper, i).lanes;
    if (lanes.lanes && lanes.first_thread + get_first_lane(lanes.lanes) == thread) {
      wake_sleeper(execution->machine, &g_array_index(execution->sleepers, Sleeper, i));
      g_array_remove_index(execution->sleepers, i);
      return;
    }
  }
}

static void stop_machine(Execution *execution, ExecutionStatus status) {
  execution->status = execution_is_speculative(execution) ? EXECUTION_INVALID : status;
  execution->machine->stopped = execution->machine->yielding = true;
}

void execution_detach(Execution *execution) {
  if (execution_is_speculative(execution)) {
    stop_machine(execution, EXECUTION_INVALID);
    return;
  }
  execution_wake(execution, nullptr);
  execution->machine->controller = nullptr;
}

void execution_discard(Execution *execution, ExecutionStatus status) {
  if (execution->path->is_replay && status == EXECUTION_REDUNDANT &&
      !execution->controller.weakens_sc_fences)
    execution_detach(execution);
  else
    stop_machine(execution, status);
}

NodeIndex execution_enter_gate(Execution *execution) {
  execution->gate =
      path_enter_node(execution->path, execution->exploration->disables_reduction ? 2 : 1);
  return execution->gate;
}

bool execution_pass_gate(Execution *execution) {
  return path_take_choice(execution->path, execution_enter_gate(execution), 2) == 0;
}

void execution_add_delay(Execution *execution, NodeIndex gate) {
  if (gate == NO_NODE) {
    execution_note_gap(execution, GAP_SHARED_RESOURCE);
    return;
  }
  Node *node = path_get_node(execution->path, gate);
  node->option_count = 2;
  node->has_conflict = true;
}

static void describe_sleep(const Thread *, const void *, GString *text) {
  g_string_append(text, "is delayed by the search");
}

bool group_is_asleep(const LaneGroup *group) {
  return group->wait.describe == describe_sleep;
}

LaneMask execution_sleep(Execution *execution, const Lanes *lanes, SleepKind kind,
                         const void *object, bool is_spinning) {
  Sleeper sleeper = {object, {lanes->warp->first_thread, lanes->mask}, nullptr, kind, is_spinning};
  g_array_append_val(execution->sleepers, sleeper);
  warp_block_lanes(lanes->warp, lanes->mask, (Wait){describe_sleep, nullptr});
  return 0;
}

void execution_skip_instruction(Execution *execution, const Lanes *lanes, uint64_t result) {
  const PtxInstruction *instruction = lanes->instruction;
  for (unsigned i = 0; i < instruction->written_count; i++) {
    FOR_EACH_LANE (lane, lanes->mask)
      register_write_lane(lanes->frame->registers, &instruction->values[i], lane, result);
    poison_fill(lanes, &instruction->values[i], 0, 0);
  }
  execution->record_skip(execution, lanes);
  lanes_get_group(lanes)->next = instruction + 1;
  lanes->warp->must_regroup = true;
  lanes->warp->steps++;
}

LaneMask lanes_find_after(const Lanes *lanes, LaneStamp stamp) {
  LaneMask after = 0;
  FOR_EACH_ORDER (order, lanes->warp, stamp.lanes ? lanes->mask : 0) {
    LaneMask uncovered = view_find_unexecuted(&order->known.view, stamp);
    if (!uncovered)
      after |= order->lanes;
    else if (stamp.first_slot == lanes->warp->first_slot && !has_several_lanes(uncovered))
      after |= order->lanes & uncovered;
  }
  return after & lanes->mask;
}
