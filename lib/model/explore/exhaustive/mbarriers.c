#include "model/explore/exhaustive/mbarriers.h"

#include "model/explore/exhaustive/lookahead.h"
#include "model/explore/exhaustive/loops.h"
#include "model/explore/exhaustive/phases.h"
#include "model/explore/exhaustive/promised_signals.h"
#include "model/explore/exhaustive/promises.h"
#include "model/memory/access.h"

typedef struct {
  LaneMask failed;    // are in an iteration that began with `failures[lane]`
  LaneMask committed; // are to wait until they succeed
  LaneMask spinning;  // those of them that would do so by themselves
  LaneMask separate;  // are to execute their next operation one by one
  uint64_t states[WARP_SIZE], successes[WARP_SIZE]; // hashes, at the failure
  uint32_t failures[WARP_SIZE];
  uint8_t failure_counts[WARP_SIZE]; // since the last success
} WarpWaits;

static const AttachmentKind WARP_WAITS = {.size = sizeof(WarpWaits)};

// The barrier of the admitted wait, if that succeeds.
static const AttachmentKind AWAITED_BARRIER = {.size = sizeof(Mbarrier *)};

// nullptr if the instruction's handler is going to report the operand.
static Mbarrier *find_barrier(const Lanes *lanes, unsigned position) {
  Thread thread = lanes_get_first_thread(lanes);
  PtxSpace space = lanes->instruction->modifiers.space;
  Location location;
  if (!memory_find(&thread.actor, space == PTX_SPACE_SHARED ? PTX_SPACE_SHARED_CLUSTER : space,
                   thread_read_operand(&thread, position), MBARRIER_BYTES, &location) ||
      !location_cta(location) || location.offset % MBARRIER_BYTES)
    return nullptr;
  Mbarrier *barrier = location_get_mbarrier(location);
  return barrier->live ? barrier : nullptr;
}

// Keeps those of `lanes` that agree with the first on whether they are in `mask`.
static void select_like_first(Lanes *lanes, LaneMask mask) {
  lanes->mask &= (lanes->mask & -lanes->mask & mask) ? mask : ~mask;
}

static Lanes select_lanes(const Lanes *all, const WarpWaits *waits, unsigned position) {
  LaneMask first = all->mask & -all->mask;
  return lanes_select(
      all, first & waits->separate ? first : lanes_match_first(all, position) & ~waits->separate);
}

// The second option of several lanes is to go one by one. Returns false if they do not execute now.
static bool pass_gate(Execution *execution, const Lanes *lanes, WarpWaits *waits,
                      const PhaseHistory *history) {
  bool passes = execution_pass_gate(execution);
  if (passes)
    waits->separate &= ~lanes->mask;
  else if (has_several_lanes(lanes->mask))
    waits->separate |= lanes->mask;
  else
    execution_sleep(execution, lanes, SLEEP_OTHER, history, false);
  return passes;
}

LaneMask mbarriers_admit_change(Execution *execution, const Lanes *all) {
  WarpWaits *waits = attachment_get(&all->warp->attachments, &WARP_WAITS);
  unsigned position = all->instruction->opcode == PTX_OP_MBARRIER_ARRIVE;
  Lanes lanes = select_lanes(all, waits, position);
  Mbarrier *barrier = find_barrier(&lanes, position);
  return !barrier || pass_gate(execution, &lanes, waits, phases_get_history(execution, barrier))
             ? lanes.mask
             : 0;
}

bool mbarriers_admit_agent(Execution *execution, Actor *agent) {
  if (execution_pass_gate(execution))
    return true;
  g_array_append_val(execution->sleepers, ((Sleeper){agent->cta->cluster, .agent = agent}));
  return false;
}

static Failure *get_failure(const Execution *execution, const WarpWaits *waits, unsigned lane) {
  return &g_array_index(phases_get_failures(execution), Failure, waits->failures[lane]);
}

void mbarriers_end_iterations(Execution *execution, Warp *warp, LaneMask lanes) {
  WarpWaits *waits = attachment_find(warp->attachments, &WARP_WAITS);
  FOR_EACH_LANE (lane, waits ? lanes & waits->failed : 0) {
    const Failure *failure = get_failure(execution, waits, lane);
    waits->failed &= ~(1U << lane);
    if (failure->is_impossible) {
      delay_phase(execution, history_get_phase(failure->history, failure->phase));
      execution_discard(execution, EXECUTION_INVALID);
      return;
    }
  }
}

