#include "run/configuration.h"

#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"
#include "base/shell.h"
#include "base/test_variables.h"
#include "gpu/worker.h"
#include "run/model_options.h"

const char *const backend_names[] = {"auto", "gpu", "model", "compile", "external", nullptr};

GPtrArray *load_targets(GError **error) {
  g_autofree char *profiles = layout_data("profiles");
  return targets_load(profiles, error);
}

Toolkit *open_toolkit(const char *directory, GError **error) {
  g_autofree char *root = directory ? g_strdup(directory) : layout_default_toolkit();
  g_autofree char *tools = layout_tools();
  return toolkit_open(root, tools, error);
}

static bool open_gpu(Configuration *configuration, bool may_use_worker, GError **error) {
  if (may_use_worker && (configuration->gpu = worker_open(configuration->driver_directory)))
    return true;
  g_autoptr(GError) problem = nullptr;
  configuration->gpu = gpu_open(configuration->driver_directory, &problem);
  if (problem) {
    fail(error, "%s; to go on without a GPU, pass --backend model", problem->message);
    return blame_machine(error);
  }
  if (!configuration->gpu && configuration->backend == BACKEND_GPU)
    return fail(
        error,
        "no GPU can be used: there is no NVIDIA driver, or CUDA_VISIBLE_DEVICES hides every GPU");
  return true;
}

static bool select_devices(Configuration *configuration, const char *list, GError **error) {
  unsigned count = 0;
  return devices_count(configuration->gpu, &count, error) &&
         (configuration->devices = devices_choose(list, count, error)) &&
         gpu_select(configuration->gpu, g_array_index(configuration->devices, Device, 0).index,
                    error);
}

static const Target *choose_gpu_target(const Configuration *configuration, GError **error) {
  const Gpu *gpu = configuration->gpu;
  const Target *target = targets_native(configuration->targets, gpu->capability);
  if (target)
    return target;
  target = targets_find_compatible(configuration->targets, gpu->capability,
                                   configuration->build == BUILD_JIT);
  if (target) {
    g_printerr("gpusem: warning: there is no profile for %s (sm_%u), so it runs %s code\n",
               gpu->name, gpu->capability, target->name);
    return target;
  }
  const Target *older = targets_find_compatible(configuration->targets, gpu->capability, true);
  if (older)
    fail(error, "there is no profile for %s (sm_%u) or its family; --build jit runs %s code on it",
         gpu->name, gpu->capability, older->name);
  else
    fail(error,
         "there is no profile for %s (sm_%u), which is older than every supported GPU; "
         "--backend model needs no GPU",
         gpu->name, gpu->capability);
  return nullptr;
}

static bool choose_default_target(Configuration *configuration, const char *source_arch,
                                  GError **error) {
  const Gpu *gpu = configuration->gpu;
  const Target *named =
      source_arch ? targets_find(configuration->targets, source_arch, nullptr) : nullptr;
  if (named && !(gpu && target_runs_on(named, gpu->capability, true)))
    configuration->target = named;
  else if (!gpu)
    configuration->target = targets_find(configuration->targets, DEFAULT_ARCH, error);
  else
    configuration->target = choose_gpu_target(configuration, error);
  return configuration->target != nullptr;
}

static bool open_external(Configuration *configuration, const ExternalBackend *given,
                          GError **error) {
  if (!given->command)
    return fail(error, "--backend external needs --external COMMAND");
  g_autofree char *directory = given->directory ? g_strdup(given->directory) : g_get_current_dir();
  configuration->external =
      (ExternalBackend){g_intern_string(given->command), g_intern_string(directory)};
  g_autofree char *program = external_find_program(&configuration->external, error);
  return program != nullptr;
}

Configuration *configuration_new(const ConfigurationOptions *options, const char *source_arch,
                                 GError **error) {
  g_autoptr(Configuration) made = g_new0(Configuration, 1);
  made->backend = options->backend;
  made->build = options->build;
  made->allow_hangs = options->allow_hangs;
  made->skip_faulting = options->skip_faulting || g_getenv(SKIP_FAULTING_VARIABLE);
  made->selects_gpu_launches = options->selects_gpu_launches || options->pack_directory;
  made->model = options->model;
  made->cache_directory = layout_cache();
  made->driver_directory = options->driver ? resolve_path(options->driver) : nullptr;
  made->expected_directory =
      options->expected_directory ? resolve_path(options->expected_directory) : nullptr;
  made->pack_directory = options->pack_directory ? resolve_path(options->pack_directory) : nullptr;
  if (made->pack_directory)
    made->backend = BACKEND_COMPILE;
  // To go on without the chosen driver or GPUs would compare nothing.
  if ((made->driver_directory || options->devices) && made->backend == BACKEND_AUTO)
    made->backend = BACKEND_GPU;
  if (!(made->targets = load_targets(error)) ||
      (options->arch && !(made->target = targets_find(made->targets, options->arch, error))) ||
      !(made->toolkit = open_toolkit(options->toolkit, error)) ||
      (made->backend <= BACKEND_GPU && !open_gpu(made, options->may_use_worker, error)) ||
      (made->backend == BACKEND_EXTERNAL && !open_external(made, &options->external, error)) ||
      (options->devices && !select_devices(made, options->devices, error)) ||
      (!made->target && !choose_default_target(made, source_arch, error)))
    return nullptr;
  if (made->backend == BACKEND_AUTO) {
    if (!configuration_check_gpu_fits(made, nullptr))
      g_clear_pointer(&made->gpu, gpu_free);
    made->backend = made->gpu ? BACKEND_GPU : BACKEND_MODEL;
  }
  return g_steal_pointer(&made);
}

