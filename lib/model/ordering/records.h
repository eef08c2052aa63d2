// Accesses that have been made, kept to be compared with later ones.
#pragma once

#include "model/ordering/lane_order.h"

// Shadow state is kept for lines of this size.
enum { LINE_BYTES = 128 };

// Bit i stands for byte i of a line.
__extension__ typedef unsigned __int128 ByteMask;

// `size` is at least 1, and the range lies inside a line.
static inline ByteMask byte_mask_of_range(unsigned offset, unsigned size) {
  return ~(ByteMask)0 >> (LINE_BYTES - size) << offset;
}

static inline unsigned byte_mask_get_first(ByteMask mask) {
  return (uint64_t)mask ? (unsigned)__builtin_ctzll((uint64_t)mask)
                        : 64 + (unsigned)__builtin_ctzll((uint64_t)(mask >> 64));
}

static inline unsigned byte_mask_get_last(ByteMask mask) {
  return mask >> 64 ? 127 - (unsigned)__builtin_clzll((uint64_t)(mask >> 64))
                    : 63 - (unsigned)__builtin_clzll((uint64_t)mask);
}

// One access by one thread or agent.
typedef struct {
  Stamp stamp;
  Stamp observed; // stands for this write alone (see Access); epoch 0 if there is none
  Origin origin;
} Record;

// What one instruction of several lanes, or one agent, has accessed in one line.
typedef struct {
  ByteMask bytes;
  Origin origin; // of the first lane
  LaneStamp stamp;
  // With a stride of 0, every lane has accessed all of `bytes`. Otherwise lane i has accessed those
  // in [base + i * stride, base + (i + 1) * stride).
  int16_t base;
  uint16_t stride;
  Stamp observed;
} LaneRecord;

// Records in no order, of which only the latest of the same lanes and bytes matters. Starts as all
// zero.
typedef struct {
  LaneRecord *records;
  uint32_t count, capacity;
} RecordList;

// A record of what the actor does now, with no bytes.
static inline LaneRecord actor_create_record(const Actor *actor) {
  return (LaneRecord){.origin = actor->origin, .stamp = stamp_to_lanes(actor_get_stamp(actor))};
}

static inline Record record_select_lane(const LaneRecord *record, unsigned lane) {
  Origin origin = record->origin;
  origin.thread += lane - get_first_lane(record->stamp.lanes);
  return (Record){{record->stamp.first_slot + lane, record->stamp.epoch}, record->observed, origin};
}

// The bytes of the record that `lane` has accessed.
ByteMask record_get_lane_bytes(const LaneRecord *record, unsigned lane);

// Includes every lane of the record that has accessed one of `bytes`, which must overlap it.
static inline LaneMask record_find_lanes(const LaneRecord *record, ByteMask bytes) {
  if (!record->stride)
    return record->stamp.lanes;
  bytes &= record->bytes;
  unsigned first = (unsigned)((int)byte_mask_get_first(bytes) - record->base) / record->stride;
  unsigned last = (unsigned)((int)byte_mask_get_last(bytes) - record->base) / record->stride;
  return record->stamp.lanes & ALL_LANES << first & ALL_LANES >> (LANE_COUNT - 1 - last);
}

static inline bool record_has_same_lanes(const LaneRecord *a, const LaneRecord *b) {
  return a->stamp.first_slot == b->stamp.first_slot && a->stamp.lanes == b->stamp.lanes &&
         a->base == b->base && a->stride == b->stride;
}

// To observe a store is to observe only those earlier ones whose positions are in the same clock slot.
static inline bool record_has_same_chain(const LaneRecord *a, const LaneRecord *b) {
  return !a->observed.epoch || !b->observed.epoch || a->observed.slot == b->observed.slot;
}

// Whether whatever is ordered after `later` is also ordered after `earlier`, in all of its bytes.
static inline bool record_supersedes(const LaneRecord *later, const LaneRecord *earlier) {
  return record_has_same_lanes(later, earlier) && later->stamp.epoch >= earlier->stamp.epoch &&
         !(earlier->bytes & ~later->bytes) && record_has_same_chain(later, earlier);
}

// The slow path of record_list_add: drops superseded records, or else grows the list.
void record_list_make_room(RecordList *list, BlockPool *pool);

static inline void record_list_add(RecordList *list, BlockPool *pool, const LaneRecord *record) {
  LaneRecord *last = list->count ? &list->records[list->count - 1] : nullptr;
  if (last && record_has_same_lanes(record, last)) {
    if (record_supersedes(record, last)) {
      *last = *record;
      return;
    }
    if (last->stamp.epoch == record->stamp.epoch && !last->observed.epoch &&
        !record->observed.epoch && last->origin.instruction == record->origin.instruction &&
        last->origin.call_line == record->origin.call_line) {
      last->bytes |= record->bytes;
      return;
    }
  }
  if (list->count == list->capacity)
    record_list_make_room(list, pool);
  g_assert(list->records);
  list->records[list->count++] = *record;
}

void record_list_clear(RecordList *list, BlockPool *pool);

// Finds the first access that `view` does not know to have been executed, other than those under
// `own_slot`. Returns whether there is one.
bool record_list_find_unexecuted(const RecordList *list, const View *view, uint32_t own_slot,
                                 Origin *origin);
