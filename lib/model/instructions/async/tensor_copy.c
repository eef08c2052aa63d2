// cp.async.bulk.tensor and cp.reduce.async.bulk.tensor, in the tiled, im2col, gather and scatter modes.
#include "model/instructions/async/async.h"

#include "model/instructions/async/bulk.h"
#include "model/instructions/async/tensor_box.h"
#include "model/instructions/async/tensor_proxy.h"
#include "model/instructions/defects.h"
#include "model/instructions/matrix/swizzle.h"
#include "model/memory/poison_marks.h"
#include "model/state/report.h"
#include "model/state/warp.h"

#include <inttypes.h>

enum { TILE_ALIGNMENT = 128, PADDED_ROW_ELEMENTS = 128 };

constexpr unsigned OFFSETS = 3; // the position of im2colInfo

typedef struct {
  Bulk bulk;
  TensorBox box;
  uint32_t rows;
  Location tile; // stores
} TensorCopy;

// Interleaved slices may end within a span of the swizzle, which scatters them over all of it.
static uint64_t tile_bytes(const TensorCopy *copy) {
  uint64_t size = (uint64_t)copy->rows * tensor_box_row_pitch(&copy->box);
  uint64_t span = MAX(copy->box.tensor.swizzle_bytes, 1);
  return (size + span - 1) / span * span;
}

static bool access_tile(TensorCopy *copy, Location tile, AccessType type) {
  Actor *actor = &copy->bulk.agent.actor;
  uint32_t row_bytes = tensor_box_row_bytes(&copy->box);
  if ((uint64_t)copy->rows * row_bytes == tile_bytes(copy))
    return memory_access(actor, tile,
                         &(Access){.type = type, .size = (uint64_t)copy->rows * row_bytes});
  for (uint32_t row = 0; row < copy->rows; row++)
    for (uint32_t byte = 0; byte < row_bytes; byte += SWIZZLE_CHUNK_BYTES)
      if (!memory_access(actor, location_plus(tile, tensor_box_tile_offset(&copy->box, row, byte)),
                         &(Access){.type = type, .size = SWIZZLE_CHUNK_BYTES}))
        return false;
  return true;
}

static uint32_t count_global_bytes(const TensorCopy *copy, BoxRow row) {
  return tensor_box_count_global_bytes(&copy->box, row.end - row.begin);
}

// Leaves `inside` with no bytes for a row that lies wholly outside the tensor.
static bool resolve_row(const TensorCopy *copy, BoxRow row, Location *inside) {
  *inside = (Location){0};
  return row.begin == row.end ||
         memory_resolve(&copy->bulk.agent.actor, PTX_SPACE_GLOBAL, row.address,
                        count_global_bytes(copy, row), "tma.bulk-in-bounds", inside);
}

static void copy_row_marks(const TensorCopy *copy, BoxRow row, Location inside, Location tile) {
  const Actor *actor = &copy->bulk.agent.actor;
  for (uint32_t byte = row.begin; byte < row.end; byte += SWIZZLE_CHUNK_BYTES) {
    Location from =
        location_plus(inside, tensor_box_count_global_bytes(&copy->box, byte - row.begin));
    poison_copy_marks(
        actor, location_plus(tile, tensor_box_tile_offset(&copy->box, row.index, byte)), from,
        location_get_marks(actor, from),
        tensor_box_count_global_bytes(&copy->box, MIN(row.end - byte, SWIZZLE_CHUNK_BYTES)));
  }
}

// Rows are too far apart for the host's own prefetcher. They often fall into few sets of its cache, so a
// whole box can not be fetched at once.
static void prefetch_later_row(const TensorCopy *copy, BoxRow row, Location inside) {
  enum { HOST_CACHE_LINE_BYTES = 64, ROW_DISTANCE = 6 };
  uint64_t distance = ROW_DISTANCE * copy->box.tensor.stride_bytes[1], size = row.end - row.begin;
  if (!inside.bytes || inside.offset + distance + size > inside.region->size)
    return;
  for (uint64_t done = 0; done < size; done += HOST_CACHE_LINE_BYTES)
    __builtin_prefetch(inside.bytes + distance + done);
}

