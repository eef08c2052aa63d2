#include "model/instructions/provenance.h"

#include "model/instructions/access/load_store.h"
#include "model/instructions/provenance_analysis.h"
#include "model/memory/access.h"
#include "model/memory/slices.h"
#include "model/state/branch_region.h"
#include "model/state/provenance.h"

#include <string.h>

typedef Provenance LaneProvenances[WARP_SIZE];

static void write_slot(const Lanes *lanes, uint32_t slot, const LaneProvenances provenances) {
  if (slot < PTX_FIRST_REGISTER_SLOT || lanes_is_index_slot(lanes, slot))
    return;
  Provenance *row = frame_get_provenance(lanes->frame, slot);
  FOR_EACH_LANE (lane, lanes->mask)
    row[lane] = provenances[lane];
}

static void add_to_slot(const Lanes *lanes, uint32_t slot, const LaneProvenances addends) {
  const Provenance *row = frame_get_provenance(lanes->frame, slot);
  LaneProvenances sums;
  for (unsigned lane = 0; lane < WARP_SIZE; lane++)
    sums[lane] = row[lane] + addends[lane];
  write_slot(lanes, slot, sums);
}

// ---- Registers

// Adds the provenance of `value` to `sums`, or a hash of its bits where it has none. Returns the lanes
// in which it has one.
static LaneMask add_source(const Lanes *lanes, const PtxValue *value, LaneProvenances sums) {
  const Provenance *row = frame_get_provenance(lanes->frame, value->slot);
  LaneMask loaded = 0;
  FOR_EACH_LANE (lane, lanes->mask) {
    sums[lane] +=
        row[lane] ? row[lane]
                  : provenance_from_bits(register_read_lane(lanes->frame->registers, value, lane));
    loaded |= (LaneMask)(row[lane] != 0) << lane;
  }
  return loaded;
}

// The result of these does not depend on the order of a reduction, but for rounding.
static bool is_associative(PtxOpcode opcode) {
  switch (opcode) {
  case PTX_OP_ADD:
  case PTX_OP_FADD:
  case PTX_OP_MIN:
  case PTX_OP_FMIN:
  case PTX_OP_MAX:
  case PTX_OP_FMAX:
  case PTX_OP_AND:
  case PTX_OP_OR:
  case PTX_OP_XOR:
    return true;
  default:
    return false;
  }
}

// The lanes in which an earlier source has the same provenance as the value at `index`.
static LaneMask find_repeated_source(const Lanes *lanes, unsigned index) {
  const PtxInstruction *at = lanes->instruction;
  const Provenance *row = frame_get_provenance(lanes->frame, at->values[index].slot);
  LaneMask repeated = 0;
  for (unsigned i = at->written_count; i < index; i++) {
    const Provenance *earlier = frame_get_provenance(lanes->frame, at->values[i].slot);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
      repeated |= row[lane] && row[lane] == earlier[lane] ? LANE_BITS[lane] : 0;
  }
  return repeated;
}

// All lanes of a butterfly reduction are to get one provenance. So the order of the sources does not
// count, and a value keeps its provenance if it is only converted, or split for a shuffle and joined.
static void propagate_arithmetic(const Lanes *lanes) {
  const PtxInstruction *at = lanes->instruction;
  LaneProvenances sums = {}, results = {};
  LaneMask loaded = 0, with_term = 0, with_terms = 0;
  for (unsigned i = at->written_count; i < at->value_count; i++) {
    if (!ptx_is_register(&at->values[i]))
      continue;
    Lanes adding = lanes_select(lanes, ~find_repeated_source(lanes, i));
    // A condition with no provenance may break the tie of an argmax, and differ in the other lane.
    FOR_EACH_LANE (lane, register_is_predicate(&at->values[i]) ? lanes->mask : 0)
      if (!frame_get_provenance(lanes->frame, at->values[i].slot)[lane])
        adding.mask &= ~(1U << lane);
    loaded |= add_source(&adding, &at->values[i], sums);
    with_terms |= with_term & adding.mask;
    with_term |= adding.mask;
  }
  LaneMask mixed = is_associative(at->opcode) ? 0 : with_terms;
  FOR_EACH_LANE (lane, loaded)
    results[lane] = mixed >> lane & 1 ? provenance_from_bits(sums[lane]) : sums[lane];
  FOR_EACH_LANE (lane, at->opcode == PTX_OP_SELP ? loaded : 0) {
    const PtxValue *condition = ptx_operand(at, 3);
    unsigned selected = register_read_lane(lanes->frame->registers, condition, lane) ? 1 : 2;
    if (!frame_get_provenance(lanes->frame, condition->slot)[lane])
      results[lane] = frame_get_provenance(lanes->frame, ptx_operand(at, selected)->slot)[lane];
  }
  for (unsigned i = 0; i < at->written_count; i++)
    write_slot(lanes, at->values[i].slot, results);
}

