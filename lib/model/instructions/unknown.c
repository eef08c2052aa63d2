#include "model/instructions/unknown.h"

#include "model/instructions/access/load_store.h"
#include "model/memory/access.h"
#include "model/state/operands.h"

#include <string.h>

Origin *warp_get_unknown_origins(Warp *warp) {
  static const AttachmentKind kind = {.size = sizeof(Origin[WARP_SIZE])};
  return attachment_get(&warp->attachments, &kind);
}

void unknown_set_results(const Lanes *lanes, LaneMask unknown) {
  if (!unknown && !lanes->frame->unknown_lanes)
    return;
  for (unsigned i = 0; i < lanes->instruction->written_count; i++)
    frame_set_unknown_lanes(lanes->warp, lanes->frame, &lanes->instruction->values[i], lanes->mask,
                            unknown);
}

LaneMask unknown_find_sources(const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  LaneMask unknown = 0;
  for (unsigned i = instruction->written_count; i < instruction->value_count; i++)
    unknown |= frame_get_unknown_lanes(lanes->frame, &instruction->values[i]);
  return unknown & lanes->mask;
}

static LaneMask find_unknown_operand(const Lanes *lanes, unsigned position) {
  return lanes->mask &
         frame_get_unknown_lanes(lanes->frame, ptx_operand(lanes->instruction, position));
}

static LaneMask find_unknown_result(const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  const uint32_t *registers = lanes->frame->registers;
  LaneMask unknown = unknown_find_sources(lanes);
  if (unknown && instruction->opcode == PTX_OP_SELP) {
    LaneMask selects_first = register_read_predicate(registers, ptx_operand(instruction, 3));
    return find_unknown_operand(lanes, 3) | (find_unknown_operand(lanes, 1) & selects_first) |
           (find_unknown_operand(lanes, 2) & ~selects_first);
  }
  if (instruction->opcode != PTX_OP_AND && instruction->opcode != PTX_OP_OR)
    return unknown;
  // A known false decides an `and`, and a known true an `or`.
  uint64_t deciding = instruction->opcode == PTX_OP_AND ? 0 : instruction->values[0].mask;
  for (unsigned position = 1; position <= 2; position++)
    FOR_EACH_LANE (lane, unknown & ~find_unknown_operand(lanes, position))
      if (register_read_lane(registers, ptx_operand(instruction, position), lane) == deciding)
        unknown &= ~(1U << lane);
  return unknown;
}

static void propagate_arithmetic(const Lanes *lanes) {
  static const PtxValue carry = {.slot = PTX_SLOT_CARRY};
  LaneMask unknown = find_unknown_result(lanes);
  if (ptx_has_flag(lanes->instruction, PTX_FLAG_CARRY_IN))
    unknown |= frame_get_unknown_lanes(lanes->frame, &carry);
  if (ptx_has_flag(lanes->instruction, PTX_FLAG_CARRY_OUT))
    frame_set_unknown_lanes(lanes->warp, lanes->frame, &carry, lanes->mask, unknown);
  unknown_set_results(lanes, unknown);
}

// False unless the thread's load or store is to local memory.
static bool propagate_through_stack(const Thread *thread, const PtxInstruction *instruction) {
  unsigned address = ptx_get_address_position(instruction), data = 1 - address;
  Location location;
  if (!memory_find(&thread->actor, instruction->modifiers.space,
                   thread_read_operand(thread, address), ptx_get_access_size(instruction),
                   &location) ||
      location.region)
    return false;
  unsigned size = access_get_value_bytes(instruction);
  bool *flags = local_get_unknown_flags(&thread->warp->local, location.bytes);
  for (unsigned i = 0; i < instruction->operands[data].count; i++, flags += size) {
    const PtxValue *value = ptx_operand(instruction, data) + i;
    if (instruction->opcode == PTX_OP_LD)
      frame_set_unknown_lanes(thread->warp, thread->frame, value, 1U << thread->lane,
                              memchr(flags, true, size) ? ALL_LANES : 0);
    else
      memset(flags, (frame_get_unknown_lanes(thread->frame, value) >> thread->lane & 1) != 0, size);
  }
  return true;
}

// Returns the lanes whose access is not to local memory.
static LaneMask propagate_access(const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  PtxSpace space = instruction->modifiers.space;
  LaneMask remaining = lanes->mask;
  if ((space != PTX_SPACE_LOCAL && space != PTX_SPACE_GENERIC) || !lanes->warp->local.bytes)
    return remaining;
  FOR_EACH_LANE (lane, lanes->mask &
                           ~find_unknown_operand(lanes, ptx_get_address_position(instruction))) {
    Thread thread = lanes_get_thread(lanes, lane);
    if (propagate_through_stack(&thread, instruction))
      remaining &= ~(1U << lane);
  }
  return remaining;
}

LaneMask unknown_propagate(const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  PtxOpcode opcode = instruction->opcode;
  if (ptx_is_arithmetic(opcode) || opcode == PTX_OP_CVTA || opcode == PTX_OP_CVTA_TO) {
    propagate_arithmetic(lanes);
    return 0;
  }
  // Calls and shuffles carry the marks along with the values.
  if (opcode == PTX_OP_CALL)
    return instruction->call->callee ? 0 : find_unknown_operand(lanes, 0);
  if (opcode == PTX_OP_SHFL)
    return find_unknown_operand(lanes, 2) | find_unknown_operand(lanes, 3) |
           find_unknown_operand(lanes, 4);
  Lanes rest = *lanes;
  if (opcode == PTX_OP_LD || opcode == PTX_OP_ST)
    rest.mask = propagate_access(lanes);
  LaneMask dependent = opcode == PTX_OP_NANOSLEEP ? 0 : unknown_find_sources(&rest);
  unknown_set_results(&rest, 0);
  return dependent;
}
