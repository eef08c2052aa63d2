#include "model/explore/exhaustive/phases.h"

#include "model/explore/exhaustive/probes.h"
#include "model/explore/exhaustive/promised_signals.h"
#include "model/explore/exhaustive/promises.h"

enum { MAX_TX_COUNT = (1 << 20) - 1 };

typedef struct {
  GPtrArray *histories;
  GArray *failures;
} Phases;

static void free_phase(void *data) {
  Phase *phase = data;
  g_array_unref(phase->changes);
  g_array_unref(phase->failures);
  g_array_unref(phase->waits);
  view_clear(&phase->arrived);
  view_clear(&phase->changed);
  g_free(phase);
}

static void free_history(void *history) {
  g_ptr_array_unref(((PhaseHistory *)history)->phases);
  g_free(history);
}

static void clear_phases(void *state) {
  g_ptr_array_unref(((Phases *)state)->histories);
  g_array_unref(((Phases *)state)->failures);
}

static const AttachmentKind PHASES = {sizeof(Phases), .clear = clear_phases};

static Phases *get_phases(const Execution *execution) {
  Phases *all = execution_get_state(execution, &PHASES);
  if (!all->histories)
    *all = (Phases){g_ptr_array_new_with_free_func(free_history),
                    g_array_new(false, false, sizeof(Failure))};
  return all;
}

GArray *phases_get_failures(const Execution *execution) {
  return get_phases(execution)->failures;
}

static void open_phase(PhaseHistory *history) {
  Phase *phase = g_new(Phase, 1);
  *phase = (Phase){g_array_new(false, false, sizeof(Change)),
                   g_array_new(false, false, sizeof(uint32_t)),
                   .waits = g_array_new(false, false, sizeof(Event))};
  g_ptr_array_add(history->phases, phase);
}

PhaseHistory *phases_get_history(const Execution *execution, Mbarrier *barrier) {
  if (!barrier->history) {
    barrier->history = g_new(PhaseHistory, 1);
    *barrier->history = (PhaseHistory){g_ptr_array_new_with_free_func(free_phase),
                                       clocks_add_slots(execution->machine->clocks, 1), 0,
                                       .pending = barrier->pending};
    open_phase(barrier->history);
    g_ptr_array_add(get_phases(execution)->histories, barrier->history);
  }
  return barrier->history;
}

LaneMask find_lanes_after_phase(const Lanes *lanes, const PhaseHistory *history, unsigned index) {
  const Phase *phase = history_get_phase(history, index);
  LaneMask informed =
      lanes_find_after(lanes, stamp_to_lanes(history_get_end_stamp(history, index)));
  Lanes rest = lanes_select(lanes, ~informed);
  for (unsigned i = phase->changes->len; rest.mask && i--;)
    rest.mask = lanes_find_after(&rest, phase_get_change(phase, i)->event.stamp);
  return informed | rest.mask;
}

void delay_phase(Execution *execution, const Phase *phase) {
  for (unsigned i = 0; i < phase->changes->len; i++)
    execution_add_delay(execution, phase_get_change(phase, i)->event.gate);
}

// Whether all of `lanes`, or else `agent`, come after `stamp`.
static bool is_after(const Lanes *lanes, const Actor *agent, LaneStamp stamp) {
  return agent ? stamp.lanes && !view_find_unexecuted(agent->view, stamp)
               : lanes_find_after(lanes, stamp) == lanes->mask;
}

static ChangeKind classify_change(const Actor *actor) {
  const PtxInstruction *instruction = actor->origin.instruction;
  switch (instruction->opcode) {
  case PTX_OP_MBARRIER_ARRIVE:
    return ptx_has_flag(instruction, PTX_FLAG_NO_COMPLETE) ? CHANGE_COUNTED_ARRIVAL
                                                           : CHANGE_ARRIVAL;
  case PTX_OP_MBARRIER_EXPECT_TX:
    return CHANGE_INCREASE;
  case PTX_OP_TCGEN05_COMMIT:
    return CHANGE_ARRIVAL;
  case PTX_OP_CP_ASYNC_MBARRIER_ARRIVE:
    if (!actor->kind)
      return CHANGE_INCREASE;
    return ptx_has_flag(instruction, PTX_FLAG_NOINC) ? CHANGE_ARRIVAL : CHANGE_MATCHED_ARRIVAL;
  default:
    return CHANGE_COMPLETION;
  }
}

// The change must not be able to fall into the previous phase, and an arrival must follow a wait for it.
static void order_after_phase(Execution *execution, const PhaseHistory *history, unsigned index,
                              const Actor *agent, ChangeKind kind) {
  const Phase *phase = history_get_phase(history, index);
  const Lanes *lanes = &execution->lanes;
  if (is_after(lanes, agent, stamp_to_lanes(history_get_end_stamp(history, index))))
    return;
  for (unsigned i = 0; i < phase->changes->len; i++)
    if (!is_after(lanes, agent, phase_get_change(phase, i)->event.stamp))
      execution_add_delay(execution, phase_get_change(phase, i)->event.gate);
  for (unsigned i = 0; kind < CHANGE_INCREASE && i < phase->waits->len; i++)
    execution_add_delay(execution, g_array_index(phase->waits, Event, i).gate);
}

