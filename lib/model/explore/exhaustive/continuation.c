#include "model/explore/exhaustive/continuation.h"

#include "model/execute/decode.h"
#include "model/explore/exhaustive/states.h"
#include "model/instructions/access/load_store.h"
#include "model/memory/access.h"
#include "model/state/shape.h"

#include <string.h>

enum { MAX_STEPS = 48 };

struct Continuation {
  Machine *machine;
  Cta *cta;
  const Code *code;
  const PtxInstruction *read;
  unsigned lane;
  size_t register_bytes;
  uint32_t *saved_registers, *registers;
  // Of the current evaluation:
  const PtxInstruction *next;
  uint64_t effects; // a hash of the instructions that it has passed without executing them
};

static bool has_one_whole_result(const PtxInstruction *read) {
  unsigned size = ptx_get_access_size(read);
  return read->written_count == 1 && (size == 4 || size == 8) &&
         read->values->mask == UINT64_MAX >> (64 - 8 * size);
}

Continuation *continuation_capture(const Thread *thread) {
  const Code *code = thread->frame->code;
  size_t size = code->function->register_word_count * sizeof(uint32_t);
  if (!has_one_whole_result(thread->actor.origin.instruction))
    return nullptr;
  thread->actor.machine->steps += size / 1024;
  Continuation *continuation = g_new(Continuation, 1);
  *continuation = (Continuation){thread->actor.machine,
                                 thread->actor.cta,
                                 code,
                                 thread->actor.origin.instruction,
                                 thread->lane,
                                 size,
                                 g_memdup2(thread->frame->registers, size),
                                 .registers = g_malloc(size)};
  return continuation;
}

void continuation_free(Continuation *continuation) {
  g_free(continuation->saved_registers);
  g_free(continuation->registers);
  g_free(continuation);
}

static bool read_size_register(const Continuation *continuation) {
  const PtxInstruction *instruction = continuation->next;
  if (instruction->opcode != PTX_OP_READ_SPECIAL ||
      (instruction->special != PTX_SPECIAL_NTID && instruction->special != PTX_SPECIAL_NCTAID))
    return false;
  const GridShape *shape = continuation->cta->grid->shape;
  Dim3 size = instruction->special == PTX_SPECIAL_NTID ? shape->block : shape->grid;
  register_write_lane(continuation->registers, instruction->values, continuation->lane,
                      (uint64_t[]){size.x, size.y, size.z}[instruction->component]);
  return true;
}

// The device library's waits load their poll limit, and prepare the address of a message.
static bool execute_constant_step(const Continuation *continuation) {
  const PtxInstruction *instruction = continuation->next;
  bool is_load = instruction->opcode == PTX_OP_LD &&
                 instruction->modifiers.space == PTX_SPACE_CONST &&
                 has_one_whole_result(instruction);
  bool is_conversion =
      (instruction->opcode == PTX_OP_CVTA || instruction->opcode == PTX_OP_CVTA_TO) &&
      instruction->modifiers.space == PTX_SPACE_GLOBAL;
  if (!is_load && !is_conversion)
    return false;
  uint64_t value =
      register_read_lane(continuation->registers, ptx_operand(instruction, 1), continuation->lane);
  uint64_t base = memory_get_space_base(continuation->cta, PTX_SPACE_GLOBAL);
  if (is_conversion)
    value += instruction->opcode == PTX_OP_CVTA ? base : -base;
  Actor actor = {continuation->machine, .cta = continuation->cta};
  Location location;
  if (is_load) {
    unsigned size = ptx_get_access_size(instruction);
    if (!memory_find(&actor, PTX_SPACE_CONST, value, size, &location))
      return false;
    value = 0;
    memcpy(&value, location.bytes, size);
  }
  register_write_lane(continuation->registers, instruction->values, continuation->lane, value);
  return true;
}

// An instruction with no result leaves the thread's state as it is, whatever else it does.
static bool pass_effect(Continuation *continuation) {
  const PtxInstruction *instruction = continuation->next;
  if (instruction->written_count ||
      ptx_has_property(instruction->opcode, PTX_PROPERTY_TRANSFERS_CONTROL))
    return false;
  continuation->effects = scramble(continuation->effects) + (uintptr_t)instruction;
  for (unsigned i = 0; i < instruction->value_count; i++)
    continuation->effects =
        scramble(continuation->effects) +
        register_read_lane(continuation->registers, &instruction->values[i], continuation->lane);
  return true;
}

// Returns false if the instruction is left unexecuted.
static bool execute_step(Continuation *continuation) {
  const PtxInstruction *instruction = continuation->next;
  const DecodedInstruction *decoded = code_find_decoded(continuation->code, instruction);
  bool is_guarded =
      register_read_lane(continuation->registers, &instruction->guard, continuation->lane);
  if (is_guarded && decoded->kind == DISPATCH_BRANCH) {
    continuation->next = decoded->target->instruction;
    return true;
  }
  if (is_guarded && decoded->kind == DISPATCH_ARITHMETIC) {
    if (ptx_has_flag(instruction, PTX_FLAG_CARRY_OUT))
      return false;
    arithmetic_execute_lanes(&decoded->arithmetic, continuation->registers,
                             1U << continuation->lane);
  } else if (is_guarded && instruction->opcode != PTX_OP_NANOSLEEP &&
             !read_size_register(continuation) && !execute_constant_step(continuation) &&
             !pass_effect(continuation)) {
    return false;
  }
  continuation->next++;
  return true;
}

static void restart(Continuation *continuation) {
  memcpy(continuation->registers, continuation->saved_registers, continuation->register_bytes);
  continuation->next = continuation->read;
  continuation->effects = 0;
}

// Gives the read at `next` the result `value`, and runs on from it.
static uint64_t run_ahead(Continuation *continuation, uint64_t value) {
  register_write_lane(continuation->registers, continuation->next->values, continuation->lane,
                      value);
  continuation->next++;
  unsigned step_count = 0;
  while (step_count < MAX_STEPS && execute_step(continuation))
    step_count++;
  continuation->machine->steps += 2 + step_count + continuation->register_bytes / 4096;
  return scramble(continuation->effects) +
         registers_hash_state(continuation->cta->grid->shape->module, continuation->code,
                              continuation->registers, continuation->next, continuation->lane);
}

uint64_t continuation_hash(Continuation *continuation, uint64_t value) {
  restart(continuation);
  return run_ahead(continuation, value);
}

static bool is_at_same_load(const Continuation *continuation) {
  const PtxInstruction *first = continuation->read, *next = continuation->next;
  return !continuation->effects && first->opcode == PTX_OP_LD && next->opcode == PTX_OP_LD &&
         memcmp(&first->modifiers, &next->modifiers, sizeof first->modifiers) == 0 &&
         register_read_lane(continuation->registers, ptx_operand(next, 1), continuation->lane) ==
             register_read_lane(continuation->saved_registers, ptx_operand(first, 1),
                                continuation->lane);
}

bool continuation_spins(Continuation *continuation, uint64_t value, uint64_t final_value) {
  uint64_t expected = continuation_hash(continuation, final_value);
  uint64_t repeated = continuation_hash(continuation, value);
  return is_at_same_load(continuation) && run_ahead(continuation, value) == repeated &&
         run_ahead(continuation, final_value) == expected;
}
