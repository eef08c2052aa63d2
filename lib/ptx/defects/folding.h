// The simplifications that the assembler applies to one instruction before its defective rewrites.
#pragma once

#include "ptx/defects/values.h"

constexpr unsigned FOLDED_POSITION_COUNT = 4;

// The opcodes that can be simplified. The functions below take only these.
bool is_foldable_opcode(PtxOpcode opcode);

// In both, `operands` has the sources by position, from 1 to FOLDED_POSITION_COUNT - 1.

// The position of the source that the result always equals, as in `add d, a, 0`, or 0 if none does.
unsigned find_copied_position(const PtxInstruction *instruction, const ValueInfo *operands);

// The constant bits of the first result. Those above its width are unspecified.
KnownBits compute_known_bits(const PtxInstruction *instruction, const ValueInfo *operands);
