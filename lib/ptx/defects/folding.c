#include "ptx/defects/folding.h"

#include "ptx/extension.h"

bool is_foldable_opcode(PtxOpcode opcode) {
  static const bool foldable[PTX_OP_COUNT] = {
      [PTX_OP_MOV] = true,   [PTX_OP_CVT] = true,  [PTX_OP_ADD] = true,  [PTX_OP_SUB] = true,
      [PTX_OP_MUL] = true,   [PTX_OP_MAD] = true,  [PTX_OP_MIN] = true,  [PTX_OP_MAX] = true,
      [PTX_OP_AND] = true,   [PTX_OP_OR] = true,   [PTX_OP_XOR] = true,  [PTX_OP_NOT] = true,
      [PTX_OP_CNOT] = true,  [PTX_OP_SHL] = true,  [PTX_OP_SHR] = true,  [PTX_OP_SHF] = true,
      [PTX_OP_SZEXT] = true, [PTX_OP_SET] = true,  [PTX_OP_SETP] = true, [PTX_OP_SELP] = true,
      [PTX_OP_SLCT] = true,  [PTX_OP_FMUL] = true, [PTX_OP_NEG] = true,  [PTX_OP_BFE] = true};
  return foldable[opcode];
}

static KnownBits make_constant(uint64_t value) {
  return (KnownBits){~value, value};
}

static bool has_value(ValueInfo operand, uint64_t value) {
  return bits_are_constant(operand.bits) && operand.bits.ones == value;
}

// Whether the instruction works on whole integers or bits, and its result wraps.
static bool is_wrapping_scalar(const PtxInstruction *instruction) {
  PtxType type = instruction->modifiers.types[0];
  return !ptx_has_flag(instruction, PTX_FLAG_SAT) && !ptx_has_flag(instruction, PTX_FLAG_RELU) &&
         !ptx_type_is_float(type) && ptx_types[type].lane == type &&
         !(instruction->opcode == PTX_OP_CVT && ptx_type_is_float(instruction->modifiers.types[1]));
}

// Whether `subset` can have no bit set that is clear in `superset`.
static bool is_subset(ValueInfo subset, ValueInfo superset) {
  return (subset.bits.zeros | superset.bits.ones) == UINT64_MAX ||
         values_are_equal(subset, superset);
}

static unsigned find_selected_position(const PtxInstruction *instruction,
                                       const ValueInfo *operands) {
  KnownBits condition = operands[3].bits;
  if (values_are_equal(operands[1], operands[2]))
    return 1;
  if (!bits_are_constant(condition))
    return 0;
  if (instruction->opcode == PTX_OP_SELP)
    return condition.ones ? 1 : 2;
  if (instruction->modifiers.types[1] == PTX_TYPE_S32)
    return (int32_t)condition.ones >= 0 ? 1 : 2;
  return condition.ones <= 0x7f800000 ? 1 : 0; // from +0 to infinity
}

static unsigned find_funnel_position(const PtxInstruction *instruction, KnownBits amount) {
  uint64_t count =
      ptx_has_flag(instruction, PTX_FLAG_CLAMP) ? MIN(amount.ones, 32) : amount.ones % 32;
  if (!bits_are_constant(amount) || count % 32)
    return 0;
  return (instruction->modifiers.mode == PTX_MODE_LEFT) == (count == 0) ? 2 : 1;
}

// For a commutative operation.
static unsigned find_position_beside(const ValueInfo *operands, uint64_t neutral_value) {
  return has_value(operands[2], neutral_value) ? 1 : has_value(operands[1], neutral_value) ? 2 : 0;
}