void mbarriers_skip_instruction(Execution *execution, const Lanes *lanes) {
  WarpWaits *waits = attachment_get(&lanes->warp->attachments, &WARP_WAITS);
  waits->committed &= ~lanes->mask;
  waits->spinning &= ~lanes->mask;
  mbarriers_end_iterations(execution, lanes->warp, lanes->mask);
}

// Equal for two waits if they ask the same in the same way, and their success leads to the same state.
static void hash_successes(const Lanes *lanes, uint64_t hashes[WARP_SIZE]) {
  const PtxModifiers *modifiers = &lanes->instruction->modifiers;
  uint64_t question = scramble(scramble(lanes_read_first(lanes, 1)) + lanes_read_first(lanes, 2)) +
                      (uint64_t)(modifiers->semantics << 8 | modifiers->scope);
  lookahead_hash_success(lanes, hashes);
  FOR_EACH_LANE (lane, lanes->mask)
    hashes[lane] += scramble(question);
}

// The success of a failed wait needs no execution of its own if a success of this one is the same.
// Lanes that have come back to the very same state would spin until then.
static void confirm_failures(Execution *execution, const Lanes *lanes, WarpWaits *waits) {
  if (!(lanes->mask & waits->failed))
    return;
  uint64_t states[WARP_SIZE], successes[WARP_SIZE];
  Lanes failed = lanes_select(lanes, waits->failed);
  LaneMask fenced = warp_get_activity(lanes->warp)->with_fence;
  lanes_hash_states(&failed, states);
  hash_successes(&failed, successes);
  FOR_EACH_LANE (lane, failed.mask) {
    Failure *failure = get_failure(execution, waits, lane);
    LaneMask bit = 1U << lane;
    if (states[lane] == waits->states[lane]) {
      waits->committed |= bit;
      waits->spinning |= bit;
    } else if (successes[lane] != waits->successes[lane]) {
      continue;
    }
    waits->failed &= ~bit;
    // A fence in the loop orders more than an immediate success does.
    failure->unconfirmed &= ~(bit & ~fenced);
    if (!failure->unconfirmed)
      path_get_node(execution->path, failure->node)->option_count = 1;
  }
  mbarriers_end_iterations(execution, lanes->warp, lanes->mask);
}

static void record_failure(Execution *execution, const Lanes *lanes, WarpWaits *waits,
                           Failure failure) {
  GArray *failures = g_array_append_val(phases_get_failures(execution), failure);
  Activity *activity = warp_get_activity(lanes->warp);
  activity->with_fence &= ~lanes->mask;
  activity->with_effect |= lanes->mask;
  waits->failed |= lanes->mask;
  waits->separate &= ~lanes->mask;
  lanes_hash_states(lanes, waits->states);
  hash_successes(lanes, waits->successes);
  g_array_append_val(history_get_phase(failure.history, failure.phase)->failures,
                     (uint32_t){failures->len - 1});
  FOR_EACH_LANE (lane, lanes->mask) {
    waits->failures[lane] = failures->len - 1;
    waits->failure_counts[lane]++;
  }
  execution->controller.hides_phase_end = true;
}

// Returns the outcome of a wait for phase `index` that the lanes may come before the end of.
static unsigned choose_outcome(Execution *execution, const Lanes *lanes, WarpWaits *waits,
                               PhaseHistory *history, unsigned index) {
  if (waits->failure_counts[get_first_lane(lanes->mask)] >= MAX_FAILED_ITERATIONS) {
    execution_note_gap(execution, GAP_STATEFUL_WAIT);
    execution_detach(execution);
    return OUTCOME_BY_LANE;
  }
  bool has_ended = index + 1 < history->phases->len;
  NodeIndex node =
      path_enter_node(execution->path, has_ended ? count_wait_outcomes(lanes->mask) : 1);
  unsigned outcome = path_take_choice(execution->path, node, WAIT_OUTCOME_COUNT);
  if (outcome == OUTCOME_FAILS) {
    const Phase *phase = history_get_phase(history, index);
    bool follows_last_change =
        has_ended &&
        lanes_find_after(lanes, phase_get_change(phase, phase->changes->len - 1)->event.stamp);
    record_failure(execution, lanes, waits,
                   (Failure){node, lanes->mask, history, index,
                             execution_create_event(execution, lanes).stamp, follows_last_change});
  } else if (outcome == OUTCOME_SUCCEEDS) {
    waits->committed |= lanes->mask;
  } else {
    waits->separate |= lanes->mask;
  }
  return outcome;
}