// A hash of the values from `first` on, in all lanes.
static Provenance hash_warp_sources(const Lanes *lanes, unsigned first) {
  LaneProvenances sums = {};
  for (unsigned i = first; i < lanes->instruction->value_count; i++)
    add_source(lanes, &lanes->instruction->values[i], sums);
  Provenance hash = 0;
  for (unsigned lane = 0; lane < WARP_SIZE; lane++)
    hash = provenance_from_bits(hash) + sums[lane];
  return hash;
}

// Each element of a matrix has a provenance of its own. `owner` identifies the memory that it reads.
static void propagate_matrix(const Lanes *lanes, uint64_t owner) {
  const PtxInstruction *at = lanes->instruction;
  uint64_t hash = scramble(owner) +
                  hash_warp_sources(lanes, at->opcode == PTX_OP_WGMMA ? 0 : at->written_count);
  for (unsigned i = 0; i < at->written_count; i++) {
    LaneProvenances results;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
      results[lane] = provenance_from_bits(hash + ((uint64_t)(i * WARP_SIZE + lane) << 32));
    write_slot(lanes, at->values[i].slot, results);
  }
}

static void propagate_other(const Lanes *lanes) {
  const PtxInstruction *at = lanes->instruction;
  LaneProvenances results = {};
  FOR_EACH_LANE (lane, at->opcode == PTX_OP_ATOM ? lanes->mask : 0)
    results[lane] = provenance_from_bits(lanes->warp->first_thread + lane);
  FOR_EACH_LANE (lane, at->opcode == PTX_OP_BARRIER_RED ? lanes->mask : 0)
    results[lane] = provenance_from_bits(lanes->warp->cta->number);
  for (unsigned i = 0; i < at->written_count; i++)
    write_slot(lanes, at->values[i].slot, results);
}

void provenance_exchange(const Gathering *gathering, const unsigned sources[WARP_SIZE]) {
  if (!machine_tracks_provenance(gathering->warps->machine))
    return;
  LaneProvenances operands = {}, results = {};
  LaneMask loaded = 0;
  FOR_EACH_PART (part, gathering)
    loaded |= add_source(part, ptx_operand(part->instruction, 1), operands);
  Provenance total = 0;
  FOR_EACH_LANE (lane, loaded ? gathering->masks[0] : 0)
    total += operands[lane];
  FOR_EACH_LANE (lane, gathering->masks[0])
    results[lane] = !sources ? total : loaded >> sources[lane] & 1 ? operands[sources[lane]] : 0;
  FOR_EACH_PART (part, gathering)
    write_slot(part, part->instruction->values->slot, results);
}

// ---- Memory

static bool find_location(const Lanes *lanes, unsigned lane, uint64_t size, Location *location) {
  const PtxInstruction *at = lanes->instruction;
  Thread thread = lanes_get_thread(lanes, lane);
  return memory_find(&thread.actor, at->modifiers.space,
                     thread_read_operand(&thread, ptx_get_address_position(at)), size, location);
}

