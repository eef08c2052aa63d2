#include "runtime/module.h"

#include "fatbin/fatbin.h"
#include "ptx/dataflow.h"
#include "runtime/occupancy.h"

#include <elf.h>

// One translation unit. A module has several if it was built with relocatable device code.
typedef struct {
  GArray *entries; // of FatbinEntry; nullptr if it was given as text, or is damaged
  GError *error;   // why it is damaged
  GBytes *copy;
  char *text;
  PtxModule *ptx;
  const ModelModule *loaded;
} Unit;

typedef struct {
  Module *module;
  char *name;
  void **host_pointer; // of a managed variable
  Block *block;        // of a managed variable, once it is mapped
  uint8_t *exchanged;  // its bytes at the last exchange with the host
} Variable;

struct Module {
  char *origin;
  GPtrArray *units, *managed_variables;
  GHashTable *kernels; // by name
};

static GPtrArray *modules, *mapped_variables;
static GHashTable *kernels;   // by host stub, and each as its own key
static GHashTable *variables; // by host symbol

[[gnu::constructor]] static void create_tables(void) {
  modules = g_ptr_array_new();
  mapped_variables = g_ptr_array_new();
  kernels = g_hash_table_new(nullptr, nullptr);
  variables = g_hash_table_new(nullptr, nullptr);
}

Module *module_new(const char *origin) {
  Module *module = g_new(Module, 1);
  *module = (Module){g_strdup(origin), g_ptr_array_new(), g_ptr_array_new(),
                     g_hash_table_new(g_str_hash, g_str_equal)};
  g_ptr_array_add(modules, module);
  handle_add(module, HANDLE_MODULE);
  return module;
}

cudaError_t module_add_image(Module *module, const void *image, bool is_copied) {
  if (strncmp(image, ELFMAG, SELFMAG) == 0)
    exit_incomplete("%s is a cubin, and the model needs PTX: load PTX or a fat binary that has it",
                    module->origin);
  size_t size = strnlen(image, sizeof(uint32_t)) < sizeof(uint32_t) ? 0 : fatbin_get_size(image);
  REQUIRE_OR(size || strstr(image, ".version"), cudaErrorInvalidKernelImage);
  Unit *unit = g_new0(Unit, 1);
  g_ptr_array_add(module->units, unit);
  if (!size) {
    unit->text = g_strdup(image);
    return cudaSuccess;
  }
  unit->copy = is_copied ? g_bytes_new(image, size) : g_bytes_new_static(image, size);
  unit->entries = fatbin_list_entries(g_bytes_get_data(unit->copy, nullptr), size, &unit->error);
  return cudaSuccess;
}

static int is_kernel_of(void *, void *kernel, void *module) {
  return ((Kernel *)kernel)->module == module;
}

// The module itself stays, since the model and graphs refer to its code.
void module_unload(Module *module) {
  static GPtrArray *unloaded_objects;
  if (!unloaded_objects)
    unloaded_objects = g_ptr_array_new();
  g_ptr_array_add(unloaded_objects, module);
  g_hash_table_foreach_remove(kernels, is_kernel_of, module);
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, variables);
  for (void *variable; g_hash_table_iter_next(&iterator, nullptr, &variable);)
    if (((Variable *)variable)->module == module) {
      g_ptr_array_add(unloaded_objects, variable);
      g_hash_table_iter_remove(&iterator);
    }
  g_ptr_array_remove(modules, module);
  handle_remove(module);
}

void modules_reset(void) {
  for (unsigned i = 0; i < modules->len; i++) {
    Module *module = modules->pdata[i];
    if (module->managed_variables->len) // the host holds their addresses
      continue;
    for (unsigned k = 0; k < module->units->len; k++)
      ((Unit *)module->units->pdata[k])->loaded = nullptr;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, module->kernels);
    for (void *kernel; g_hash_table_iter_next(&iterator, nullptr, &kernel);)
      ((Kernel *)kernel)->model_module = nullptr;
  }
}

json_t *modules_describe_images(void) {
  json_t *images = json_array();
  for (unsigned i = 0; i < modules->len; i++) {
    const GPtrArray *units = ((Module *)modules->pdata[i])->units;
    for (unsigned k = 0; k < units->len; k++) {
      const GArray *entries = ((Unit *)units->pdata[k])->entries;
      for (unsigned n = 0; entries && n < entries->len; n++) {
        const FatbinEntry *entry = &g_array_index(entries, FatbinEntry, n);
        if (entry->is_ptx)
          json_array_append_new(images, json_pack("[i, i]", entry->capability, entry->variant));
      }
    }
  }
  return images;
}

