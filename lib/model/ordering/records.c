#include "model/ordering/records.h"

#include <string.h>

ByteMask record_get_lane_bytes(const LaneRecord *record, unsigned lane) {
  if (!record->stride)
    return record->bytes;
  unsigned first = (unsigned)(record->base + (int)(lane * record->stride));
  g_assert(first < LINE_BYTES);
  return record->bytes & byte_mask_of_range(first, MIN(record->stride, LINE_BYTES - first));
}

static uint64_t hash_record(const LaneRecord *record) {
  uint64_t lanes = (uint64_t)record->stamp.first_slot << 32 | record->stamp.lanes;
  return scramble(scramble(lanes + (uint64_t)record->bytes) ^ (uint64_t)(record->bytes >> 64));
}

static bool has_same_key(const LaneRecord *a, const LaneRecord *b) {
  return a->bytes == b->bytes && record_has_same_lanes(a, b) && record_has_same_chain(a, b);
}

// Keeps the latest of the records that have the same key.
static void drop_superseded(RecordList *list, BlockPool *pool) {
  uint32_t table_size = 2 * list->capacity, kept_count = 0;
  size_t table_bytes = table_size * sizeof(uint32_t);
  uint32_t *numbers = memset(pool_allocate(pool, table_bytes), 0, table_bytes);
  for (uint32_t i = 0; i < list->count; i++) {
    const LaneRecord *record = &list->records[i];
    uint32_t index = (uint32_t)hash_record(record) & (table_size - 1);
    while (numbers[index] && !has_same_key(&list->records[numbers[index] - 1], record))
      index = (index + 1) & (table_size - 1);
    if (!numbers[index])
      numbers[index] = ++kept_count;
    else if (list->records[numbers[index] - 1].stamp.epoch > record->stamp.epoch)
      continue;
    list->records[numbers[index] - 1] = *record;
  }
  list->count = kept_count;
  pool_release(pool, numbers, table_bytes);
}

void record_list_make_room(RecordList *list, BlockPool *pool) {
  enum { MIN_CAPACITY_TO_COMPACT = 16 };
  if (list->capacity >= MIN_CAPACITY_TO_COMPACT)
    drop_superseded(list, pool);
  if (list->capacity && list->count <= list->capacity / 2)
    return;
  RecordList grown = {.count = list->count, .capacity = MAX(2 * list->capacity, 1)};
  grown.records = pool_allocate(pool, grown.capacity * sizeof(LaneRecord));
  if (list->count)
    memcpy(grown.records, list->records, list->count * sizeof(LaneRecord));
  record_list_clear(list, pool);
  *list = grown;
}

void record_list_clear(RecordList *list, BlockPool *pool) {
  if (list->capacity)
    pool_release(pool, list->records, list->capacity * sizeof(LaneRecord));
  *list = (RecordList){};
}

bool record_list_find_unexecuted(const RecordList *list, const View *view, uint32_t own_slot,
                                 Origin *origin) {
  for (uint32_t i = 0; i < list->count; i++) {
    const LaneRecord *record = &list->records[i];
    if (record->observed.epoch && view_covers_executed(view, record->observed))
      continue;
    FOR_EACH_LANE (lane, view_find_unexecuted(view, record->stamp)) {
      if (record->stamp.first_slot + lane != own_slot) {
        *origin = record_select_lane(record, lane).origin;
        return true;
      }
    }
  }
  return false;
}