static void finish_wait(Execution *execution) {
  const Mbarrier *barrier = *(Mbarrier **)execution_get_state(execution, &AWAITED_BARRIER);
  g_assert(barrier);
  const PhaseHistory *history = barrier->history;
  const Lanes *lanes = &execution->lanes;
  FOR_EACH_OWN_ORDER (order, lanes->warp, lanes->mask)
    clock_raise_together(execution->machine->clocks, &order->known.view.clocks[ORDER_EXECUTED],
                         history_get_end_stamp(history, history->phases->len - 2));
  warp_merge_orders(lanes->warp);
  FOR_EACH_LANE (lane, execution_has_promises(execution) ? lanes->mask : 0) {
    Thread thread = lanes_get_thread(lanes, lane);
    dependency_set_results(&thread, dependency_join(execution->machine, history->closed_dependency,
                                                    dependency_of_instruction(&thread)));
    signals_record_wait(execution, &thread, barrier);
  }
}

static LaneMask admit_success(Execution *execution, const Lanes *lanes, WarpWaits *waits,
                              Mbarrier *barrier) {
  PhaseHistory *history = barrier->history;
  if (!pass_gate(execution, lanes, waits, history))
    return 0;
  // A wait for the phase before the first is kept with the first, until that ends.
  unsigned ended_count = history->phases->len - 1;
  Event wait = execution_create_event(execution, lanes);
  g_array_append_val(history_get_phase(history, ended_count ? ended_count - 1 : 0)->waits, wait);
  waits->committed &= ~lanes->mask;
  waits->spinning &= ~lanes->mask;
  FOR_EACH_LANE (lane, lanes->mask)
    waits->failure_counts[lane] = 0;
  warp_get_activity(lanes->warp)->with_effect |= lanes->mask;
  *(Mbarrier **)execution_get_state(execution, &AWAITED_BARRIER) = barrier;
  execution->finish = ended_count ? finish_wait : nullptr;
  wake_delayed_operations(execution, history, lanes->warp->cta);
  return lanes->mask;
}

LaneMask mbarriers_admit_wait(Execution *execution, const Lanes *all) {
  WarpWaits *waits = attachment_get(&all->warp->attachments, &WARP_WAITS);
  Lanes lanes = select_lanes(all, waits, 1);
  lanes.mask = lanes_match_first(&lanes, 2);
  confirm_failures(execution, &lanes, waits);
  Mbarrier *barrier = find_barrier(&lanes, 1);
  if (!barrier || execution_is_over(execution))
    return lanes.mask;
  PhaseHistory *history = phases_get_history(execution, barrier);
  unsigned ended_count = history->phases->len - 1;
  bool is_complete = (barrier->phase - lanes_read_first(&lanes, 2)) % 2;
  LaneMask certain = 0;
  if (is_complete)
    certain = ended_count ? find_lanes_after_phase(&lanes, history, ended_count - 1) : lanes.mask;
  select_like_first(&lanes, certain | waits->committed);
  select_like_first(&lanes, waits->spinning);
  // The wait would have another result before the end of the phase before the one that it names.
  if (ended_count > is_complete &&
      find_lanes_after_phase(&lanes, history, ended_count - is_complete - 1) != lanes.mask)
    delay_phase(execution, history_get_phase(history, ended_count - is_complete - 1));
  if (!(lanes.mask & (certain | waits->committed))) {
    unsigned outcome = choose_outcome(execution, &lanes, waits, history, ended_count - is_complete);
    if (outcome == OUTCOME_FAILS)
      wake_delayed_operations(execution, history, lanes.warp->cta);
    if (outcome != OUTCOME_SUCCEEDS)
      return outcome == OUTCOME_FAILS ? lanes.mask : 0;
  }
  if (!is_complete)
    return execution_sleep(execution, &lanes, SLEEP_WAIT, history->phases,
                           (lanes.mask & waits->spinning) != 0);
  if (has_acquire(lanes.instruction->modifiers.semantics) && signals_is_seen(execution, barrier)) {
    lanes.mask &= -lanes.mask;
    Thread thread = lanes_get_first_thread(&lanes);
    if (!thread_get_progress(&thread)->is_forced_to_acquire)
      return execution_sleep(execution, &lanes, SLEEP_ACQUIRE, &execution->unsettled_count, false);
  }
  return admit_success(execution, &lanes, waits, barrier);
}
