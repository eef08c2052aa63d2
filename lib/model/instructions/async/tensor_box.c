// Walks a box row by row, with clipping, fill and swizzle.
#include "model/instructions/async/tensor_box.h"

#include "model/instructions/arithmetic/formats.h"
#include "model/instructions/arithmetic/narrow_float.h"
#include "model/instructions/matrix/swizzle.h"
#include "model/state/access.h"

#include <string.h>

constexpr unsigned WIDE_PIXELS = 128;
constexpr unsigned WIDE_GROUPS = 4;

// Repeated, this is a NaN in every floating-point type.
static const uint8_t nan_fill[] = {0xf7, 0x7f};

static uint32_t steps(const Tensor *tensor, unsigned dimension) {
  if (tensor->slice_bytes && dimension == tensor->rank - 2)
    return 1; // a copy takes one slice of the channels
  uint32_t stride = tensor->element_strides[dimension];
  return (tensor->box[dimension] + stride - 1) / stride;
}

uint64_t tensor_box_rows(const TensorBox *box) {
  if (box->tensor.wide_mode == WIDE_W128)
    return WIDE_PIXELS + WIDE_GROUPS * box->halo_count;
  if (box->tensor.is_im2col)
    return box->tensor.box[1] + box->halo_count;
  uint64_t rows = box->picks_rows ? BOX_PICKED_ROWS : 1;
  for (unsigned d = tensor_get_first_row_dimension(&box->tensor); d < box->tensor.rank; d++)
    rows *= steps(&box->tensor, d);
  return rows;
}

uint32_t tensor_box_row_bytes(const TensorBox *box) {
  const Tensor *tensor = &box->tensor;
  return tensor->slice_bytes ? tensor->slice_bytes : tensor->box[0] * tensor->element_bytes;
}

uint32_t tensor_box_row_pitch(const TensorBox *box) {
  const Tensor *tensor = &box->tensor;
  return tensor->slice_bytes ? tensor->slice_bytes
                             : MAX(tensor_box_row_bytes(box), tensor->swizzle_bytes);
}

// The coordinate along dimension `d` of pixel `*index`, counted from the origin. Replaces `*index`
// with the number of times that the traversal has wrapped to the lower corner.
static int64_t get_pixel_coordinate(const TensorBox *box, unsigned d, uint32_t *index) {
  const Tensor *tensor = &box->tensor;
  if (d == tensor->rank - 1)
    return (int64_t)box->origin[d] + (int64_t)*index * tensor->element_strides[d];
  unsigned corner = d - tensor_get_first_row_dimension(tensor);
  if (corner >= tensor_count_corners(tensor))
    return box->origin[d];
  int64_t stride = tensor->element_strides[d], lower = tensor->lower_corner[corner];
  int64_t last = (int64_t)tensor->dims[d] - 1 + tensor->upper_corner[corner];
  int64_t position = box->origin[d] + *index * stride;
  if (position <= last) {
    *index = 0;
  } else {
    int64_t wrapped = *index - ((last - box->origin[d]) / stride + 1);
    int64_t period = (last - lower) / stride + 1;
    position = lower + wrapped % period * stride;
    *index = (uint32_t)(1 + wrapped / period);
  }
  return position + box->filter_offsets[corner];
}

// The coordinate along dimension `d` of row `*index`. Leaves the index for the next dimension.
static int64_t get_row_coordinate(const TensorBox *box, unsigned d, uint32_t *index) {
  const Tensor *tensor = &box->tensor;
  if (tensor->is_im2col)
    return get_pixel_coordinate(box, d, index);
  if (box->picks_rows)
    return box->origin[1 + *index];
  int64_t step = *index % steps(tensor, d);
  *index /= steps(tensor, d);
  return box->origin[d] + step * tensor->element_strides[d];
}

// Row `index` as if it were at coordinate 0 of the other dimensions.
static inline BoxRow clip_row(const TensorBox *box, uint32_t index) {
  const Tensor *tensor = &box->tensor;
  if (tensor->slice_bytes)
    return (BoxRow){.index = index, .end = tensor->slice_bytes, .address = tensor->address};
  int64_t first = MAX(box->origin[0], 0);
  int64_t limit = MIN((int64_t)box->origin[0] + tensor->box[0], (int64_t)tensor->dims[0]);
  if (first >= limit)
    return (BoxRow){.index = index};
  return (BoxRow){
      .index = index,
      .begin = (uint32_t)(first - box->origin[0]) * tensor->element_bytes,
      .end = (uint32_t)(limit - box->origin[0]) * tensor->element_bytes,
      .address = tensor->address +
                 (uint64_t)first *
                     (tensor->padded_bits ? tensor->padded_bits : 8 * tensor->element_bytes) / 8,
  };
}

