// The PTX ISA does not say which lane accesses which element. Each access counts as that of the lane
// that holds the element in the model's fragment, which mma.h describes.
#include "model/instructions/matrix/wmma.h"

#include "model/instructions/matrix/layout.h"
#include "model/instructions/matrix/mma.h"
#include "model/instructions/matrix/warp_matrix.h"
#include "model/instructions/poison/propagate.h"
#include "model/memory/access.h"
#include "model/state/operands.h"
#include "model/state/report.h"

#include <inttypes.h>
#include <string.h>

constexpr unsigned STRIDE_POSITION = 2;
constexpr unsigned MAX_REGISTERS = 8;
// The CUDA guide asks this of a stride, where the PTX ISA asks for the size of the fragment.
constexpr unsigned MAX_STRIDE_ALIGNMENT = 16;
constexpr unsigned MAX_ADDRESS_ALIGNMENT = 32;

// A matrix in memory and its fragment. As in layout.h, a line of B is a column.
typedef struct {
  const Lanes *lanes;
  bool is_store, is_accumulator;
  unsigned address_position;
  const PtxValue *values;
  unsigned register_count, distinct_register_count;
  unsigned width, packed; // the bits of an element, and the elements in a register
  unsigned line_count, line_length, tile_lines;
  bool is_line_contiguous;
  uint64_t stride; // in elements
  Location start;
} Transfer;

static bool describe_transfer(Transfer *transfer, const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  const PtxModifiers *modifiers = &instruction->modifiers;
  bool is_store = instruction->opcode == PTX_OP_WMMA_STORE,
       is_b = modifiers->mode == PTX_MODE_MATRIX_B;
  bool is_accumulator = modifiers->mode == PTX_MODE_ACCUMULATOR;
  unsigned line_count = is_b ? modifiers->shape.n : modifiers->shape.m;
  *transfer = (Transfer){
      .lanes = lanes,
      .is_store = is_store,
      .is_accumulator = is_accumulator,
      .address_position = !is_store,
      .values = ptx_operand(instruction, is_store),
      .register_count = instruction->operands[is_store].count,
      .width = ptx_type_bits(modifiers->types[0]),
      .packed = matrix_get_elements_per_register(modifiers->types[0]),
      .line_count = line_count,
      .line_length = is_accumulator ? modifiers->shape.n : modifiers->shape.k,
      .tile_lines = is_b ? ATOM_ROWS : MIN(line_count, MATRIX_MAX_ROWS),
      .is_line_contiguous = (modifiers->layouts[0] == PTX_LAYOUT_ROW) != is_b,
  };
  transfer->distinct_register_count =
      line_count * transfer->line_length / WARP_SIZE / transfer->packed;
  transfer->stride = ptx_has_operand(instruction, STRIDE_POSITION)
                         ? lanes_read_first(lanes, STRIDE_POSITION)
                     : transfer->is_line_contiguous ? transfer->line_length
                                                    : line_count;
  bool repeats = modifiers->types[0] == PTX_TYPE_F16 && !is_accumulator;
  unsigned run_length = is_accumulator ? 2 : transfer->packed;
  return line_count % ATOM_ROWS == 0 && line_count % transfer->tile_lines == 0 &&
         transfer->line_length % (LANES_PER_LINE * run_length) == 0 &&
         transfer->distinct_register_count > 0 &&
         transfer->distinct_register_count <= MAX_REGISTERS &&
         transfer->register_count ==
             (repeats ? WMMA_F16_REGISTER_COUNT : transfer->distinct_register_count) &&
         (transfer->is_line_contiguous || transfer->width >= 8);
}

static bool resolve_matrix(Transfer *transfer) {
  Thread first = lanes_get_first_thread(transfer->lanes);
  uint64_t address = thread_read_operand(&first, transfer->address_position);
  uint64_t run_count = transfer->is_line_contiguous ? transfer->line_count : transfer->line_length;
  uint64_t run_length = transfer->is_line_contiguous ? transfer->line_length : transfer->line_count;
  uint64_t size = (((run_count - 1) * transfer->stride + run_length) * transfer->width + 7) / 8;
  unsigned fragment_bytes = transfer->register_count * transfer->packed * transfer->width / 8;
  unsigned address_alignment = MIN(fragment_bytes, MAX_ADDRESS_ALIGNMENT);
  // A dense matrix is valid even if its rows or columns are shorter than that.
  uint64_t stride_alignment =
      MIN(MIN(fragment_bytes, MAX_STRIDE_ALIGNMENT), run_length * transfer->width / 8);
  if (!memory_resolve(&first.actor, transfer->lanes->instruction->modifiers.space, address, size,
                      nullptr, &transfer->start))
    return false;
  if (!transfer->start.region) {
    report_undefined(&first.actor, "matrix.wmma-operands", "gives a matrix in local memory");
    return false;
  }
  if (address % address_alignment == 0 &&
      transfer->stride * transfer->width % (8 * stride_alignment) == 0)
    return true;
  report_undefined(&first.actor, "matrix.wmma-operands",
                   "gives the address %#" PRIx64 " and a stride of %" PRIu64
                   " elements, which must be multiples of %u and %" PRIu64 " bytes",
                   address, transfer->stride, address_alignment, stride_alignment);
  return false;
}