static void order_in_phase(Execution *execution, const Phase *phase, const Actor *agent,
                           const Change *own) {
  if (own->kind == CHANGE_COUNTED_ARRIVAL && has_several_lanes(own->event.stamp.lanes))
    execution_add_delay(execution, own->event.gate);
  execution->machine->steps += phase->changes->len / 32;
  for (unsigned i = 0; i < phase->changes->len; i++) {
    const Change *other = phase_get_change(phase, i);
    if ((own->kind == CHANGE_COUNTED_ARRIVAL || other->kind == CHANGE_COUNTED_ARRIVAL) &&
        !is_after(&execution->lanes, agent, other->event.stamp))
      execution_add_delay(execution, other->event.gate);
  }
}

// The phase could end without an increase that no arrival has to follow.
static void check_increases(Execution *execution, const Phase *phase) {
  bool needs_reordering = phase->increased_bytes > MAX_TX_COUNT;
  for (unsigned i = 0; i < phase->changes->len; i++)
    needs_reordering |=
        phase_get_change(phase, i)->kind == CHANGE_INCREASE &&
        view_find_unexecuted(&phase->arrived, phase_get_change(phase, i)->event.stamp);
  if (needs_reordering)
    delay_phase(execution, phase);
}

static bool precedes_end(const Phase *phase, LaneStamp stamp) {
  stamp.lanes = view_find_unexecuted(&phase->arrived, stamp);
  return !view_find_unexecuted(&phase->changed, stamp);
}

// Otherwise the wait may succeed, if only through a promised signal.
static bool causally_precedes_end(const Phase *phase, LaneStamp wait) {
  wait.lanes = clock_find_uncovered(phase->arrived.clocks[ORDER_ALL], wait);
  return !clock_find_uncovered(phase->changed.clocks[ORDER_ALL], wait);
}

static void end_phase(Execution *execution, PhaseHistory *history) {
  unsigned index = history->phases->len - 1;
  Phase *phase = history_get_phase(history, index);
  check_increases(execution, phase);
  // A wait that this phase's end does not have to follow may miss the phase before it.
  const GArray *waits = history_get_phase(history, index ? index - 1 : 0)->waits;
  for (unsigned i = 0; i < waits->len; i++) {
    Event wait = g_array_index(waits, Event, i);
    if (!precedes_end(phase, wait.stamp))
      execution_add_delay(execution, wait.gate);
  }
  for (unsigned i = 0; i < phase->failures->len; i++) {
    const Failure *failure = &g_array_index(get_phases(execution)->failures, Failure,
                                            g_array_index(phase->failures, uint32_t, i));
    if (!failure->unconfirmed)
      continue;
    if (!causally_precedes_end(phase, failure->stamp))
      path_get_node(execution->path, failure->node)->option_count =
          count_wait_outcomes(failure->stamp.lanes);
  }
  g_array_set_size(phase->waits, 0);
  view_clear(&phase->arrived);
  view_clear(&phase->changed);
  open_phase(history);
  history->closed_dependency = history->open_dependency;
  if (execution->is_probe)
    probes_record_phase_end(execution, history->phases);
  execution_wake(execution, history->phases);
}

void wake_delayed_operations(Execution *execution, const PhaseHistory *history, const Cta *cta) {
  execution_wake(execution, history);
  execution_wake(execution, cta->cluster);
}

void phases_record_change(Execution *execution, const Actor *actor, Mbarrier *barrier) {
  PhaseHistory *history = phases_get_history(execution, barrier);
  unsigned index = history->phases->len - 1;
  Phase *phase = history_get_phase(history, index);
  const Actor *agent = actor->kind ? actor : nullptr;
  const Lanes *lanes = &execution->lanes;
  g_assert(agent || lanes->warp);
  Change change = {{.gate = lanes->warp ? NO_NODE : execution->gate},
                   classify_change(actor),
                   execution->admission_count};
  if (execution_has_promises(execution))
    history->open_dependency = dependency_join(execution->machine, history->open_dependency,
                                               signals_record_change(execution, actor, barrier));
  if (execution->is_probe)
    probes_record_signal(execution, actor, history->phases);
  if (!agent)
    change.event = execution_create_event(execution, lanes);
  if (agent || !phase->changes->len ||
      phase_get_change(phase, phase->changes->len - 1)->admission != change.admission) {
    if (index)
      order_after_phase(execution, history, index - 1, agent, change.kind);
    order_in_phase(execution, phase, agent, &change);
    g_array_append_val(phase->changes, change);
    View *view = change.kind <= CHANGE_COUNTED_ARRIVAL ? &phase->arrived : &phase->changed;
    if (agent)
      view_join(execution->machine->clocks, view, agent->view);
    else
      warp_publish(lanes->warp, lanes->mask, view, ORDER_ALL);
  }
  phase->increased_bytes += (uint64_t)MAX(barrier->tx - history->tx, 0);
  history->tx = barrier->tx;
  history->pending = barrier->pending;
  wake_delayed_operations(execution, history, actor->cta);
  if (!barrier->pending && !barrier->tx) {
    end_phase(execution, history);
    history->pending = barrier->expected;
  }
}

void phases_check_open(Execution *execution) {
  const Phases *all = attachment_find(execution->machine->attachments, &PHASES);
  for (unsigned i = 0; all && i < all->histories->len; i++) {
    const PhaseHistory *history = all->histories->pdata[i];
    const Phase *phase = history_get_phase(history, history->phases->len - 1);
    if (history->pending)
      check_increases(execution, phase);
    else
      delay_phase(execution, phase);
  }
}
