#include "model/memory/shadow_page.h"

#include "model/memory/runs.h"

ByteMask chunk_set_get_bytes(const ChunkSet *set, unsigned line_index) {
  if (set->by_line[line_index] == UINT8_MAX)
    return ~(ByteMask)0;
  ByteMask bytes = 0;
  FOR_EACH_LANE (chunk, set->by_line[line_index])
    bytes |= byte_mask_of_range(chunk * CHUNK_BYTES, CHUNK_BYTES);
  return bytes;
}

void page_visit_logged_runs(const ShadowPage *page, LoggedRunVisitor *visit, void *data) {
  for (unsigned i = 0; i < page->log_count; i++) {
    const LoggedAccess *logged = &page->log[i];
    unsigned first = get_first_lane(logged->stamp.lanes);
    uint32_t offsets[WARP_SIZE], stride = logged->stride, base = logged->offset - first * stride;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
      offsets[lane] = base + lane * stride;
    RunSplitter splitter = {offsets, 1U << logged->size_log2,  !logged->writes, base,
                            stride,  .affine_lanes = ALL_LANES};
    LaneRecord record = {.origin = logged->origin, .stamp = logged->stamp};
    for (LaneMask rest = logged->stamp.lanes; rest; rest &= ~record.stamp.lanes) {
      unsigned lane = get_first_lane(rest);
      splitter_take_run(&splitter, rest, &record);
      record.origin.thread = logged->origin.thread + lane - first;
      visit(data, logged, offsets[lane] / LINE_BYTES, &record);
    }
  }
}
