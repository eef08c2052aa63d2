// Decodes the fields of each descriptor, and holds them to the PTX ISA's tables.
#include "model/instructions/tmem/descriptor.h"

#include <glib.h>

enum { MAX_N = 256, TYPE_CODES = 8 };

static unsigned field(uint64_t descriptor, unsigned first_bit, unsigned bits) {
  return (unsigned)(descriptor >> first_bit) & ((1U << bits) - 1);
}

static DescriptorFault invalid(const char *text) {
  return (DescriptorFault){text, false};
}

static DescriptorFault unmodelled(const char *text) {
  return (DescriptorFault){text, true};
}

// `which` is 0 for A and 1 for B.
static FactorForm read_factor(uint32_t descriptor, PtxMode kind, unsigned which) {
  static const PtxType types[][TYPE_CODES] = {
      {PTX_TYPE_F16, PTX_TYPE_BF16},
      {[2] = PTX_TYPE_TF32},
      {PTX_TYPE_E4M3, PTX_TYPE_E5M2, PTX_TYPE_NONE, PTX_TYPE_E2M3, PTX_TYPE_E3M2, PTX_TYPE_E2M3},
      {PTX_TYPE_U8, PTX_TYPE_S8},
      {PTX_TYPE_E4M3, PTX_TYPE_E5M2, PTX_TYPE_NONE, PTX_TYPE_E2M3, PTX_TYPE_E3M2, PTX_TYPE_E2M3},
      {[1] = PTX_TYPE_E2M1},
      {[1] = PTX_TYPE_E2M1},
  };
  static const uint8_t padded_bits[TYPE_CODES] = {[3] = 6, [4] = 6, [5] = 4};
  unsigned code = field(descriptor, 7 + 3 * which, 3);
  return (FactorForm){.type = types[kind - PTX_MODE_KIND_F16][code],
                      .padded_bits = padded_bits[code],
                      .negated = field(descriptor, 13 + which, 1),
                      .transposed = field(descriptor, 15 + which, 1)};
}

static bool are_types_valid(const ProductForm *form, PtxMode kind) {
  if (!form->a.type || !form->b.type)
    return false;
  if (kind == PTX_MODE_KIND_I8)
    return form->d == PTX_TYPE_S32 && !form->a.negated && !form->b.negated;
  bool may_be_half = kind == PTX_MODE_KIND_F8F6F4 ||
                     (form->a.type == PTX_TYPE_F16 && form->b.type == PTX_TYPE_F16);
  return !form->saturates && (form->d == PTX_TYPE_F32 || (form->d == PTX_TYPE_F16 && may_be_half));
}

static bool is_shape_valid(const ProductForm *form, PtxMode kind) {
  if (form->is_weight_stationary)
    return (form->m == 32 || form->m == 64 || form->m == 128) &&
           (form->n == 64 || form->n == 128 || (form->n == MAX_N && !form->is_sparse));
  bool paired = form->is_paired;
  unsigned ctas = paired ? 2 : 1;
  bool coarse = (kind == PTX_MODE_KIND_I8 && (paired || form->n > 32)) ||
                (form->b.transposed && ptx_type_bytes(form->b.type) == 1);
  return (form->m == 64 * ctas || form->m == 128 * ctas) && form->n && form->n <= MAX_N &&
         form->n % ((coarse ? 16 : 8) * ctas) == 0;
}

static DescriptorFault check_product(uint32_t descriptor, uint32_t reserved, PtxMode kind,
                                     const ProductForm *form) {
  if (field(descriptor, 2, 1) != form->is_sparse)
    return invalid(form->is_sparse ? "that asks for no sparsity, though the instruction has .sp"
                                   : "that asks for sparsity, though the instruction has no .sp");
  if (descriptor & reserved)
    return invalid("with a reserved bit set");
  if (!are_types_valid(form, kind))
    return invalid("whose types, negation or saturation do not go with the instruction's kind");
  if (!is_shape_valid(form, kind))
    return invalid("whose M or N does not go with the instruction's kind and CTA group");
  return (DescriptorFault){0};
}

static DescriptorFault read_unscaled_product(uint32_t descriptor, PtxMode kind, ProductForm *form) {
  static const PtxType accumulators[] = {PTX_TYPE_F16, PTX_TYPE_F32, PTX_TYPE_S32, PTX_TYPE_NONE};
  form->m = field(descriptor, 24, 5) * 16;
  form->d = accumulators[field(descriptor, 4, 2)];
  form->saturates = field(descriptor, 3, 1);
  form->sparsity_selector = form->is_sparse ? field(descriptor, 0, 2) : 0;
  if (form->sparsity_selector && (kind == PTX_MODE_KIND_I8 || kind == PTX_MODE_KIND_F8F6F4))
    return invalid("with a sparsity selector, which 8-bit elements do not have");
  return check_product(descriptor, 1U << 6 | 1U << 23 | 1U << 29, kind, form);
}