static void propagate_load(const Lanes *lanes) {
  enum { MAX_VALUES = 8 };
  const PtxInstruction *at = lanes->instruction;
  const Provenance *addresses = frame_get_provenance(lanes->frame, ptx_operand(at, 1)->slot);
  unsigned count = MIN(at->written_count, MAX_VALUES);
  size_t size = access_get_value_bytes(at);
  LaneProvenances results[MAX_VALUES] = {};
  FOR_EACH_LANE (lane, lanes->mask) {
    Location location;
    if (!find_location(lanes, lane, count * size, &location))
      continue;
    const Region *region = location.region;
    for (unsigned i = 0; i < count; i++) {
      results[i][lane] = addresses[lane];
      if (!region)
        results[i][lane] += provenance_read_local(lanes->warp, location.bytes + i * size, size);
      else if (region->space != PTX_SPACE_PARAM)
        results[i][lane] += provenance_read_memory(location_plus(location, i * size), size);
    }
  }
  for (unsigned i = 0; i < count; i++)
    write_slot(lanes, at->values[i].slot, results[i]);
}

// Sets the provenance of the value that starts at `bytes`, and returns whether that changes it.
static bool replace_stored(Machine *machine, uint8_t *bytes, Provenance provenance) {
  static const AttachmentKind kind = {sizeof(GHashTable *), .clear = table_clear_attached};
  GHashTable *table = attachment_get_table(&machine->attachments, &kind);
  if (GPOINTER_TO_UINT(g_hash_table_lookup(table, bytes)) == provenance)
    return false;
  g_hash_table_insert(table, bytes, GUINT_TO_POINTER(provenance));
  return true;
}

static void propagate_store(const Lanes *lanes) {
  const PtxInstruction *at = lanes->instruction;
  Warp *warp = lanes->warp;
  unsigned count = at->operands[1].count;
  size_t size = access_get_value_bytes(at);
  FOR_EACH_LANE (lane, lanes->mask) {
    Location location;
    bool is_valid = find_location(lanes, lane, count * size, &location);
    for (unsigned i = 0; is_valid && i < count; i++) {
      Provenance provenance = frame_get_provenance(lanes->frame, ptx_operand(at, 1)[i].slot)[lane];
      if (location.region && location.region->cta && lanes_has_input_independent_staging(lanes))
        provenance_write_shared(location_plus(location, i * size), size, at, provenance);
      if (!location.region)
        provenance_write_local(warp, location.bytes + i * size, size, provenance);
      else if (replace_stored(warp->machine, location.bytes + i * size, provenance))
        warp->coinciding_lanes |= 1U << lane;
    }
  }
}

// Each row of a stmatrix counts as one value, and so does the whole matrix of a wmma.store.
static void propagate_matrix_store(const Lanes *lanes) {
  enum { ROW_COUNT = 8 };
  const PtxInstruction *at = lanes->instruction;
  bool has_rows = at->opcode == PTX_OP_STMATRIX;
  bool is_loaded = false;
  for (unsigned i = 1; i < at->value_count; i++)
    is_loaded |= add_source(lanes, &at->values[i], (LaneProvenances){}) != 0;
  Provenance hash = hash_warp_sources(lanes, 1);
  FOR_EACH_LANE (lane, lanes->mask) {
    Location location;
    if (lane < (has_rows ? ROW_COUNT * at->modifiers.vector : 1U) &&
        find_location(lanes, lane, 1, &location) &&
        replace_stored(lanes->warp->machine, location.bytes, is_loaded ? hash + lane : 0))
      lanes->warp->coinciding_lanes |= has_rows ? 1U << lane : ALL_LANES;
  }
}

// ---- Branches

// Lanes that have passed a branch on a loaded value, and have yet to reach its join. What the region
// may write then depends on the condition, whichever way they went.
typedef struct {
  const BranchRegion *region;
  LaneMask lanes;
  LaneProvenances conditions;
} OpenBranch;

static GArray *get_open_branches(Frame *frame) {
  static const AttachmentKind kind = {sizeof(GArray *), .clear = array_clear_attached};
  return attachment_get_array(&frame->attachments, &kind, sizeof(OpenBranch));
}

