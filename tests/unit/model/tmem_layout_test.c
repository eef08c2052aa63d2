// The layouts of tensor memory and the descriptors of tcgen05, against the PTX ISA's tables.
#include "model/instructions/tmem/descriptor.h"
#include "model/instructions/tmem/layout.h"

#include <glib.h>

static void assert_cell(Cell cell, unsigned lane, unsigned column) {
  g_assert_cmpuint(cell.lane, ==, lane);
  g_assert_cmpuint(cell.column, ==, column);
}

static void test_move_examples(void) {
  const unsigned thread = 4 * 5 + 3;
  assert_cell(tmem_cell_at(0x00600021), 96, 33);
  assert_cell(move_cell(PTX_MODE_32X32B, thread, 6), 23, 6);
  assert_cell(move_cell(PTX_MODE_16X32BX2, thread, 6), 7, 6);
  assert_cell(move_cell(PTX_MODE_16X64B, thread, 1), 13, 3);
  assert_cell(move_cell(PTX_MODE_16X64B, thread - 1, 0), 5, 1);
  assert_cell(move_cell(PTX_MODE_16X128B, thread, 1), 13, 3);
  assert_cell(move_cell(PTX_MODE_16X128B, thread, 2), 5, 7);
  assert_cell(move_cell(PTX_MODE_16X256B, thread, 1), 5, 7);
  assert_cell(move_cell(PTX_MODE_16X256B, thread, 6), 13, 14);
}

static void test_moves_cover_their_block(void) {
  enum { REPEATS = 4, WIDEST = 8 * REPEATS };
  static const unsigned registers[] = {1, 1, 2, 4, 1};
  for (PtxMode shape = PTX_MODE_32X32B; shape <= PTX_MODE_16X32BX2; shape++) {
    unsigned uses[TMEM_QUARTER][WIDEST] = {0};
    g_assert_cmpuint(move_registers(shape), ==, registers[shape - PTX_MODE_32X32B]);
    for (unsigned thread = 0; thread < 32; thread++)
      for (unsigned i = 0; i < REPEATS * move_registers(shape); i++) {
        Cell cell = move_cell(shape, thread, i);
        uses[cell.lane][cell.column]++;
      }
    Cell extent = move_extent(shape);
    for (unsigned lane = 0; lane < extent.lane; lane++)
      for (unsigned column = 0; column < REPEATS * extent.column; column++)
        g_assert_cmpuint(uses[lane][column], ==, shape == PTX_MODE_16X32BX2 ? 2 : 1);
  }
}

