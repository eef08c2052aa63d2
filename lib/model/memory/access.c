#include "model/memory/access.h"

#include "model/memory/mbarrier_object.h"
#include "model/memory/names.h"
#include "model/memory/peer.h"
#include "model/memory/poison_marks.h"
#include "model/memory/shadow.h"
#include "model/state/frame.h"
#include "model/state/observer.h"
#include "model/state/report.h"
#include "model/state/vector_target.h"

#include <inttypes.h>
#include <string.h>

bool memory_find(const Actor *actor, PtxSpace space, uint64_t address, uint64_t size,
                 Location *location) {
  uint64_t generic = memory_to_generic(actor->cta, space, address);
  if (is_local_address(generic)) {
    uint64_t local = generic - LOCAL_WINDOW;
    *location = (Location){nullptr, local_strip_tags(local) - LOCAL_FIRST_ADDRESS, nullptr};
    if (!actor->kind && (space == PTX_SPACE_LOCAL || space == PTX_SPACE_GENERIC))
      location->bytes = local_resolve(actor->warp, ((const Thread *)actor)->frame,
                                      actor->origin.thread % WARP_SIZE, local, size);
    return location->bytes != nullptr;
  }
  Region *region = memory_find_window(actor, generic);
  if (!region || !region_is_in_space(region, actor->cta, space))
    return false;
  uint64_t offset = generic - region->address;
  if (!region_holds(region, actor->machine, offset, size)) {
    offset -= RESERVED_SHARED_ADDRESS;
    if (!region->cta || offset > RESERVED_SHARED_BYTES || size > RESERVED_SHARED_BYTES - offset)
      return false;
  }
  *location = (Location){region, offset, region->bytes + offset};
  return true;
}

bool memory_resolve(const Actor *actor, PtxSpace space, uint64_t address, uint64_t size,
                    const char *rule, Location *location) {
  if (memory_find(actor, space, address, size, location))
    return true;
  g_autoptr(GString) where = g_string_new(nullptr);
  describe_bad_address(where, actor, space, address);
  report_undefined(actor, rule ? rule : "memory.out-of-bounds", "accesses %" PRIu64 " bytes %s",
                   size, where->str);
  return false;
}

bool memory_resolve_aligned(const Actor *actor, PtxSpace space, uint64_t address, uint64_t size,
                            Location *location) {
  if (!memory_resolve(actor, space, address, size, nullptr, location))
    return false;
  if ((address & (size - 1)) == 0)
    return true;
  g_autoptr(GString) where = g_string_new(nullptr);
  describe_location(where, *location);
  report_undefined(actor, "memory.natural-alignment",
                   "accesses %" PRIu64 " bytes at %s, which is not a multiple of %" PRIu64, size,
                   where->str, size);
  return false;
}

bool memory_check_variable(const Thread *thread, const PtxValue *address, Location location) {
  const PtxValue *base = thread->frame->code->slots[address->slot].variable_base;
  if (!base || !location.region || region_is_in_variable(location.region, base, location.offset))
    return true;
  g_autoptr(GString) where = g_string_new(nullptr);
  describe_location(where, location);
  g_string_append(where, " through an index into ");
  location.offset = region_get_symbol_offset(location.region, base);
  describe_location(where, location);
  report_undefined(&thread->actor, "memory.out-of-bounds", "accesses %s", where->str);
  return false;
}

static bool is_read_only(const Region *region) {
  return region->space == PTX_SPACE_CONST || region->space == PTX_SPACE_PARAM;
}

static ModelAccess describe_model_access(const Actor *actor, const Access *access) {
  return (ModelAccess){.size = access->size,
                       .launch_number = actor->cta->grid->shape->launch_number,
                       .instruction = actor->origin.instruction,
                       .reads = access->type != ACCESS_WRITE,
                       .writes = access->type != ACCESS_READ,
                       .is_strong = access->scope >= PTX_SCOPE_GPU,
                       .is_blind = access->is_blind};
}

