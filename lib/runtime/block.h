// The memory that the device can access: allocations, registered host memory and variables.
#pragma once

#include "runtime/context.h"

#include <stdatomic.h>

typedef enum : uint8_t {
  BLOCK_DEVICE,
  BLOCK_PINNED,     // the host and the device use one address
  BLOCK_MANAGED,    // likewise
  BLOCK_REGISTERED, // the program's own memory, with another address on the device
  BLOCK_VARIABLE,
} BlockKind;

// A block outlives its memory, so that a later use can be named.
typedef struct {
  BlockKind kind;
  char *name; // such as "allocation 3 (cudaMalloc)"
  ModelAddress address;
  size_t size;
  uint8_t *host_address; // nullptr if the host can't access it
  void *model_mapping;   // the model's view of pinned and managed memory
  unsigned flags;        // of cudaHostAlloc or cudaHostRegister
  cudaMemPool_t pool;    // of cudaMallocAsync
  bool is_graph_owned;   // each launch of a graph allocates it again, at the same address
  bool is_freed;         // by the calls so far, which may still be queued
  bool is_released;      // by the operations that have run

  // hazards.c
  _Atomic uint64_t *initialized;             // a bit for each byte; nullptr if all are
  struct Footprint *_Atomic open_footprints; // of the operations in progress
  struct Chunk *_Atomic chunks;              // nullptr until its first use
} Block;

// `function` is the entry point that asked for it. Returns nullptr if there is not enough memory.
Block *block_allocate(BlockKind kind, size_t size, const char *function);
Block *block_register_host_memory(void *start, size_t size);
Block *block_add_variable(const char *name, ModelAddress address, size_t size);

// Maps zeroed host memory over the pages of a device address range.
void map_host_pages(ModelAddress address, size_t size);

// Makes a graph's block live again, with undefined contents.
void block_reallocate(Block *block);

void block_release(Block *block);

// Releases all but managed variables.
void blocks_release_all(void);

// The block, even a freed one, that holds a device address or a registered host address, or nullptr.
Block *block_find(uint64_t address);

// The offset of an address for which block_find returned `block`.
size_t block_get_offset(const Block *block, uint64_t address);

// Whether the range overlaps registered host memory.
bool blocks_overlap_registered(const void *start, size_t size);

size_t blocks_get_allocated_bytes(void);

static inline bool block_is_host_memory(const Block *block) {
  return block->kind == BLOCK_PINNED || block->kind == BLOCK_REGISTERED;
}
