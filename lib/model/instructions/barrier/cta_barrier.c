#include "model/instructions/barrier/cta_barrier.h"

#include "model/instructions/barrier/divergence.h"
#include "model/instructions/warp/collective.h"
#include "model/memory/assumptions.h"
#include "model/memory/region.h"
#include "model/ordering/lane_order.h"
#include "model/state/controller.h"
#include "model/state/observer.h"
#include "model/state/report.h"
#include "model/state/trace.h"

#include <inttypes.h>

enum { BARRIER_COUNT = 16 };

static const char ALIGNED_RULE[] = "barrier.aligned-divergence";

// One round of a barrier. It is all zero until a warp arrives.
typedef struct {
  uint32_t arrived, waiting; // masks of warps
  unsigned id, expected_warps, arrival_count;
  PtxOperation reduction;
  unsigned voters, votes;
  Origin first;
  const PtxInstruction *aligned_site; // of `first`, if that is aligned and has no thread count
  View view;
  Stamp waiter;    // the arrival of one that waits
  bool is_counted; // an arrival gave a thread count
} Round;

static void clear_rounds(void *state) {
  for (unsigned id = 0; id < BARRIER_COUNT; id++)
    view_clear(&((Round *)state)[id].view);
}

static const AttachmentKind ROUNDS = {BARRIER_COUNT * sizeof(Round), .clear = clear_rounds};

// For each barrier, an arrival in the last round that the warp went on from without waiting.
static const AttachmentKind UNSEEN_ROUNDS = {.size = BARRIER_COUNT * sizeof(Stamp)};
// A CTA has this if one of its warps has those.
static const AttachmentKind HAS_UNSEEN_ROUNDS = {.size = sizeof(bool)};

static unsigned get_id_position(const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_BARRIER_RED;
}

static uint64_t read_thread_count(const Lanes *lanes) {
  unsigned position = get_id_position(lanes->instruction) + 1;
  return ptx_has_operand(lanes->instruction, position) ? lanes_read_first(lanes, position) : 0;
}

static void describe_wait(const Thread *thread, const void *object, GString *text) {
  const Round *round = object;
  g_string_append_printf(text, "waits at barrier %u: %u of %u threads have arrived", round->id,
                         round->arrival_count * WARP_SIZE, round->expected_warps * WARP_SIZE);
  const Cta *cta = thread->actor.cta;
  unsigned exited_count = 0;
  for (unsigned i = 0; i < cta->warp_count; i++)
    exited_count += !cta->warps[i].live && !(round->arrived >> i & 1);
  if (round->is_counted && exited_count)
    g_string_append_printf(text,
                           "; %u warp(s) have exited, which does not count towards a thread count",
                           exited_count);
}

static uint64_t get_reduction_result(const Round *round) {
  if (round->reduction == PTX_OPERATION_POPC)
    return round->votes;
  return round->reduction == PTX_OPERATION_AND ? round->votes == round->voters : round->votes != 0;
}

static bool is_round_complete(const Cta *cta, const Round *round) {
  if (round->arrival_count >= round->expected_warps)
    return true;
  // Exit releases only a barrier that has no thread count: with one, a GB300 hangs.
  if (round->is_counted)
    return false;
  for (unsigned i = cta->warp_count; i--;)
    if (cta->warps[i].live && !(round->arrived >> i & 1))
      return false;
  return true;
}

// The warps that a complete round lacks have exited. Reports one that did not return early, and returns whether the machine continues.
static bool check_no_warp_skipped(Cta *cta, const Round *round) {
  // From the site of a barrier to the mask of the exited warps that have passed this check.
  static const AttachmentKind kind = {sizeof(GHashTable *), .clear = table_clear_attached};
  g_assert(cta->warp_count > 0 && cta->warp_count <= WARP_SIZE);
  uint32_t absent = (UINT32_MAX >> (WARP_SIZE - cta->warp_count)) & ~round->arrived;
  if (!round->aligned_site || !absent)
    return true;
  GHashTable *checked = attachment_get_table(&cta->attachments, &kind);
  FOR_EACH_LANE (index,
                 absent & ~GPOINTER_TO_UINT(g_hash_table_lookup(checked, round->aligned_site))) {
    if (divergence_find_skipper(&cta->warps[index], round->aligned_site) >= 0) {
      report_and_continue(
          cta->warps->machine, round->first, (Origin){}, OUTCOME_UNDEFINED, ALIGNED_RULE,
          "executes an aligned barrier that warp %u of its CTA has branched round", index);
      break;
    }
  }
  g_hash_table_insert(checked, (void *)round->aligned_site, GUINT_TO_POINTER(absent));
  return !cta->warps->machine->stopped;
}