// Beyond MAX_EXACT_BRANCHES open ones, a branch shares the region of an enclosing one with the same join,
// which contains its own. So a long sequence of early exits takes linear time.
static const BranchRegion *select_region(const Lanes *lanes, const GArray *branches) {
  enum { MAX_EXACT_BRANCHES = 64 };
  for (unsigned i = branches->len >= MAX_EXACT_BRANCHES ? branches->len : 0; i--;) {
    const OpenBranch *branch = &g_array_index(branches, OpenBranch, i);
    if (!(lanes->mask & ~branch->lanes) && branch->region->join == lanes_get_branch_join(lanes))
      return branch->region;
  }
  return lanes_get_branch_region(lanes);
}

static void open_branch(const Lanes *lanes, const LaneProvenances conditions) {
  GArray *branches = get_open_branches(lanes->frame);
  const BranchRegion *region = select_region(lanes, branches);
  if (!region->join)
    return;
  unsigned index = 0;
  while (index < branches->len && g_array_index(branches, OpenBranch, index).region != region)
    index++;
  g_array_set_size(branches, MAX(branches->len, index + 1));
  OpenBranch *branch = &g_array_index(branches, OpenBranch, index);
  branch->region = region;
  FOR_EACH_LANE (lane, lanes->mask)
    branch->conditions[lane] =
        conditions[lane] + (branch->lanes >> lane & 1 ? branch->conditions[lane] : 0);
  branch->lanes |= lanes->mask;
}

static void close_branches(const Lanes *group) {
  GArray *branches = get_open_branches(group->frame);
  for (unsigned index = branches->len; index--;) {
    OpenBranch *branch = &g_array_index(branches, OpenBranch, index);
    if (branch->region->join != group->instruction)
      continue;
    Lanes joining = lanes_select(group, branch->lanes);
    for (uint32_t i = 0; i < branch->region->slot_count; i++)
      add_to_slot(&joining, branch->region->slots[i], branch->conditions);
    branch->lanes &= ~group->mask;
    if (!branch->lanes)
      g_array_remove_index_fast(branches, index);
  }
}

static void propagate_instruction(const Lanes *lanes) {
  const PtxInstruction *at = lanes->instruction;
  uint64_t cta = lanes->warp->cta->number + 1;
  switch (at->opcode) {
  case PTX_OP_LD:
    propagate_load(lanes);
    break;
  case PTX_OP_ST:
    propagate_store(lanes);
    break;
  case PTX_OP_STMATRIX:
  case PTX_OP_WMMA_STORE:
    propagate_matrix_store(lanes);
    break;
  case PTX_OP_MMA:
  case PTX_OP_MOVMATRIX:
    propagate_matrix(lanes, 0);
    break;
  case PTX_OP_LDMATRIX:
  case PTX_OP_WMMA_LOAD:
  case PTX_OP_TMEM_LD:
    propagate_matrix(lanes, cta);
    break;
  case PTX_OP_WGMMA:
    propagate_matrix(lanes, cta * WARPGROUP_WARPS + lanes->warp->index % WARPGROUP_WARPS);
    break;
  default:
    if (ptx_is_arithmetic(at->opcode) || opcode_scales_or_offsets(at->opcode))
      propagate_arithmetic(lanes);
    else if (!ptx_has_property(at->opcode, PTX_PROPERTY_EXCHANGES_DATA))
      propagate_other(lanes);
  }
}

void provenance_propagate(const Lanes *group, LaneMask guarded) {
  const PtxInstruction *at = group->instruction;
  close_branches(group);
  group->warp->coinciding_lanes = 0;
  LaneProvenances conditions;
  memcpy(conditions, frame_get_provenance(group->frame, at->guard.slot), sizeof conditions);
  LaneMask dependent = 0;
  FOR_EACH_LANE (lane, ptx_is_register(&at->guard) ? group->mask : 0)
    dependent |= (LaneMask)(conditions[lane] != 0) << lane;
  Lanes lanes = lanes_select(group, guarded), undecided = lanes_select(group, dependent);
  if (lanes.mask)
    propagate_instruction(&lanes);
  if (dependent && at->opcode == PTX_OP_BRA)
    open_branch(&undecided, conditions);
  for (unsigned i = 0; dependent && i < at->written_count; i++)
    add_to_slot(&undecided, at->values[i].slot, conditions);
}