BoxRow tensor_box_row(const TensorBox *box, uint32_t index) {
  const Tensor *tensor = &box->tensor;
  const BoxRow outside = {.index = index}, row = clip_row(box, index);
  if (row.begin == row.end)
    return outside;
  uint64_t address = row.address;
  // The first halo pixel of each group comes first, then the second of each.
  if (tensor->wide_mode == WIDE_W128 && index >= WIDE_PIXELS)
    index = (index % WIDE_GROUPS + 1) * (WIDE_PIXELS / WIDE_GROUPS) +
            (index - WIDE_PIXELS) / WIDE_GROUPS;
  for (unsigned d = tensor_get_first_row_dimension(tensor); d < tensor->rank; d++) {
    int64_t coordinate = get_row_coordinate(box, d, &index);
    if (coordinate < 0 || coordinate >= (int64_t)tensor->dims[d])
      return outside;
    address += (uint64_t)coordinate * tensor->stride_bytes[d];
  }
  return (BoxRow){row.index, row.begin, row.end, address};
}

uint32_t tensor_box_tile_offset(const TensorBox *box, uint32_t row, uint32_t byte) {
  uint32_t address = box->tile_address + row * tensor_box_row_pitch(box) + byte;
  unsigned atom_shift = (box->tensor.swizzle_atom + 1U) / 2;
  // The 96-byte swizzle differs from that of 32 bytes only in the pitch of its rows.
  unsigned width = box->tensor.swizzle_bytes == 96 ? 32 : box->tensor.swizzle_bytes;
  return swizzle_address(address, width, atom_shift, 0) - box->tile_address;
}

// An H200 keeps subnormal numbers here, also with a map that flushes them in reductions.
static void round_to_tf32(uint8_t *bytes, uint32_t size) {
  constexpr unsigned dropped_bits = 13;
  for (uint32_t i = 0; i < size; i += sizeof(Single)) {
    Single element;
    memcpy(&element, bytes + i, sizeof element);
    element.bits =
        (element.bits & F32_EXPONENT) == F32_EXPONENT
            ? (uint32_t)float_encode(PTX_TYPE_TF32, element.value, PTX_ROUND_NEAREST_EVEN)
            : round_low_bits(element.bits, dropped_bits) << dropped_bits;
    memcpy(bytes + i, &element, sizeof element);
  }
}

static void exchange_chunk_halves(uint8_t *bytes, uint32_t size) {
  for (uint32_t i = 0; i < size; i += SWIZZLE_CHUNK_BYTES) {
    uint64_t halves[2];
    memcpy(halves, bytes + i, sizeof halves);
    memcpy(bytes + i, (uint64_t[]){halves[1], halves[0]}, sizeof halves);
  }
}

// Moves each 16 elements of `bit_count` bits to the start of 16 bytes, in place.
static void insert_padding(uint8_t *bytes, uint32_t size, unsigned bit_count) {
  size_t packed_size = SWIZZLE_CHUNK_BYTES * bit_count / 8;
  for (size_t chunk = size / SWIZZLE_CHUNK_BYTES; chunk--;) {
    uint8_t *target = bytes + chunk * SWIZZLE_CHUNK_BYTES;
    memmove(target, bytes + chunk * packed_size, packed_size);
    memset(target + packed_size, INDETERMINATE_BYTE, SWIZZLE_CHUNK_BYTES - packed_size);
  }
}

void tensor_box_pack_row(uint8_t *bytes, uint32_t size) {
  for (size_t group = 0; group < size / 4; group++) {
    uint32_t packed = 0;
    for (unsigned i = 0; i < 4; i++)
      packed |= (bytes[4 * group + i] & 0x3fU) << 6 * i;
    memcpy(bytes + 3 * group, &packed, 3);
  }
}

void tensor_box_load_row(const TensorBox *box, BoxRow row, const uint8_t *inside, uint8_t *tile) {
  uint32_t size = tensor_box_row_bytes(box);
  uint8_t padded[BOX_MAX_ROW_BYTES];
  bool is_flipped = box->tensor.swizzle_atom == SWIZZLE_ATOM_32_FLIP_8 &&
                    (box->tile_address / SWIZZLE_LINE_BYTES + row.index) % 2;
  if (row.end - row.begin < size || box->tensor.rounds_to_tf32 || is_flipped ||
      box->tensor.padded_bits) {
    for (uint32_t i = 0; i < size; i++)
      padded[i] = box->tensor.fill_nan ? nan_fill[i % sizeof nan_fill] : 0;
    if (row.end > row.begin)
      memcpy(padded + row.begin, inside, tensor_box_count_global_bytes(box, row.end - row.begin));
    if (box->tensor.padded_bits)
      insert_padding(padded + row.begin, row.end - row.begin, box->tensor.padded_bits);
    if (box->tensor.rounds_to_tf32)
      round_to_tf32(padded + row.begin, row.end - row.begin);
    if (is_flipped)
      exchange_chunk_halves(padded, size);
    inside = padded;
  }
  for (uint32_t byte = 0; byte < size; byte += SWIZZLE_CHUNK_BYTES)
    memcpy(tile + tensor_box_tile_offset(box, row.index, byte), inside + byte, SWIZZLE_CHUNK_BYTES);
}

void tensor_box_store_row(const TensorBox *box, BoxRow row, const uint8_t *tile, uint8_t *inside) {
  for (uint32_t byte = row.begin, size; byte < row.end; byte += size) {
    size = MIN(SWIZZLE_CHUNK_BYTES - byte % SWIZZLE_CHUNK_BYTES, row.end - byte);
    memcpy(inside + (byte - row.begin), tile + tensor_box_tile_offset(box, row.index, byte), size);
  }
}
