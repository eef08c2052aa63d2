// Register fragments and shared-memory layouts, against the PTX ISA's formulas and examples.
#include "model/instructions/matrix/layout.h"

#include <glib.h>

static void assert_position(MatrixPosition position, unsigned row, unsigned column) {
  g_assert_cmpuint(position.row, ==, row);
  g_assert_cmpuint(position.column, ==, column);
}

static void test_fragments(void) {
  const unsigned lane = 4 * 5 + 3;
  assert_position(fragment_input_position(16, 2, lane, 3), 13, 7); // A of m16n8k16, f16
  assert_position(fragment_input_position(16, 2, lane, 4), 5, 14);
  assert_position(fragment_input_position(16, 1, lane, 3), 13, 7); // A of m16n8k8, tf32
  assert_position(fragment_input_position(16, 4, lane, 9), 5, 29); // A of m16n8k32, s8
  assert_position(fragment_input_position(8, 4, lane, 6), 5, 30);  // B of m16n8k32, s8
  assert_position(fragment_accumulator_position(lane, 2), 13, 6);
  assert_position(fragment_accumulator_position(lane, 9), 5, 23);
}

static SharedMatrix matrix_of(uint64_t start, uint64_t leading, uint64_t stride, uint64_t mode,
                              bool mn_major) {
  return shared_matrix_from_wgmma_descriptor(start >> 4 | leading << 16 | stride << 32 | mode << 62,
                                             mn_major);
}

static void test_k_major(void) {
  SharedMatrix plain = matrix_of(1024, 16, 8, 0, false);
  g_assert_cmpuint(shared_matrix_address(&plain, 4, 9, 5), ==, 1024 + 4 * (4 + 32 + 1 + 64));
  // The second 32 bytes of K: the descriptor's start moves, and the pattern stays where it was.
  SharedMatrix swizzled = matrix_of(1024 + 32, 1, 64, 1, false);
  g_assert_cmpuint(shared_matrix_address(&swizzled, 2, 11, 8), ==, 2048 + 3 * 128);
}

static void test_mn_major(void) {
  SharedMatrix plain = matrix_of(0, 16, 8, 0, true);
  g_assert_cmpuint(shared_matrix_address(&plain, 2, 9, 10) / 2, ==, 1 + 64 + 2 * 8 + 128);
  SharedMatrix swizzled = matrix_of(0, 32, 64, 2, true);
  g_assert_cmpuint(shared_matrix_address(&swizzled, 2, 33, 10), ==,
                   2 * (1 + 256 + 2 * 32 + 512) ^ 16);
}

static void test_base_offset_restarts_the_pattern(void) {
  SharedMatrix matrix =
      shared_matrix_from_wgmma_descriptor(3 * 128 >> 4 | 3ull << 49 | 1ull << 62, false);
  g_assert_cmpuint(shared_matrix_address(&matrix, 2, 0, 0), ==, 384);
  g_assert_cmpuint(shared_matrix_address(&matrix, 2, 6, 0), ==, 384 + 6 * 128 + 6 * 16);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/matrix-layout/fragments", test_fragments);
  g_test_add_func("/matrix-layout/k-major", test_k_major);
  g_test_add_func("/matrix-layout/mn-major", test_mn_major);
  g_test_add_func("/matrix-layout/base-offset", test_base_offset_restarts_the_pattern);
  return g_test_run();
}