void configuration_free(Configuration *configuration) {
  g_clear_pointer(&configuration->targets, g_ptr_array_unref);
  g_clear_pointer(&configuration->toolkit, toolkit_free);
  g_clear_pointer(&configuration->gpu, gpu_free);
  g_clear_pointer(&configuration->devices, g_array_unref);
  g_free(configuration->cache_directory);
  g_free(configuration->driver_directory);
  g_free(configuration->expected_directory);
  g_free(configuration->pack_directory);
  g_free(configuration);
}

bool configuration_check_gpu_fits(const Configuration *configuration, GError **error) {
  const Gpu *gpu = configuration->gpu;
  const Target *target = configuration->target;
  if (!gpu || target_runs_on(target, gpu->capability, configuration->build == BUILD_JIT))
    return true;
  return fail(error, "%s (sm_%u) can't run %s code%s", gpu->name, gpu->capability, target->name,
              target_runs_on(target, gpu->capability, true) ? " without --build jit" : "");
}

CompileSettings configuration_get_compile_settings(const Configuration *configuration) {
  return (CompileSettings){.toolkit = configuration->toolkit,
                           .cache_directory = configuration->cache_directory,
                           .pack_directory = configuration->pack_directory,
                           .arch = configuration->target->name,
                           .build = configuration->build};
}

json_t *configuration_settings(const Configuration *configuration) {
  json_t *settings = json_object();
  if (configuration->allow_hangs)
    json_object_set_new(settings, "--allow-hangs", json_string(FLAG_GIVEN));
  if (configuration->skip_faulting)
    json_object_set_new(settings, "--skip-faulting", json_string(FLAG_GIVEN));
  model_options_describe(&configuration->model, settings);
  return settings;
}

GStrv settings_to_words(json_t *settings) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  const char *option;
  json_t *value;
  json_object_foreach (settings, option, value) {
    g_strv_builder_add(words, option);
    if (strcmp(json_string_value(value), FLAG_GIVEN) != 0)
      g_strv_builder_add(words, json_string_value(value));
  }
  return g_strv_builder_end(words);
}

static void append_option(GString *command, const char *option, const char *value) {
  if (value) {
    g_string_append_printf(command, " %s ", option);
    shell_append_literal(command, value);
  }
}

char *configuration_command(const Configuration *configuration, const char *subcommand) {
  g_autofree char *program = layout_program();
  const char *words[] = {program,     subcommand,
                         "--backend", backend_names[configuration->backend],
                         "--arch",    configuration->target->name,
                         "--build",   build_names[configuration->build],
                         "--toolkit", configuration->toolkit->root,
                         nullptr};
  g_autofree char *start = shell_join(words);
  GString *command = g_string_new(start);
  g_autoptr(json_t) settings = configuration_settings(configuration);
  g_auto(GStrv) setting_words = settings_to_words(settings);
  for (char **word = setting_words; *word; word++) {
    g_string_append_c(command, ' ');
    shell_append_literal(command, *word);
  }
  append_option(command, "--driver", configuration->driver_directory);
  append_option(command, "--expected", configuration->expected_directory);
  append_option(command, "--pack", configuration->pack_directory);
  append_option(command, "--external", configuration->external.command);
  append_option(command, "--external-directory", configuration->external.directory);
  return g_string_free(command, false);
}

char *configuration_baseline_path(const Configuration *configuration) {
  g_autofree char *shipped = layout_data("expected");
  return g_strdup_printf("%s/sm_%u.json",
                         configuration->expected_directory ? configuration->expected_directory
                                                           : shipped,
                         configuration->gpu->capability);
}

char *configuration_describe(const Configuration *configuration) {
  const char *without_gpu = configuration->backend == BACKEND_MODEL      ? "the CPU model"
                            : configuration->backend == BACKEND_EXTERNAL ? "the external back end"
                                                                         : "the compiler alone";
  return g_strdup_printf("%s (%s, %s)", configuration->gpu ? configuration->gpu->name : without_gpu,
                         configuration->target->name, build_names[configuration->build]);
}
