#include "runtime/block.h"

#include "runtime/hazards.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

// Blocks by device address, and live registered ones by host address.
static GTree *device_blocks, *registered_blocks;
static size_t allocated_bytes;
static uint64_t allocation_count;

static int compare_addresses(const void *left, const void *right) {
  return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

[[gnu::constructor]] static void create_trees(void) {
  device_blocks = g_tree_new(compare_addresses);
  registered_blocks = g_tree_new(compare_addresses);
}

static Block *add_block(BlockKind kind, char *name, ModelAddress address, size_t size) {
  Block *block = g_new0(Block, 1);
  *block = (Block){.kind = kind, .name = name, .address = address, .size = size};
  g_tree_insert(device_blocks, (void *)address, block);
  return block;
}

static char *create_name(const char *function) {
  return g_strdup_printf("allocation %" G_GUINT64_FORMAT " (%s)", ++allocation_count, function);
}

void map_host_pages(ModelAddress address, size_t size) {
  size_t page_size = (size_t)getpagesize();
  for (uint64_t page = address / page_size * page_size; page < address + size; page += page_size)
    if (mmap((void *)page, page_size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED &&
        errno != EEXIST) // a neighbouring variable's page
      exit_incomplete("cannot map host memory at %p: %s", (void *)page, g_strerror(errno));
}

// The model chooses the address only once it has the memory, so the host gets a second mapping.
static void map_at_device_address(Block *block) {
  void *address = (void *)block->address;
  if (mmap(address, block->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
           0) != address ||
      mremap(block->model_mapping, 0, block->size, MREMAP_MAYMOVE | MREMAP_FIXED, address) !=
          address)
    exit_incomplete("cannot map %s at %p: %s", block->name, address, g_strerror(errno));
  block->host_address = address;
}

static void mark_uninitialized(Block *block) {
  g_free((void *)block->initialized);
  block->initialized = g_malloc0_n(block->size / 64 + 1, sizeof(uint64_t));
}

Block *block_allocate(BlockKind kind, size_t size, const char *function) {
  // A smaller request could succeed on a GPU, so the model's limit on it is not the program's fault.
  constexpr size_t LARGEST_GPU_BYTES = (size_t)1 << 39;
  if (size > LARGEST_GPU_BYTES)
    return nullptr;
  char *name = create_name(function);
  g_autoptr(GError) error = nullptr;
  void *mapping = nullptr;
  if (kind != BLOCK_DEVICE && (mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                              MAP_SHARED | MAP_ANONYMOUS, -1, 0)) == MAP_FAILED)
    exit_incomplete("%s of %zu bytes: %s", function, size, g_strerror(errno));
  ModelAddress address = mapping ? model_device_map(context.device, name, mapping, size, &error)
                                 : model_device_allocate(context.device, name, size, &error);
  if (!address)
    exit_incomplete("%s of %zu bytes: %s", function, size, error->message);
  Block *block = add_block(kind, name, address, size);
  block->model_mapping = mapping;
  if (mapping)
    map_at_device_address(block);
  else
    mark_uninitialized(block);
  allocated_bytes += kind == BLOCK_PINNED ? 0 : size;
  return block;
}

Block *block_register_host_memory(void *start, size_t size) {
  char *name = create_name("cudaHostRegister");
  g_autoptr(GError) error = nullptr;
  ModelAddress address = model_device_map(context.device, name, start, size, &error);
  if (!address)
    exit_incomplete("cudaHostRegister of %zu bytes: %s", size, error->message);
  Block *block = add_block(BLOCK_REGISTERED, name, address, size);
  block->host_address = start;
  g_tree_insert(registered_blocks, start, block);
  return block;
}

Block *block_add_variable(const char *name, ModelAddress address, size_t size) {
  return add_block(BLOCK_VARIABLE, g_strconcat("variable ", name, nullptr), address, size);
}

void block_reallocate(Block *block) {
  block->is_released = false;
  mark_uninitialized(block);
}

void block_release(Block *block) {
  bool was_released = block->is_released;
  block->is_released = true;
  if (was_released || block->is_graph_owned || block->kind == BLOCK_VARIABLE)
    return;
  model_device_release(context.device, block->address, nullptr);
  g_free((void *)block->initialized);
  block->initialized = nullptr;
  hazards_clear_block(block);
  if (block->kind == BLOCK_REGISTERED)
    g_tree_remove(registered_blocks, block->host_address);
  if (block->model_mapping) {
    munmap(block->model_mapping, block->size);
    munmap(block->host_address, block->size);
  }
  allocated_bytes -= block_is_host_memory(block) ? 0 : block->size;
}

void blocks_release_all(void) {
  for (GTreeNode *node = g_tree_node_first(device_blocks); node; node = g_tree_node_next(node)) {
    Block *block = g_tree_node_value(node);
    if (block->kind != BLOCK_VARIABLE) {
      block->is_freed = true;
      block_release(block);
    }
  }
}

// The block of `tree` that starts last among those that overlap the range.
static Block *find_overlap(GTree *tree, uint64_t start, size_t size) {
  GTreeNode *next = g_tree_lower_bound(tree, (void *)(start + size));
  GTreeNode *node = next ? g_tree_node_previous(next) : g_tree_node_last(tree);
  Block *block = node ? g_tree_node_value(node) : nullptr;
  return block && (uint64_t)g_tree_node_key(node) + block->size > start ? block : nullptr;
}

Block *block_find(uint64_t address) {
  Block *block = find_overlap(device_blocks, address, 1);
  return block ? block : find_overlap(registered_blocks, address, 1);
}

size_t block_get_offset(const Block *block, uint64_t address) {
  return address - block->address < block->size ? address - block->address
                                                : address - (uint64_t)block->host_address;
}

bool blocks_overlap_registered(const void *start, size_t size) {
  return find_overlap(registered_blocks, (uint64_t)start, size) != nullptr;
}

size_t blocks_get_allocated_bytes(void) {
  return allocated_bytes;
}