static void release_if_complete(Cta *cta, Round *round) {
  if (!is_round_complete(cta, round) || !check_no_warp_skipped(cta, round))
    return;
  Machine *machine = cta->warps->machine;
  trace_note(machine, "the barrier completes");
  NOTIFY_OBSERVER(OBSERVED_ROUND_END, &(Actor){.machine = machine}, .cta = cta, .key = round->id);
  if (machine->controller)
    machine->controller->record_round_end(machine->controller, cta, round->id);
  FOR_EACH_LANE (index, round->waiting) {
    Warp *warp = &cta->warps[index];
    FOR_EACH_GROUP (group, warp, warp->live) {
      Lanes lanes = group_get_lanes(warp, group);
      lanes_notify_observer(&lanes, OBSERVED_PASS, cta, round->id);
      if (round->reduction)
        lanes_broadcast_result(&lanes, 0, get_reduction_result(round));
    }
    warp_adopt_view(warp, warp->live, &round->view);
    warp_unblock_lanes(warp, warp->live);
  }
  FOR_EACH_LANE (index, round->arrived & ~round->waiting) {
    Stamp *unseen = attachment_get(&cta->warps[index].attachments, &UNSEEN_ROUNDS);
    unseen[round->id] = round->waiter;
    attachment_get(&cta->attachments, &HAS_UNSEEN_ROUNDS);
  }
  if (count_lanes(round->waiting) == cta->warp_count)
    cta_note_full_barrier(cta);
  view_clear(&round->view);
  *round = (Round){};
}

static bool check_fits_round(const Lanes *lanes, const Round *round, unsigned expected_warps) {
  const char *rule, *problem;
  bool has_arrived = round->arrived >> lanes->warp->index & 1;
  if (has_arrived && lanes->instruction->opcode != PTX_OP_BARRIER_SYNC) {
    rule = "barrier.no-double-arrive";
    problem = "while its warp's last arrival there is still pending";
  } else if (round->reduction != lanes->instruction->modifiers.operation) {
    rule = "barrier.red-not-mixed";
    problem = "with another operation than the rest of the round";
  } else if (round->expected_warps != expected_warps) {
    rule = "barrier.count-valid";
    problem = "with another thread count than the rest of the round";
  } else {
    Thread thread = lanes_get_first_thread(lanes);
    if (has_arrived)
      actor_report_assumption(&thread.actor, ASSUMPTION_ARRIVE_THEN_SYNC, nullptr);
    return true;
  }
  Thread thread = lanes_get_first_thread(lanes);
  g_autoptr(GString) first = g_string_new(nullptr);
  describe_origin(first, thread.actor.machine, round->first);
  finding_add_site(report_undefined(&thread.actor, rule,
                                    "uses barrier %u %s\n  the round was begun by %s", round->id,
                                    problem, first->str),
                   thread.actor.machine, round->first);
  return false;
}

// The warp's last arrival may have ended its round in this schedule, but it has to know that.
static bool check_last_round_over(const Gathering *gathering, unsigned id) {
  const Stamp *unseen = attachment_find(gathering->warps->attachments, &UNSEEN_ROUNDS);
  if (!unseen || !unseen[id].epoch)
    return true;
  FOR_EACH_ORDER (order, gathering->warps, gathering->masks[0])
    if (view_covers_executed(&order->known.view, unseen[id]))
      return true;
  Thread first = gathering_get_first_thread(gathering);
  report_undefined(&first.actor, "barrier.no-double-arrive",
                   "uses barrier %u with nothing to show that the round of its warp's last "
                   "arrival there is over",
                   id);
  return false;
}

static bool check_none_skipped(const Lanes *lanes) {
  int skipper = ptx_has_flag(lanes->instruction, PTX_FLAG_ALIGNED)
                    ? divergence_find_skipper(lanes->warp, divergence_get_site(lanes))
                    : -1;
  if (skipper < 0)
    return true;
  Thread first = lanes_get_first_thread(lanes);
  report_and_continue(
      first.actor.machine, first.actor.origin, (Origin){}, OUTCOME_UNDEFINED, ALIGNED_RULE,
      "executes an aligned barrier that lane %d of its warp has branched round", skipper);
  return !first.actor.machine->stopped;
}

// Warps may run different forms only of a barrier that is not aligned or has a thread count.
static void check_same_instruction(const Lanes *lanes, const Round *round) {
  if (!round->aligned_site || (round->first.instruction == lanes->instruction &&
                               round->aligned_site == divergence_get_site(lanes)))
    return;
  Thread thread = lanes_get_first_thread(lanes);
  // Barrier 0 is that of __syncthreads, for which a branch is a mistake and not an idiom.
  if (round->id) {
    actor_report_assumption(&thread.actor, ASSUMPTION_BARRIER_SITES, &round->first);
    return;
  }
  g_autoptr(GString) first = g_string_new(nullptr);
  describe_origin(first, thread.actor.machine, round->first);
  report_and_continue(
      thread.actor.machine, thread.actor.origin, round->first, OUTCOME_UNDEFINED, ALIGNED_RULE,
      "executes an aligned barrier for the whole CTA at another instruction than %s\n"
      "  what would allow it: one __syncthreads() for all, a thread count, or barrier.sync with no "
      ".aligned",
      first->str);
}

