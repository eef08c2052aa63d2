#include "model/memory/strong.h"

#include "model/memory/access.h"
#include "model/memory/assumptions.h"
#include "model/memory/lines.h"
#include "model/memory/load_role.h"
#include "model/memory/shadow.h"
#include "model/state/trace.h"
#include "model/state/warp.h"

#include <string.h>

// What was released to the counters that a CTA's threads have updated, with or without an acquire.
static const AttachmentKind COUNTED_RELEASES = {sizeof(Clock *), .clear = clock_clear_attached};

// How many loads of a lane could have missed a write.
typedef struct {
  uint32_t count;
  uint64_t last_step;
} StaleChances;

static const AttachmentKind STALE_CHANCES = {.size = sizeof(StaleChances)};

static Synchronizer create_synchronizer(const Lanes *lanes, PtxScope scope) {
  return (Synchronizer){lanes->warp, lanes->mask, lanes->instruction->modifiers.semantics, scope};
}

// A strong read sees what was released through the flag if it is morally strong with the write. If
// it returns the value, it is then also after that write itself, even with no acquire.
static void observe_store(const Synchronizer *reader, const Flag *flag, const Store *store,
                          bool returns_value) {
  Warp *warp = reader->warp;
  if (!store_is_morally_strong(store, reader))
    return;
  channel_read(store->channel, store->version, flag, reader);
  if (returns_value)
    warp_join_stamp(warp, reader->mask, store->position);
}

static void expose_store(Flag *flag, const Store *store) {
  if (store->position.epoch >
      (store->position.slot == flag->exposed.slot ? flag->exposed.epoch : 0))
    flag->exposed = store->position;
}

// A reduction with no result observes the earlier writes too. But it could as well have preceded those
// that no result has exposed, and the schedules do not try each such order. So it is ordered only after
// the others, and a weak access that follows it shows the race that another order has.
static void observe_exposed_stores(const Synchronizer *reducer, const Flag *flag) {
  Stamp latest = flag->latest.position;
  if (flag->exposed.epoch && flag->exposed.slot == latest.slot &&
      flag->exposed.epoch <= latest.epoch && store_is_morally_strong(&flag->latest, reducer))
    warp_join_stamp(reducer->warp, reducer->mask, flag->exposed);
}

// Whether the store is a strong one that the actor is not known to come after.
static bool may_miss(const Actor *actor, const Store *store) {
  const View *view = actor_get_view(actor);
  const Cta *writer = machine_get_cta(actor->machine, store->thread);
  return store->scope != PTX_SCOPE_NONE && store->thread != actor->origin.thread &&
         !(writer->grid->bit & view->ended_grids) && !view_covers_executed(view, store->stamp) &&
         !view_covers_executed(view, store->position);
}

// The guide's last-block sum reads volatile data after a fence on the writer's side alone.
void strong_apply_assumptions(const Lanes *lanes, const Store *store) {
  Clock **releases = attachment_find(lanes->warp->cta->attachments, &COUNTED_RELEASES);
  if (!releases || !clock_covers(*releases, store->stamp))
    return;
  FOR_EACH_LANE (lane, lanes->mask) {
    Thread thread = lanes_get_thread(lanes, lane);
    if (!may_miss(&thread.actor, store))
      continue;
    actor_report_assumption(&thread.actor, ASSUMPTION_LAST_BLOCK, nullptr);
    warp_join_stamp(lanes->warp, lanes->mask, store->position);
  }
}

// Whether an acquire fence would order one of the lanes after the store.
static bool lacks_acquire_fence(const Lanes *lanes, const Store *store) {
  FOR_EACH_ORDER (order, lanes->warp, store->scope != PTX_SCOPE_NONE ? lanes->mask : 0) {
    for (unsigned level = 0; order->fences && level < LEVEL_COUNT; level++)
      if (clock_covers(order->fences->pending[level].clocks[ORDER_ALL], store->stamp))
        return true;
  }
  return false;
}

// A value that is only tested is data too if a flag has announced it. An update can lose an atomic
// as well as a store, so its load is checked as a weak one.
static void classify_volatile_load(const Lanes *lanes, const Store *latest, Access *access) {
  LoadRole role = lanes_get_load_role(lanes);
  bool is_test = role == LOAD_ROLE_TEST || role == LOAD_ROLE_UNFENCED_TEST;
  if (role == LOAD_ROLE_UPDATE)
    access->scope = PTX_SCOPE_NONE;
  if (role == LOAD_ROLE_UPDATE || role == LOAD_ROLE_DATA ||
      (is_test && lacks_acquire_fence(lanes, latest)))
    access->volatile_kind = VOLATILE_DATA_LOAD;
  else if (role == LOAD_ROLE_UNFENCED_TEST)
    access->volatile_kind = VOLATILE_TEST_LOAD;
}

static bool check_load(const Lanes *lanes, Location location, const Access *access) {
  LaneMask remaining = lanes->mask;
  if (has_several_lanes(remaining)) {
    uint32_t offset = (uint32_t)location.offset;
    LaneLocations locations = {location.region, .begin = offset,
                               .end = offset + (uint32_t)access->size};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
      locations.offsets[lane] = offset;
    remaining = memory_access_lanes(lanes, &locations, access);
  }
  FOR_EACH_LANE (lane, remaining) {
    Thread thread = lanes_get_thread(lanes, lane);
    if (!memory_access(&thread.actor, location, access))
      return false;
  }
  return true;
}

