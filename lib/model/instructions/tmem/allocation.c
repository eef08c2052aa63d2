// alloc, dealloc and relinquish_alloc_permit. Each is a request of a warp, which waits in its CTA's
// queue until there is room and, with .cta_group::2, until the peer CTA has made the same request.
#include "model/instructions/tmem/tmem.h"

#include "model/instructions/tmem/cells.h"
#include "model/instructions/tmem/core.h"
#include "model/instructions/warp/collective.h"
#include "model/state/report.h"
#include "model/state/warp.h"

#include <string.h>

enum { ADDRESS, COLUMNS };

static const char WARP_RULE[] = "tmem.alloc-whole-warp";

typedef struct {
  Origin origin;
  Stamp executed; // known at first to the allocating warp alone
} ColumnAllocation;

typedef struct {
  uint32_t starts;                          // the units at which a live allocation begins
  ColumnAllocation allocations[TMEM_UNITS]; // for each unit that is held
  bool holds_exclusive;                     // the live allocation is exclusive
  unsigned last_columns;                    // of the latest alloc, or 0
  Origin last_alloc, relinquish;
  GList *waiting; // of Thread, which it owns: the first lane of each warp, oldest first
} Allocator;

static const PtxInstruction *get_instruction(const Thread *request) {
  return request->actor.origin.instruction;
}

static Lanes get_warp_lanes(const Thread *request) {
  Lanes lanes = thread_get_lanes(request);
  lanes.mask = ALL_LANES;
  return lanes;
}

static bool is_paired(const Thread *request) {
  return ptx_has_flag(get_instruction(request), PTX_FLAG_CTA_PAIR);
}

static bool is_exclusive(const Thread *request) {
  return ptx_has_flag(get_instruction(request), PTX_FLAG_EXCLUSIVE);
}

static unsigned get_columns(const Thread *request) {
  return ptx_has_operand(get_instruction(request), COLUMNS)
             ? (unsigned)thread_read_operand(request, COLUMNS)
             : 0;
}

static unsigned count_held_columns(Cta *cta) {
  return (unsigned)__builtin_popcount(tmem_held_units(cta)) * TMEM_UNIT_COLUMNS;
}

static Allocator *get_allocator(Cta *cta);

static void finish_allocator(void *state, void *owner) {
  Cta *cta = owner, *peer = cta_pair_peer(cta);
  for (GList *link = peer ? get_allocator(peer)->waiting : nullptr; link; link = link->next)
    if (is_paired(link->data))
      core_check_peer(link->data);
  uint32_t held = tmem_held_units(cta);
  if (held)
    report_at(cta->warps->machine, ((Allocator *)state)->allocations[__builtin_ctz(held)].origin,
              OUTCOME_UNDEFINED, "tmem.dealloc-before-exit",
              "allocates tensor memory, and its CTA exits with %u columns still allocated",
              count_held_columns(cta));
}

static void clear_allocator(void *state) {
  g_list_free_full(((Allocator *)state)->waiting, g_free);
}

static Allocator *get_allocator(Cta *cta) {
  static const AttachmentKind kind = {sizeof(Allocator), finish_allocator, clear_allocator};
  return attachment_get(&cta->attachments, &kind);
}

// Reports "<what> <the other instruction's thread and line>", and returns false.
static bool report_misuse(const Thread *request, const char *rule, const char *what, Origin other) {
  g_autoptr(GString) text = g_string_new(nullptr);
  describe_origin(text, request->actor.machine, other);
  finding_add_site(report_undefined(&request->actor, rule, "%s %s", what, text->str),
                   request->actor.machine, other);
  return false;
}

static bool check_alloc(const Thread *request) {
  Allocator *allocator = get_allocator(request->actor.cta);
  unsigned columns = get_columns(request);
  if (allocator->relinquish.instruction)
    return report_misuse(request, "tmem.no-alloc-after-relinquish",
                         "allocates tensor memory\n  after the permit was given up by",
                         allocator->relinquish);
  if (allocator->last_columns && columns > allocator->last_columns) {
    g_autofree char *what =
        g_strdup_printf("allocates %u columns\n  after only %u were asked for by", columns,
                        allocator->last_columns);
    return report_misuse(request, "tmem.alloc-non-increasing", what, allocator->last_alloc);
  }
  allocator->last_columns = columns;
  allocator->last_alloc = request->actor.origin;
  return true;
}

