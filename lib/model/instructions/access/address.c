#include "model/instructions/access/address.h"

#include "model/instructions/arithmetic/arithmetic.h"
#include "model/memory/region.h"
#include "model/state/operands.h"
#include "model/state/vector_target.h"

ALWAYS_INLINE void convert_lanes(const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  PtxSpace space = instruction->modifiers.space;
  uint64_t base = memory_get_space_base(lanes->warp->cta, space), addresses[LANE_COUNT];
  bool to_generic = instruction->opcode == PTX_OP_CVTA;
  // As memory_to_generic and memory_from_generic.
  uint64_t kept_bits = to_generic && is_shared_space(space) ? UINT32_MAX : UINT64_MAX;
  uint64_t addend = to_generic ? base : -base;
  register_read_lanes(lanes->frame->registers, ptx_operand(instruction, 1), addresses);
  for (unsigned lane = 0; lane < LANE_COUNT; lane++)
    addresses[lane] = (addresses[lane] & kept_bits) + addend;
  register_write_lanes(lanes->frame->registers, ptx_operand(instruction, 0), lanes->mask,
                       addresses);
}

DEFINE_VECTORISED(address_convert, convert_lanes, (const Lanes *lanes), (lanes))

void address_test_space(Thread *thread, const PtxInstruction *instruction) {
  thread_write_result(thread, 0, 0,
                      memory_is_in_space(&thread->actor, instruction->modifiers.space,
                                         thread_read_operand(thread, 1)));
}

// Operand 1, a generic or a shared address, as a shared::cluster one.
static uint32_t get_cluster_address(const Thread *thread, const PtxInstruction *instruction) {
  const Cta *cta = thread->actor.cta;
  uint64_t generic =
      memory_to_generic(cta, instruction->modifiers.space, thread_read_operand(thread, 1));
  return (uint32_t)memory_from_generic(cta, PTX_SPACE_SHARED_CLUSTER, generic);
}

// A rank outside the cluster is reported only if the address is used.
void address_map_to_rank(Thread *thread, const PtxInstruction *instruction) {
  const Cta *cta = thread->actor.cta;
  uint64_t rank = MIN(thread_read_operand(thread, 2), UINT8_MAX);
  uint64_t address = rank << SHARED_RANK_SHIFT |
                     low_bits(get_cluster_address(thread, instruction), SHARED_RANK_SHIFT);
  uint64_t generic = memory_to_generic(cta, PTX_SPACE_SHARED_CLUSTER, address);
  thread_write_result(thread, 0, 0,
                      memory_from_generic(cta, instruction->modifiers.space, generic));
}

void address_get_rank(Thread *thread, const PtxInstruction *instruction) {
  thread_write_result(thread, 0, 0, get_cluster_address(thread, instruction) >> SHARED_RANK_SHIFT);
}
