// What the assembler can know about each operand of a function: the instruction that computes it, and
// its constant bits. One pass follows the order of the text, so where paths join, the last one counts.
#pragma once

#include "ptx/module.h"

// No bit is in both masks. The bits above a value's width are in `zeros`.
typedef struct {
  uint64_t zeros, ones;
} KnownBits;

typedef struct {
  KnownBits bits;
  uint32_t slot; // that `definition` writes
  // 1 + its index in the code, or 0 if there is none; never a copy of a register.
  uint32_t definition;
} ValueInfo;

static inline bool bits_are_constant(KnownBits bits) {
  return (bits.zeros | bits.ones) == UINT64_MAX;
}

static inline bool values_are_equal(ValueInfo first, ValueInfo second) {
  if (bits_are_constant(first.bits) && bits_are_constant(second.bits))
    return first.bits.ones == second.bits.ones;
  return first.definition == second.definition && first.slot == second.slot &&
         first.slot >= PTX_FIRST_REGISTER_SLOT;
}

typedef struct ValueTable ValueTable;

// The time and the memory are linear in the length of the code.
[[nodiscard]] ValueTable *value_table_new(const PtxFunction *function);
void value_table_free(ValueTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ValueTable, value_table_free)

// `value` is one of the values that `instruction` reads or writes.
ValueInfo value_table_get(const ValueTable *table, const PtxInstruction *instruction,
                          const PtxValue *value);