static bool check_request(const Gathering *gathering, const Thread *request) {
  PtxOpcode opcode = get_instruction(request)->opcode;
  if (opcode == PTX_OP_TMEM_RELINQUISH) {
    get_allocator(request->actor.cta)->relinquish = request->actor.origin;
    return true;
  }
  if (!collective_check_uniform(gathering, COLUMNS, WARP_RULE, "the column count") ||
      (opcode == PTX_OP_TMEM_DEALLOC &&
       !collective_check_uniform(gathering, ADDRESS, WARP_RULE, "the address")))
    return false;
  unsigned columns = get_columns(request);
  if (is_exclusive(request) && columns > TMEM_COLUMNS && core_has_sm_107_forms(request)) {
    report_unmodelled(&request->actor,
                      "asks for %u columns of tensor memory, where the model has 512", columns);
    return false;
  }
  if (columns < TMEM_UNIT_COLUMNS || columns > TMEM_COLUMNS ||
      (is_exclusive(request) ? columns % TMEM_UNIT_COLUMNS : columns & (columns - 1))) {
    report_undefined(
        &request->actor, "tmem.alloc-size", "gives a column count of %u: it must be %s", columns,
        is_exclusive(request) ? "a multiple of 32 up to 512" : "32, 64, 128, 256 or 512");
    return false;
  }
  return opcode == PTX_OP_TMEM_DEALLOC || check_alloc(request);
}

// The store is the whole warp's: the PTX ISA's example reads the address back with no barrier.
static void store_address(Thread *request, uint32_t address) {
  static const AgentKind kind = {
      .name = "allocation", .completion = "a barrier after the alloc", .size = sizeof(Agent)};
  Allocator *allocator = get_allocator(request->actor.cta);
  Lanes lanes = get_warp_lanes(request);
  Agent *store = agent_new_for_lanes(&lanes, &kind, stamp_new(request->actor.machine));
  Location to;
  if (memory_resolve_aligned(&store->actor, get_instruction(request)->modifiers.space,
                             thread_read_operand(request, ADDRESS), sizeof address, &to)) {
    if (location_cta(to) != request->actor.cta)
      report_undefined(&request->actor, "memory.out-of-bounds",
                       "gives alloc a destination outside the shared memory of its own CTA");
    else if (memory_access(&store->actor, to,
                           &(Access){.type = ACCESS_WRITE, .size = sizeof address}))
      memcpy(to.bytes, &address, sizeof address);
  }
  warp_join_stamp(request->warp, ALL_LANES, store->actor.stamp);
  for (unsigned i = address; i < address + get_columns(request); i += TMEM_UNIT_COLUMNS)
    allocator->allocations[i / TMEM_UNIT_COLUMNS] =
        (ColumnAllocation){store->actor.origin, store->actor.stamp};
  agent_unref(store);
}

// Takes the lowest free columns. False if there are none.
static bool allocate(Thread **requests, unsigned count) {
  unsigned columns = get_columns(requests[0]), first = 0;
  uint32_t held = 0;
  for (unsigned i = 0; i < count; i++) {
    Cta *cta = requests[i]->actor.cta;
    if (tmem_held_units(cta) && (is_exclusive(requests[i]) || get_allocator(cta)->holds_exclusive))
      return false;
    held |= tmem_held_units(cta);
  }
  while (first < TMEM_COLUMNS && (held & tmem_units(first, columns)))
    first += columns;
  if (first == TMEM_COLUMNS)
    return false;
  for (unsigned i = 0; i < count; i++) {
    tmem_hold(requests[i]->actor.cta, first, columns);
    get_allocator(requests[i]->actor.cta)->starts |= tmem_units(first, 1);
    get_allocator(requests[i]->actor.cta)->holds_exclusive = is_exclusive(requests[i]);
    store_address(requests[i], first);
  }
  return true;
}

// Checks a dealloc against the memory of its own CTA, or of the peer.
static bool check_dealloc(Thread *request, Cta *cta) {
  const Allocator *allocator = get_allocator(cta);
  uint32_t first = (uint32_t)thread_read_operand(request, ADDRESS), columns = get_columns(request);
  if (first % TMEM_UNIT_COLUMNS || first > TMEM_COLUMNS - columns ||
      !(allocator->starts & tmem_units(first, 1)) ||
      (tmem_units(first, columns) & ~tmem_held_units(cta))) {
    report_undefined(
        &request->actor, "tmem.dealloc-matches-alloc",
        "frees %u columns at address 0x%x, where no live allocation of that size begins", columns,
        first);
    return false;
  }
  if (is_exclusive(request) != allocator->holds_exclusive ||
      (is_exclusive(request) && columns != count_held_columns(cta)))
    return report_misuse(
        request, "tmem.dealloc-matches-alloc",
        "frees tensor memory, but differs in .exclusive or in its column count from the alloc by",
        allocator->allocations[first / TMEM_UNIT_COLUMNS].origin);
  Lanes lanes = get_warp_lanes(request);
  g_auto(Issue) issue = issue_begin(&request->actor, &lanes);
  issue.operation.origin = request->actor.origin;
  const ColumnAllocation *allocation = &allocator->allocations[first / TMEM_UNIT_COLUMNS];
  if (cta != request->actor.cta && !clock_covers(issue.known, allocation->executed))
    return report_misuse(
        request, "tcgen05.pair-dealloc-needs-sync",
        "frees the tensor memory of a CTA pair\n  with no synchronisation since the alloc by",
        allocation->origin);
  return tmem_check_unused(&issue, cta, first, columns);
}

