#include "run/device_health.h"

#include "base/error.h"
#include "base/layout.h"
#include "base/test_variables.h"
#include "gpu/health.h"
#include "suite/series.h"

static GStrv create_environment(const Configuration *configuration) {
  return configuration->skip_faulting
             ? g_environ_setenv(g_get_environ(), SKIP_FAULTING_VARIABLE, "1", true)
             : g_get_environ();
}

GPtrArray *devices_make_environments(const Configuration *configuration) {
  GPtrArray *environments = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
  const GArray *devices = configuration->devices;
  for (unsigned i = 0; devices && i < devices->len; i++)
    g_ptr_array_add(environments,
                    g_environ_setenv(create_environment(configuration), "CUDA_VISIBLE_DEVICES",
                                     g_array_index(devices, Device, i).selector, true));
  if (!devices)
    g_ptr_array_add(environments, create_environment(configuration));
  return environments;
}

static bool check_health(const Configuration *configuration, char **environment, GError **error) {
  g_autofree char *program = layout_program();
  return gpu_check_health_in_subprocess(program, configuration->driver_directory, environment,
                                        error);
}

// While any process holds a context, the others start the driver ten times as fast.
static bool prepare_device(const Configuration *configuration, char **environment, GError **error) {
  Gpu *gpu = configuration->gpu;
  return (gpu->exclusive || gpu_make_current(gpu, error)) &&
         check_health(configuration, environment, error);
}

bool devices_prepare(const Configuration *configuration, const GPtrArray *environments,
                     GError **error) {
  Gpu *gpu = configuration->gpu;
  const GArray *devices = configuration->devices;
  if (!devices)
    return !gpu || prepare_device(configuration, environments->pdata[0], error);
  const Gpu first = *gpu;
  for (unsigned i = 0; i < devices->len; i++) {
    unsigned index = g_array_index(devices, Device, i).index;
    bool ready = gpu_select(gpu, index, error) &&
                 ((strcmp(gpu->name, first.name) == 0 && gpu->exclusive == first.exclusive) ||
                  fail(error,
                       "%s differs from %s in kind or mode, and a record describes one GPU; add "
                       "--each-device",
                       gpu->name, first.name)) &&
                 prepare_device(configuration, environments->pdata[i], error);
    if (!ready) {
      g_prefix_error(error, "GPU %u: ", index);
      return false;
    }
  }
  return true;
}

bool devices_check_after_test(const Configuration *configuration, char **environment,
                              const TestResult *run, GError **error) {
  const json_t *victim = test_result_find_launch(run, "at_fault", "machine");
  if (victim)
    return fail(error, "%s", json_text_at(victim, "error"));
  return !configuration->gpu || !needs_health_check(run) ||
         check_health(configuration, environment, error);
}
