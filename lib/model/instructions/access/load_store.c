// Each instruction first tries all of its lanes at once. The lanes that are left, because they may
// have a finding or need more than a weak access does, then go one by one.
#include "model/instructions/access/load_store.h"

#include "model/instructions/access/transfer.h"
#include "model/instructions/arithmetic/arithmetic.h"
#include "model/instructions/barrier/divergence.h"
#include "model/instructions/defects.h"
#include "model/instructions/poison/propagate.h"
#include "model/memory/access.h"
#include "model/memory/footprint.h"
#include "model/memory/store_role.h"
#include "model/memory/strong.h"
#include "model/ordering/lane_order.h"
#include "model/state/controller.h"
#include "model/state/frame.h"
#include "model/state/report.h"
#include "model/state/vector_target.h"
#include "model/state/warp.h"

#include <string.h>

static bool resolve_address(const Thread *thread, Location *location) {
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  unsigned size = ptx_get_access_size(instruction);
  if (!access_is_supported_size(size)) {
    report_unmodelled(&thread->actor, "makes an access of %u bytes", size);
    return false;
  }
  const PtxValue *address = ptx_get_address(instruction);
  return memory_resolve_aligned(&thread->actor, instruction->modifiers.space,
                                thread_read(thread, address), size, location) &&
         memory_check_variable(thread, address, *location);
}

static bool is_strong_at(const Thread *thread, const Access *access, Location location) {
  return access->scope != PTX_SCOPE_NONE && location_is_writable(location) &&
         !thread->actor.machine->probing;
}

static void write_result(const Thread *thread, const uint8_t *bytes) {
  Lanes lanes = thread_get_lanes(thread);
  transfer_to_registers(&lanes, 0, bytes, TRANSFER_ZERO_OFFSETS);
}

// `bytes` must be initialized.
static void read_source(const Thread *thread, unsigned position, uint8_t *bytes) {
  Lanes lanes = thread_get_lanes(thread);
  transfer_to_memory(&lanes, position, bytes, TRANSFER_ZERO_OFFSETS);
}

// Finds the bytes of every lane in the warp's local memory, or returns false.
static bool find_local_lanes(const Lanes *lanes, unsigned size, uint32_t *offsets) {
  const PtxInstruction *instruction = lanes->instruction;
  const LocalMemory *local = &lanes->warp->local;
  PtxSpace space = instruction->modifiers.space;
  if ((space != PTX_SPACE_LOCAL && space != PTX_SPACE_GENERIC) || !local->bytes)
    return false;
  const PtxValue *operand = ptx_get_address(instruction);
  memset(offsets, 0, sizeof(uint32_t[WARP_SIZE]));
  FOR_EACH_LANE (lane, lanes->mask) {
    uint64_t address = register_read_lane(lanes->frame->registers, operand, lane) -
                       (space == PTX_SPACE_GENERIC ? LOCAL_WINDOW : 0);
    const uint8_t *bytes = local_resolve(lanes->warp, lanes->frame, lane, address, size);
    if (!bytes || (address & (size - 1)))
      return false;
    offsets[lane] = (uint32_t)(bytes - local->bytes);
  }
  return true;
}

static void note_store(const Lanes *lanes) {
  if (!lanes->warp->machine->probing)
    lane_sites_set(&lanes->warp->last_stores, lanes->mask, divergence_get_site(lanes));
}

// `region` is nullptr for local memory.
static void load_poison(const Lanes *lanes, Region *region, const uint32_t *offsets,
                        unsigned size) {
  const LocalMemory *local = &lanes->warp->local;
  const PoisonMark *marks = region ? region_get_marks(region) : local->marks;
  if (!marks || !poison_test_lanes(marks, lanes->mask, offsets, size))
    return;
  FOR_EACH_LANE (lane, lanes->mask) {
    Thread thread = lanes_get_thread(lanes, lane);
    uint32_t offset = offsets[lane];
    poison_load(&thread,
                region ? (Location){region, offset, region->bytes + offset}
                       : (Location){nullptr, offset % local->capacity, local->bytes + offset});
  }
}

static void clear_local_marks(const Lanes *lanes, const uint32_t *offsets, unsigned size) {
  PoisonMark *marks = lanes->warp->local.marks;
  if (poison_test_lanes(marks, lanes->mask, offsets, size))
    FOR_EACH_LANE (lane, lanes->mask)
      memset(marks + offsets[lane], 0, size);
}

