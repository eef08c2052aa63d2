#include "model/memory/access_log.h"

#include "model/state/vector_target.h"

#include <string.h>

static_assert(sizeof(LoggedAccess) == 32 && SHADOW_PAGE_BYTES == 1 << 12 && LINE_BYTES < 1 << 8);

static inline uint32_t get_bit_range(unsigned first, unsigned last) {
  return UINT32_MAX << first & UINT32_MAX >> (31 - last);
}

// False if the log has its maximum size. One that no barrier empties stays as small as the records.
[[gnu::noinline]] static bool grow_log(const Region *region, ShadowPage *page, BlockPool *pool) {
  enum { MIN_CAPACITY = 8, GROWTH_FACTOR = 4 };
  if (page->log_capacity >= (region->forgets_at_barriers ? 2048 : 128))
    return false;
  uint16_t capacity = (uint16_t)MAX(GROWTH_FACTOR * page->log_capacity, MIN_CAPACITY);
  LoggedAccess *log = pool_allocate(pool, capacity * sizeof *log);
  if (page->log) {
    memcpy(log, page->log, page->log_count * sizeof *log);
    pool_release(pool, page->log, page->log_capacity * sizeof *log);
  }
  page->log = log;
  page->log_capacity = capacity;
  return true;
}

// Adds an access to the page's sequence, or starts another with it. Lane 0 would be at `offset`.
static inline void extend_sequence(ShadowPage *page, uint32_t first_slot, int offset, int stride,
                                   const Access *access) {
  AccessSequence *sequence = &page->sequence;
  int end = offset + (int)access->size;
  int joint_begin = MIN(offset, sequence->begin), joint_end = MAX(end, sequence->end);
  // ld.global.nc also conflicts with a write of the same thread.
  if (sequence->first_slot == first_slot && sequence->stride == stride &&
      joint_end - joint_begin <= stride && !access->noncoherent) {
    sequence->begin = (int16_t)joint_begin;
    sequence->end = (int16_t)joint_end;
    return;
  }
  *sequence =
      (AccessSequence){page->logged, first_slot, (int16_t)stride, (int16_t)offset, (int16_t)end};
}

// Logs the lanes from `first` to `last`, whose accesses lie in one page. The first is at `start`.
ALWAYS_INLINE bool log_in_page(const Lanes *lanes, unsigned first, unsigned last, Region *region,
                               uint32_t start, uint32_t stride, const Access *access) {
  Warp *warp = lanes->warp;
  bool writes = access->type != ACCESS_READ;
  uint32_t page_offset = start % SHADOW_PAGE_BYTES;
  unsigned first_line = page_offset / LINE_BYTES;
  unsigned last_line = (page_offset + (last - first) * stride) / LINE_BYTES;
  uint32_t lines = get_bit_range(first_line, last_line);
  ShadowPage *page = region_get_page(region, start / SHADOW_PAGE_BYTES);
  if (lines & (page->recent_lines | page->retained_lines | page->chunk_lines))
    return false;
  extend_sequence(page, warp->first_slot, (int)page_offset - (int)(first * stride), (int)stride,
                  access);
  const LineUses *earlier = &page->sequence.earlier;
  if ((lines & (writes ? earlier->accessed : earlier->written)) ||
      (page->log_count == page->log_capacity && !grow_log(region, page, warp->machine->pool)))
    return false;
  page->logged.accessed |= lines;
  page->logged.written |= writes ? lines : 0;
  page->log[page->log_count++] =
      (LoggedAccess){{lanes->instruction, lanes->frame->call_line, warp->first_thread + first},
                     {warp->first_slot, warp->epoch, get_bit_range(first, last)},
                     page_offset & 0xfff,
                     stride & 0xff,
                     (unsigned)__builtin_ctzll(access->size) & 7,
                     access->element_bytes & 0xff,
                     writes};
  // As for the exact check, each run is a step.
  warp->steps += last_line - first_line + 1;
  return true;
}

[[gnu::noinline]] static LaneMask log_by_page(const Lanes *lanes, LaneMask mask,
                                              const LaneLocations *locations,
                                              const Access *access) {
  bool are_adjacent = !((mask + (mask & -mask)) & mask);
  uint32_t stride = locations->stride;
  for (LaneMask rest = are_adjacent ? mask : 0, part; rest; rest &= ~part) {
    unsigned first = get_first_lane(rest), last = WARP_SIZE - 1 - (unsigned)__builtin_clz(rest);
    uint32_t start = locations->offsets[first],
             room = SHADOW_PAGE_BYTES - start % SHADOW_PAGE_BYTES;
    if ((last - first) * stride >= room)
      last = first + (room - 1) / stride;
    part = get_bit_range(first, last);
    if (log_in_page(lanes, first, last, locations->region, start, stride, access))
      mask &= ~part;
  }
  return mask;
}

LaneMask access_log_add(const Lanes *lanes, LaneMask mask, const LaneLocations *locations,
                        const Access *access) {
  if (access->type != ACCESS_READ && !locations->stride)
    return mask;
  if (mask != ALL_LANES || (locations->begin ^ (locations->end - 1)) >= SHADOW_PAGE_BYTES)
    return log_by_page(lanes, mask, locations, access);
  return log_in_page(lanes, 0, WARP_SIZE - 1, locations->region, locations->begin,
                     locations->stride, access)
             ? 0
             : mask;
}