static bool write_tile(Bulk *bulk, Location tile) {
  TensorCopy *copy = (TensorCopy *)bulk;
  if (!access_tile(copy, tile, ACCESS_WRITE))
    return false;
  for (uint32_t i = 0; i < copy->rows; i++) {
    BoxRow row = tensor_box_row(&copy->box, i);
    Location inside;
    if (!resolve_row(copy, row, &inside))
      return false;
    prefetch_later_row(copy, row, inside);
    tensor_box_load_row(&copy->box, row, inside.bytes, tile.bytes);
    if (inside.bytes && region_get_marks(inside.region))
      copy_row_marks(copy, row, inside, tile);
  }
  return true;
}

static void run_load(Agent *agent) {
  TensorCopy *copy = (TensorCopy *)agent;
  for (uint32_t i = 0; i < copy->rows; i++) {
    BoxRow row = tensor_box_row(&copy->box, i);
    Access read = {.type = ACCESS_READ, .size = count_global_bytes(copy, row)};
    Location inside;
    if (!resolve_row(copy, row, &inside) ||
        (inside.bytes && !memory_access(&agent->actor, inside, &read)))
      return;
  }
  bulk_deliver(&copy->bulk,
               copy->rows *
                   tensor_box_count_global_bytes(&copy->box, tensor_box_row_bytes(&copy->box)),
               write_tile);
}

static void run_store(Agent *agent) {
  TensorCopy *copy = (TensorCopy *)agent;
  if (!access_tile(copy, copy->tile, ACCESS_READ))
    return;
  for (uint32_t i = 0; i < copy->rows; i++) {
    BoxRow row = tensor_box_row(&copy->box, i);
    Location inside;
    if (!resolve_row(copy, row, &inside))
      return;
    if (!inside.bytes)
      continue;
    uint8_t bytes[BOX_MAX_ROW_BYTES];
    defects_check_tensor_store(&agent->actor, row.end);
    tensor_box_store_row(&copy->box, row, copy->tile.bytes, bytes);
    uint32_t size = count_global_bytes(copy, row);
    if (copy->box.tensor.padded_bits)
      tensor_box_pack_row(bytes, row.end - row.begin);
    if (!bulk_write_global(&copy->bulk, inside, bytes, size))
      return;
    const PoisonMark *marks = location_get_marks(&agent->actor, copy->tile);
    if (marks) {
      tensor_box_store_row(&copy->box, row, marks, bytes);
      for (uint32_t byte = 0; copy->box.tensor.padded_bits && byte < size; byte++)
        bytes[byte] = MAX(bytes[byte * 4 / 3], bytes[byte * 4 / 3 + 1]);
      poison_copy_marks(&agent->actor, inside, copy->tile, bytes, size);
    }
  }
}

static const AgentKind load_kind = {BULK_LOAD_KIND, .name = "tensor copy",
                                    .size = sizeof(TensorCopy), .run = run_load};
static const AgentKind store_kind = {BULK_STORE_KIND, .name = "tensor copy",
                                     .size = sizeof(TensorCopy), .run = run_store};

static bool picks_rows(const Actor *actor) {
  return actor->origin.instruction->modifiers.mode == PTX_MODE_FOUR_ROWS;
}