// Executes a load or a store for all of the lanes that need nothing more, and returns the others.
ALWAYS_INLINE LaneMask access_together(const Lanes *lanes, AccessType type) {
  const PtxInstruction *instruction = lanes->instruction;
  Access access = access_describe(instruction, type);
  LaneLocations locations;
  if (!access_is_supported_size(access.size))
    return lanes->mask;
  if (find_local_lanes(lanes, (unsigned)access.size, locations.offsets)) {
    if (type == ACCESS_READ) {
      load_poison(lanes, nullptr, locations.offsets, (unsigned)access.size);
      transfer_to_registers(lanes, 0, lanes->warp->local.bytes, locations.offsets);
    } else {
      clear_local_marks(lanes, locations.offsets, (unsigned)access.size);
      transfer_to_memory(lanes, 1, lanes->warp->local.bytes, locations.offsets);
    }
    return 0;
  }
  if (access.scope != PTX_SCOPE_NONE ||
      !memory_find_lanes(lanes, instruction->modifiers.space, ptx_get_address(instruction),
                         (unsigned)access.size, &locations))
    return lanes->mask;
  LaneMask rejected = memory_access_lanes(lanes, &locations, &access);
  const Lanes *accepted =
      rejected ? &(Lanes){lanes->warp, lanes->mask & ~rejected, instruction, lanes->frame} : lanes;
  if (type == ACCESS_READ) {
    load_poison(accepted, locations.region, locations.offsets, (unsigned)access.size);
    transfer_to_registers(accepted, 0, locations.region->bytes, locations.offsets);
    return rejected;
  }
  note_store(lanes);
  if (transfer_to_memory(accepted, 1, locations.region->bytes, locations.offsets))
    warp_note_change(lanes->warp);
  return rejected;
}

// `lanes` all load from `location`.
static void load_strongly(const Lanes *lanes, Location location) {
  Access access = access_describe(lanes->instruction, ACCESS_READ);
  uint8_t bytes[MAX_ACCESS_BYTES];
  uint64_t size = access.size;
  access.size = access.element_bytes;
  for (uint64_t done = 0; done < size; done += access.size)
    if (!strong_load(lanes, location_plus(location, done), &access, bytes + done))
      return;
  lanes->warp->steps += STEPS_TO_SYNCHRONIZE;
  FOR_EACH_LANE (lane, region_get_marks(location.region) ? lanes->mask : 0) {
    Thread thread = lanes_get_thread(lanes, lane);
    poison_load(&thread, location);
  }
  transfer_to_registers(lanes, 0, bytes, TRANSFER_ZERO_OFFSETS);
}

static void load_in_thread(Thread *thread, const PtxInstruction *instruction) {
  Access access = access_describe(instruction, ACCESS_READ);
  Lanes lanes = thread_get_lanes(thread);
  Location location;
  if (!resolve_address(thread, &location))
    return;
  if (is_strong_at(thread, &access, location)) {
    load_strongly(&lanes, location);
  } else if (memory_access(&thread->actor, location, &access)) {
    poison_load(thread, location);
    write_result(thread, location.bytes);
  }
}

// A strong load by lanes that give the same address.
static void load_one_address(const Lanes *lanes) {
  Access access = access_describe(lanes->instruction, ACCESS_READ);
  Thread first = lanes_get_first_thread(lanes);
  Location location;
  if (!resolve_address(&first, &location))
    return;
  if (is_strong_at(&first, &access, location) && !first.actor.machine->has_stale_loads)
    load_strongly(lanes, location);
  else
    lanes_execute_each(lanes, load_in_thread);
}

void access_load(const Lanes *lanes) {
  LaneMask remaining = access_together(lanes, ACCESS_READ);
  if (!remaining)
    return;
  Lanes rest = lanes_select(lanes, remaining);
  if (access_get_scope(lanes->instruction) == PTX_SCOPE_NONE) {
    lanes_execute_each(&rest, load_in_thread);
  } else {
    lanes_execute_by_operand(&rest, 1, load_one_address);
    warp_merge_orders(lanes->warp);
  }
}

