// The device's memory and its modules.
#include "model/api/device.h"

#include "base/demangle.h"
#include "base/error.h"
#include "base/huge_pages.h"
#include "model/execute/decode.h"
#include "model/instructions/async/tensor_map.h"
#include "model/memory/heap.h"
#include "model/state/analysis.h"
#include "model/state/shape.h"

#include <inttypes.h>
#include <string.h>

static void release_bytes(Allocation *allocation) {
  if (allocation->owns_bytes)
    g_free(allocation->bytes);
  allocation->bytes = nullptr;
  allocation->is_released = true;
}

static void free_allocation(void *data) {
  Allocation *allocation = data;
  release_bytes(allocation);
  g_free(allocation->name);
  g_free(allocation);
}

static void free_module(void *data) {
  g_hash_table_unref(((ModelModule *)data)->codes);
  analysis_cache_free(((ModelModule *)data)->analyses);
  g_free(data);
}

ModelDevice *model_device_new(const TargetLimits *limits) {
  ModelDevice *device = g_new(ModelDevice, 1);
  *device =
      (ModelDevice){.limits = *limits,
                    .heap_capacity = MODEL_DEFAULT_HEAP_BYTES,
                    .allocations = g_ptr_array_new_with_free_func(free_allocation),
                    .windows = g_ptr_array_new(),
                    .modules = g_ptr_array_new_with_free_func(free_module),
                    .shapes = g_array_new(false, false, sizeof(GridShape)),
                    .streams = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, nullptr)};
  g_array_set_clear_func(device->shapes, shape_clear);
  return device;
}

void model_device_free(ModelDevice *device) {
  g_hash_table_unref(device->streams);
  g_array_unref(device->shapes);
  g_ptr_array_unref(device->modules);
  g_ptr_array_unref(device->windows);
  g_ptr_array_unref(device->allocations);
  heap_clear(&device->heap);
  g_free(device);
}

static uint64_t get_granule_address(uint64_t index) {
  return FIRST_ALLOCATION_WINDOW + index * WINDOW_GRANULE_BYTES;
}

// Gives the allocation the next window, and its address in the middle of that.
static void assign_window(ModelDevice *device, Allocation *allocation) {
  enum { FULL_WINDOW_COUNT = 256 };
  // Linux places a process's heap, stacks and mappings in this range.
  constexpr uint64_t host_begin = UINT64_C(0x550000000000);
  constexpr uint64_t host_end = UINT64_C(1) << 47;
  uint64_t bytes = WINDOW_BYTES;
  if (allocation->index >= FULL_WINDOW_COUNT)
    bytes = (2 * allocation->size / WINDOW_GRANULE_BYTES + 1) * WINDOW_GRANULE_BYTES;
  GPtrArray *windows = device->windows;
  uint64_t start = get_granule_address(windows->len);
  if (start < host_end && start + bytes > host_begin)
    g_ptr_array_set_size(windows,
                         (int)((host_end - FIRST_ALLOCATION_WINDOW) / WINDOW_GRANULE_BYTES));
  allocation->address = get_granule_address(windows->len) + bytes / 2;
  for (uint64_t i = 0; i < bytes / WINDOW_GRANULE_BYTES; i++)
    g_ptr_array_add(windows, allocation);
}

static Allocation *add_allocation(ModelDevice *device, PtxSpace space, const char *name,
                                  uint8_t *bytes, uint64_t size) {
  Allocation *allocation = g_new(Allocation, 1);
  *allocation = (Allocation){space, g_strdup(name), bytes, size, .index = device->allocations->len};
  g_ptr_array_add(device->allocations, allocation);
  assign_window(device, allocation);
  return allocation;
}

static bool check_capacity(const ModelDevice *device, uint64_t size, GError **error) {
  if (size > MODEL_MAX_ALLOCATION_BYTES || device->allocated_bytes + size > MODEL_MAX_DEVICE_BYTES)
    return fail(error,
                "the model takes buffers of at most %" PRIu64 " GiB each, and %" PRIu64
                " GiB together",
                MODEL_MAX_ALLOCATION_BYTES >> 30, MODEL_MAX_DEVICE_BYTES >> 30);
  return true;
}

Allocation *device_allocate(ModelDevice *device, PtxSpace space, const char *name, uint64_t size,
                            GError **error) {
  if (!check_capacity(device, size, error))
    return nullptr;
  uint8_t *bytes = g_try_malloc0(MAX(size, 1));
  if (!bytes) {
    fail(error, "out of memory: the host has no room for the %" PRIu64 " bytes of %s", size, name);
    return nullptr;
  }
  advise_huge_pages(bytes, size);
  Allocation *allocation = add_allocation(device, space, name, bytes, size);
  allocation->owns_bytes = true;
  device->allocated_bytes += size;
  return allocation;
}

ModelAddress model_device_allocate(ModelDevice *device, const char *name, size_t size,
                                   GError **error) {
  const Allocation *allocation = device_allocate(device, PTX_SPACE_GLOBAL, name, size, error);
  return allocation ? allocation->address : 0;
}

