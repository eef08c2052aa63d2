#include "model/explore/exhaustive/loops.h"

#include "model/instructions/access/load_store.h"
#include "model/memory/access.h"

enum { MAX_READS_PER_ITERATION = 32 };

typedef struct {
  uint64_t state, value;
  NodeIndex gate;
  bool is_latest; // no write followed the one that it read
  bool is_repeat; // an earlier iteration began with the same state
} LoopRead;

// The reads of a thread since its last effect.
typedef struct {
  LoopRead reads[MAX_READS_PER_ITERATION];
  unsigned count;
  bool has_kept_iteration;
} LoopReads;

static const AttachmentKind ACTIVITY = {.size = sizeof(Activity)};
static const AttachmentKind LOOP_READS = {.size = sizeof(LoopReads)};

Activity *warp_get_activity(Warp *warp) {
  return attachment_get(&warp->attachments, &ACTIVITY);
}

// The lanes whose load or store is not known to stay in local or read-only memory.
static LaneMask find_shareable_accesses(const Lanes *lanes, LaneMask candidates) {
  const PtxInstruction *instruction = lanes->instruction;
  PtxSpace space = instruction->modifiers.space;
  if (space == PTX_SPACE_LOCAL || space == PTX_SPACE_CONST || space == PTX_SPACE_PARAM)
    return 0;
  FOR_EACH_LANE (lane, space == PTX_SPACE_GENERIC ? candidates : 0) {
    Thread thread = lanes_get_thread(lanes, lane);
    Location location;
    if (memory_find(&thread.actor, space,
                    thread_read_operand(&thread, ptx_get_address_position(instruction)), 1,
                    &location) &&
        !location_is_writable(location))
      candidates &= ~(1U << lane);
  }
  return candidates;
}

static LaneMask find_effects(const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  switch (instruction->opcode) {
  case PTX_OP_ST:
    return find_shareable_accesses(lanes, lanes->mask);
  case PTX_OP_CALL:
    return instruction->call->callee && !instruction->call->callee->defined ? lanes->mask : 0;
  case PTX_OP_RET:
    return lanes->frame->parent ? 0 : lanes->mask;
  case PTX_OP_LD:
  case PTX_OP_BRA:
  case PTX_OP_BRX:
  case PTX_OP_READ_SPECIAL:
  case PTX_OP_NANOSLEEP:
  case PTX_OP_HINT:
  case PTX_OP_CVTA:
  case PTX_OP_CVTA_TO:
  case PTX_OP_ISSPACEP:
  case PTX_OP_MAPA:
  case PTX_OP_GETCTARANK:
    return 0;
  default:
    return lanes->mask;
  }
}

static bool is_repeatable_fence(PtxOpcode opcode) {
  return opcode == PTX_OP_FENCE || opcode == PTX_OP_FENCE_PROXY_ASYNC ||
         opcode == PTX_OP_TCGEN05_FENCE_BEFORE || opcode == PTX_OP_TCGEN05_FENCE_AFTER;
}

LaneMask activity_add_instruction(const Lanes *lanes) {
  Activity *activity = warp_get_activity(lanes->warp);
  if (is_repeatable_fence(lanes->instruction->opcode)) {
    activity->with_fence |= lanes->mask;
    return 0;
  }
  if (lanes->instruction->opcode == PTX_OP_LD)
    activity->with_weak_load |=
        find_shareable_accesses(lanes, lanes->mask & ~activity->with_weak_load);
  LaneMask with_effect = find_effects(lanes);
  activity->with_effect |= with_effect;
  return with_effect;
}

static void *get_spin_key(uint64_t state, uint64_t value) {
  return GSIZE_TO_POINTER(scramble(state) + value);
}

bool loop_is_known_to_spin(const Execution *execution, uint64_t state, uint64_t value) {
  return g_hash_table_contains(execution->exploration->spinning_reads, get_spin_key(state, value));
}

void loop_mark_spinning(Execution *execution, NodeIndex gate) {
  if (gate == NO_NODE)
    return;
  execution_add_delay(execution, gate);
  path_get_node(execution->path, gate)->is_spinning = true;
}

bool loop_discard_repetition(Execution *execution, const Thread *thread, uint64_t state) {
  LoopReads *loop = attachment_get(thread_get_attachments(thread), &LOOP_READS);
  Activity *activity = warp_get_activity(thread->warp);
  LaneMask lane = 1U << thread->lane;
  if (activity->with_effect & lane) {
    loop->count = 0;
    activity->with_effect &= ~lane;
    activity->with_weak_load &= ~lane;
  }
  unsigned first = 0;
  while (first < loop->count && loop->reads[first].state != state)
    first++;
  if (first == loop->count)
    return false;
  const LoopRead *read = &loop->reads[first];
  bool is_one_read = first + 1 == loop->count && !(activity->with_weak_load & lane);
  // The other accesses of an iteration may race with a later write, so one such iteration stays.
  if (!is_one_read && !read->is_repeat) {
    loop->count = first;
    loop->has_kept_iteration = true;
    return false;
  }
  if (is_one_read)
    g_hash_table_add(execution->exploration->spinning_reads, get_spin_key(state, read->value));
  for (; read < loop->reads + loop->count; read++)
    if (read->is_latest || !is_one_read)
      loop_mark_spinning(execution, read->gate);
  execution_discard(execution, EXECUTION_REDUNDANT);
  return true;
}

void loop_record_read(Execution *execution, const Thread *thread, uint64_t state, uint64_t value,
                      bool is_latest) {
  LoopReads *loop = attachment_get(thread_get_attachments(thread), &LOOP_READS);
  if (loop->count == MAX_READS_PER_ITERATION)
    loop->count = 0;
  if (!loop->count)
    warp_get_activity(thread->warp)->with_weak_load &= ~(1U << thread->lane);
  loop->reads[loop->count++] =
      (LoopRead){state, value, execution->gate, is_latest, loop->has_kept_iteration};
  loop->has_kept_iteration = false;
}
