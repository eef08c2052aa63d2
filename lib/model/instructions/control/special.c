#include "model/instructions/control/special.h"

#include "model/state/operands.h"
#include "model/state/shape.h"
#include "model/state/spin.h"

enum { DEFAULT_SM_COUNT = 128, DEFAULT_WARPS_PER_SM = 64 };

// A warp's time counts its own steps and sleeps, so that being starved does not run its time-outs
// down. It never goes back from one read to the next, whoever reads.
static uint64_t read_time(const Lanes *lanes) {
  Warp *warp = lanes->warp;
  Machine *machine = warp->machine;
  if (machine->probing)
    return 0;
  machine->depends_on_timing = true;
  spin_record_poll(lanes, nullptr);
  machine->time = MAX(machine->time + 1, warp->steps + warp->sleep_time);
  return machine->time + machine->skipped_time;
}

static Dim3 read_vector(const Thread *thread, PtxSpecial special) {
  const Cta *cta = thread->actor.cta;
  const GridShape *shape = cta->grid->shape;
  switch (special) {
  case PTX_SPECIAL_NTID:
    return shape->block;
  case PTX_SPECIAL_CTAID:
    return cta->id;
  case PTX_SPECIAL_NCTAID:
    return shape->grid;
  case PTX_SPECIAL_CLUSTERID:
    return dim3_divide(cta->id, shape->cluster);
  case PTX_SPECIAL_NCLUSTERID:
    return dim3_divide(shape->grid, shape->cluster);
  case PTX_SPECIAL_CLUSTER_CTAID:
    return dim3_at(shape->cluster, cta->rank);
  default:
    return shape->cluster;
  }
}

// The unit of allocation is 256 bytes before sm_80, where no shared memory is reserved either.
static uint64_t round_to_shared_unit(uint64_t bytes, const TargetLimits *limits) {
  uint64_t unit = limits->shared_bytes_per_sm == limits->shared_bytes_per_cta ? 256 : 128;
  return (bytes + unit - 1) / unit * unit;
}

static uint64_t read_scalar(const Thread *thread, PtxSpecial special) {
  const Cta *cta = thread->actor.cta;
  const GridShape *shape = cta->grid->shape;
  const TargetLimits *limits = &thread->actor.machine->device->limits;
  uint32_t sm_count = limits->sm_count ? limits->sm_count : DEFAULT_SM_COUNT;
  uint32_t own_lane = 1U << thread->lane, lower_lanes = own_lane - 1;
  switch (special) {
  case PTX_SPECIAL_CLUSTER_CTARANK:
    return cta->rank;
  case PTX_SPECIAL_CLUSTER_NCTARANK:
    return cta->cluster->cta_count;
  case PTX_SPECIAL_IS_EXPLICIT_CLUSTER:
    return shape->explicit_cluster;

  case PTX_SPECIAL_WARPID:
    return thread->warp->index;
  case PTX_SPECIAL_NWARPID:
    return limits->threads_per_sm ? limits->threads_per_sm / WARP_SIZE : DEFAULT_WARPS_PER_SM;
  case PTX_SPECIAL_SMID:
    return (cta->cluster->index * cta->cluster->cta_count + cta->rank) % sm_count;
  case PTX_SPECIAL_NSMID:
    return sm_count;
  case PTX_SPECIAL_GRIDID:
    return shape->launch_number;
  case PTX_SPECIAL_LANEMASK_EQ:
    return own_lane;
  case PTX_SPECIAL_LANEMASK_LE:
    return lower_lanes | own_lane;
  case PTX_SPECIAL_LANEMASK_LT:
    return lower_lanes;
  case PTX_SPECIAL_LANEMASK_GE:
    return ~lower_lanes;
  case PTX_SPECIAL_LANEMASK_GT:
    return ~(lower_lanes | own_lane);
  case PTX_SPECIAL_TOTAL_SMEM_SIZE:
    return round_to_shared_unit(shape_get_shared_bytes(shape), limits);
  case PTX_SPECIAL_AGGR_SMEM_SIZE:
    return shape_get_shared_bytes(shape) + SHARED_FIRST_OFFSET;
  case PTX_SPECIAL_RESERVED_SMEM_OFFSET_1:
    return cta->rank << SHARED_RANK_SHIFT | RESERVED_SHARED_ADDRESS;
  case PTX_SPECIAL_DYNAMIC_SMEM_SIZE:
    return shape->dynamic_shared_bytes;
  // These hold the address of the grid barrier's workspace, which only a cooperative launch has.
  case PTX_SPECIAL_ENVREG1:
    return shape->grid_workspace >> 32;
  case PTX_SPECIAL_ENVREG2:
    return (uint32_t)shape->grid_workspace;
  default:
    g_assert_not_reached();
  }
}

static void read_in_thread(Thread *thread, const PtxInstruction *instruction) {
  thread_write_result(thread, 0, 0, read_scalar(thread, instruction->special));
}

static uint32_t select_component(Dim3 vector, unsigned component) {
  return (uint32_t[]){vector.x, vector.y, vector.z, 0}[component];
}

static void read_thread_index(const Lanes *lanes) {
  Dim3 block = lanes->warp->cta->grid->shape->block;
  Dim3 id = dim3_at(block, lanes->warp->index * WARP_SIZE);
  if (id.x + WARP_SIZE <= block.x) {
    lanes_write_sequence(lanes, 0, select_component(id, lanes->instruction->component),
                         lanes->instruction->component == 0);
    return;
  }
  uint64_t values[WARP_SIZE];
  for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
    values[lane] = select_component(id, lanes->instruction->component);
    if (++id.x < block.x)
      continue;
    id = id.y + 1 < block.y ? (Dim3){0, id.y + 1, id.z} : (Dim3){0, 0, id.z + 1};
  }
  register_write_lanes(lanes->frame->registers, ptx_operand(lanes->instruction, 0), lanes->mask,
                       values);
}

void special_read(const Lanes *lanes) {
  PtxSpecial special = lanes->instruction->special;
  Thread first = lanes_get_first_thread(lanes);
  bool is_high_half = special == PTX_SPECIAL_CLOCK_HI || special == PTX_SPECIAL_GLOBALTIMER_HI;
  if (special == PTX_SPECIAL_TID)
    read_thread_index(lanes);
  else if (ptx_special_has_components(special))
    lanes_broadcast_result(
        lanes, 0, select_component(read_vector(&first, special), lanes->instruction->component));
  else if (special == PTX_SPECIAL_LANEID)
    lanes_write_sequence(lanes, 0, 0, 1);
  else if (ptx_special_is_timer(special))
    lanes_broadcast_result(lanes, 0, read_time(lanes) >> (is_high_half ? 32 : 0));
  else
    lanes_execute_each(lanes, read_in_thread);
}