static void complete_arrival(const Gathering *gathering) {
  const Lanes *first = gathering->parts;
  Warp *warp = first->warp;
  Cta *cta = warp->cta;
  unsigned id = (unsigned)lanes_read_first(first, get_id_position(first->instruction));
  if (!check_last_round_over(gathering, id) || !check_none_skipped(first))
    return;
  Round *round = (Round *)attachment_get(&cta->attachments, &ROUNDS) + id;
  uint64_t count = read_thread_count(first);
  unsigned expected_warps = count ? (unsigned)(count / WARP_SIZE) : cta->warp_count;
  bool waits = first->instruction->opcode != PTX_OP_BARRIER_ARRIVE;
  warp->machine->depends_on_timing |= !waits || expected_warps != cta->warp_count;
  bool is_for_whole_cta = !count && ptx_has_flag(first->instruction, PTX_FLAG_ALIGNED);
  if (!round->arrived)
    *round = (Round){.id = id,
                     .expected_warps = expected_warps,
                     .reduction = first->instruction->modifiers.operation,
                     .first = lanes_get_first_thread(first).actor.origin,
                     .aligned_site = is_for_whole_cta ? divergence_get_site(first) : nullptr};
  if (is_for_whole_cta)
    check_same_instruction(first, round);
  FOR_EACH_PART (part, gathering) {
    if (!check_fits_round(part, round, expected_warps))
      return;
    lanes_notify_observer(part, OBSERVED_ARRIVAL, cta, id);
    if (!round->reduction)
      continue;
    round->voters += count_lanes(part->mask);
    round->votes +=
        count_lanes(part->mask & register_read_predicate(part->frame->registers,
                                                         ptx_operand(part->instruction, 3)));
  }
  if (waits) {
    round->waiter = (Stamp){warp->first_slot + get_first_lane(first->mask), warp->epoch};
    warp_block_lanes(warp, gathering->masks[0], (Wait){describe_wait, round});
  }
  warp_publish(warp, gathering->masks[0], &round->view, ORDER_ALL);
  round->is_counted |= count != 0;
  round->arrival_count++;
  round->arrived |= 1U << warp->index;
  round->waiting |= (uint32_t)waits << warp->index;
  release_if_complete(cta, round);
}

// `lanes` all give the same id and the same count.
static void join_barrier(const Lanes *lanes) {
  static const Collective aligned = {
      .aligned_rule = ALIGNED_RULE, .orders_itself = true, .complete = complete_arrival};
  static const Collective unaligned = {.orders_itself = true, .complete = complete_arrival};
  const PtxInstruction *instruction = lanes->instruction;
  Thread first = lanes_get_first_thread(lanes);
  uint64_t id = lanes_read_first(lanes, get_id_position(instruction));
  uint64_t count = read_thread_count(lanes);
  if (id >= BARRIER_COUNT)
    report_undefined(&first.actor, "barrier.id-in-register",
                     "names barrier %" PRIu64 ", but there are only 0 to 15", id);
  else if (count % WARP_SIZE || (!count && instruction->opcode == PTX_OP_BARRIER_ARRIVE))
    report_undefined(&first.actor, "barrier.count-valid",
                     "gives barrier %" PRIu64 " a count of %" PRIu64
                     " threads, which is not a positive multiple of 32",
                     id, count);
  else
    collective_join_lanes(lanes,
                          ptx_has_flag(instruction, PTX_FLAG_ALIGNED) ? &aligned : &unaligned,
                          ALL_LANES, (uint32_t)id);
}

static void join_by_count(const Lanes *lanes) {
  unsigned position = get_id_position(lanes->instruction) + 1;
  if (ptx_has_operand(lanes->instruction, position))
    lanes_execute_by_operand(lanes, position, join_barrier);
  else
    join_barrier(lanes);
}

void cta_barrier(const Lanes *lanes) {
  lanes_execute_by_operand(lanes, get_id_position(lanes->instruction), join_by_count);
}

void cta_barrier_note_exit(Warp *warp) {
  Round *rounds = attachment_find(warp->cta->attachments, &ROUNDS);
  for (unsigned id = 0; rounds && id < BARRIER_COUNT; id++)
    if (rounds[id].arrived)
      release_if_complete(warp->cta, &rounds[id]);
}

void cta_barrier_publish_ended_rounds(const Actor *agent, View *view) {
  const Cta *cta = agent->cta;
  if (!attachment_find(cta->attachments, &HAS_UNSEEN_ROUNDS))
    return;
  for (unsigned index = 0; index < cta->warp_count; index++) {
    const Stamp *unseen = attachment_find(cta->warps[index].attachments, &UNSEEN_ROUNDS);
    for (unsigned id = 0; unseen && id < BARRIER_COUNT; id++)
      if (unseen[id].epoch && view_covers_executed(actor_get_view(agent), unseen[id]))
        clock_raise(agent->machine->clocks, &view->clocks[ORDER_EXECUTED], unseen[id]);
  }
}