// What keeps `tensor` from being used by `instruction`, to complete "uses a tensor map ...", or nullptr.
static const char *find_mismatch(const Tensor *tensor, const PtxInstruction *instruction) {
  PtxMode mode = instruction->modifiers.mode;
  bool is_store = instruction->opcode == PTX_OP_TENSOR_STORE;
  if (tensor->is_im2col && (tensor->wide_mode != WIDE_NONE) == (mode == PTX_MODE_IM2COL))
    return tensor->wide_mode ? "for the wide modes in a plain im2col copy"
                             : "that is not wide in an im2col::w copy";
  if (tensor->wide_mode == WIDE_W128 && mode != PTX_MODE_IM2COL_W128)
    return "for im2col::w::128 in an im2col::w copy";
  if (tensor->swizzle_bytes == 96 && mode == PTX_MODE_IM2COL_W128)
    return "with the 96-byte swizzle in an im2col::w::128 copy";
  if (is_store && tensor->padded_bits == 4)
    return "of padded 4-bit elements in a store, though only loads may";
  if (!is_store && tensor->padded_bits && (tensor->box[0] | tensor->dims[0]) % PADDED_ROW_ELEMENTS)
    return "of padded elements in a load, with rows that are no multiple of 128 elements";
  return nullptr;
}

static bool decode_map(const Actor *actor, Location map, Tensor *tensor) {
  const char *problem;
  TensorMapStatus status = tensor_map_decode(map.bytes, tensor, &problem);
  unsigned rank = actor->origin.instruction->modifiers.rank;
  if (status == TENSOR_MAP_UNMODELLED)
    report_unmodelled(actor, "uses a tensor map %s", problem);
  else if (status != TENSOR_MAP_USABLE)
    report_undefined(
        actor, status == TENSOR_MAP_BOX_SIZE ? "tma.tensor-box-alignment" : "tma.tensor-map-valid",
        "uses a tensor map %s", problem);
  else if (tensor->rank != rank)
    report_undefined(actor, "tma.tensor-map-valid", "uses a tensor map of rank %u in a %ud copy",
                     tensor->rank, rank);
  else if (tensor->is_im2col != ptx_mode_is_im2col(actor->origin.instruction->modifiers.mode))
    report_undefined(actor, "tma.tensor-map-valid", "uses %s",
                     tensor->is_im2col ? "an im2col tensor map in a tiled copy"
                                       : "a tiled tensor map in an im2col copy");
  else if (tensor->swizzle_atom == SWIZZLE_ATOM_32_FLIP_8 &&
           actor->origin.instruction->opcode == PTX_OP_TENSOR_STORE)
    report_undefined(
        actor, "tma.tensor-map-valid",
        "stores through a map whose swizzle has the 8-byte flip, which only loads may use");
  else if ((problem = find_mismatch(tensor, actor->origin.instruction)))
    report_undefined(actor, "tma.tensor-map-valid", "uses a tensor map %s", problem);
  else if (picks_rows(actor) && tensor->box[1] != 1)
    report_undefined(actor, "tma.tensor-map-valid",
                     "gathers or scatters with a box of %u rows, where it must have one",
                     tensor->box[1]);
  else
    return true;
  return false;
}

static bool check_alignment(const Actor *actor, const TensorBox *box) {
  if (!box->tensor.slice_bytes &&
      (int64_t)box->origin[0] * box->tensor.element_bytes % SWIZZLE_CHUNK_BYTES)
    report_undefined(actor, "tma.tensor-box-alignment",
                     "starts a box at element %" PRId32 " of its rows, which is not a multiple of "
                     "16 bytes",
                     box->origin[0]);
  else if (box->tensor.padded_bits && box->origin[0] % (int32_t)box->tensor.box[0])
    report_undefined(actor, "tma.tensor-box-alignment",
                     "starts a box of padded elements at element %" PRId32
                     " of its rows, which is not a multiple of %u",
                     box->origin[0], box->tensor.box[0]);
  else if (box->tile_address % TILE_ALIGNMENT)
    report_undefined(actor, "tma.tensor-box-alignment",
                     "puts a box %" PRIu32 " bytes past a multiple of 128 in shared memory",
                     box->tile_address % TILE_ALIGNMENT);
  else
    return true;
  return false;
}

