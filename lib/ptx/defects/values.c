#include "ptx/defects/values.h"

#include "ptx/defects/folding.h"
#include "ptx/extension.h"

// Loops that are nested deeper than this may keep the constants of their first iteration.
constexpr size_t MAX_LOOP_DEPTH = 8;

struct ValueTable {
  const PtxInstruction *code;
  size_t *first_values;   // for each instruction, an index into `info_indices`
  uint32_t *info_indices; // for each value of each instruction, an index into `infos`
  ValueInfo *infos;       // the first is for every register that nothing has written
  uint32_t info_count, info_capacity;
};

static KnownBits truncate_bits(KnownBits bits, const PtxValue *value) {
  return (KnownBits){bits.zeros | ~value->mask, bits.ones & value->mask};
}

ValueInfo value_table_get(const ValueTable *table, const PtxInstruction *instruction,
                          const PtxValue *value) {
  if (value->slot == PTX_SLOT_ZERO)
    return (ValueInfo){.bits =
                           truncate_bits((KnownBits){~value->constant, value->constant}, value)};
  size_t first = table->first_values[instruction - table->code];
  ValueInfo info = table->infos[table->info_indices[first + (size_t)(value - instruction->values)]];
  if (value->constant) // an offset, or a negated predicate
    info.bits = (KnownBits){};
  if (!info.slot && !info.definition)
    info.slot = value->slot;
  info.bits = truncate_bits(info.bits, value);
  return info;
}

static uint32_t add_info(ValueTable *table, ValueInfo info) {
  if (table->info_count == table->info_capacity) {
    table->info_capacity *= 2;
    table->infos = g_renew(ValueInfo, table->infos, table->info_capacity);
  }
  table->infos[table->info_count] = info;
  return table->info_count++;
}

// `result` describes the first result as if nothing were known of it.
static ValueInfo fold_result(const ValueTable *table, const PtxInstruction *instruction,
                             ValueInfo result) {
  ValueInfo operands[FOLDED_POSITION_COUNT] = {};
  for (unsigned position = 1;
       position < FOLDED_POSITION_COUNT && ptx_has_operand(instruction, position); position++)
    operands[position] = value_table_get(table, instruction, ptx_operand(instruction, position));
  unsigned position = find_copied_position(instruction, operands);
  const PtxValue *copied = ptx_operand(instruction, position);
  if (position && ptx_is_register(copied) && !copied->constant)
    return operands[position];
  KnownBits bits = position ? operands[position].bits : compute_known_bits(instruction, operands);
  result.bits = truncate_bits(bits, &instruction->values[0]);
  return result;
}

// The constant bits of a `mov` that packs its elements into at most 64 bits.
static KnownBits pack_bits(const ValueTable *table, const PtxInstruction *instruction) {
  unsigned count = instruction->operands[1].count;
  unsigned width = ptx_type_bits(instruction->modifiers.types[0]) / count;
  KnownBits packed = {};
  for (unsigned i = count; i-- > 0;) {
    KnownBits bits = value_table_get(table, instruction, ptx_operand(instruction, 1) + i).bits;
    packed.zeros = packed.zeros << width | low_bits(bits.zeros, width);
    packed.ones = packed.ones << width | low_bits(bits.ones, width);
  }
  return truncate_bits(packed, &instruction->values[0]);
}

// Returns an array that the caller frees. For each instruction it has the index after the last branch
// back to it, or 0 if there is none.
static uint32_t *find_loop_ends(const PtxFunction *function) {
  uint32_t *loop_ends = g_new0(uint32_t, function->code_count);
  for (uint32_t i = 0; i < function->code_count; i++)
    if (function->code[i].opcode == PTX_OP_BRA && function->code[i].target <= i)
      loop_ends[function->code[i].target] = i + 1;
  return loop_ends;
}

// A register that a loop writes has no constant bits on entry. `current` has an index into the
// table's `infos` for each slot.
static void invalidate_constants(ValueTable *table, uint32_t *current, uint32_t begin,
                                 uint32_t end) {
  for (uint32_t i = begin; i < end; i++) {
    for (unsigned j = 0; j < table->code[i].written_count; j++) {
      const PtxValue *result = &table->code[i].values[j];
      ValueInfo info = table->infos[current[result->slot]];
      if ((info.bits.zeros | info.bits.ones) & result->mask)
        current[result->slot] = add_info(table, (ValueInfo){{}, info.slot, info.definition});
    }
  }
}

static void add_instruction(ValueTable *table, uint32_t *current, uint32_t index) {
  const PtxInstruction *instruction = &table->code[index];
  uint32_t *info_indices = &table->info_indices[table->first_values[index]];
  for (unsigned i = instruction->written_count; i < instruction->value_count; i++)
    info_indices[i] = current[instruction->values[i].slot];
  for (unsigned i = 0; i < instruction->written_count; i++) {
    ValueInfo result = {.slot = instruction->values[i].slot, .definition = index + 1};
    bool can_fold = i == 0 && !ptx_is_register(&instruction->guard);
    if (can_fold && is_foldable_opcode(instruction->opcode))
      result = fold_result(table, instruction, result);
    else if (can_fold && instruction->opcode == PTX_OP_PACK &&
             ptx_type_bits(instruction->modifiers.types[0]) <= 64)
      result.bits = pack_bits(table, instruction);
    current[instruction->values[i].slot] = info_indices[i] = add_info(table, result);
  }
}

ValueTable *value_table_new(const PtxFunction *function) {
  ValueTable *table = g_new(ValueTable, 1);
  *table = (ValueTable){.code = function->code,
                        .first_values = g_new(size_t, function->code_count),
                        .infos = g_new(ValueInfo, function->code_count + 1),
                        .info_capacity = function->code_count + 1};
  add_info(table, (ValueInfo){});
  size_t value_count = 0;
  for (uint32_t i = 0; i < function->code_count; i++) {
    table->first_values[i] = value_count;
    value_count += function->code[i].value_count;
  }
  table->info_indices = g_new(uint32_t, value_count + 1);
  g_autofree uint32_t *current = g_new0(uint32_t, function->slot_count);
  g_autofree uint32_t *loop_ends = find_loop_ends(function);
  size_t budget = MAX_LOOP_DEPTH * function->code_count;
  for (uint32_t i = 0; i < function->code_count; i++) {
    if (loop_ends[i] && loop_ends[i] - i <= budget) {
      budget -= loop_ends[i] - i;
      invalidate_constants(table, current, i, loop_ends[i]);
    }
    add_instruction(table, current, i);
  }
  return table;
}

void value_table_free(ValueTable *table) {
  g_free(table->first_values);
  g_free(table->info_indices);
  g_free(table->infos);
  g_free(table);
}
