#include "model/memory/poison_marks.h"

#include "model/memory/names.h"
#include "model/memory/region.h"

#include <string.h>

static inline uint64_t load_marks(const PoisonMark *marks, size_t size) {
  uint64_t word = 0;
  memcpy(&word, marks, size);
  return word;
}

static inline uint64_t merge_lanes(const PoisonMark *marks, LaneMask mask, const uint32_t *offsets,
                                   size_t size) {
  uint64_t merged = 0;
  if (mask == ALL_LANES) {
#pragma GCC unroll 32
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
      merged |= load_marks(marks + offsets[lane], size);
  } else {
    FOR_EACH_LANE (lane, mask)
      merged |= load_marks(marks + offsets[lane], size);
  }
  return merged;
}

bool poison_test_lanes(const PoisonMark *marks, LaneMask mask, const uint32_t offsets[WARP_SIZE],
                       unsigned size) {
  // A constant size makes each copy one load.
  switch (size) {
  case 1:
    return merge_lanes(marks, mask, offsets, 1) != 0;
  case 2:
    return merge_lanes(marks, mask, offsets, 2) != 0;
  case 4:
    return merge_lanes(marks, mask, offsets, 4) != 0;
  default:
    for (unsigned done = 0; done < size; done += 8)
      if (merge_lanes(marks + done, mask, offsets, 8))
        return true;
    return false;
  }
}

static uint64_t count_set_marks(const PoisonMark *marks, uint64_t size) {
  enum { BLOCK_BYTES = 64 };
  uint64_t count = 0, done = 0;
  // A loop of constant length is vectorized.
  for (; done + BLOCK_BYTES <= size; done += BLOCK_BYTES) {
    uint8_t block_count = 0;
    for (size_t i = 0; i < BLOCK_BYTES; i++)
      block_count = (uint8_t)(block_count + (marks[done + i] != 0));
    count += block_count;
  }
  for (; done < size; done++)
    count += marks[done] != 0;
  return count;
}

void region_fill_marks(Region *region, uint64_t offset, uint64_t size, PoisonMark mark) {
  Region *owner = region->original ? region->original : region;
  if (!size || (!mark && !owner->poisoned_byte_count))
    return;
  if (!owner->marks)
    owner->marks = g_malloc0(owner->size);
  uint64_t replaced_count = count_set_marks(owner->marks + offset, size);
  if (mark || replaced_count)
    memset(owner->marks + offset, mark, size);
  owner->poisoned_byte_count += (mark ? size : 0) - replaced_count;
}

void region_clear_lane_marks(Region *region, LaneMask mask, const uint32_t offsets[WARP_SIZE],
                             unsigned size) {
  if (!poison_test_lanes(region->marks, mask, offsets, size))
    return;
  FOR_EACH_LANE (lane, mask) {
    PoisonMark *marks = region->marks + offsets[lane];
    // The first store to a word of shared memory is frequent.
    if (size == 4 && load_marks(marks, 4) == POISON_UNWRITTEN * UINT64_C(0x01010101)) {
      memset(marks, 0, 4);
      region->poisoned_byte_count -= 4;
    } else {
      region_fill_marks(region, offsets[lane], size, 0);
    }
  }
}

void region_touch_bytes(Region *region, uint64_t offset, uint64_t size, bool reads) {
  Region *owner = region->original ? region->original : region;
  if (!owner->is_touched)
    owner->is_touched = g_new0(bool, owner->size);
  for (uint64_t i = offset; reads && i < offset + size; i++)
    if (!owner->is_touched[i])
      region_fill_marks(owner, i, 1, POISON_UNWRITTEN);
  memset(owner->is_touched + offset, true, size);
}

PoisonMark poison_resolve_source(const Actor *actor, Location location, PoisonMark mark) {
  if (mark != POISON_UNWRITTEN)
    return mark;
  mark = poison_find_source(actor->machine, actor->origin);
  if (mark)
    return mark;
  g_autoptr(GString) description = g_string_new("reads ");
  describe_location(description, location);
  g_string_append(description, ", which is uninitialized");
  return poison_add_source(actor->machine, actor->origin, false, description->str);
}

bool location_is_result(const Machine *machine, Location location) {
  const Region *region = location.region;
  return region && region->space == PTX_SPACE_GLOBAL && !region_is_heap(region, machine);
}

void poison_store_marks(const Actor *actor, Location location, const PoisonMark *marks,
                        uint64_t size) {
  if (!location.region) {
    memcpy(location_get_marks(actor, location), marks, size);
    return;
  }
  bool is_result = location_is_result(actor->machine, location);
  for (uint64_t begin = 0, end = 0; begin < size; begin = end) {
    PoisonMark mark = marks[begin];
    while (end < size && marks[end] == mark)
      end++;
    if (!mark)
      continue;
    region_fill_marks(location.region, location.offset + begin, end - begin, mark);
    if (is_result)
      poison_note_result(actor, mark);
  }
}

void poison_copy_marks(const Actor *actor, Location destination, Location source,
                       const PoisonMark *marks, uint64_t size) {
  PoisonMark any = 0;
  for (uint64_t i = 0; marks && i < size; i++)
    any |= marks[i];
  if (!any)
    return;
  PoisonMark resolved = memchr(marks, POISON_UNWRITTEN, size)
                            ? poison_resolve_source(actor, source, POISON_UNWRITTEN)
                            : 0;
  g_autofree PoisonMark *copy = g_malloc(size);
  for (uint64_t i = 0; i < size; i++)
    copy[i] = marks[i] == POISON_UNWRITTEN ? resolved : marks[i];
  poison_store_marks(actor, destination, copy, size);
}