static bool is_access_observed(const Machine *machine, const Region *region) {
  return G_UNLIKELY(machine->options.observe_access) && !machine->probing &&
         (region->space == PTX_SPACE_GLOBAL || region->space == PTX_SPACE_CONST);
}

void memory_observe_access(const Actor *actor, Location location, const Access *access) {
  if (!is_access_observed(actor->machine, location.region) || !access->size)
    return;
  ModelAccess observed = describe_model_access(actor, access);
  observed.address = location.region->address + location.offset;
  actor->machine->options.observe_access(actor->machine->options.access_data, &observed);
}

// Makes one call for each run of lanes whose accesses are adjacent or equal.
static void observe_lanes(const Actor *actor, LaneMask mask, const LaneLocations *locations,
                          const Access *access) {
  const ModelOptions *options = &actor->machine->options;
  ModelAccess run = describe_model_access(actor, access);
  run.lane_bytes = (unsigned)access->size;
  run.size = 0;
  FOR_EACH_LANE (lane, mask) {
    ModelAddress address = locations->region->address + locations->offsets[lane];
    if (run.size && address - run.address <= run.size) {
      run.size = MAX(run.size, address - run.address + access->size);
      continue;
    }
    if (run.size)
      options->observe_access(options->access_data, &run);
    run.address = address;
    run.size = access->size;
  }
  if (run.size)
    options->observe_access(options->access_data, &run);
}

// A word that has just been stored is read back much sooner by a load of the same size.
static bool bytes_differ(const void *a, const void *b, uint64_t size) {
  return size == sizeof(uint32_t) ? memcmp(a, b, sizeof(uint32_t)) != 0 : memcmp(a, b, size) != 0;
}

bool memory_access(const Actor *actor, Location location, const Access *access) {
  Machine *machine = actor->machine;
  Region *region = location.region;
  if (!region) {
    if (access->type == ACCESS_WRITE)
      memset(location_get_marks(actor, location), 0, access->size);
    return true;
  }
  memory_observe_access(actor, location, access);
  if (is_read_only(region)) {
    if (access->type != ACCESS_READ)
      report_undefined(actor, "memory.read-only", "writes to %s", region->allocation->name);
    return access->type == ACCESS_READ;
  }
  bool changes = access->type != ACCESS_READ &&
                 (!access->written || bytes_differ(access->written, location.bytes, access->size));
  if (machine->probing) {
    machine->stopped |= changes;
    return !changes;
  }
  NOTIFY_OBSERVER(OBSERVED_ACCESS, actor, .location = location, .access = access);
  machine->steps += 1 + access->size / BYTES_PER_STEP;
  machine->depends_on_timing |= location_is_reserved(location);
  if (changes)
    actor_note_change(actor);
  if (region->cta && (!peer_check_access(actor, region->cta, access) ||
                      !mbarrier_check_plain_access(actor, location, access->size)))
    return false;
  if (!region->cta && access->type != ACCESS_READ)
    image_prepare_write(region->image_memory, location.offset, access->size);
  if (G_UNLIKELY(region_is_uninitialized(region)))
    region_touch_bytes(region, location.offset, access->size, access->type != ACCESS_WRITE);
  if (access->type == ACCESS_WRITE)
    region_fill_marks(region, location.offset, access->size, 0);
  return shadow_access(actor, location, access, changes);
}

// Whether the range is valid, and lies in the variable that `base`, which may be nullptr, starts.
ALWAYS_INLINE bool is_valid_range(const Region *region, const Machine *machine,
                                  const PtxValue *base, uint32_t offset, uint64_t size) {
  if (base && region->cta && base->slot == PTX_SLOT_SHARED_BASE) {
    const GridShape *shape = region->cta->grid->shape;
    uint64_t start = SHARED_FIRST_OFFSET + base->constant;
    if (start <= offset && start < shape->dynamic_shared_offset &&
        offset + size <= shape->variable_ends[start])
      return true;
  }
  return region_holds(region, machine, offset, size) &&
         (!base || region_is_in_variable(region, base, offset));
}

