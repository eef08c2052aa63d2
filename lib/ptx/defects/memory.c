// Defects in the order and the width of accesses, and in asynchronous operations.
#include "ptx/defects/forms.h"

// A release before an aligned bar.sync is too common for a warning.
static bool is_collective(const PtxInstruction *instruction) {
  return ptx_has_property(instruction->opcode, PTX_PROPERTY_EXCHANGES_DATA) ||
         instruction->opcode == PTX_OP_ELECT || instruction->opcode == PTX_OP_BARRIER_ARRIVE ||
         (instruction->opcode == PTX_OP_BARRIER_SYNC &&
          !ptx_has_flag(instruction, PTX_FLAG_ALIGNED));
}

// The store also sinks below a conditional branch, and the jump between its arms. A poll keeps it in place.
static bool is_before_collective(Site site) {
  constexpr ptrdiff_t MAX_DISTANCE = 96;
  bool has_branched = false;
  for (const PtxInstruction *later = site.instruction + 1;
       later < site.end && later - site.instruction <= MAX_DISTANCE; later++) {
    if (is_collective(later))
      return true;
    has_branched |= later->opcode == PTX_OP_BRX ||
                    (later->opcode == PTX_OP_BRA && ptx_is_register(&later->guard));
    if ((ends_straight_code(later) && !(later->opcode == PTX_OP_BRA && has_branched)) ||
        later->modifiers.semantics == PTX_SEM_ACQUIRE)
      return false;
  }
  return false;
}

static bool is_release_before_collective(Site site) {
  return site.instruction->modifiers.semantics == PTX_SEM_RELEASE && is_before_collective(site);
}

static bool is_fenced_store_before_collective(Site site) {
  Site store = site_move_to(site, site.instruction + 1);
  return store.instruction < store.end && store.instruction->opcode == PTX_OP_ST &&
         store.instruction->modifiers.semantics == PTX_SEM_RELAXED && is_before_collective(store);
}

static bool narrows_result(Site writer, Site reader) {
  const PtxInstruction *instruction = reader.instruction;
  return (instruction->opcode == PTX_OP_CVT || instruction->opcode == PTX_OP_ST) &&
         ptx_type_bits(site_get_type(reader, 0)) <= 32 &&
         site_find_source(reader, 1).definition.instruction == writer.instruction;
}

static bool is_mmio_load_narrowed(Site site) {
  return site_has_flag(site, PTX_FLAG_MMIO) && ptx_type_bits(site_get_type(site, 0)) == 64 &&
         site_has_reader(site, narrows_result);
}

static bool repeats_previous_product(Site site) {
  return site.instruction > site.begin &&
         strcmp(site.instruction->text, site.instruction[-1].text) == 0;
}

static bool is_predicated_cluster_acquire(Site site) {
  return ptx_is_register(&site.instruction->guard) &&
         site.instruction->modifiers.semantics == PTX_SEM_ACQUIRE &&
         site.instruction->modifiers.scope == PTX_SCOPE_CLUSTER;
}

static const char COLLECTIVE_MESSAGE[] =
    "ptxas may move the next warp collective above this release, so a lane of it that waits for "
    "the release deadlocks";

const DefectForm memory_defect_forms[] = {
    {"defect.vote-above-release", OPCODES(PTX_OP_ST), is_release_before_collective,
     COLLECTIVE_MESSAGE},
    {"defect.vote-above-release", OPCODES(PTX_OP_FENCE), is_fenced_store_before_collective,
     COLLECTIVE_MESSAGE},
    {"defect.mmio-load-narrowed", OPCODES(PTX_OP_LD), is_mmio_load_narrowed,
     "ptxas makes this a 32-bit load if only its low half is used"},
    {"defect.repeated-wgmma-dropped", OPCODES(PTX_OP_WGMMA), repeats_previous_product,
     "ptxas may remove this wgmma, since it repeats the previous one"},
    {"defect.predicated-wait-stale", OPCODES(PTX_OP_MBARRIER_TRY_WAIT),
     is_predicated_cluster_acquire,
     "ptxas 13.3 and later may invalidate L1 before this predicated wait ends, so a load after it "
     "can be stale"},
    {},
};
