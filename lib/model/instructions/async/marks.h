// The last thing that happened to each value of a warp, for the rules on a wgmma's registers.
#pragma once

#include "model/state/machine.h"

#include <string.h>

// Weakest first.
typedef enum {
  TOUCH_NONE,
  TOUCH_MOVABLE, // a constant, a conversion or a read, which a compiler may move past a fence
  TOUCH_COMPUTED,
  TOUCH_ACCUMULATED, // the result of a wgmma
} Touch;

typedef struct {
  const PtxInstruction *instruction;
  uint32_t epoch; // of the last wgmma that uses the value, or 0
  // How many the warp had passed when the value was touched, modulo FENCE_COUNT_MASK + 1.
  uint32_t fence_count : 30;
  uint32_t touch : 2; // a Touch
} Mark;

constexpr uint32_t FENCE_COUNT_MASK = (1U << 30) - 1;
static_assert(sizeof(Mark) == 16, "a mark is passed in two registers");

// The marks of one register, or of one word of local memory, in all lanes. Starts as all zero.
typedef struct {
  Mark common;
  LaneMask other_lanes; // do not have `common`
  Mark *others;         // by lane, or nullptr
} LaneMarks;

// Starts as all zero.
typedef struct {
  LaneMarks *items;
  size_t count;
} MarkArray;

// The slow paths of the functions below.
void mark_array_grow(MarkArray *array, size_t count);
void marks_set_some(LaneMarks *marks, LaneMask lanes, Mark mark);
LaneMask marks_match_other(const LaneMarks *marks, LaneMask lanes);

// Makes room for `count` items, which moves them.
static inline LaneMarks *mark_array_reserve(MarkArray *array, size_t count) {
  if (count > array->count)
    mark_array_grow(array, count);
  return array->items;
}

void mark_array_clear(void *data);

// The mark of the first of `lanes`.
static inline Mark marks_get(const LaneMarks *marks, LaneMask lanes) {
  unsigned lane = get_first_lane(lanes);
  return marks->other_lanes >> lane & 1 ? marks->others[lane] : marks->common;
}

// Some of `lanes`, the first among them, that all have the same mark.
static inline LaneMask marks_match_first(const LaneMarks *marks, LaneMask lanes) {
  if (marks->other_lanes >> get_first_lane(lanes) & 1)
    return marks_match_other(marks, lanes);
  return lanes & ~marks->other_lanes;
}

static inline bool marks_are_uniform_and_equal(const LaneMarks *a, const LaneMarks *b) {
  return !(a->other_lanes | b->other_lanes) && memcmp(&a->common, &b->common, sizeof(Mark)) == 0;
}

static inline void marks_set(LaneMarks *marks, LaneMask lanes, Mark mark) {
  if (lanes != ALL_LANES) {
    marks_set_some(marks, lanes, mark);
    return;
  }
  // An assignment would store each bit field on its own.
  memcpy(&marks->common, &mark, sizeof mark);
  marks->other_lanes = 0;
}

void marks_copy(LaneMarks *to, const LaneMarks *from, LaneMask lanes);
