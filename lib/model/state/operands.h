// The operands of the instruction that lanes, or one thread, are executing or are blocked in.
#pragma once

#include "model/state/machine.h"

static inline Thread lanes_get_thread(const Lanes *lanes, unsigned lane) {
  Warp *warp = lanes->warp;
  Origin origin = {lanes->instruction, lanes->frame->call_line, warp->first_thread + lane};
  return (Thread){{warp->machine, warp->cta, .origin = origin, .warp = warp},
                  warp,
                  lanes->frame,
                  warp->index * WARP_SIZE + lane,
                  lane};
}

static inline Thread lanes_get_first_thread(const Lanes *lanes) {
  return lanes_get_thread(lanes, get_first_lane(lanes->mask));
}

static inline Lanes thread_get_lanes(const Thread *thread) {
  return (Lanes){thread->warp, 1U << thread->lane, thread->actor.origin.instruction, thread->frame};
}

static inline Lanes lanes_select(const Lanes *lanes, LaneMask mask) {
  return (Lanes){lanes->warp, lanes->mask & mask, lanes->instruction, lanes->frame};
}

static inline uint64_t thread_read(const Thread *thread, const PtxValue *value) {
  return register_read_lane(thread->frame->registers, value, thread->lane);
}

static inline void thread_write(const Thread *thread, const PtxValue *value, uint64_t bits) {
  register_write_lane(thread->frame->registers, value, thread->lane, bits);
}

// The first value of the operand at `position`.
static inline uint64_t thread_read_operand(const Thread *thread, unsigned position) {
  return thread_read(thread, ptx_operand(thread->actor.origin.instruction, position));
}

// Writes the `index`th value of the operand at `position`, if it has so many.
static inline void thread_write_result(const Thread *thread, unsigned position, unsigned index,
                                       uint64_t bits) {
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  if (index < instruction->operands[position].count)
    thread_write(thread, ptx_operand(instruction, position) + index, bits);
}

// The first value of the operand at `position`, in the first lane.
static inline uint64_t lanes_read_first(const Lanes *lanes, unsigned position) {
  return register_read_lane(lanes->frame->registers, ptx_operand(lanes->instruction, position),
                            get_first_lane(lanes->mask));
}

// The lanes in which the operand at `position` has the same value as in the first.
LaneMask lanes_match_first(const Lanes *lanes, unsigned position);

// Writes `first + lane * step` to the `index`th value of operand 0 in every lane.
void lanes_write_sequence(const Lanes *lanes, unsigned index, uint64_t first, uint32_t step);

// Writes `bits` to the `index`th value of operand 0 in every lane, if it has so many values.
void lanes_broadcast_result(const Lanes *lanes, unsigned index, uint64_t bits);

// Calls `handler` for one lane after another, until the machine stops.
void lanes_execute_each(const Lanes *lanes, ThreadHandler *handler);

// Calls `handler` for each subset of `lanes` that agrees on the operand at `position`.
void lanes_execute_by_operand(const Lanes *lanes, unsigned position, WarpHandler *handler);
