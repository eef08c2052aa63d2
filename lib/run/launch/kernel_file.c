#include "run/launch/kernel_file.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"
#include "base/shell.h"
#include "compile/cache.h"
#include "compile/cubin.h"
#include "gpu/worker.h"
#include "launch/assembler_log.h"
#include "launch/verdict.h"
#include "ptx/module.h"
#include "record/launch_log.h"
#include "run/errors.h"
#include "run/inputs.h"
#include "run/launch/id.h"

void kernel_file_init(KernelFile *file) {
  file->options.may_use_worker = true;
  file->defines = g_ptr_array_new();
  file->include_directories = g_ptr_array_new_with_free_func(g_free);
  file->given_directories = g_ptr_array_new();
  file->ptxas_options = g_ptr_array_new();
  file->data_paths = g_ptr_array_new_with_free_func(g_free);
}

void kernel_file_clear(KernelFile *file) {
  g_clear_pointer(&file->defines, g_ptr_array_unref);
  g_clear_pointer(&file->include_directories, g_ptr_array_unref);
  g_clear_pointer(&file->given_directories, g_ptr_array_unref);
  g_clear_pointer(&file->ptxas_options, g_ptr_array_unref);
  g_clear_pointer(&file->data_paths, g_ptr_array_unref);
  g_clear_pointer(&file->source, source_free);
  g_clear_pointer(&file->configuration, configuration_free);
  g_clear_pointer(&file->module, compiled_module_free);
  g_clear_pointer(&file->model_ptx, g_free);
}

// The model needs no machine code, only to know whether the PTX is valid. If the model's own parser
// rejects the file too, the assembler gets just long enough to name a mistake in its words.
static CompiledModule *check_for_model(const Source *source, CompileSettings *settings,
                                       GError **error) {
  enum { SECONDS_FOR_VALID = 20, SECONDS_FOR_REJECTED = 1 };
  g_autoptr(GError) parse_error = nullptr;
  g_autoptr(PtxModule) parsed = ptx_parse(source->path, g_bytes_get_data(source->content, nullptr),
                                          g_bytes_get_size(source->content), &parse_error);
  settings->check_seconds = parsed ? SECONDS_FOR_VALID : SECONDS_FOR_REJECTED;
  g_autoptr(CompiledModule) module = compile_source(source, settings, parsed ? error : nullptr);
  // Triton brings its own assembler, and so writes a version that the toolkit's may not know.
  if (parsed && module && module->rejected && assembler_log_reports_newer_version(module->log)) {
    g_autofree char *note = g_strdup_printf(
        "gpusem: note: PTX %u.%u is newer than the toolkit, so no assembler has checked it\n",
        parsed->version_major, parsed->version_minor);
    compiled_module_set_assembly(module, false, note, nullptr);
  } else if (parsed && module && module->rejected &&
             assembler_log_reports_newer_target(module->log)) {
    compiled_module_set_assembly(
        module, false,
        "gpusem: note: the target is newer than the toolkit, so no assembler has checked the PTX\n",
        nullptr);
  }
  if (parsed || (module && module->rejected))
    return g_steal_pointer(&module);
  g_propagate_error(error, g_steal_pointer(&parse_error));
  return nullptr;
}

static bool is_assembled_by_driver(const KernelFile *file) {
  const Configuration *configuration = file->configuration;
  // The driver writes only its GPU's own machine code, and `compile` emits that of the target.
  return configuration->build == BUILD_JIT && configuration->gpu &&
         configuration_check_gpu_fits(configuration, nullptr) &&
         (!file->only_compiles ||
          configuration->target->capability == configuration->gpu->capability);
}

// The result is never taken from the cache, since the jit build is there to exercise this driver.
// It is put there for `report`, which compares the SASS of two runs.
static bool link_with_driver(const KernelFile *file, JitResult *result, GError **error) {
  const char *ptx = file->module->ptx;
  Gpu *gpu = file->configuration->gpu;
  g_autofree char *target = find_ptx_target(ptx);
  bool arch_specific = target && g_str_has_suffix(target, "a");
  if (!(gpu->in_worker ? worker_assemble(ptx, arch_specific, result, error)
                       : gpu_assemble(gpu, ptx, arch_specific, result, error)))
    return false;
  if (result->status != JIT_ASSEMBLED)
    return true;
  if (!cubin_is_complete(result->cubin))
    return fail(error, "the driver's assembler returned an incomplete cubin");
  cache_store_cubin(file->configuration->cache_directory, result->cubin);
  return true;
}

static bool assemble_with_driver(KernelFile *file, GError **error) {
  CompiledModule *module = file->module;
  g_auto(JitResult) result = {};
  // A launch loads the PTX, as an application does, and only that decides its outcome: valid PTX
  // may fail to link as relocatable code.
  if (!file->only_compiles) {
    if (link_with_driver(file, &result, nullptr))
      compiled_module_set_assembly(module, false, module->log, result.cubin);
    return true;
  }
  if (!link_with_driver(file, &result, error))
    return false;
  file->ptx_too_new = result.status == JIT_UNSUPPORTED_VERSION;
  g_autofree char *log = g_strconcat(module->log, result.log, nullptr);
  compiled_module_set_assembly(module, result.status == JIT_REJECTED, log, result.cubin);
  return true;
}

static CompileSettings get_compile_settings(const KernelFile *file) {
  CompileSettings settings = configuration_get_compile_settings(file->configuration);
  settings.leave_to_driver = is_assembled_by_driver(file);
  settings.defines = file->defines;
  settings.include_directories = file->include_directories;
  settings.ptxas_options = file->ptxas_options;
  settings.repeat_count = file->repeat_count;
  return settings;
}