static DescriptorFault check_scales(const ProductForm *form) {
  if (form->a.type == PTX_TYPE_E2M1 && (form->a.transposed || form->b.transposed))
    return invalid("that transposes packed 4-bit elements");
  unsigned alignment = form->blocks & -form->blocks;
  if (form->a.first_scale % alignment || form->b.first_scale % alignment)
    return invalid("whose scale factor ID is not a multiple of the number of scales in a row");
  if (!form->scales_are_powers && form->blocks < 4)
    return invalid("with ue4m3 scales, which only blocks of 16 can have");
  if (form->is_paired && form->m == 128 && form->is_sparse)
    return invalid("for a sparse product of a pair with block scales and an M of 128");
  return (DescriptorFault){0};
}

static DescriptorFault read_scaled_product(uint32_t descriptor, const PtxModifiers *modifiers,
                                           ProductForm *form) {
  const uint32_t reserved = 0xbU | 1U << 6 | 7U << 24, deeper = 1U << 31;
  PtxMode kind = modifiers->mode;
  bool packed = kind != PTX_MODE_KIND_MXF8F6F4;
  form->m = field(descriptor, 27, 2) * 128;
  form->d = PTX_TYPE_F32;
  form->blocks = MAX(modifiers->vector, packed ? 2U : 1U);
  form->scales_are_powers = field(descriptor, 23, 1);
  form->a.first_scale = field(descriptor, 29, 2);
  form->b.first_scale = field(descriptor, 4, 2);
  if (packed && (descriptor & deeper)) {
    if (form->is_sparse || modifiers->flags & PTX_FLAG_A_IN_TMEM)
      return unmodelled("with a K of 192, or of 96 for a matrix A in tensor memory");
    form->blocks += form->blocks / 2;
    form->line_bytes += form->line_bytes / 2;
  }
  DescriptorFault fault = check_product(descriptor, reserved | (packed ? 0 : deeper), kind, form);
  return fault.text ? fault : check_scales(form);
}

DescriptorFault descriptor_read_product(uint32_t descriptor, const PtxModifiers *modifiers,
                                        ProductForm *form) {
  PtxMode kind = modifiers->mode;
  *form = (ProductForm){.n = field(descriptor, 17, 6) * 8,
                        .a = read_factor(descriptor, kind, 0),
                        .b = read_factor(descriptor, kind, 1),
                        .line_bytes = 32,
                        .is_paired = modifiers->flags & PTX_FLAG_CTA_PAIR,
                        .is_sparse = modifiers->flags & PTX_FLAG_SPARSE,
                        .is_weight_stationary = modifiers->flags & PTX_FLAG_WEIGHT_STATIONARY};
  return ptx_kind_has_block_scales(kind) ? read_scaled_product(descriptor, modifiers, form)
                                         : read_unscaled_product(descriptor, kind, form);
}

bool descriptor_has_sm_107_field(uint32_t descriptor, PtxMode kind) {
  if (!ptx_kind_has_block_scales(kind))
    return field(descriptor, 29, 1);
  return descriptor &
         (1U << 26 | (kind == PTX_MODE_KIND_MXF8F6F4 ? 1U << 31 : 1U << 3 | 1U << 12 | 1U << 24));
}

unsigned descriptor_get_column_shift(uint64_t descriptor) {
  return field(descriptor, 56, 6);
}

// The spans are as in the examples of the PTX ISA, whose table exchanges their descriptions.
bool descriptor_masks_column(uint64_t descriptor, unsigned part, unsigned column) {
  unsigned skipped_count = field(descriptor, 40, 8) + 1, used_count = field(descriptor, 48, 8) + 1;
  unsigned start =
      field(descriptor, 8 * part, 8) + (field(descriptor, 32 + part, 1) ? used_count : 0);
  return field(descriptor, 39, 1) && (start + column) % (used_count + skipped_count) >= used_count;
}

DescriptorFault descriptor_read_matrix(uint64_t descriptor, FactorForm form, SharedMatrix *matrix) {
  enum { WIDE_ATOMS = 1, PLAIN_128_BYTES };
  unsigned swizzle = field(descriptor, 61, 3);
  if (field(descriptor, 46, 3) != 1 || field(descriptor, 53, 8))
    return invalid("whose bits 46 to 48 are not 0b001, or whose bits 53 to 60 are not 0");
  if (swizzle % 2 && swizzle != WIDE_ATOMS)
    return invalid("with swizzle mode 3, 5 or 7");
  if (form.transposed && (swizzle == WIDE_ATOMS) != (form.type == PTX_TYPE_TF32))
    return invalid("whose swizzle does not allow this type to be transposed");
  if (swizzle == WIDE_ATOMS && !form.transposed)
    return unmodelled(
        "with the 128-byte swizzle of 32-byte atoms for a matrix that is not transposed");
  bool is_absolute = field(descriptor, 52, 1);
  if (is_absolute && (swizzle != PLAIN_128_BYTES || form.transposed || field(descriptor, 49, 3)))
    return invalid("with an absolute leading address, but a base offset, a transposition or "
                   "another swizzle than that of 128 bytes");
  // In what is left, it is wgmma's descriptor.
  *matrix = shared_matrix_from_wgmma_descriptor(descriptor, form.transposed);
  matrix->has_absolute_leading = is_absolute;
  if (swizzle == WIDE_ATOMS) {
    matrix->swizzle_bytes = SWIZZLE_LINE_BYTES;
    matrix->has_wide_atoms = true;
  }
  return (DescriptorFault){0};
}
