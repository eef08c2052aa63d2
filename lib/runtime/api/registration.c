#include "runtime/api/registration.h"

#include "fatbin/fatbin.h"
#include "runtime/batch.h"
#include "runtime/queue.h"

#include <dlfcn.h>

// Registration runs before main, so it neither creates the device nor decodes any code.
void **__cudaRegisterFatBinary(void *wrapper) {
  Dl_info object = {};
  dladdr(wrapper, &object);
  g_autofree char *origin = g_path_get_basename(object.dli_fname ? object.dli_fname : "program");
  context_lock();
  Module *module = module_new(origin);
  const void *image;
  for (size_t i = 0; (image = fatbin_get_wrapped_image(wrapper, i)); i++)
    module_add_image(module, image, false);
  context_unlock();
  return (void **)module;
}

void __cudaRegisterFatBinaryEnd(void **) {
  // Nothing is left to do: a module is loaded on its first use.
}

void __cudaUnregisterFatBinary(void **module) {
  context_lock();
  if (context_is_active()) {
    queue_run(nullptr);
    flush_device_output();
  }
  module_unload((Module *)module);
  context_unlock();
}

void __cudaRegisterFunction(void **module, const char *host_stub, char *, const char *name, int,
                            uint3 *, uint3 *, dim3 *, dim3 *, int *) {
  context_lock();
  module_register_kernel((Module *)module, host_stub, name);
  context_unlock();
}

void __cudaRegisterVar(void **module, char *host_symbol, char *, const char *name, int, size_t, int,
                       int) {
  context_lock();
  module_register_variable((Module *)module, host_symbol, name);
  context_unlock();
}

void __cudaRegisterManagedVar(void **module, void **host_pointer, char *, const char *name, int,
                              size_t, int, int) {
  context_lock();
  module_register_managed_variable((Module *)module, host_pointer, name);
  context_unlock();
}

char __cudaInitModule(void **module) {
  bool is_ready = context_enter(true) == cudaSuccess;
  if (is_ready)
    module_map_managed_variables((Module *)module);
  context_unlock();
  return (char)is_ready;
}

// A stack, since an argument of one <<<...>>> launch may itself launch a kernel.
static thread_local GSList *configurations;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  cudaLaunchConfig_t configuration = {grid, block, shared_bytes, stream, nullptr, 0};
  configurations = g_slist_prepend(configurations, g_memdup2(&configuration, sizeof configuration));
  return cudaSuccess;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       void *stream) {
  REQUIRE_OR(configurations, cudaErrorMissingConfiguration);
  g_autofree cudaLaunchConfig_t *configuration = configurations->data;
  configurations = g_slist_delete_link(configurations, configurations);
  *grid = configuration->gridDim;
  *block = configuration->blockDim;
  *shared_bytes = configuration->dynamicSmemBytes;
  *(cudaStream_t *)stream = configuration->stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *host_stub) {
  context_lock();
  *kernel = (cudaKernel_t)kernel_find(host_stub);
  context_unlock();
  return *kernel ? cudaSuccess : cudaErrorInvalidDeviceFunction;
}