ModelAddress model_device_map(ModelDevice *device, const char *name, void *bytes, size_t size,
                              GError **error) {
  if (!size)
    return model_device_allocate(device, name, 0, error);
  if (!check_capacity(device, size, error))
    return 0;
  device->allocated_bytes += size;
  return add_allocation(device, PTX_SPACE_GLOBAL, name, bytes, size)->address;
}

// The live allocation that holds the whole range, or nullptr.
static Allocation *find_range(const ModelDevice *device, ModelAddress address, size_t size,
                              GError **error) {
  Allocation *allocation = device_find_window(device, address);
  if (allocation && !allocation->is_released && address - allocation->address <= allocation->size &&
      size <= allocation->size - (address - allocation->address))
    return allocation;
  fail(error, "no allocation holds the %zu bytes at 0x%" PRIx64, size, address);
  return nullptr;
}

// The allocation that the caller has made at `address`, or nullptr.
static Allocation *find_start(const ModelDevice *device, ModelAddress address, GError **error) {
  Allocation *allocation = find_range(device, address, 0, nullptr);
  if (allocation && allocation->address == address && allocation->space == PTX_SPACE_GLOBAL &&
      !allocation->original && !allocation->variables && allocation != device->heap_memory)
    return allocation;
  fail(error, "no allocation starts at 0x%" PRIx64, address);
  return nullptr;
}

ModelAddress model_device_alias(ModelDevice *device, ModelAddress address, GError **error) {
  Allocation *original = find_start(device, address, error);
  if (!original)
    return 0;
  g_autofree char *name = g_strconcat("the alias of ", original->name, nullptr);
  Allocation *alias =
      add_allocation(device, original->space, name, original->bytes, original->size);
  alias->original = original;
  alias->next_alias = original->next_alias;
  original->next_alias = alias;
  return alias->address;
}

bool model_device_release(ModelDevice *device, ModelAddress address, GError **error) {
  Allocation *allocation = find_start(device, address, error);
  if (!allocation)
    return false;
  device->allocated_bytes -= allocation->size;
  for (; allocation; allocation = allocation->next_alias)
    release_bytes(allocation);
  return true;
}

static uint8_t *find_bytes(const ModelDevice *device, ModelAddress address, size_t size,
                           GError **error) {
  const Allocation *allocation = find_range(device, address, size, error);
  return allocation ? allocation->bytes + (address - allocation->address) : nullptr;
}

bool model_device_read(const ModelDevice *device, ModelAddress address, void *bytes, size_t size,
                       GError **error) {
  const uint8_t *source = find_bytes(device, address, size, error);
  if (source && size)
    memmove(bytes, source, size);
  return source != nullptr;
}

bool model_device_write(ModelDevice *device, ModelAddress address, const void *bytes, size_t size,
                        GError **error) {
  uint8_t *target = find_bytes(device, address, size, error);
  if (target && size)
    memmove(target, bytes, size);
  return target != nullptr;
}

bool model_device_fill(ModelDevice *device, ModelAddress address, uint8_t value, size_t size,
                       GError **error) {
  uint8_t *target = find_bytes(device, address, size, error);
  if (target)
    memset(target, value, size);
  return target != nullptr;
}

bool model_device_find_allocation(const ModelDevice *device, ModelAddress address,
                                  ModelAddress *start, size_t *size) {
  const Allocation *allocation = find_range(device, address, 1, nullptr);
  if (allocation) {
    *start = allocation->address;
    *size = allocation->size;
  }
  return allocation != nullptr;
}

static Allocation *load_segment(ModelDevice *device, PtxSpace space, const char *name,
                                const PtxSegment *segment, GError **error) {
  Allocation *allocation = device_allocate(device, space, name, segment->size, error);
  if (!allocation)
    return nullptr;
  allocation->variables = segment->variables;
  if (segment->initial && segment->initial->len)
    memcpy(allocation->bytes, segment->initial->data, segment->initial->len);
  return allocation;
}

static const Allocation *get_segment(const ModelModule *module, const PtxVariable *variable) {
  return variable->space == PTX_SPACE_CONST ? module->constants : module->globals;
}

static void relocate_segment(const ModelModule *module, const PtxSegment *segment, uint8_t *bytes) {
  for (unsigned i = 0; segment->relocations && i < segment->relocations->len; i++) {
    const PtxRelocation *relocation = &g_array_index(segment->relocations, PtxRelocation, i);
    uint64_t address = relocation->target->offset + relocation->addend;
    if (relocation->generic || relocation->target->space == PTX_SPACE_GLOBAL)
      address += get_segment(module, relocation->target)->address;
    address >>= relocation->shift;
    memcpy(bytes + relocation->offset, &address, relocation->size);
  }
}