// Whether `low` rises by `stride` from each lane to the next, and `high` is the same in all.
ALWAYS_INLINE bool is_affine(const uint32_t *low, const uint32_t *high, uint32_t stride) {
  uint32_t difference = 0;
  for (unsigned lane = 0; lane < WARP_SIZE; lane++)
    difference |= (low[lane] ^ (low[0] + lane * stride)) | (high[lane] ^ high[0]);
  return !difference;
}

ALWAYS_INLINE bool find_lanes(const Lanes *lanes, PtxSpace space, const PtxValue *address,
                              unsigned size, LaneLocations *restrict locations) {
  uint32_t *registers = lanes->frame->registers;
  Thread first = lanes_get_first_thread(lanes);
  uint64_t generic = memory_to_generic(first.actor.cta, space, thread_read(&first, address));
  Region *region = memory_find_window(&first.actor, generic);
  if (!region || !region_is_in_space(region, first.actor.cta, space) ||
      address->mask < UINT32_MAX || generic - region->address >= region->size)
    return false;
  // Each lane's offset is that of the first plus the difference of their registers. No region has
  // 2^32 bytes, so a sum that wraps is out of bounds.
  static_assert(MODEL_MAX_ALLOCATION_BYTES <= UINT32_MAX / 2 + 1);
  const uint32_t *low = register_get_row(registers, address);
  bool has_high = register_is_wide(address) && !is_shared_space(space);
  const uint32_t *high = has_high ? low + LANE_COUNT : registers;
  uint32_t first_offset = (uint32_t)(generic - region->address);
  uint32_t bias = first_offset - low[first.lane], first_high = high[first.lane];
  uint32_t *restrict offsets = locations->offsets, stride = low[1] - low[0];
  uint32_t min_offset = first_offset, max_offset = first_offset + (WARP_SIZE - 1) * stride;
  uint32_t all_bits = first_offset | stride, high_difference = 0;
  locations->is_affine =
      lanes->mask == ALL_LANES && stride <= LINE_BYTES && is_affine(low, high, stride);
  if (locations->is_affine) {
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
      offsets[lane] = low[lane] + bias;
  } else {
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
      uint32_t selected = -(uint32_t)((lanes->mask & LANE_BITS[lane]) != 0);
      offsets[lane] = ((low[lane] + bias) & selected) | (first_offset & ~selected);
      high_difference |= (high[lane] ^ first_high) & selected;
    }
    max_offset = all_bits = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
      min_offset = MIN(min_offset, offsets[lane]);
      max_offset = MAX(max_offset, offsets[lane]);
      all_bits |= offsets[lane];
    }
  }
  // A register that wraps between two lanes makes their addresses differ by 2^32 more.
  bool wraps = !is_shared_space(space) && min_offset - bias > max_offset - bias;
  uint64_t span = (uint64_t)max_offset - min_offset + size;
  if (high_difference || wraps || (all_bits & (size - 1)) ||
      !is_valid_range(region, first.actor.machine,
                      lanes->frame->code->slots[address->slot].variable_base, min_offset, span))
    return false;
  locations->region = region;
  locations->stride = stride;
  locations->begin = min_offset;
  locations->end = max_offset + size;
  return true;
}

VECTOR_TARGET static bool find_lanes_with_vectors(const Lanes *lanes, PtxSpace space,
                                                  const PtxValue *address, unsigned size,
                                                  LaneLocations *locations) {
  return find_lanes(lanes, space, address, size, locations);
}

bool memory_find_lanes(const Lanes *lanes, PtxSpace space, const PtxValue *address, unsigned size,
                       LaneLocations *locations) {
  return HOST_HAS_VECTOR_TARGET ? find_lanes_with_vectors(lanes, space, address, size, locations)
                                : find_lanes(lanes, space, address, size, locations);
}