// Reads the wHalo and wOffset of a load in a wide mode, whose first pixel may be left of the bounding box.
static bool describe_halo(Thread *thread, TensorBox *box) {
  constexpr unsigned OFFSET_LIMIT = 32;
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  if (instruction->modifiers.mode == PTX_MODE_IM2COL_W128)
    box->tensor.wide_mode = WIDE_W128;
  if (instruction->opcode == PTX_OP_TENSOR_LOAD && instruction->operands[OFFSETS].count == 2) {
    box->halo_count = (uint16_t)thread_read_operand(thread, OFFSETS);
    box->filter_offsets[0] = (uint16_t)thread_read(thread, ptx_operand(instruction, OFFSETS) + 1);
  }
  unsigned halo_limit = box->tensor.wide_mode == WIDE_W128 ? 32 : 512;
  int64_t last = (int64_t)box->tensor.dims[1] - 1 + box->tensor.upper_corner[0];
  if (box->origin[1] > last)
    report_undefined(&thread->actor, "tma.im2col-operands",
                     "starts an im2col copy at W = %" PRId32
                     ", past the bounding box's end at %" PRId64,
                     box->origin[1], last);
  else if (box->halo_count >= halo_limit || box->filter_offsets[0] >= OFFSET_LIMIT)
    report_undefined(&thread->actor, "tma.im2col-operands",
                     "gives a wHalo of %u and a wOffset of %u, where the limits are %u and %u",
                     box->halo_count, box->filter_offsets[0], halo_limit - 1, OFFSET_LIMIT - 1);
  else
    return true;
  return false;
}

// Checks an im2col copy's filter base, and reads the filter offsets of a load.
static bool describe_filter(Thread *thread, TensorBox *box) {
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  const Tensor *tensor = &box->tensor;
  unsigned offset_limit = 1U << tensor_get_im2col_bits(tensor_count_corners(tensor));
  for (unsigned d = 0; d < tensor->rank - 2; d++) {
    unsigned dimension = d + tensor_get_first_row_dimension(tensor);
    int64_t last = (int64_t)tensor->dims[dimension] - 1 + tensor->upper_corner[d];
    if (instruction->opcode == PTX_OP_TENSOR_LOAD)
      box->filter_offsets[d] = (uint16_t)thread_read(thread, ptx_operand(instruction, OFFSETS) + d);
    if (box->origin[dimension] < tensor->lower_corner[d] || box->origin[dimension] > last)
      report_undefined(&thread->actor, "tma.im2col-operands",
                       "starts an im2col copy at %c = %" PRId32
                       ", outside the bounding box of %" PRId32 " to %" PRId64,
                       "WHD"[d], box->origin[dimension], tensor->lower_corner[d], last);
    else if (box->filter_offsets[d] >= offset_limit)
      report_undefined(&thread->actor, "tma.im2col-operands",
                       "gives an im2col offset of %u along %c, where rank %u allows at most %u",
                       box->filter_offsets[d], "WHD"[d], tensor->rank, offset_limit - 1);
    else
      continue;
    return false;
  }
  return true;
}

// Reads the operands that say which box the copy takes, and where it lies in shared memory.
static bool describe_box(Thread *thread, TensorCopy *copy, unsigned map_operand,
                         unsigned tile_operand) {
  const Actor *actor = &thread->actor;
  Location map;
  if (!tensor_proxy_resolve(thread, thread_read_operand(thread, map_operand), &map))
    return false;
  if (map.region->space == PTX_SPACE_GLOBAL &&
      (!bulk_read_map(thread, &copy->bulk, map) || !tensor_proxy_check_acquired(thread, map)))
    return false;
  TensorBox *box = &copy->box;
  if (!decode_map(actor, map, &box->tensor))
    return false;
  const PtxValue *coordinates = ptx_operand(actor->origin.instruction, map_operand) + 1;
  box->picks_rows = picks_rows(actor);
  for (unsigned d = 0; d < tensor_box_coordinates(box); d++)
    box->origin[d] = (int32_t)thread_read(thread, &coordinates[d]);
  if (box->tensor.has_packed_pairs)
    box->origin[0] >>= 1;
  box->tile_address = (uint32_t)thread_read_operand(thread, tile_operand);
  if (!check_alignment(actor, box) ||
      (box->tensor.is_im2col &&
       !(box->tensor.wide_mode ? describe_halo : describe_filter)(thread, box)))
    return false;
  // A box with more rows than this is refused as too large for shared memory.
  copy->rows = (uint32_t)MIN(tensor_box_rows(box), UINT32_MAX);
  return true;
}