static bool uses_other_proxies(const PtxModule *ptx) {
  static const PtxOpcode opcodes[] = {PTX_OP_BULK_COPY,         PTX_OP_TENSOR_LOAD,
                                      PTX_OP_TENSOR_STORE,      PTX_OP_ST_ASYNC,
                                      PTX_OP_RED_ASYNC,         PTX_OP_WGMMA,
                                      PTX_OP_TMEM_ALLOC,        PTX_OP_TMEM_LD,
                                      PTX_OP_TMEM_ST,           PTX_OP_TCGEN05_CP,
                                      PTX_OP_TCGEN05_SHIFT,     PTX_OP_TCGEN05_MMA,
                                      PTX_OP_TCGEN05_COMMIT,    PTX_OP_TRY_CANCEL,
                                      PTX_OP_TENSORMAP_REPLACE, PTX_OP_TENSORMAP_CP_FENCEPROXY};
  for (size_t i = 0; i < G_N_ELEMENTS(opcodes); i++)
    if (ptx_module_uses(ptx, opcodes[i]))
      return true;
  return false;
}

static bool uses_heap(const PtxModule *ptx) {
  for (unsigned i = 0; i < ptx->functions->len; i++) {
    const PtxFunction *function = ptx->functions->pdata[i];
    if (!function->defined &&
        (strcmp(function->name, "malloc") == 0 || strcmp(function->name, "free") == 0))
      return true;
  }
  return false;
}

static bool allocate_heap(ModelDevice *device, GError **error) {
  device->heap_memory = device_allocate(device, PTX_SPACE_GLOBAL, "the heap",
                                        heap_get_arena_size(device->heap_capacity), error);
  return device->heap_memory != nullptr;
}

bool model_device_set_heap_size(ModelDevice *device, uint64_t size, GError **error) {
  device->heap_capacity = MIN(size, MODEL_MAX_ALLOCATION_BYTES / 2);
  if (!device->heap_memory ||
      device->heap_memory->size >= heap_get_arena_size(device->heap_capacity))
    return true;
  if (device->heap.used_bytes)
    return fail(error, "the heap can't grow while it has live blocks");
  Allocation *old = device->allocations->pdata[device->heap_memory->index];
  device->allocated_bytes -= old->size;
  release_bytes(old);
  return allocate_heap(device, error);
}

const ModelModule *model_device_load_module(ModelDevice *device, const PtxModule *ptx,
                                            GError **error) {
  Allocation *globals =
      load_segment(device, PTX_SPACE_GLOBAL, "the global variables", &ptx->global, error);
  Allocation *constants =
      globals ? load_segment(device, PTX_SPACE_CONST, "constant memory", &ptx->constant, error)
              : nullptr;
  if (!constants)
    return nullptr;
  if (!device->heap_memory && uses_heap(ptx) && !allocate_heap(device, error))
    return nullptr;
  ModelModule *module = g_new(ModelModule, 1);
  *module = (ModelModule){ptx,
                          globals,
                          constants,
                          g_hash_table_new_full(nullptr, nullptr, nullptr, code_free),
                          analysis_cache_new(ptx),
                          .has_tcgen05_commit = ptx_module_uses(ptx, PTX_OP_TCGEN05_COMMIT),
                          .has_try_cancel = ptx_module_uses(ptx, PTX_OP_TRY_CANCEL),
                          .uses_other_proxies = uses_other_proxies(ptx)};
  g_ptr_array_add(device->modules, module);
  relocate_segment(module, &ptx->global, globals->bytes);
  relocate_segment(module, &ptx->constant, constants->bytes);
  for (unsigned i = 0; i < ptx->functions->len; i++) {
    const PtxFunction *function = ptx->functions->pdata[i];
    if (function->defined)
      g_hash_table_insert(module->codes, (void *)function, code_new(function));
  }
  return module;
}

const PtxFunction *model_module_find_kernel(const ModelModule *module, const char *name,
                                            GError **error) {
  const PtxFunction *kernel = ptx_find_kernel(module->ptx, name);
  if (kernel && kernel->defined)
    return kernel;
  g_autoptr(GString) names = g_string_new(nullptr);
  for (unsigned i = 0; i < module->ptx->functions->len; i++) {
    const PtxFunction *function = module->ptx->functions->pdata[i];
    if (!function->is_kernel || !function->defined)
      continue;
    g_autofree char *demangled = demangle_name(function->name);
    g_string_append_printf(names, "%s%s", names->len ? ", " : "", demangled);
  }
  fail(error, "there is no kernel '%s'; the module has %s", name, names->len ? names->str : "none");
  return nullptr;
}

bool model_module_find_symbol(const ModelModule *module, const char *name, ModelAddress *address,
                              size_t *size) {
  const PtxVariable *variable = ptx_find_variable(module->ptx, name);
  if (variable) {
    *address = get_segment(module, variable)->address + variable->offset;
    *size = variable->size;
  }
  return variable != nullptr;
}

void model_encode_tensor_map(const TensorMap *map, ModelAddress address,
                             uint8_t bytes[TENSOR_MAP_BYTES]) {
  tensor_map_encode(map, address, bytes);
}
