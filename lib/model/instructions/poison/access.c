// Moves poison between registers and memory.
#include "model/instructions/poison/propagate.h"

#include "model/instructions/access/load_store.h"
#include "model/instructions/access/transfer.h"
#include "model/instructions/arithmetic/arithmetic.h"

enum { MAX_VALUES = 8, MAX_BYTES = MAX_VALUES * sizeof(uint64_t) };

void poison_load(const Thread *thread, Location location) {
  const PoisonMark *marks = location_get_marks(&thread->actor, location);
  if (!marks || thread->actor.machine->probing)
    return;
  Lanes lanes = thread_get_lanes(thread);
  const PtxInstruction *instruction = lanes.instruction;
  size_t size = access_get_value_bytes(instruction);
  for (unsigned i = 0; i < instruction->operands[0].count; i++) {
    PoisonMark mark = 0;
    uint64_t bits[WARP_SIZE], loaded = poison_bits_from_marks(marks + i * size, size, &mark);
    if (!loaded)
      continue;
    bits[thread->lane] = extend_type(loaded, instruction->modifiers.types[0]);
    poison_write(&lanes, ptx_operand(instruction, 0) + i, bits,
                 poison_resolve_source(&thread->actor, location_plus(location, i * size), mark));
  }
}

void poison_store(const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  Machine *machine = lanes->warp->machine;
  if (machine->probing || machine->stopped ||
      !frame_has_poisoned_operand(lanes->frame, instruction))
    return;
  size_t size = access_get_value_bytes(instruction);
  unsigned count = MIN(instruction->operands[1].count, MAX_VALUES);
  uint64_t bits[MAX_VALUES][WARP_SIZE];
  PoisonMark value_marks[MAX_VALUES] = {};
  LaneMask poisoned = 0;
  for (unsigned i = 0; i < count; i++)
    poisoned |= poison_read(lanes, ptx_operand(instruction, 1) + i, bits[i], &value_marks[i]);
  FOR_EACH_LANE (lane, poisoned) {
    Thread thread = lanes_get_thread(lanes, lane);
    Location location;
    PoisonMark marks[MAX_BYTES];
    if (!memory_find(&thread.actor, instruction->modifiers.space, thread_read_operand(&thread, 0),
                     count * size, &location))
      continue;
    for (unsigned i = 0; i < count; i++)
      poison_marks_from_bits(bits[i][lane], value_marks[i], location_is_result(machine, location),
                             marks + i * size, size);
    poison_store_marks(&thread.actor, location, marks, count * size);
  }
}

// Whether the operation defines every bit of memory, whatever it held.
static bool replaces_value(const Thread *thread, const PtxValue *operand, unsigned size) {
  PtxOperation operation = thread->actor.origin.instruction->modifiers.operation;
  return operation == PTX_OPERATION_EXCH ||
         (operation == PTX_OPERATION_AND && !low_bits(thread_read(thread, operand), 8 * size));
}

void poison_update(const Thread *thread, Location location) {
  Lanes lanes = thread_get_lanes(thread);
  const PtxInstruction *instruction = lanes.instruction;
  if (region_is_uninitialized(location.region))
    region_touch_bytes(location.region, location.offset, ptx_get_access_size(instruction), true);
  if (thread->actor.machine->probing ||
      (!lanes.frame->poisoned_slot_count && !region_get_marks(location.region)))
    return;
  unsigned position = ptx_get_address_position(instruction) + 1,
           size = ptx_get_access_size(instruction);
  if (!lanes.frame->poisoned_slot_count &&
      !poison_test_lanes(location_get_marks(&thread->actor, location), 1, TRANSFER_ZERO_OFFSETS,
                         size))
    return;
  bool is_swap = instruction->modifiers.operation == PTX_OPERATION_CAS;
  uint64_t bits[WARP_SIZE];
  PoisonMark mark = 0;
  for (unsigned i = position; i <= position + is_swap; i++)
    for (unsigned element = 0; element < instruction->operands[i].count; element++)
      poison_read(&lanes, ptx_operand(instruction, i) + element, bits, &mark);
  if (instruction->opcode == PTX_OP_ATOM) {
    for (unsigned i = 0; i < instruction->written_count; i++)
      poison_fill(&lanes, &instruction->values[i], 0, 0);
    poison_load(thread, location);
  }
  const PoisonMark *old_marks = location_get_marks(&thread->actor, location);
  PoisonMark marks[MAX_BYTES];
  bool replaces = replaces_value(thread, ptx_operand(instruction, position), size);
  for (unsigned i = 0; i < size; i++) {
    marks[i] = mark || replaces || !old_marks
                   ? mark
                   : poison_resolve_source(&thread->actor, location, old_marks[i]);
    if (marks[i] && !replaces)
      marks[i] |= POISON_COMPUTED;
  }
  region_fill_marks(location.region, location.offset, size, 0);
  poison_store_marks(&thread->actor, location, marks, size);
}