// Finds element `index` of each lane. In both layouts the offset is linear in lane / 4 and lane % 4.
static void locate_elements(const Transfer *transfer, unsigned index, unsigned size,
                            LaneLocations *locations) {
  unsigned tile_elements = transfer->tile_lines * transfer->line_length / WARP_SIZE;
  unsigned run_length = transfer->is_accumulator ? 2 : transfer->packed;
  MatrixPosition at =
      fragment_input_position(transfer->tile_lines, run_length, 0, index % tile_elements);
  at.row += index / tile_elements * transfer->tile_lines;
  uint64_t line_bits = (transfer->is_line_contiguous ? transfer->stride : 1) * transfer->width;
  uint64_t column_bits = (transfer->is_line_contiguous ? 1 : transfer->stride) * transfer->width;
  uint32_t first =
      (uint32_t)(transfer->start.offset + (at.row * line_bits + at.column * column_bits) / 8);
  uint32_t line_step = (uint32_t)(line_bits / 8),
           lane_step = (uint32_t)(run_length * column_bits / 8);
  for (unsigned lane = 0; lane < WARP_SIZE; lane++)
    locations->offsets[lane] =
        first + lane / LANES_PER_LINE * line_step + lane % LANES_PER_LINE * lane_step;
  locations->region = transfer->start.region;
  locations->is_affine = false;
  locations->begin = first;
  locations->end = locations->offsets[WARP_SIZE - 1] + size;
}

// Moves `size` bytes of each lane between memory and byte `byte_index` of its entry in `bits`.
static bool move_elements(const Transfer *transfer, const LaneLocations *locations, unsigned size,
                          unsigned byte_index, uint64_t *bits) {
  const Lanes *lanes = transfer->lanes;
  Access access = {transfer->is_store ? ACCESS_WRITE : ACCESS_READ, size,
                   .element_bytes = MAX(transfer->width / 8, 1)};
  LaneMask rejected = memory_access_lanes(lanes, locations, &access);
  for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
    uint8_t *held = (uint8_t *)&bits[lane] + byte_index;
    Location location = {locations->region, locations->offsets[lane],
                         locations->region->bytes + locations->offsets[lane]};
    if (rejected >> lane & 1) {
      Thread thread = lanes_get_thread(lanes, lane);
      access.written = transfer->is_store ? held : nullptr;
      if (!memory_access(&thread.actor, location, &access))
        return false;
    }
    if (!transfer->is_store) {
      memcpy(held, location.bytes, size);
    } else if (memcmp(location.bytes, held, size) != 0) {
      memcpy(location.bytes, held, size);
      warp_note_change(lanes->warp);
    }
  }
  return true;
}

static void move_fragment(const Transfer *transfer) {
  uint32_t *registers = transfer->lanes->frame->registers;
  unsigned step = transfer->is_line_contiguous ? transfer->packed : 1,
           size = step * transfer->width / 8;
  for (unsigned number = 0; number < transfer->distinct_register_count; number++) {
    uint64_t bits[WARP_SIZE] = {};
    if (transfer->is_store)
      register_read_lanes(registers, &transfer->values[number], bits);
    for (unsigned i = 0; i < transfer->packed; i += step) {
      LaneLocations locations;
      locate_elements(transfer, number * transfer->packed + i, size, &locations);
      if (!move_elements(transfer, &locations, size, i * transfer->width / 8, bits))
        return;
      (transfer->is_store ? poison_store_elements : poison_load_elements)(
          transfer->lanes, &locations, size, &transfer->values[number], i * transfer->width / 8);
    }
    for (unsigned copy = number; !transfer->is_store && copy < transfer->register_count;
         copy += transfer->distinct_register_count)
      register_write_lanes(registers, &transfer->values[copy], ALL_LANES, bits);
  }
}

static void complete_transfer(const Gathering *gathering) {
  const Lanes *lanes = gathering->parts;
  Transfer transfer;
  if (!describe_transfer(&transfer, lanes)) {
    matrix_report_unsupported_form(lanes);
    return;
  }
  if (collective_check_uniform(gathering, transfer.address_position, "matrix.wmma-operands",
                               "the address of the matrix") &&
      (!ptx_has_operand(lanes->instruction, STRIDE_POSITION) ||
       collective_check_uniform(gathering, STRIDE_POSITION, "matrix.wmma-operands",
                                "the stride")) &&
      resolve_matrix(&transfer))
    move_fragment(&transfer);
}

void wmma_transfer(const Lanes *lanes) {
  static const Collective collective = {MATRIX_WHOLE_WARP, .order = COLLECTIVE_ORDERS_READS,
                                        .complete = complete_transfer};
  collective_join(lanes, &collective);
}