static void deallocate(Thread **requests, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    for (unsigned other = 0; other < count; other++)
      if (!check_dealloc(requests[i], requests[i ^ other]->actor.cta))
        return;
  for (unsigned i = 0; i < count; i++) {
    Cta *cta = requests[i]->actor.cta;
    uint32_t first = (uint32_t)thread_read_operand(requests[i], ADDRESS),
             columns = get_columns(requests[i]);
    get_allocator(cta)->starts &= ~tmem_units(first, columns);
    tmem_release(cta, first, columns, requests[i]->actor.origin);
  }
}

// The waiting warp of the peer CTA that makes the same kind of request, or NULL.
static Thread *find_partner(const Thread *request) {
  for (GList *link = get_allocator(cta_pair_peer(request->actor.cta))->waiting; link;
       link = link->next)
    if (get_instruction(link->data)->opcode == get_instruction(request)->opcode)
      return link->data;
  return nullptr;
}

static void resume_request(Thread *request) {
  Cta *cta = request->actor.cta;
  Allocator *allocator = get_allocator(cta);
  allocator->waiting = g_list_remove(allocator->waiting, request);
  actor_note_change(&request->actor);
  FOR_EACH_OWN_ORDER (order, request->warp, is_paired(request) ? ALL_LANES : 0)
    order->known.view.started_ctas |= 1U << (cta->rank ^ 1);
  warp_unblock_lanes(request->warp, ALL_LANES);
  g_free(request);
}

// False if the request has to go on waiting.
static bool serve_request(Thread *request) {
  Thread *requests[] = {request, is_paired(request) ? find_partner(request) : request};
  unsigned count = is_paired(request) ? 2 : 1;
  PtxOpcode opcode = get_instruction(request)->opcode;
  if (!requests[1])
    return false;
  if (get_columns(requests[1]) != get_columns(request))
    return report_misuse(request, "tcgen05.pair-peer-participates",
                         "gives a column count that differs from that of its partner,",
                         requests[1]->actor.origin);
  if (opcode == PTX_OP_TMEM_ALLOC && !allocate(requests, count))
    return false;
  if (opcode == PTX_OP_TMEM_DEALLOC)
    deallocate(requests, count);
  for (unsigned i = 0; i < count; i++)
    resume_request(requests[i]);
  return true;
}

static void describe_wait(const Thread *thread, const void *request, GString *text) {
  g_string_append(text, "waits in ");
  describe_opcode(text, get_instruction(thread));
  if (is_paired(request) && !find_partner(request))
    g_string_append(text, " for a warp of its peer CTA");
  else
    g_string_append_printf(text, " for %u columns of tensor memory, while its CTA holds %u of %d",
                           get_columns(request), count_held_columns(thread->actor.cta),
                           TMEM_COLUMNS);
}

static void complete_request(const Gathering *gathering) {
  Thread first = gathering_get_first_thread(gathering);
  Cta *cta = first.actor.cta;
  if (!check_request(gathering, &first) || !core_check_peer(&first))
    return;
  Thread *request = g_memdup2(&first, sizeof first);
  warp_block_lanes(first.warp, ALL_LANES, (Wait){describe_wait, request});
  Allocator *allocator = get_allocator(cta);
  allocator->waiting = g_list_append(allocator->waiting, request);
  // The peer needs an allocator, if only to notice that it exits with this warp waiting.
  if (is_paired(request))
    get_allocator(cta_pair_peer(cta));
  for (GList *link = allocator->waiting; link && !first.actor.machine->stopped;)
    link = serve_request(link->data) ? allocator->waiting : link->next;
}

void tmem_manage(const Lanes *lanes) {
  static const Collective collective = {
      .aligned_rule = WARP_RULE, .needs_everyone = true, .complete = complete_request};
  collective_join(lanes, &collective);
}