// How many of the latest writes the thread's load misses.
static unsigned decide_missed_stores(const Thread *thread, const Flag *flag) {
  unsigned most = 0;
  while (most < flag->old_count &&
         may_miss(&thread->actor, most ? &flag->old_stores[most - 1].store : &flag->latest))
    most++;
  if (!most)
    return 0;
  // The elements of a vector get one answer, as kernels pack a flag beside its data.
  if (thread->actor.origin.instruction->modifiers.vector > 1)
    actor_report_assumption(&thread->actor, ASSUMPTION_WHOLE_VECTOR, nullptr);
  StaleChances *chances = attachment_get(thread_get_attachments(thread), &STALE_CHANCES);
  chances->count += chances->last_step != thread->warp->steps;
  chances->last_step = thread->warp->steps;
  return machine_decide(thread->actor.machine, DECISION_MISSED_STORES, most + 1,
                        (uint64_t)thread->actor.origin.thread << 32 | chances->count);
}

bool strong_load(const Lanes *lanes, Location location, const Access *access, uint8_t *loaded) {
  Machine *machine = lanes->warp->machine;
  g_assert(!machine->has_stale_loads || !has_several_lanes(lanes->mask));
  Flag *flag = location_get_flag(location, machine, access->element_bytes);
  Access own = *access;
  machine->polled_global_memory |= !location_cta(location);
  if (lanes->instruction->modifiers.semantics == PTX_SEM_VOLATILE) {
    strong_apply_assumptions(lanes, &flag->latest);
    classify_volatile_load(lanes, &flag->latest, &own);
  }
  // A load of data has to be ordered after the store before it observes it.
  if (own.volatile_kind && !check_load(lanes, location, &own))
    return false;
  Thread first = lanes_get_first_thread(lanes);
  unsigned missed = location_is_reserved(location) ? 0 : decide_missed_stores(&first, flag);
  const OldStore *old = missed ? &flag->old_stores[missed - 1] : nullptr;
  Synchronizer reader = create_synchronizer(lanes, access->scope);
  observe_store(&reader, flag, old ? &old->store : &flag->latest, true);
  expose_store(flag, old ? &old->store : &flag->latest);
  memcpy(loaded, old ? old->bytes : location.bytes, flag->size);
  if (old) {
    machine->loaded_stale_value = true;
    trace_note(machine, "it misses the latest write, which is not ordered before it");
  }
  if (!own.volatile_kind && !check_load(lanes, location, &own))
    return false;
  spin_record_poll(lanes, &flag->watchers);
  return true;
}

// By coherence, whoever observes a store is after its thread's earlier loads of that location.
static void order_own_load(Record *load, void *data) {
  const Record *store = data;
  if (load->origin.thread == store->origin.thread && !load->observed.epoch)
    load->observed = store->observed;
}

static bool counts_arrival(const PtxInstruction *atomic) {
  PtxOperation operation = atomic->modifiers.operation;
  return atomic->modifiers.semantics == PTX_SEM_RELAXED &&
         (operation == PTX_OPERATION_ADD || operation == PTX_OPERATION_INC ||
          operation == PTX_OPERATION_DEC);
}

bool strong_modify(const Thread *thread, Location location, Access access, bool returns_value) {
  Machine *machine = thread->actor.machine;
  if (!location_cta(location) && !machine_require_all_clusters(machine))
    return false;
  Flag *flag = location_get_flag(location, machine, access.element_bytes);
  Lanes lanes = thread_get_lanes(thread);
  Synchronizer own = create_synchronizer(&lanes, access.scope);
  uint64_t changes = thread->warp->changes;
  if (lanes.instruction->opcode == PTX_OP_ATOM)
    observe_store(&own, flag, &flag->latest, returns_value);
  if (!returns_value && lanes.instruction->opcode != PTX_OP_ST)
    observe_exposed_stores(&own, flag);
  if (returns_value && flag->latest.channel && counts_arrival(lanes.instruction) &&
      memcmp(access.written, location.bytes, access.size) != 0)
    channel_join_reachable(flag->latest.channel, flag->latest.version, machine->clocks,
                           thread->actor.cta,
                           attachment_get(&thread->actor.cta->attachments, &COUNTED_RELEASES));
  Stamp last = flag->latest.position;
  if (access.type != ACCESS_READ)
    access.observed = last.epoch ? (Stamp){last.slot, last.epoch + 1}
                                 : (Stamp){clocks_add_slots(machine->clocks, 1), 1};
  if (!memory_access(&thread->actor, location, &access))
    return false;
  if (access.volatile_kind >= VOLATILE_STORE)
    shadow_visit_data_loads(machine, location, access.size, order_own_load,
                            &(Record){.observed = access.observed, .origin = thread->actor.origin});
  if (access.type != ACCESS_READ) {
    machine->wrote_flag = true;
    flag_append_store(flag, &own, access.observed, access.type == ACCESS_UPDATE, location.bytes);
  }
  if (returns_value)
    expose_store(flag, &flag->latest);
  if (returns_value && thread->warp->changes == changes)
    spin_record_poll(&lanes, &flag->watchers);
  return true;
}
