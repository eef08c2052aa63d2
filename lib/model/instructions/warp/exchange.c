#include "model/instructions/warp/exchange.h"

#include "model/instructions/arithmetic/arithmetic.h"
#include "model/instructions/poison/propagate.h"
#include "model/instructions/provenance.h"
#include "model/instructions/unknown.h"
#include "model/instructions/warp/collective.h"
#include "model/memory/assumptions.h"
#include "model/state/controller.h"
#include "model/state/report.h"
#include "model/state/vector_target.h"

static const PtxModifiers *get_modifiers(const Gathering *gathering) {
  return &gathering->parts->instruction->modifiers;
}

// Reads an operand of every member, before any result can overwrite it. Other lanes get 0.
ALWAYS_INLINE void read_operand(const Gathering *gathering, unsigned position,
                                uint64_t values[WARP_SIZE]) {
  const Lanes *first = gathering->parts;
  register_read_lanes(first->frame->registers, ptx_operand(first->instruction, position), values);
  FOR_EACH_LANE (lane, ~first->mask)
    values[lane] = 0;
  for (const Lanes *part = first + 1; part < first + gathering->part_count; part++)
    FOR_EACH_LANE (lane, part->mask)
      values[lane] = register_read_lane(part->frame->registers,
                                        ptx_operand(part->instruction, position), lane);
}

ALWAYS_INLINE void write_results(const Gathering *gathering, const uint64_t values[WARP_SIZE]) {
  FOR_EACH_PART (part, gathering)
    register_write_lanes(part->frame->registers, ptx_operand(part->instruction, 0), part->mask,
                         values);
}

static void broadcast_result(const Gathering *gathering, uint64_t result) {
  FOR_EACH_PART (part, gathering)
    lanes_broadcast_result(part, 0, result);
}

// Writes the `p` of `d|p`, where there is one.
static void write_predicates(const Gathering *gathering, LaneMask bits) {
  FOR_EACH_PART (part, gathering) {
    const PtxValue *predicate = ptx_operand(part->instruction, 0) + 1;
    if (part->instruction->operands[0].count > 1 && ptx_is_register(predicate))
      register_write_predicate(part->frame->registers, predicate, part->mask, bits);
  }
}

// Sets `sources` to the lane that each selects, or to itself if that is out of range. Returns the lanes
// whose source is in range. `mode` is a constant, so that the loop is vectorized.
ALWAYS_INLINE LaneMask find_shuffle_sources(PtxMode mode, const uint64_t *b_operands,
                                            const uint64_t *c_operands, unsigned *sources) {
  LaneMask in_range = 0;
  for (int lane = 0; lane < WARP_SIZE; lane++) {
    int b = (int)(b_operands[lane] % WARP_SIZE), clamp = (int)(c_operands[lane] % WARP_SIZE);
    int segment = (int)((c_operands[lane] >> 8) % WARP_SIZE);
    int bound = (lane & segment) | (clamp & ~segment), source;
    if (mode == PTX_MODE_IDX)
      source = (lane & segment) | (b & ~segment);
    else if (mode == PTX_MODE_BFLY)
      source = lane ^ b;
    else
      source = mode == PTX_MODE_UP ? lane - b : lane + b;
    // All ones if the source is past its bound.
    unsigned outside = -((unsigned)(mode == PTX_MODE_UP ? source - bound : bound - source) >> 31);
    sources[lane] = ((unsigned)source & ~outside) | ((unsigned)lane & outside);
    in_range |= LANE_BITS[lane] & ~outside;
  }
  return in_range;
}

// The value from a lane that takes no part is unknown, and stays so through further shuffles.
static void mark_unknown_results(const Gathering *gathering, const unsigned sources[WARP_SIZE],
                                 LaneMask unknown_sources) {
  Warp *warp = gathering->warps;
  Origin *origins = warp_get_unknown_origins(warp), old_origins[WARP_SIZE];
  memcpy(old_origins, origins, sizeof old_origins);
  FOR_EACH_PART (part, gathering) {
    LaneMask unknown = 0;
    FOR_EACH_LANE (lane, part->mask) {
      if (!(gathering->masks[0] >> sources[lane] & 1))
        origins[lane] = lanes_get_thread(part, lane).actor.origin;
      else if (unknown_sources >> sources[lane] & 1)
        origins[lane] = old_origins[sources[lane]];
      else
        continue;
      unknown |= 1U << lane;
    }
    unknown_set_results(part, 0);
    frame_set_unknown_lanes(warp, part->frame, ptx_operand(part->instruction, 0), part->mask,
                            unknown);
  }
}