static void test_copy_rows(void) {
  static const struct {
    PtxMode shape;
    int rows[4]; // of lane 5 of each quarter
  } cases[] = {
      {PTX_MODE_128X256B, {5, 37, 69, 101}},  {PTX_MODE_WARPS_02_13, {5, 37, 5, 37}},
      {PTX_MODE_WARPS_01_23, {5, 5, 37, 37}}, {PTX_MODE_WARPS_ALL, {5, 5, 5, 5}},
      {PTX_MODE_4X256B, {-1, -1, -1, -1}},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    for (unsigned quarter = 0; quarter < 4; quarter++)
      g_assert_cmpint(copy_row(cases[i].shape, quarter * TMEM_QUARTER + 5), ==,
                      cases[i].rows[quarter]);
  g_assert_cmpint(copy_row(PTX_MODE_4X256B, 96), ==, 3);
}

static DescriptorFault read_product(uint32_t bits, PtxMode kind, bool is_paired,
                                    ProductForm *form) {
  PtxModifiers modifiers = {.mode = kind, .flags = is_paired ? PTX_FLAG_CTA_PAIR : 0};
  return descriptor_read_product(bits, &modifiers, form);
}

static void assert_share(LaneShare share, unsigned row, unsigned first_column, unsigned columns) {
  g_assert_cmpuint(share.row, ==, row);
  g_assert_cmpuint(share.first_column, ==, first_column);
  g_assert_cmpuint(share.columns, ==, columns);
}

static void test_accumulators(void) {
  assert_share(accumulator_share(128, 48, false, 70), 70, 0, 48); // layout D
  assert_share(accumulator_share(128, 48, true, 70), 70, 0, 48);  // layout A
  assert_share(accumulator_share(64, 48, true, 70), 6, 24, 24);   // layout B
  assert_share(accumulator_share(64, 48, false, 70), 38, 0, 48);  // layout F
  g_assert_cmpuint(accumulator_share(64, 48, false, 80).columns, ==, 0);
}

enum { SPARSE = 1 << 2, SATURATE = 1 << 3, F32 = 1 << 4, S32 = 2 << 4, NEGATE_B = 1 << 14 };
enum { TRANSPOSE_B = 1 << 16 };

#define SHAPE(m, n) ((m) >> 4 << 24 | (n) >> 3 << 17)
#define TYPES(a, b) ((a) << 7 | (b) << 10)

typedef enum { USABLE, INVALID, UNMODELLED } Status;

static Status status_of(DescriptorFault fault) {
  return !fault.text ? USABLE : fault.unmodelled ? UNMODELLED : INVALID;
}

static void test_product_fields(void) {
  ProductForm form;
  uint32_t bits = SHAPE(256, 96) | TYPES(1, 0) | F32 | NEGATE_B | TRANSPOSE_B;
  g_assert_null(read_product(bits, PTX_MODE_KIND_F8F6F4, true, &form).text);
  g_assert_true(form.m == 256 && form.n == 96 && form.d == PTX_TYPE_F32);
  g_assert_true(form.a.type == PTX_TYPE_E5M2 && !form.a.negated && !form.a.transposed);
  g_assert_true(form.b.type == PTX_TYPE_E4M3 && form.b.negated && form.b.transposed);
}

static void test_product_validity(void) {
  static const struct {
    uint32_t bits;
    PtxMode kind;
    bool paired;
    Status status;
  } cases[] = {
      {SHAPE(64, 8), PTX_MODE_KIND_F16, false, USABLE},
      {SHAPE(64, 16), PTX_MODE_KIND_F16, true, INVALID},
      {SHAPE(256, 16), PTX_MODE_KIND_F16, false, INVALID},
      {SHAPE(128, 24), PTX_MODE_KIND_F16, true, INVALID},
      {SHAPE(128, 0), PTX_MODE_KIND_F16, false, INVALID},
      {SHAPE(128, 264), PTX_MODE_KIND_F16, false, INVALID},
      {SHAPE(128, 8) | SPARSE, PTX_MODE_KIND_F16, false, INVALID},
      {SHAPE(128, 8) | SATURATE, PTX_MODE_KIND_F16, false, INVALID},
      {SHAPE(128, 8) | TYPES(1, 1), PTX_MODE_KIND_F16, false, INVALID},
      {SHAPE(128, 8) | TYPES(2, 2) | F32, PTX_MODE_KIND_TF32, false, USABLE},
      {SHAPE(128, 8) | F32, PTX_MODE_KIND_TF32, false, INVALID},
      {SHAPE(128, 24) | S32 | SATURATE, PTX_MODE_KIND_I8, false, USABLE},
      {SHAPE(128, 24) | S32 | TRANSPOSE_B, PTX_MODE_KIND_I8, false, INVALID},
      {SHAPE(128, 40) | S32, PTX_MODE_KIND_I8, false, INVALID},
      {SHAPE(128, 32) | S32 | NEGATE_B, PTX_MODE_KIND_I8, false, INVALID},
      {SHAPE(128, 8) | TYPES(0, 5), PTX_MODE_KIND_F8F6F4, false, USABLE},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    ProductForm form;
    g_test_message("case %zu", i);
    DescriptorFault fault = read_product(cases[i].bits, cases[i].kind, cases[i].paired, &form);
    g_assert_cmpint(status_of(fault), ==, cases[i].status);
  }
}

static void test_matrix_descriptor(void) {
  static const unsigned swizzles[] = {[2] = 128, [4] = 64, [6] = 32};
  static const Status statuses[] = {USABLE, UNMODELLED, USABLE, INVALID,
                                    USABLE, INVALID,    USABLE, INVALID};
  const uint64_t fixed = UINT64_C(1) << 46;
  const FactorForm half = {.type = PTX_TYPE_F16}, transposed = {PTX_TYPE_TF32, .transposed = true};
  SharedMatrix matrix;
  for (uint64_t mode = 0; mode < G_N_ELEMENTS(statuses); mode++) {
    g_assert_cmpint(status_of(descriptor_read_matrix(mode << 61 | fixed | 64, half, &matrix)), ==,
                    statuses[mode]);
    g_assert_true(statuses[mode] != USABLE ||
                  (matrix.swizzle_bytes == swizzles[mode] && matrix.start == 1024));
  }
  g_assert_cmpint(status_of(descriptor_read_matrix(0, half, &matrix)), ==, INVALID);
  g_assert_cmpint(status_of(descriptor_read_matrix(fixed, transposed, &matrix)), ==, INVALID);
}

// The fourth example of Zero-Column Mask Descriptor in the PTX ISA.
static void test_column_mask(void) {
  constexpr uint64_t descriptor = 0x02030283'01020100;
  static const unsigned expected[] = {0b11'1000'0111, 0b01'1100'0011, 0b10'0001'1100,
                                      0b00'0011'1000};
  g_assert_cmpuint(descriptor_get_column_shift(descriptor), ==, 2);
  for (unsigned part = 0; part < G_N_ELEMENTS(expected); part++)
    for (unsigned column = 0; column < 10; column++) {
      g_assert_cmpuint(descriptor_masks_column(descriptor, part, column), ==,
                       expected[part] >> column & 1);
      g_assert_false(descriptor_masks_column(descriptor & ~(UINT64_C(1) << 39), part, column));
    }
}

// CUTLASS's atom has four rows of 128 bytes, under Swizzle<2, 5, 2>.
static void test_wide_atoms(void) {
  constexpr uint64_t descriptor =
      UINT64_C(1) << 61 | UINT64_C(1) << 46 | UINT64_C(32) << 32 | 64 << 16;
  SharedMatrix matrix;
  g_assert_null(
      descriptor_read_matrix(descriptor, (FactorForm){PTX_TYPE_TF32, .transposed = true}, &matrix)
          .text);
  g_assert_cmpuint(shared_matrix_address(&matrix, 4, 4, 1), ==, 128 + 48);
  g_assert_cmpuint(shared_matrix_address(&matrix, 4, 40, 7), ==, 1024 + 512 + 3 * 128 + 64);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/tmem/column-mask", test_column_mask);
  g_test_add_func("/tmem/wide-atoms", test_wide_atoms);
  g_test_add_func("/tmem/move-examples", test_move_examples);
  g_test_add_func("/tmem/moves-cover-their-block", test_moves_cover_their_block);
  g_test_add_func("/tmem/copy-rows", test_copy_rows);
  g_test_add_func("/tmem/accumulators", test_accumulators);
  g_test_add_func("/tmem/product-fields", test_product_fields);
  g_test_add_func("/tmem/product-validity", test_product_validity);
  g_test_add_func("/tmem/matrix-descriptor", test_matrix_descriptor);
  return g_test_run();
}