static bool touches_mbarrier(const Cta *cta, LaneMask mask, const LaneLocations *locations,
                             unsigned size) {
  if (locations->begin >= cta->mbarrier_end || locations->end <= cta->mbarrier_begin)
    return false;
  FOR_EACH_LANE (lane, mask)
    if (cta_find_live_mbarrier(cta, locations->offsets[lane], size))
      return true;
  return false;
}

// The next warp of the CTA usually accesses the bytes that follow.
static inline void prefetch_following_bytes(const LaneLocations *locations) {
  const Region *region = locations->region;
  if (locations->end + LINE_BYTES > region->size)
    return;
  __builtin_prefetch(region->bytes + locations->end + LINE_BYTES / 2 - 1);
  __builtin_prefetch(region->bytes + locations->end + LINE_BYTES - 1);
}

static void clear_marks(LaneMask mask, const LaneLocations *locations, unsigned size) {
  if (mask == ALL_LANES && locations->is_affine && locations->stride == size)
    region_fill_marks(locations->region, locations->begin, locations->end - locations->begin, 0);
  else
    region_clear_lane_marks(locations->region, mask, locations->offsets, size);
}

// Returns whether the accesses need no check but that of the shadow state, and if so prepares them.
ALWAYS_INLINE bool prepare_fast_path(const Machine *machine, const Cta *cta, LaneMask mask,
                                     const LaneLocations *locations, const Access *access) {
  Region *region = locations->region;
  if (machine->probing || is_observed(machine) || region->original)
    return false;
  // Provenance compares each lane's store with the one before it, so they must come in order.
  if (access->type == ACCESS_WRITE && machine_tracks_provenance(machine))
    return false;
  if (access->type == ACCESS_WRITE && region->poisoned_byte_count)
    clear_marks(mask, locations, (unsigned)access->size);
  if (region->cta)
    return region->cta == cta && locations->begin >= SHARED_FIRST_OFFSET &&
           !touches_mbarrier(cta, mask, locations, (unsigned)access->size);
  FOR_EACH_LANE (lane, region_is_uninitialized(region) ? mask : 0)
    region_touch_bytes(region, locations->offsets[lane], access->size, access->type == ACCESS_READ);
  if (locations->is_affine)
    prefetch_following_bytes(locations);
  if (access->type == ACCESS_READ)
    return true;
  if (locations->end - locations->begin <= IMAGE_PAGE_BYTES)
    image_prepare_write(region->image_memory, locations->begin, locations->end - locations->begin);
  else
    FOR_EACH_LANE (lane, mask)
      image_prepare_write(region->image_memory, locations->offsets[lane], access->size);
  return true;
}

LaneMask memory_access_lanes(const Lanes *lanes, const LaneLocations *locations,
                             const Access *access) {
  if (is_access_observed(lanes->warp->machine, locations->region)) {
    Thread first = lanes_get_first_thread(lanes);
    observe_lanes(&first.actor, lanes->mask, locations, access);
  }
  if (is_read_only(locations->region))
    return access->type == ACCESS_READ ? 0 : lanes->mask;
  if (!prepare_fast_path(lanes->warp->machine, lanes->warp->cta, lanes->mask, locations, access))
    return lanes->mask;
  return shadow_access_lanes(lanes, locations, access);
}

LaneMask memory_access_agent_lanes(const Actor *actor, LaneMask mask,
                                   const LaneLocations *locations, const Access *access) {
  if (is_access_observed(actor->machine, locations->region))
    observe_lanes(actor, mask, locations, access);
  if (is_read_only(locations->region) ||
      !prepare_fast_path(actor->machine, actor->cta, mask, locations, access))
    return mask;
  return shadow_access_agent_lanes(actor, mask, locations->region, locations->offsets, access);
}