void tensor_load(Thread *thread, const PtxInstruction *instruction G_GNUC_UNUSED) {
  enum { TILE, MAP, BARRIER };
  TensorCopy *copy = bulk_new_load(thread, &load_kind);
  Location tile;
  if (describe_box(thread, copy, MAP, TILE) &&
      bulk_resolve_destination(thread, copy->box.tile_address, tile_bytes(copy), &tile) &&
      bulk_find_route(thread, tile, BARRIER, "tma.tensor-barrier-cta", &copy->bulk.route))
    bulk_start(thread, &copy->bulk);
  agent_unref(copy);
}

static bool check_store_origin(const Actor *actor, const TensorBox *box) {
  for (unsigned d = 0; box->tensor.is_im2col && d < box->tensor.rank - 2; d++)
    if (box->tensor.lower_corner[d] < 0 || box->tensor.upper_corner[d] > 0) {
      report_undefined(actor, "tma.tensor-store-origin",
                       "stores through an im2col map whose bounding box leaves the tensor along %c",
                       "WHD"[d]);
      return false;
    }
  for (unsigned d = 0; d < tensor_box_coordinates(box); d++)
    if (box->origin[d] < 0) {
      report_undefined(actor, "tma.tensor-store-origin",
                       "starts a tensor store at %" PRId32 " in dimension %u", box->origin[d],
                       MIN(d, box->tensor.rank - 1));
      return false;
    }
  return true;
}

static bool can_reduce(PtxOperation operation, PtxType type) {
  switch (operation) {
  case PTX_OPERATION_NONE:
    return true;
  case PTX_OPERATION_ADD:
    return ptx_type_bits(type) >= 32 || ptx_type_is_float(type);
  case PTX_OPERATION_MIN:
  case PTX_OPERATION_MAX:
    return ptx_type_is_float(type) ? ptx_type_bits(type) == 16 : ptx_type_bits(type) >= 32;
  case PTX_OPERATION_INC:
  case PTX_OPERATION_DEC:
    return type == PTX_TYPE_U32;
  default:
    return ptx_type_bits(type) >= 32 && !ptx_type_is_float(type);
  }
}

// A tensor reduction takes its type from the map.
static bool choose_reduction(const Actor *actor, TensorCopy *copy) {
  Reduction *reduction = &copy->bulk.reduction;
  reduction->type = copy->box.tensor.type;
  reduction->flush = copy->box.tensor.flushes_subnormals;
  if (can_reduce(reduction->operation, reduction->type))
    return true;
  report_undefined(actor, "tma.tensor-map-valid",
                   "applies a reduction that does not exist for the map's type, %s",
                   ptx_types[reduction->type].name);
  return false;
}

void tensor_store(Thread *thread, const PtxInstruction *instruction G_GNUC_UNUSED) {
  enum { MAP, TILE };
  const Actor *actor = &thread->actor;
  TensorCopy *copy = bulk_new_store(thread, &store_kind);
  if (describe_box(thread, copy, MAP, TILE) && check_store_origin(actor, &copy->box) &&
      choose_reduction(actor, copy) &&
      memory_resolve(actor, PTX_SPACE_SHARED, copy->box.tile_address, tile_bytes(copy),
                     "tma.bulk-in-bounds", &copy->tile))
    bulk_start(thread, &copy->bulk);
  agent_unref(copy);
}