// Checks and records a store or an atomic that is to write `access->written`, and gives it its effect
// on ordering.
static bool check_modification(const Thread *thread, Location location, const Access *access,
                               bool returns_value) {
  Lanes lanes = thread_get_lanes(thread);
  if (access->type != ACCESS_READ && location.region)
    note_store(&lanes);
  if (!is_strong_at(thread, access, location))
    return memory_access(&thread->actor, location, access);
  for (uint64_t done = 0; done < access->size; done += access->element_bytes) {
    Access element = *access;
    element.size = access->element_bytes;
    element.written = (const uint8_t *)access->written + done;
    if (!strong_modify(thread, location_plus(location, done), element, returns_value))
      return false;
  }
  thread->warp->steps += STEPS_TO_SYNCHRONIZE;
  return true;
}

static void store_in_thread(Thread *thread, const PtxInstruction *instruction) {
  Access access = access_describe(instruction, ACCESS_WRITE);
  uint8_t bytes[MAX_ACCESS_BYTES] = {};
  Location location;
  if (!resolve_address(thread, &location))
    return;
  read_source(thread, 1, bytes);
  access.written = bytes;
  if (instruction->modifiers.semantics == PTX_SEM_VOLATILE)
    access.volatile_kind =
        store_get_role(thread->actor.cta->grid->shape->module, instruction) == STORE_ROLE_DATA
            ? VOLATILE_DATA_STORE
            : VOLATILE_STORE;
  // A probe gets this far only with a store that changes nothing outside local memory.
  if (check_modification(thread, location, &access, false) &&
      (!location.region || !thread->actor.machine->probing))
    memcpy(location.bytes, bytes, access.size);
}

void access_store(const Lanes *lanes) {
  LaneMask remaining = access_together(lanes, ACCESS_WRITE);
  if (remaining) {
    Lanes rest = lanes_select(lanes, remaining);
    lanes_execute_each(&rest, store_in_thread);
  }
  if (lanes->frame->poisoned_slot_count)
    poison_store(lanes);
}

bool access_is_blind_reduction(const Code *code, const PtxInstruction *instruction) {
  for (unsigned i = 0; i < instruction->written_count; i++)
    if (ptx_is_register(&instruction->values[i]) &&
        code->slots[instruction->values[i].slot].first_reader)
      return false;
  const PtxModifiers *modifiers = &instruction->modifiers;
  return modifiers->semantics == PTX_SEM_RELAXED && modifiers->operation != PTX_OPERATION_CAS &&
         modifiers->operation != PTX_OPERATION_EXCH;
}

// What the lanes of one atom or red have in common.
typedef struct {
  Access access; // as an update that writes `bytes`
  unsigned position, value_bytes;
  bool returns_value;
  uint8_t bytes[MAX_ACCESS_BYTES];
} Update;

// Sets `update->bytes` to what memory is to hold. False for a compare-and-swap that fails.
static bool compute_update(const Thread *thread, Location location, Update *update) {
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  const PtxModifiers *modifiers = &instruction->modifiers;
  if (modifiers->operation == PTX_OPERATION_CAS || modifiers->operation == PTX_OPERATION_EXCH) {
    read_source(thread, update->position, update->bytes);
    if (modifiers->operation == PTX_OPERATION_EXCH)
      return true;
    bool is_equal = memcmp(update->bytes, location.bytes, update->access.size) == 0;
    read_source(thread, update->position + 1, update->bytes);
    return is_equal;
  }
  unsigned size = update->value_bytes;
  const PtxValue *operand = ptx_operand(instruction, update->position);
  for (unsigned done = 0; done < update->access.size; done += size)
    store_bits(
        update->bytes + done, size,
        arithmetic_combine(modifiers->operation, modifiers->types[0],
                           load_bits(location.bytes + done, size), thread_read(thread, operand++),
                           !location_cta(location) && !ptx_has_flag(instruction, PTX_FLAG_NO_FTZ)));
  return true;
}

bool access_compute_written(const Thread *thread, Location location,
                            uint8_t written[MAX_ACCESS_BYTES]) {
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  if (instruction->opcode == PTX_OP_ST) {
    read_source(thread, 1, written);
    return true;
  }
  Update update = {access_describe(instruction, ACCESS_UPDATE),
                   ptx_get_address_position(instruction) + 1,
                   .value_bytes = access_get_value_bytes(instruction)};
  bool writes = compute_update(thread, location, &update);
  memcpy(written, update.bytes, update.access.size);
  return writes;
}

