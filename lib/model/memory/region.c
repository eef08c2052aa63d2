#include "model/memory/region.h"

#include "model/memory/lines.h"
#include "model/state/poison.h"
#include "model/state/shape.h"

#include <string.h>

RegionMap *region_map_new(const ModelDevice *device, Image *image, BlockPool *pool) {
  RegionMap *map = g_new(RegionMap, 1);
  *map = (RegionMap){device, image, pool, g_hash_table_new(nullptr, nullptr),
                     .regions = g_ptr_array_new_with_free_func(g_free)};
  return map;
}

void region_map_free(RegionMap *map) {
  for (unsigned i = 0; i < map->regions->len; i++)
    region_free_shadow(map->regions->pdata[i], map->pool);
  g_ptr_array_unref(map->regions);
  g_hash_table_unref(map->by_allocation);
  g_free(map);
}

void region_map_reset(RegionMap *map) {
  for (unsigned i = 0; i < map->regions->len; i++) {
    Region *region = map->regions->pdata[i];
    region_reset_shadow(region, map->pool);
    g_clear_pointer(&region->marks, g_free);
    g_clear_pointer(&region->is_touched, g_free);
    region->poisoned_byte_count = 0;
  }
}

Region *region_map_get(RegionMap *map, const Allocation *allocation) {
  g_assert(!allocation->is_released);
  Region *region = g_hash_table_lookup(map->by_allocation, allocation);
  if (region)
    return region;
  region = g_new(Region, 1);
  *region = (Region){.space = allocation->space,
                     .bytes = allocation->bytes,
                     .size = allocation->size,
                     .address = allocation->address,
                     .allocation = (Allocation *)allocation};
  if (allocation->original)
    region->original = region_map_get(map, allocation->original);
  if (allocation->space == PTX_SPACE_GLOBAL) {
    region->image_memory =
        image_get_memory(map->image, allocation->original ? allocation->original : allocation);
    region->bytes = region->image_memory->bytes;
  }
  g_hash_table_insert(map->by_allocation, (void *)allocation, region);
  g_ptr_array_add(map->regions, region);
  return region;
}

void cta_allocate_shared(Cta *cta, BlockPool *pool) {
  const GridShape *shape = cta->grid->shape;
  uint32_t size = shape->shared_end;
  cta->shared =
      (Region){.space = PTX_SPACE_SHARED,
               .bytes = memset(pool_allocate(pool, size), GARBAGE_BYTE, size),
               .first = SHARED_FIRST_OFFSET,
               .size = size,
               .address = cta->cluster->shared_window + ((uint64_t)cta->rank << SHARED_RANK_SHIFT),
               .cta = cta,
               .marks = memset(pool_allocate(pool, size), 0, size),
               .poisoned_byte_count = shape_get_shared_bytes(shape)};
  cta->shared.forgets_at_barriers =
      cta->cluster->cta_count == 1 && !shape->module->uses_other_proxies;
  const GPtrArray *variables = shape->kernel->shared_variables;
  for (unsigned i = 0; i < variables->len; i++) {
    const PtxVariable *variable = variables->pdata[i];
    memset(cta->shared.marks + SHARED_FIRST_OFFSET + variable->offset, POISON_UNWRITTEN,
           variable->size);
  }
  memset(cta->shared.marks + size - shape->dynamic_shared_bytes, POISON_UNWRITTEN,
         shape->dynamic_shared_bytes);
}

void cta_note_full_barrier(Cta *cta) {
  if (cta->shared.forgets_at_barriers && cta->live_threads == cta->thread_count &&
      !cta->cluster->pending_agents)
    region_forget_recent_accesses(&cta->shared);
}

void cta_free_shared(Cta *cta, BlockPool *pool) {
  region_free_shadow(&cta->shared, pool);
  pool_release(pool, g_steal_pointer(&cta->shared.bytes), cta->shared.size);
  pool_release(pool, g_steal_pointer(&cta->shared.marks), cta->shared.size);
}

bool memory_is_in_space(const Actor *actor, PtxSpace space, uint64_t generic_address) {
  if (space == PTX_SPACE_GENERIC || space == PTX_SPACE_LOCAL)
    return space == PTX_SPACE_GENERIC || is_local_address(generic_address);
  const Region *region = memory_find_window(actor, generic_address);
  return region && region_is_in_space(region, actor->cta, space);
}

const PtxVariable *region_find_variable(const Region *region, uint64_t offset) {
  const GPtrArray *variables = region->allocation ? region->allocation->variables : nullptr;
  const PtxVariable *found = nullptr;
  for (unsigned low = 0, high = variables ? variables->len : 0; low < high;) {
    unsigned middle = (low + high) / 2;
    const PtxVariable *variable = g_ptr_array_index(variables, middle);
    if (variable->offset <= offset) {
      found = variable;
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return found;
}

const HeapBlock *machine_find_heap_block(const Machine *machine, uint64_t offset) {
  GTree *blocks = machine->heap.blocks ? machine->heap.blocks : machine->device->heap.blocks;
  if (!blocks)
    return nullptr;
  GTreeNode *after = g_tree_upper_bound(blocks, &(HeapBlock){.offset = offset});
  GTreeNode *node = after ? g_tree_node_previous(after) : g_tree_node_last(blocks);
  return node ? g_tree_node_key(node) : nullptr;
}

bool region_holds(const Region *region, const Machine *machine, uint64_t offset, uint64_t size) {
  if (offset > region->size || size > region->size - offset)
    return false;
  if (region->cta) {
    const GridShape *shape = region->cta->grid->shape;
    return offset >= shape->dynamic_shared_offset || !size ||
           offset + size <= shape->variable_ends[offset];
  }
  if (region_is_heap(region, machine)) {
    const HeapBlock *block = machine_find_heap_block(machine, offset);
    return block && offset + size <= block->offset + block->size;
  }
  const PtxVariable *variable = region_find_variable(region, offset);
  return !variable || offset + size <= variable->offset + variable->size;
}

uint64_t region_get_symbol_offset(const Region *region, const PtxValue *symbol) {
  if (region->cta && symbol->slot == PTX_SLOT_DYNAMIC_SHARED_BASE)
    return region->cta->grid->shape->dynamic_shared_offset;
  return region->first + symbol->constant;
}

bool region_is_in_variable(const Region *region, const PtxValue *symbol, uint64_t offset) {
  uint64_t start = region_get_symbol_offset(region, symbol);
  if (!region->cta) {
    uint32_t slot = region->space == PTX_SPACE_CONST ? PTX_SLOT_CONST_BASE : PTX_SLOT_GLOBAL_BASE;
    const PtxVariable *variable = region_find_variable(region, start);
    return symbol->slot != slot || !variable || variable->offset != start ||
           offset - start < variable->size;
  }
  const GridShape *shape = region->cta->grid->shape;
  const uint32_t *ends = shape->variable_ends;
  if (offset < SHARED_FIRST_OFFSET)
    return true;
  if (symbol->slot == PTX_SLOT_DYNAMIC_SHARED_BASE)
    return offset >= start;
  bool starts_variable = symbol->slot == PTX_SLOT_SHARED_BASE && start >= SHARED_FIRST_OFFSET &&
                         start < shape->dynamic_shared_offset && ends[start] && !ends[start - 1];
  return !starts_variable || (offset >= start && offset < ends[start]);
}
