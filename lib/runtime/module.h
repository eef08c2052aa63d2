// The program's device code. A fat binary is decoded and loaded only when it is first used.
#pragma once

#include "runtime/block.h"

typedef struct Module Module;

// It is also the handle that cudaKernel_t and CUfunction hold.
typedef struct {
  Module *module;
  char *name;
  const void *host_stub;

  // Set by kernel_resolve.
  const ModelModule *model_module;
  const PtxFunction *function;
  const PtxModule *ptx;
  const char *text; // of `ptx`
  struct cudaFuncAttributes attributes;

  bool has_release; // a fence, or an instruction with release semantics
  bool has_error;   // one of its launches had an error finding
} Kernel;

// `origin` names the module in messages.
Module *module_new(const char *origin);

// Adds a translation unit: a fat binary or PTX text. Without `is_copied`, `image` must outlive it.
cudaError_t module_add_image(Module *module, const void *image, bool is_copied);

// Forgets the host symbols of the module, whose addresses a later library may reuse.
void module_unload(Module *module);

// Gives each module's variables their initial values again, on its next use.
void modules_reset(void);

// [capability, variant] of each PTX image so far, from which the command chooses a device.
json_t *modules_describe_images(void);

void module_register_kernel(Module *module, const void *host_stub, const char *name);
void module_register_variable(Module *module, const void *host_symbol, const char *name);

// `host_pointer` is where the host code expects the variable's address.
void module_register_managed_variable(Module *module, void **host_pointer, const char *name);
void module_map_managed_variables(Module *module);

// The host has its own copy of each managed variable. These exchange what either side has changed.
void managed_variables_upload(void);
void managed_variables_download(void);

// Each returns nullptr if there is none.
Kernel *module_find_kernel(Module *module, const char *name);
Block *module_find_variable(Module *module, const char *name);
Block *variable_find(const void *host_symbol);

// `handle` is a host stub or a Kernel. The result is not loaded yet.
Kernel *kernel_find(const void *handle);

// Finds and loads the kernel. Ends the program if the kernel has no PTX for the device.
cudaError_t kernel_resolve(const void *handle, Kernel **kernel);
