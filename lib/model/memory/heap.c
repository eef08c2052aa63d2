#include "model/memory/heap.h"

#include "model/memory/access.h"
#include "model/memory/poison_marks.h"
#include "model/memory/shadow.h"
#include "model/state/report.h"

#include <inttypes.h>
#include <string.h>

enum { ALIGNMENT = 16, GAP_BYTES = 64 };

void heap_clear(Heap *heap) {
  g_clear_pointer(&heap->blocks, g_tree_unref);
}

static int compare_blocks(const void *left, const void *right, void *) {
  const HeapBlock *a = left, *b = right;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

static gboolean insert_block(void *block, void *, void *blocks) {
  g_tree_insert(blocks, g_memdup2(block, sizeof(HeapBlock)), nullptr);
  return false;
}

static Heap *get_heap(Machine *machine) {
  const Heap *initial = &machine->device->heap;
  if (!machine->heap.blocks) {
    machine->heap = *initial;
    machine->heap.blocks = g_tree_new_full(compare_blocks, nullptr, g_free, nullptr);
    if (initial->blocks)
      g_tree_foreach(initial->blocks, insert_block, machine->heap.blocks);
  }
  return &machine->heap;
}

static Location get_heap_location(const Machine *machine, uint64_t offset) {
  Region *region = region_map_get(machine->regions, machine->device->heap_memory);
  return (Location){region, offset, region->bytes + offset};
}

static uint64_t get_padded_size(uint64_t size) {
  return (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

// The first offset from `start` on with `size` free bytes and a gap on each side, or 0.
static uint64_t find_free_range(Machine *machine, uint64_t start, uint64_t size) {
  for (uint64_t offset = start + GAP_BYTES;
       offset + size + GAP_BYTES <= machine->device->heap_memory->size;) {
    const HeapBlock *block = machine_find_heap_block(machine, offset + size + GAP_BYTES - 1);
    uint64_t free_offset = block ? block->offset + get_padded_size(block->size) + GAP_BYTES : 0;
    machine->steps += STEPS_TO_SYNCHRONIZE;
    if (free_offset <= offset)
      return offset;
    offset = free_offset;
  }
  return 0;
}

uint64_t heap_allocate(const Thread *thread, uint64_t size) {
  Machine *machine = thread->actor.machine;
  Heap *heap = get_heap(machine);
  uint64_t capacity = machine->device->heap_capacity;
  if (!machine_require_all_clusters(machine) || size > capacity ||
      heap->used_bytes + get_padded_size(size) > capacity)
    return 0;
  uint64_t padded_size = get_padded_size(size);
  uint64_t offset = find_free_range(machine, heap->next_offset, padded_size);
  if (!offset)
    offset = find_free_range(machine, 0, padded_size);
  if (!offset)
    return 0;
  insert_block(&(HeapBlock){offset, size}, nullptr, heap->blocks);
  heap->used_bytes += padded_size;
  heap->next_offset = offset + padded_size;
  Location location = get_heap_location(machine, offset);
  image_prepare_write(location.region->image_memory, offset, size);
  memset(location.bytes, GARBAGE_BYTE, size);
  region_fill_marks(location.region, offset, size, POISON_UNWRITTEN);
  machine->steps += size / 256;
  actor_note_change(&thread->actor);
  return location.region->address + offset;
}

void heap_free(const Thread *thread, uint64_t address) {
  Machine *machine = thread->actor.machine;
  if (!address || !machine_require_all_clusters(machine))
    return;
  Heap *heap = get_heap(machine);
  uint64_t offset = address - machine->device->heap_memory->address;
  const HeapBlock *block = machine_find_heap_block(machine, offset);
  if (!block || block->offset != offset) {
    report_undefined(&thread->actor, "memory.out-of-bounds",
                     "frees 0x%" PRIx64 ", which malloc did not return or which is already free",
                     address);
    return;
  }
  // It counts as a write, so that a use which is not ordered before it shows in any schedule.
  Location location = get_heap_location(machine, offset);
  if (!memory_access(&thread->actor, location, &(Access){ACCESS_WRITE, .size = block->size}))
    return;
  shadow_forget(machine, location, block->size);
  heap->used_bytes -= get_padded_size(block->size);
  g_tree_remove(heap->blocks, block);
}