ALWAYS_INLINE void shuffle_lanes(const Gathering *gathering) {
  uint64_t values[WARP_SIZE], b[WARP_SIZE], c[WARP_SIZE], results[WARP_SIZE];
  read_operand(gathering, 1, values);
  read_operand(gathering, 2, b);
  read_operand(gathering, 3, c);
  PtxMode mode = get_modifiers(gathering)->mode;
  unsigned sources[WARP_SIZE];
  LaneMask in_range, used = 0, unknown = 0;
  if (mode == PTX_MODE_UP)
    in_range = find_shuffle_sources(PTX_MODE_UP, b, c, sources);
  else if (mode == PTX_MODE_DOWN)
    in_range = find_shuffle_sources(PTX_MODE_DOWN, b, c, sources);
  else if (mode == PTX_MODE_IDX)
    in_range = find_shuffle_sources(PTX_MODE_IDX, b, c, sources);
  else
    in_range = find_shuffle_sources(PTX_MODE_BFLY, b, c, sources);
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < WARP_SIZE; lane++)
    results[lane] = values[sources[lane]];
  FOR_EACH_LANE (lane, gathering->masks[0] == ALL_LANES ? 0 : gathering->masks[0])
    used |= 1U << sources[lane];
  FOR_EACH_PART (part, gathering)
    unknown |= part->mask & frame_get_unknown_lanes(part->frame, ptx_operand(part->instruction, 1));
  poison_shuffle(gathering, sources);
  provenance_exchange(gathering, sources);
  write_results(gathering, results);
  write_predicates(gathering, in_range);
  if (gathering->warps->tracks_unknowns || (used & ~gathering->masks[0]))
    mark_unknown_results(gathering, sources, unknown);
}

static void complete_shuffle(const Gathering *gathering);
DEFINE_VECTORISED(complete_shuffle, shuffle_lanes, (const Gathering *gathering), (gathering))

static void complete_vote(const Gathering *gathering) {
  poison_combine_lanes(gathering);
  provenance_exchange(gathering, nullptr);
  LaneMask present = gathering->masks[0], ballot = 0;
  FOR_EACH_PART (part, gathering)
    ballot |= part->mask &
              register_read_predicate(part->frame->registers, ptx_operand(part->instruction, 1));
  PtxMode mode = get_modifiers(gathering)->mode;
  if (mode == PTX_MODE_BALLOT)
    broadcast_result(gathering, ballot);
  else if (mode == PTX_MODE_ANY)
    broadcast_result(gathering, ballot != 0);
  else
    broadcast_result(gathering, ballot == present || (mode == PTX_MODE_UNI && ballot == 0));
}

static void complete_match(const Gathering *gathering) {
  poison_combine_lanes(gathering);
  provenance_exchange(gathering, nullptr);
  uint64_t values[WARP_SIZE], results[WARP_SIZE];
  read_operand(gathering, 1, values);
  LaneMask present = gathering->masks[0], equal = 0;
  g_assert(present);
  bool any = get_modifiers(gathering)->mode == PTX_MODE_ANY;
  for (LaneMask remaining = present; remaining; remaining &= ~equal) {
    equal = 0;
    FOR_EACH_LANE (lane, remaining)
      equal |= (LaneMask)(values[lane] == values[get_first_lane(remaining)]) << lane;
    FOR_EACH_LANE (lane, equal)
      results[lane] = any || equal == present ? equal : 0;
  }
  write_results(gathering, results);
  write_predicates(gathering, equal == present ? ALL_LANES : 0);
}

static void complete_reduction(const Gathering *gathering) {
  poison_combine_lanes(gathering);
  provenance_exchange(gathering, nullptr);
  const PtxModifiers *modifiers = get_modifiers(gathering);
  uint64_t values[WARP_SIZE];
  read_operand(gathering, 1, values);
  LaneMask present = gathering->masks[0];
  uint64_t result = values[get_first_lane(present)];
  // A step with itself gives a lone float its .abs, and makes a NaN canonical.
  FOR_EACH_LANE (lane, ptx_type_is_float(modifiers->types[0]) ? present : present & (present - 1))
    result = arithmetic_reduce(modifiers, result, values[lane]);
  broadcast_result(gathering, result);
}

// Whether the election may be assumed to pick the lowest lane: by the table, or by a suppression.
static bool accepts_lowest_leader(Machine *machine, Origin election) {
  g_autoptr(Finding) finding =
      assumption_create_finding(machine, ASSUMPTION_LOWEST_LEADER, election, (Origin){}, "");
  finding_policy_apply(&machine->options.policy, finding);
  return !finding_is_error(finding);
}