[[noreturn]] static void exit_without_ptx(const Module *module, const GArray *entries) {
  g_autoptr(GString) contents = g_string_new(nullptr);
  const FatbinEntry *machine_code = nullptr;
  bool has_ptx = false;
  for (unsigned i = 0; i < entries->len; i++) {
    const FatbinEntry *entry = &g_array_index(entries, FatbinEntry, i);
    g_string_append_printf(contents, "%s%s_%u%.1s", i ? ", " : "", entry->is_ptx ? "compute" : "sm",
                           entry->capability, &entry->variant);
    has_ptx |= entry->is_ptx;
    if (!entry->is_ptx && entry->capability == context.settings.capability)
      machine_code = entry;
  }
  g_autofree char *architecture = g_strdup_printf("compute_%u%.1s", context.settings.capability,
                                                  machine_code ? &machine_code->variant : "");
  exit_incomplete("%s has no PTX that runs on sm_%u (it has %s): build it with "
                  "'-gencode arch=%s,code=%s'%s",
                  module->origin, context.settings.capability,
                  entries->len ? contents->str : "no code", architecture, architecture,
                  has_ptx ? ", or choose another device with --arch" : "");
}

// Returns nullptr if the unit has no PTX for the device.
static const char *get_text(const Module *module, Unit *unit) {
  const FatbinEntry *entry =
      unit->text || unit->error
          ? nullptr
          : fatbin_choose_entry(unit->entries, context.settings.capability, true);
  if (entry)
    unit->text = fatbin_extract_ptx(entry, &unit->error);
  if (unit->error)
    exit_incomplete("%s: %s", module->origin, unit->error->message);
  return unit->text;
}

static void load_unit(const Module *module, Unit *unit) {
  g_autoptr(GError) error = nullptr;
  if (!unit->ptx) {
    g_autofree char *name = g_strconcat(module->origin, ".ptx", nullptr);
    unit->ptx = ptx_parse(name, unit->text, strlen(unit->text), &error);
  }
  if (!unit->ptx || !(unit->loaded = model_device_load_module(context.device, unit->ptx, &error)))
    exit_incomplete("the model can't load the PTX of %s: %s", module->origin, error->message);
  const GPtrArray *segments[] = {unit->ptx->global.variables, unit->ptx->constant.variables};
  for (size_t i = 0; i < G_N_ELEMENTS(segments); i++)
    for (unsigned k = 0; k < segments[i]->len; k++) {
      const char *name = ((const PtxVariable *)segments[i]->pdata[k])->name;
      ModelAddress address;
      size_t size;
      if (model_module_find_symbol(unit->loaded, name, &address, &size) && size)
        block_add_variable(name, address, size);
    }
}

// Returns the loaded unit that defines the kernel or variable `name`, or nullptr.
static const Unit *find_unit(const Module *module, const char *name) {
  const Unit *without_ptx = nullptr;
  for (unsigned i = 0; i < module->units->len; i++) {
    Unit *unit = module->units->pdata[i];
    const char *text = get_text(module, unit);
    if (!text)
      without_ptx = unit;
    if (!text || (module->units->len > 1 && !strstr(text, name)))
      continue;
    if (!unit->loaded)
      load_unit(module, unit);
    const PtxFunction *kernel = ptx_find_kernel(unit->ptx, name);
    if (kernel ? kernel->defined : ptx_find_variable(unit->ptx, name) != nullptr)
      return unit;
  }
  if (without_ptx)
    exit_without_ptx(module, without_ptx->entries);
  return nullptr;
}

static Kernel *get_kernel(Module *module, const char *name) {
  Kernel *kernel = g_hash_table_lookup(module->kernels, name);
  if (!kernel) {
    kernel = g_new0(Kernel, 1);
    *kernel = (Kernel){.module = module, .name = g_strdup(name)};
    g_hash_table_insert(module->kernels, kernel->name, kernel);
    g_hash_table_insert(kernels, kernel, kernel);
  }
  return kernel;
}

void module_register_kernel(Module *module, const void *host_stub, const char *name) {
  Kernel *kernel = get_kernel(module, name);
  kernel->host_stub = host_stub;
  // Several translation units may instantiate one template.
  if (!g_hash_table_contains(kernels, host_stub))
    g_hash_table_insert(kernels, (void *)host_stub, kernel);
}