unsigned find_copied_position(const PtxInstruction *instruction, const ValueInfo *operands) {
  const PtxType *types = instruction->modifiers.types;
  ValueInfo a = operands[1], b = operands[2];
  if (instruction->opcode == PTX_OP_MOV)
    return 1;
  if (instruction->opcode == PTX_OP_SELP || instruction->opcode == PTX_OP_SLCT)
    return find_selected_position(instruction, operands);
  if (!is_wrapping_scalar(instruction))
    return 0;
  switch (instruction->opcode) {
  case PTX_OP_CVT:
    return ptx_type_bits(types[0]) == ptx_type_bits(types[1]) &&
           (int)ptx_type_bits(types[0]) == __builtin_popcountll(instruction->values[0].mask);
  case PTX_OP_ADD:
  case PTX_OP_XOR:
    return find_position_beside(operands, 0);
  case PTX_OP_SUB:
  case PTX_OP_SHL:
  case PTX_OP_SHR:
    return has_value(b, 0);
  case PTX_OP_MUL:
    return instruction->modifiers.mode == PTX_MODE_LO ? find_position_beside(operands, 1) : 0;
  case PTX_OP_MAD:
    return find_position_beside(operands, 0) ? 3 : 0;
  case PTX_OP_MIN:
  case PTX_OP_MAX:
    return values_are_equal(a, b);
  case PTX_OP_AND:
    return is_subset(a, b) ? 1 : is_subset(b, a) ? 2 : 0;
  case PTX_OP_OR:
    return is_subset(b, a) ? 1 : is_subset(a, b) ? 2 : 0;
  case PTX_OP_SHF:
    return find_funnel_position(instruction, operands[3].bits);
  case PTX_OP_SZEXT:
    return ptx_has_flag(instruction, PTX_FLAG_CLAMP) && b.bits.ones >= 32;
  default:
    return 0;
  }
}

// Extends the low `width` bits to 64.
static KnownBits extend_bits(KnownBits bits, unsigned width, bool is_signed) {
  if (is_signed)
    return (KnownBits){(uint64_t)sign_extend(bits.zeros, width),
                       (uint64_t)sign_extend(bits.ones, width)};
  return (KnownBits){~low_bits(~bits.zeros, width), low_bits(bits.ones, width)};
}

static KnownBits convert_bits(KnownBits bits, PtxType type) {
  return extend_bits(bits, ptx_type_bits(type), ptx_type_is_signed(type));
}

static KnownBits shift_bits(const PtxInstruction *instruction, KnownBits bits, uint64_t amount) {
  PtxType type = instruction->modifiers.types[0];
  unsigned width = ptx_type_bits(type), count = (unsigned)MIN(amount, width - 1);
  if (amount >= width && !ptx_type_is_signed(type))
    return make_constant(0);
  if (instruction->opcode == PTX_OP_SHL)
    return (KnownBits){~(~bits.zeros << count), bits.ones << count};
  return extend_bits((KnownBits){bits.zeros >> count, bits.ones >> count}, width - count,
                     ptx_type_is_signed(type));
}

static PtxRelation relate_constants(KnownBits a, KnownBits b, PtxType type) {
  uint64_t bias = (uint64_t)ptx_type_is_signed(type) << (ptx_type_bits(type) - 1);
  return PTX_RELATION(a.ones ^ bias, b.ones ^ bias);
}

static KnownBits select_limit(const PtxInstruction *instruction, KnownBits a, KnownBits b) {
  bool is_less = relate_constants(a, b, instruction->modifiers.types[0]) == PTX_LESS;
  return is_less == (instruction->opcode == PTX_OP_MIN) ? a : b;
}

// Only an unsigned source with a bit above the result's width, which gives the upper limit.
static KnownBits saturate_bits(const PtxInstruction *conversion, KnownBits source) {
  const PtxType *types = conversion->modifiers.types;
  bool is_above_limit = !ptx_type_is_float(types[0]) && !ptx_type_is_float(types[1]) &&
                        !ptx_type_is_signed(types[1]) &&
                        low_bits(source.ones, ptx_type_bits(types[1])) >
                            low_bits(UINT64_MAX, ptx_type_bits(types[0]));
  return is_above_limit ? make_constant(low_bits(UINT64_MAX, ptx_type_bits(types[0]) -
                                                                 ptx_type_is_signed(types[0])))
                        : (KnownBits){};
}

static KnownBits compare_integers(const PtxInstruction *instruction, ValueInfo a, ValueInfo b) {
  PtxType type = instruction->modifiers.types[instruction->opcode == PTX_OP_SET];
  bool is_known =
      values_are_equal(a, b) || (bits_are_constant(a.bits) && bits_are_constant(b.bits));
  if (!is_known || ptx_type_is_float(type) || instruction->modifiers.operation)
    return (KnownBits){};
  PtxRelation relation = relate_constants(a.bits, b.bits, type);
  return make_constant(instruction->modifiers.comparison & relation ? UINT64_MAX : 0);
}