CompiledModule *kernel_file_assemble(const KernelFile *file, const char *ptx, GError **error) {
  g_autoptr(GBytes) content = g_bytes_new_static(ptx, strlen(ptx));
  g_autoptr(GPtrArray) no_defines = g_ptr_array_new();
  CompileSettings settings = get_compile_settings(file);
  settings.defines = no_defines;
  Source source = {.kind = SOURCE_PTX, .path = file->source->path, .content = content};
  return compile_source(&source, &settings, error);
}

bool kernel_file_build(KernelFile *file, GError **error) {
  if (!(file->source = source_read(file->path, error)))
    return false;
  g_autofree char *source_arch = source_target(file->source);
  const Configuration *configuration = file->configuration =
      configuration_new(&file->options, source_arch, error);
  if (!configuration)
    return false;
  g_autofree char *device_library = layout_data("device");
  CompileSettings settings = get_compile_settings(file);
  settings.device_library = device_library;
  bool for_model = configuration->backend == BACKEND_MODEL && !file->only_compiles;
  file->module = for_model && file->source->kind == SOURCE_PTX
                     ? check_for_model(file->source, &settings, error)
                     : compile_source(file->source, &settings, error);
  if (!file->module)
    return false;
  if (!configuration->gpu && !file->only_compiles)
    file->model_ptx = compiled_module_get_local_ptx(file->module);
  return !settings.leave_to_driver || file->module->rejected || assemble_with_driver(file, error);
}

OutputGuard *kernel_file_make_guard(const KernelFile *file) {
  OutputGuard *guard = output_guard_new();
  output_guard_add_input(guard, file->path);
  output_guard_add_input(guard, suppressions_get_path(file->options.model.policy.suppressions));
  for (unsigned i = 0; i < file->data_paths->len; i++)
    output_guard_add_input(guard, file->data_paths->pdata[i]);
  for (unsigned i = 0; file->module && i < file->module->inputs->len; i++) {
    const InputFile *input = file->module->inputs->pdata[i];
    output_guard_add_input(guard, input->digest ? input->path : nullptr);
  }
  return guard;
}

void kernel_file_describe(const KernelFile *file, json_t *launch) {
  const CompiledModule *module = file->module;
  if (!module)
    return;
  bool lacks_driver_code = is_assembled_by_driver(file) && g_bytes_get_size(module->cubin) == 0;
  g_autofree char *name = g_path_get_basename(file->path);
  g_autoptr(GBytes) ptx_text = g_bytes_new_static(module->ptx, strlen(module->ptx));
  g_autofree char *source = digest_bytes(file->source->content), *ptx = digest_bytes(ptx_text);
  g_autofree char *cubin = digest_bytes(module->cubin),
                  *code = lacks_driver_code ? nullptr : compiled_module_code_digest(module);
  json_object_update_new(launch,
                         json_pack("{s:o, s:s, s:s, s:{s:s?, s:s?, s:s?, s:s?}}", "file",
                                   json_text(name), "arch", file->configuration->target->name,
                                   "build", build_names[file->configuration->build], "sha256",
                                   "source", source, "ptx", ptx, "cubin", cubin, "code", code));
  json_object_set_new(launch, "digest_version", json_integer(DIGEST_VERSION));
  if (file->ptx_too_new)
    json_object_set_new(launch, "unsupported", json_string("ptx-version"));
}

json_t *launch_record_begin(char **argv) {
  g_autofree char *words = shell_join((const char *const *)argv + 1);
  g_autofree char *command = g_strjoin(" ", argv[0], words, nullptr);
  g_autofree char *id = launch_id(argv);
  json_t *launch = json_pack(
      "{s:o, s:o, s:s, s:s, s:s}", "id", json_text(id), "command", json_text(command), "outcome",
      "error", "verdict", verdict_name(VERDICT_UNJUDGED), "evidence", evidence_name(EVIDENCE_NONE));
  g_autoptr(GError) error = nullptr;
  if (!launch_log_append(launch, &error))
    exit(report_error(error));
  return launch;
}

bool launch_record_end(const KernelFile *file, json_t *launch, GError **error) {
  if (!g_getenv(LAUNCH_LOG_VARIABLE))
    return true;
  g_autoptr(json_t) entry = json_copy(launch);
  json_t *inputs = json_object();
  json_object_set_new(entry, "inputs", inputs);
  for (unsigned i = 0; file->module && i < file->module->inputs->len; i++) {
    const InputFile *input = file->module->inputs->pdata[i];
    g_autofree char *path = g_utf8_make_valid(input->path, -1);
    json_object_set_new(inputs, path, json_text(input->digest));
  }
  for (unsigned i = 0; i < file->data_paths->len; i++)
    inputs_add_file(inputs, file->data_paths->pdata[i]);
  inputs_add_file(inputs, suppressions_get_path(file->options.model.policy.suppressions));
  g_autofree char *source_directory = g_path_get_dirname(file->path);
  inputs_add_directory(inputs, source_directory);
  for (unsigned i = 0; i < file->given_directories->len; i++)
    inputs_add_directory(inputs, file->given_directories->pdata[i]);
  return launch_log_append(entry, error);
}

int launch_record_error(json_t *launch, const GError *error) {
  json_object_set_new(launch, "verdict", json_string(verdict_name(VERDICT_UNJUDGED)));
  json_object_set_new(launch, "error", json_text(error->message));
  if (g_error_matches(error, GPUSEM_ERROR, ERROR_OF_MACHINE))
    json_object_set_new(launch, "at_fault", json_string("machine"));
  return report_error(error);
}