Kernel *module_find_kernel(Module *module, const char *name) {
  const Unit *unit = find_unit(module, name);
  return unit && ptx_find_kernel(unit->ptx, name) ? get_kernel(module, name) : nullptr;
}

Kernel *kernel_find(const void *handle) {
  return g_hash_table_lookup(kernels, handle);
}

static bool is_release(const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_FENCE || instruction->modifiers.semantics >= PTX_SEM_RELEASE;
}

cudaError_t kernel_resolve(const void *handle, Kernel **result) {
  Kernel *kernel = *result = kernel_find(handle);
  REQUIRE_OR(kernel, handle ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction);
  if (kernel->model_module)
    return cudaSuccess;
  const Unit *unit = find_unit(kernel->module, kernel->name);
  REQUIRE_OR(unit, cudaErrorInvalidDeviceFunction);
  kernel->model_module = unit->loaded;
  kernel->ptx = unit->ptx;
  kernel->text = unit->text;
  kernel->function = ptx_find_kernel(unit->ptx, kernel->name);
  kernel->attributes = get_default_attributes(unit->ptx, kernel->function);
  for (uint32_t i = 0; i < kernel->function->code_count && !kernel->has_release; i++)
    kernel->has_release = ptx_matches_through_wrappers(&kernel->function->code[i], is_release);
  return cudaSuccess;
}

static Variable *add_variable(Module *module, const void *host_symbol, const char *name) {
  Variable *variable = g_new0(Variable, 1);
  *variable = (Variable){.module = module, .name = g_strdup(name)};
  g_hash_table_insert(variables, (void *)host_symbol, variable);
  return variable;
}

void module_register_variable(Module *module, const void *host_symbol, const char *name) {
  if (!g_hash_table_contains(variables, host_symbol))
    add_variable(module, host_symbol, name);
}

Block *module_find_variable(Module *module, const char *name) {
  const Unit *unit = find_unit(module, name);
  ModelAddress address;
  size_t size;
  return unit && model_module_find_symbol(unit->loaded, name, &address, &size) ? block_find(address)
                                                                               : nullptr;
}

Block *variable_find(const void *host_symbol) {
  const Variable *variable = g_hash_table_lookup(variables, host_symbol);
  if (variable)
    return module_find_variable(variable->module, variable->name);
  Block *block = block_find((uint64_t)host_symbol);
  return block && block->kind == BLOCK_VARIABLE && block->host_address == host_symbol ? block
                                                                                      : nullptr;
}

void module_register_managed_variable(Module *module, void **host_pointer, const char *name) {
  Variable *variable = add_variable(module, host_pointer, name);
  variable->host_pointer = host_pointer;
  g_ptr_array_add(module->managed_variables, variable);
}

void module_map_managed_variables(Module *module) {
  for (unsigned i = 0; i < module->managed_variables->len; i++) {
    Variable *variable = module->managed_variables->pdata[i];
    if (variable->block)
      continue;
    Block *block = variable->block = module_find_variable(module, variable->name);
    if (!block)
      exit_incomplete("%s has no managed variable %s", module->origin, variable->name);
    map_host_pages(block->address, block->size);
    *variable->host_pointer = block->host_address = (uint8_t *)block->address;
    model_device_read(context.device, block->address, block->host_address, block->size, nullptr);
    variable->exchanged = g_memdup2(block->host_address, block->size);
    g_ptr_array_add(mapped_variables, variable);
  }
}

void managed_variables_upload(void) {
  for (unsigned i = 0; i < mapped_variables->len; i++) {
    const Variable *variable = mapped_variables->pdata[i];
    const Block *block = variable->block;
    memcpy(variable->exchanged, block->host_address, block->size);
    model_device_write(context.device, block->address, variable->exchanged, block->size, nullptr);
  }
}

void managed_variables_download(void) {
  for (unsigned i = 0; i < mapped_variables->len; i++) {
    const Variable *variable = mapped_variables->pdata[i];
    const Block *block = variable->block;
    g_autofree uint8_t *bytes = g_malloc(block->size);
    model_device_read(context.device, block->address, bytes, block->size, nullptr);
    for (size_t offset = 0; offset < block->size; offset++)
      if (bytes[offset] != variable->exchanged[offset]) // the host may be writing the others
        block->host_address[offset] = bytes[offset];
  }
}