static unsigned count_trailing_zeros(KnownBits bits) {
  return bits.zeros == UINT64_MAX ? 64 : (unsigned)__builtin_ctzll(~bits.zeros);
}

static KnownBits multiply_integers(const PtxInstruction *instruction, const ValueInfo *operands) {
  KnownBits a = operands[1].bits, b = operands[2].bits;
  if (instruction->modifiers.mode != PTX_MODE_LO)
    return find_position_beside(operands, 0) ? make_constant(0) : (KnownBits){};
  if (bits_are_constant(a) && bits_are_constant(b))
    return make_constant(a.ones * b.ones);
  return (KnownBits){low_bits(UINT64_MAX, count_trailing_zeros(a) + count_trailing_zeros(b)), 0};
}

// Only a product of +0 and a non-negative, finite f32 constant, which needs no rounding.
static KnownBits multiply_floats(const PtxInstruction *instruction, const ValueInfo *operands) {
  KnownBits factor = operands[find_position_beside(operands, 0)].bits;
  bool is_zero = instruction->modifiers.types[0] == PTX_TYPE_F32 && bits_are_constant(factor) &&
                 factor.ones < 0x7f800000;
  return is_zero ? make_constant(0) : (KnownBits){};
}

KnownBits compute_known_bits(const PtxInstruction *instruction, const ValueInfo *operands) {
  KnownBits a = operands[1].bits, b = operands[2].bits, unknown = {};
  bool are_constant = bits_are_constant(a) && bits_are_constant(b);
  if (instruction->opcode == PTX_OP_SELP || instruction->opcode == PTX_OP_SLCT)
    return (KnownBits){a.zeros & b.zeros, a.ones & b.ones};
  if (instruction->opcode == PTX_OP_FMUL)
    return multiply_floats(instruction, operands);
  if (instruction->opcode == PTX_OP_CVT && ptx_has_flag(instruction, PTX_FLAG_SAT))
    return saturate_bits(instruction, a);
  if (!is_wrapping_scalar(instruction))
    return unknown;
  switch (instruction->opcode) {
  case PTX_OP_CVT:
    return convert_bits(convert_bits(a, instruction->modifiers.types[1]),
                        instruction->modifiers.types[0]);
  case PTX_OP_ADD:
    return are_constant ? make_constant(a.ones + b.ones) : unknown;
  case PTX_OP_SUB:
    return are_constant || values_are_equal(operands[1], operands[2])
               ? make_constant(a.ones - b.ones)
               : unknown;
  case PTX_OP_NEG:
    return bits_are_constant(a) ? make_constant(-a.ones) : unknown;
  case PTX_OP_MUL:
    return multiply_integers(instruction, operands);
  case PTX_OP_MIN:
  case PTX_OP_MAX:
    return are_constant ? select_limit(instruction, a, b) : unknown;
  case PTX_OP_AND:
    return (KnownBits){a.zeros | b.zeros, a.ones & b.ones};
  case PTX_OP_OR:
    return (KnownBits){a.zeros & b.zeros, a.ones | b.ones};
  case PTX_OP_XOR:
    return values_are_equal(operands[1], operands[2])
               ? make_constant(0)
               : (KnownBits){(a.zeros & b.zeros) | (a.ones & b.ones),
                             (a.zeros & b.ones) | (a.ones & b.zeros)};
  case PTX_OP_NOT:
    return (KnownBits){a.ones, a.zeros};
  case PTX_OP_CNOT:
    return a.ones || bits_are_constant(a) ? make_constant(!a.ones) : extend_bits(unknown, 1, false);
  case PTX_OP_SHL:
  case PTX_OP_SHR:
    return bits_are_constant(b) ? shift_bits(instruction, a, b.ones) : unknown;
  case PTX_OP_BFE:
    return has_value(operands[3], 0) ? make_constant(0) : unknown;
  case PTX_OP_SET:
  case PTX_OP_SETP:
    return compare_integers(instruction, operands[1], operands[2]);
  default:
    return unknown;
  }
}
