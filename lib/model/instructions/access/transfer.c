#include "model/instructions/access/transfer.h"

#include "model/instructions/arithmetic/arithmetic.h"
#include "model/state/vector_target.h"

#include <string.h>

const uint32_t TRANSFER_ZERO_OFFSETS[WARP_SIZE] = {};

static unsigned get_value_bytes(const Lanes *lanes) {
  return MIN(ptx_type_bytes(lanes->instruction->modifiers.types[0]), sizeof(uint64_t));
}

ALWAYS_INLINE void gather_words(uint32_t *restrict row, LaneMask mask, const uint8_t *restrict base,
                                const uint32_t *restrict offsets) {
  if (mask != ALL_LANES) {
    FOR_EACH_LANE (lane, mask)
      memcpy(&row[lane], base + offsets[lane], sizeof *row);
    return;
  }
  uint32_t first = offsets[0], not_consecutive = 0, not_equal = 0;
  for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
    not_consecutive |= offsets[lane] ^ (first + lane * (uint32_t)sizeof *row);
    not_equal |= offsets[lane] ^ first;
  }
  if (!not_consecutive) {
    memcpy(row, base + first, WARP_SIZE * sizeof *row);
  } else if (!not_equal) {
    uint32_t word = (uint32_t)load_bits(base + first, sizeof word);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
      row[lane] = word;
  } else {
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
      memcpy(&row[lane], base + offsets[lane], sizeof *row);
  }
}

// `size` is a constant below 4, and the register has at most 32 bits.
ALWAYS_INLINE void gather_narrow(uint32_t *restrict row, LaneMask mask,
                                 const uint8_t *restrict base, const uint32_t *restrict offsets,
                                 unsigned size, uint32_t sign_bit, uint32_t register_mask) {
  FOR_EACH_LANE (lane, mask)
    row[lane] =
        (((uint32_t)load_bits(base + offsets[lane], size) ^ sign_bit) - sign_bit) & register_mask;
}

ALWAYS_INLINE void load_operand(const Lanes *lanes, unsigned position, const uint8_t *base,
                                const uint32_t *offsets) {
  const PtxInstruction *instruction = lanes->instruction;
  uint32_t *registers = lanes->frame->registers;
  PtxType type = instruction->modifiers.types[0];
  unsigned size = get_value_bytes(lanes);
  const PtxValue *value = ptx_operand(instruction, position);
  for (unsigned i = 0; i < instruction->operands[position].count; i++, value++, base += size) {
    if (size == 4 && value->mask == UINT32_MAX) {
      gather_words(register_get_row(registers, value), lanes->mask, base, offsets);
    } else if (size == 8 && value->mask == UINT64_MAX) {
      gather_words(register_get_row(registers, value), lanes->mask, base, offsets);
      gather_words(register_get_row(registers, value) + LANE_COUNT, lanes->mask, base + 4, offsets);
    } else if (size < 4 && !register_is_wide(value) && !register_is_predicate(value)) {
      uint32_t *row = register_get_row(registers, value);
      uint32_t sign_bit = ptx_type_is_signed(type) ? 1U << (8 * size - 1) : 0;
      if (size == 2)
        gather_narrow(row, lanes->mask, base, offsets, 2, sign_bit, (uint32_t)value->mask);
      else
        gather_narrow(row, lanes->mask, base, offsets, 1, sign_bit, (uint32_t)value->mask);
    } else {
      FOR_EACH_LANE (lane, lanes->mask)
        register_write_lane(registers, value, lane,
                            extend_type(load_bits(base + offsets[lane], size), type));
    }
  }
}

DEFINE_VECTORISED(transfer_to_registers, load_operand,
                  (const Lanes *lanes, unsigned position, const uint8_t *base,
                   const uint32_t *offsets),
                  (lanes, position, base, offsets))

// Returns the bits in which `word` differs from the `size` bytes that it replaces.
ALWAYS_INLINE uint32_t replace_bits(uint8_t *bytes, unsigned size, uint32_t word) {
  uint32_t difference = (uint32_t)load_bits(bytes, size) ^ word;
  store_bits(bytes, size, word);
  return difference;
}

// Stores the low `size` bytes of each word of `row`. Returns the bits that have changed in any.
ALWAYS_INLINE uint32_t scatter_row(const uint32_t *restrict row, LaneMask mask,
                                   uint8_t *restrict base, const uint32_t *restrict offsets,
                                   unsigned size) {
  uint32_t difference = 0;
  if (mask == ALL_LANES) {
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
      difference |= replace_bits(base + offsets[lane], size, row[lane]);
  } else {
    FOR_EACH_LANE (lane, mask)
      difference |= replace_bits(base + offsets[lane], size, row[lane]);
  }
  return (uint32_t)low_bits(difference, 8 * size);
}

ALWAYS_INLINE uint32_t store_words(const uint32_t *restrict row, LaneMask mask,
                                   uint8_t *restrict base, const uint32_t *restrict offsets) {
  uint32_t not_consecutive = ~mask;
  for (unsigned lane = 0; lane < WARP_SIZE; lane++)
    not_consecutive |= offsets[lane] ^ (offsets[0] + lane * (uint32_t)sizeof *row);
  if (not_consecutive)
    return scatter_row(row, mask, base, offsets, sizeof *row);
  uint32_t replaced[WARP_SIZE], difference = 0;
  memcpy(replaced, base + offsets[0], sizeof replaced);
  for (unsigned lane = 0; lane < WARP_SIZE; lane++)
    difference |= replaced[lane] ^ row[lane];
  memcpy(base + offsets[0], row, sizeof replaced);
  return difference;
}

ALWAYS_INLINE bool store_operand(const Lanes *lanes, unsigned position, uint8_t *base,
                                 const uint32_t *offsets) {
  const PtxInstruction *instruction = lanes->instruction;
  uint32_t *registers = lanes->frame->registers;
  unsigned size = get_value_bytes(lanes);
  const PtxValue *value = ptx_operand(instruction, position);
  uint64_t difference = 0;
  for (unsigned i = 0; i < instruction->operands[position].count; i++, value++, base += size) {
    if (size == 4 && value->mask >= UINT32_MAX && !value->constant) {
      difference |= store_words(register_get_row(registers, value), lanes->mask, base, offsets);
      continue;
    }
    if (size == 2 && value->mask >= UINT16_MAX && !value->constant) {
      difference |= scatter_row(register_get_row(registers, value), lanes->mask, base, offsets, 2);
      continue;
    }
    FOR_EACH_LANE (lane, lanes->mask) {
      uint64_t bits = low_bits(register_read_lane(registers, value, lane), 8 * size);
      difference |= load_bits(base + offsets[lane], size) ^ bits;
      store_bits(base + offsets[lane], size, bits);
    }
  }
  return difference != 0;
}

VECTOR_TARGET static bool store_operand_with_vectors(const Lanes *lanes, unsigned position,
                                                     uint8_t *base, const uint32_t *offsets) {
  return store_operand(lanes, position, base, offsets);
}

bool transfer_to_memory(const Lanes *lanes, unsigned position, uint8_t *base,
                        const uint32_t *offsets) {
  return HOST_HAS_VECTOR_TARGET ? store_operand_with_vectors(lanes, position, base, offsets)
                                : store_operand(lanes, position, base, offsets);
}
