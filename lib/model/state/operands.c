#include "model/state/operands.h"

#include "model/state/vector_target.h"

LaneMask lanes_match_first(const Lanes *lanes, unsigned position) {
  const PtxValue *value = ptx_operand(lanes->instruction, position);
  uint32_t *registers = lanes->frame->registers;
  unsigned first = get_first_lane(lanes->mask);
  if (!has_several_lanes(lanes->mask) || (!ptx_is_register(value) && value->slot != PTX_SLOT_FRAME))
    return lanes->mask;
  if (register_is_predicate(value)) {
    LaneMask set = register_read_predicate(registers, value);
    return lanes->mask & (set >> first & 1 ? set : ~set);
  }
  const uint32_t *low = register_get_row(registers, value);
  const uint32_t *high = register_is_wide(value) ? low + LANE_COUNT : low;
  uint32_t difference = 0;
  for (unsigned lane = 0; lane < LANE_COUNT; lane++)
    difference |= (low[lane] ^ low[first]) | (high[lane] ^ high[first]);
  if (!difference)
    return lanes->mask;
  LaneMask equal = 0;
  FOR_EACH_LANE (lane, lanes->mask)
    equal |= (LaneMask)(low[lane] == low[first] && high[lane] == high[first]) << lane;
  return equal;
}

ALWAYS_INLINE void write_sequence(const Lanes *lanes, unsigned index, uint64_t first,
                                  uint32_t step) {
  uint64_t values[LANE_COUNT];
  for (unsigned lane = 0; lane < LANE_COUNT; lane++)
    values[lane] = first + (uint32_t)(lane * step);
  register_write_lanes(lanes->frame->registers, ptx_operand(lanes->instruction, 0) + index,
                       lanes->mask, values);
}

DEFINE_VECTORISED(lanes_write_sequence, write_sequence,
                  (const Lanes *lanes, unsigned index, uint64_t first, uint32_t step),
                  (lanes, index, first, step))

void lanes_broadcast_result(const Lanes *lanes, unsigned index, uint64_t bits) {
  if (index >= lanes->instruction->operands[0].count)
    return;
  const PtxValue *result = ptx_operand(lanes->instruction, 0) + index;
  if (register_is_predicate(result))
    register_write_predicate(lanes->frame->registers, result, lanes->mask, -(LaneMask)(bits & 1));
  else
    lanes_write_sequence(lanes, index, bits, 0);
}

void lanes_execute_each(const Lanes *lanes, ThreadHandler *handler) {
  FOR_EACH_LANE (lane, lanes->mask) {
    if (lanes->warp->machine->stopped)
      return;
    Thread thread = lanes_get_thread(lanes, lane);
    handler(&thread, lanes->instruction);
  }
}

void lanes_execute_by_operand(const Lanes *lanes, unsigned position, WarpHandler *handler) {
  for (Lanes rest = *lanes; rest.mask && !lanes->warp->machine->stopped;) {
    Lanes subset = lanes_select(&rest, lanes_match_first(&rest, position));
    rest.mask &= ~subset.mask;
    handler(&subset);
  }
}