static bool may_defer_reduction(const Thread *thread, Location location) {
  const Machine *machine = thread->actor.machine;
  return machine->is_isolated && !machine->probing && location.region->space == PTX_SPACE_GLOBAL &&
         !location.region->original &&
         access_get_scope(thread->actor.origin.instruction) >= PTX_SCOPE_GPU;
}

static void defer_reduction(const Thread *thread, Location location) {
  enum { MAX_DEFERRED_REDUCTIONS = 1 << 22 };
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  Machine *machine = thread->actor.machine;
  unsigned position = ptx_get_address_position(instruction) + 1;
  if (!machine->deferred_reductions)
    machine->deferred_reductions = g_array_new(false, false, sizeof(DeferredReduction));
  for (unsigned i = 0; i < instruction->operands[position].count; i++) {
    DeferredReduction reduction = {
        location.region, thread_read(thread, ptx_operand(instruction, position) + i),
        (uint32_t)location.offset + i * access_get_value_bytes(instruction),
        (uint8_t)instruction->modifiers.operation, (uint8_t)instruction->modifiers.types[0]};
    g_array_append_val(machine->deferred_reductions, reduction);
  }
  Lanes lanes = thread_get_lanes(thread);
  note_store(&lanes);
  warp_note_change(thread->warp);
  machine->steps++;
  if (machine->deferred_reductions->len > MAX_DEFERRED_REDUCTIONS)
    machine_require_all_clusters(machine);
}

static void note_blind_reduction(Machine *machine, const PtxModifiers *modifiers) {
  const PtxModifiers *last = machine->last_reduction ? machine->last_reduction : modifiers;
  if (modifiers != machine->last_reduction)
    machine->depends_on_timing |= !reductions_commute(last->operation, last->types[0],
                                                      modifiers->operation, modifiers->types[0]);
  machine->last_reduction = modifiers;
}

static void update_in_thread(const Thread *thread, Location location, Update *update) {
  Machine *machine = thread->actor.machine;
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  if (!location.region) {
    report_undefined(&thread->actor, "memory.atomic-space", "applies an atomic to local memory");
    return;
  }
  defects_check_atomic(&thread->actor, location);
  poison_update(thread, location);
  if (update->access.is_blind && may_defer_reduction(thread, location)) {
    memory_observe_access(&thread->actor, location, &update->access);
    defer_reduction(thread, location);
    return;
  }
  if (update->access.is_blind)
    note_blind_reduction(machine, &instruction->modifiers);
  uint8_t old[MAX_ACCESS_BYTES];
  if (update->returns_value)
    memcpy(old, location.bytes, update->access.size);
  bool writes = compute_update(thread, location, update);
  if (!writes)
    update->access.type = ACCESS_READ;
  bool is_valid = check_modification(thread, location, &update->access, update->returns_value);
  if (!writes)
    update->access.type = ACCESS_UPDATE;
  if (is_valid && writes && !machine->probing)
    memcpy(location.bytes, update->bytes, update->access.size);
  if (is_valid && update->returns_value)
    write_result(thread, old);
}

void access_atomic(const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  unsigned address_position = ptx_get_address_position(instruction);
  Update update = {access_describe(instruction, ACCESS_UPDATE), address_position + 1,
                   .value_bytes = access_get_value_bytes(instruction)};
  update.access.written = update.bytes;
  update.access.is_blind = access_is_blind_reduction(lanes->frame->code, instruction);
  update.returns_value = instruction->opcode == PTX_OP_ATOM && !update.access.is_blind;
  LaneLocations locations;
  bool are_resolved = has_several_lanes(lanes->mask) &&
                      access_is_supported_size(update.access.size) &&
                      memory_find_lanes(lanes, instruction->modifiers.space,
                                        ptx_operand(instruction, address_position),
                                        (unsigned)update.access.size, &locations);
  FOR_EACH_LANE (lane, lanes->mask) {
    if (lanes->warp->machine->stopped)
      return;
    Thread thread = lanes_get_thread(lanes, lane);
    Location location;
    if (are_resolved)
      location = (Location){locations.region, locations.offsets[lane],
                            locations.region->bytes + locations.offsets[lane]};
    if (are_resolved || resolve_address(&thread, &location))
      update_in_thread(&thread, location, &update);
  }
}