static bool is_leader_pinned(const Gathering *gathering) {
  static const AttachmentKind kind = {sizeof(GHashTable *), .clear = table_clear_attached};
  Machine *machine = gathering->warps->machine;
  if (machine->options.lowest_leader || !machine->options.pins_accepted_leaders)
    return machine->options.lowest_leader;
  GHashTable *sites = attachment_get_table(&machine->attachments, &kind);
  // A call that is not inlined has a site for each line that it is made from.
  Origin origin = gathering_get_first_thread(gathering).actor.origin;
  void *site = GSIZE_TO_POINTER((uintptr_t)origin.instruction ^ (uint64_t)origin.call_line << 48),
       *is_pinned;
  if (!g_hash_table_lookup_extended(sites, site, nullptr, &is_pinned))
    g_hash_table_insert(sites, site,
                        is_pinned = GINT_TO_POINTER(accepts_lowest_leader(machine, origin)));
  return is_pinned;
}

static void complete_election(const Gathering *gathering) {
  Machine *machine = gathering->warps->machine;
  LaneMask present = gathering->masks[0];
  unsigned leader = get_first_lane(present);
  bool is_pinned = is_leader_pinned(gathering);
  // A controller applies --lowest-leader itself, and knows nothing of sites.
  if (machine->controller && (!is_pinned || machine->options.lowest_leader))
    leader = machine->controller->choose_leader(machine->controller, present);
  else if (!is_pinned)
    leader = decider_choose_lane(&machine->decider, DECISION_ELECTED_LANE, present);
  if (leader != get_first_lane(present) && !machine->other_election.instruction)
    machine->other_election = warp_get_thread(gathering->warps, leader).actor.origin;
  broadcast_result(gathering, leader);
  write_predicates(gathering, 1U << leader);
}

static void complete_nothing(const Gathering *) {}

static const struct {
  unsigned mask_position;
  Collective collective;
} FORMS[] = {
    [PTX_OP_BAR_WARP] = {0, {.order = COLLECTIVE_ORDERS_MEMORY, .complete = complete_nothing}},
    [PTX_OP_SHFL] = {4, {.complete = complete_shuffle}},
    [PTX_OP_VOTE] = {2, {.complete = complete_vote}},
    [PTX_OP_MATCH] = {2, {.complete = complete_match}},
    [PTX_OP_REDUX] = {2, {.complete = complete_reduction}},
    [PTX_OP_ELECT] = {1, {.complete = complete_election}},
};

// `lanes` all give the same member mask.
static void join_with_mask(const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  LaneMask mask = (LaneMask)lanes_read_first(lanes, FORMS[instruction->opcode].mask_position);
  if (lanes->mask & ~mask) {
    Thread thread = lanes_get_thread(lanes, get_first_lane(lanes->mask & ~mask));
    report_undefined(&thread.actor, "warp.caller-in-mask",
                     "is lane %u, which its member mask 0x%08x leaves out", thread.lane, mask);
    return;
  }
  const PtxModifiers *modifiers = &instruction->modifiers;
  uint32_t qualifiers =
      (uint32_t)modifiers->mode << 16 | (uint32_t)modifiers->operation << 8 | modifiers->types[0];
  collective_join_lanes(lanes, &FORMS[instruction->opcode].collective, mask, qualifiers);
}

void warp_collective(const Lanes *lanes) {
  lanes_execute_by_operand(lanes, FORMS[lanes->instruction->opcode].mask_position, join_with_mask);
}

static void describe_active_mask(const Thread *, const void *, GString *text) {
  g_string_append(text, "executes activemask");
}

// Lanes need not be converged anywhere. So a schedule that runs lanes apart does not wait for those
// that have diverged, and may split the others at any lane.
void warp_active_mask(const Lanes *lanes) {
  if (lanes->warp->split_steps || lanes->warp->machine->decider.schedule.kind == SCHEDULE_REVERSE) {
    for (LaneMask remaining = lanes->mask; remaining;) {
      unsigned first =
          decider_choose_lane(&lanes->warp->machine->decider, DECISION_NEXT_LANE, remaining);
      Lanes part = lanes_select(lanes, remaining & ALL_LANES << first);
      lanes_broadcast_result(&part, 0, part.mask);
      remaining &= ~part.mask;
    }
    return;
  }
  lanes->warp->querying |= lanes->mask;
  warp_block_lanes(lanes->warp, lanes->mask, (Wait){describe_active_mask, nullptr});
}

void warp_answer_active_mask(Warp *warp) {
  while (warp->querying) {
    Lanes together = group_get_lanes(warp, warp_find_group(warp, get_first_lane(warp->querying)));
    FOR_EACH_GROUP (group, warp, warp->querying)
      if (group->instruction == together.instruction && group->frame == together.frame)
        together.mask |= group->lanes;
    warp->querying &= ~together.mask;
    lanes_broadcast_result(&together, 0, together.mask);
    warp_unblock_lanes(warp, together.mask);
  }
}
