#include "run/inject/stage.h"

#include "base/files.h"
#include "run/launch/faulting.h"
#include "run/launch/launch.h"

char *injection_format(const Injection *injection) {
  return g_strdup_printf("%d:%s:%s", injection->stage, injection->fault ? injection->fault->id : "",
                         injection->directory);
}

bool injection_parse(char *text, Injection *injection) {
  uint64_t stage = 0;
  bool has_stage =
      g_ascii_string_to_unsigned(strsep(&text, ":"), 10, STAGE_SURVEY, STAGE_GPU, &stage, nullptr);
  const char *id = strsep(&text, ":");
  *injection = (Injection){(InjectionStage)stage, id ? find_fault(id) : nullptr, text};
  return has_stage && text && (injection->fault || stage == STAGE_SURVEY);
}

// nullptr for a module with no PTX, and for PTX that only the assembler accepts.
static PtxModule *parse_module(const KernelFile *file, const CompiledModule *compiled) {
  const char *ptx = compiled->ptx;
  return compiled->rejected ? nullptr : ptx_parse(file->path, ptx, strlen(ptx), nullptr);
}

static void list_applicable_faults(const KernelFile *file, json_t *record) {
  g_autoptr(PtxModule) module = parse_module(file, file->module);
  json_t *ids = json_array();
  for (const Fault *fault = faults; module && fault->id; fault++) {
    g_autofree char *rewritten = fault_rewrite_ptx(fault, module, file->module->ptx);
    if (rewritten)
      json_array_append_new(ids, json_string(fault->id));
  }
  json_object_set_new(record, "faults", ids);
}

static void record_status(json_t *record, const char *status) {
  json_object_set_new(record, "injection", json_string(status));
}

// Sets `*faulty` to the assembled rewrite, if the fault applies and changes the SASS.
static bool build_faulty_module(const KernelFile *file, CompiledModule **faulty, json_t *record,
                                GError **error) {
  g_autoptr(PtxModule) module = parse_module(file, file->module);
  g_autofree char *ptx =
      module ? fault_rewrite_ptx(file->injection.fault, module, file->module->ptx) : nullptr;
  if (!ptx)
    return true;
  // Both texts go through one assembler with one set of options, so that only the fault differs.
  g_autoptr(CompiledModule) before = kernel_file_assemble(file, file->module->ptx, error);
  g_autoptr(CompiledModule) after = before ? kernel_file_assemble(file, ptx, error) : nullptr;
  if (!after)
    return false;
  g_autofree char *code_before = compiled_module_code_digest(before);
  g_autofree char *code_after = compiled_module_code_digest(after);
  if (after->rejected)
    record_status(record, INJECTION_REJECTED);
  else if (g_strcmp0(code_before, code_after) == 0)
    record_status(record, INJECTION_UNCHANGED);
  else
    *faulty = g_steal_pointer(&after);
  return true;
}

static void replace_module(KernelFile *file, CompiledModule *faulty, json_t *record) {
  compiled_module_free(file->module);
  file->module = faulty;
  record_status(record, INJECTION_APPLIED);
}

bool inject_into_compile(KernelFile *file, json_t *record, GError **error) {
  CompiledModule *faulty = nullptr;
  if (file->injection.stage == STAGE_SURVEY)
    list_applicable_faults(file, record);
  if (file->injection.stage == STAGE_SASS && !build_faulty_module(file, &faulty, record, error))
    return false;
  if (faulty)
    replace_module(file, faulty, record);
  return true;
}

// A note is an empty file, named by the code and a status. A test may launch one module several
// times, with a smaller grid on the model than on a GPU.
static char *get_note_path(const KernelFile *file, const CompiledModule *faulty,
                           const char *status) {
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, faulty->ptx, -1);
  return g_strdup_printf("%s/%s.%s", file->injection.directory, digest, status);
}

static bool has_note(const KernelFile *file, const CompiledModule *faulty, const char *status) {
  g_autofree char *path = get_note_path(file, faulty, status);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

static ModelOptions get_safety_options(const KernelFile *file) {
  ModelOptions model = file->configuration->model;
  model.ignore_ordering = true;
  return model;
}

// A failed check and an expired wait only end their thread, so a launch that can do no worse than
// that passes here. The model can't tell which threads a GPU's wrong values will end, so no barrier
// may count on any.
static bool note_safety(const LaunchOptions *options, const CompiledModule *faulty, json_t *record,
                        GError **error) {
  const KernelFile *file = &options->file;
  g_autoptr(PtxModule) module = parse_module(file, faulty);
  bool is_safe =
      module && !has_counted_barrier(module) &&
      ends_safely_on_model(module, faulty->ptx, options->plan, &file->configuration->target->limits,
                           get_safety_options(file));
  const char *status = is_safe ? INJECTION_SAFE : INJECTION_UNSAFE;
  record_status(record, status);
  g_autofree char *path = get_note_path(file, faulty, status);
  return write_in_place(path, "", 0, error);
}

// The notes may be of a smaller form of the launch, so the GPU's own form is tried too.
static bool may_run_on_gpu(const LaunchOptions *options, const CompiledModule *faulty) {
  const KernelFile *file = &options->file;
  if (!has_note(file, faulty, INJECTION_SAFE) || has_note(file, faulty, INJECTION_UNSAFE))
    return false;
  g_autoptr(PtxModule) module = parse_module(file, faulty);
  return module &&
         starts_safely_on_model(module, faulty->ptx, options->plan,
                                &file->configuration->target->limits, get_safety_options(file));
}

bool inject_into_launch(LaunchOptions *options, json_t *record, GError **error) {
  KernelFile *file = &options->file;
  InjectionStage stage = file->injection.stage;
  if (stage == STAGE_NONE || stage == STAGE_SASS || options->expected.outcome != OUTCOME_PASS)
    return true;
  if (stage == STAGE_SURVEY) {
    const KernelLaunch *kernel = options->plan->kernels->pdata[0];
    json_object_set_new(record, "cta_count", json_integer(kernel->grid.x));
    list_applicable_faults(file, record);
    return true;
  }
  g_autoptr(CompiledModule) faulty = nullptr;
  if (!build_faulty_module(file, &faulty, record, error))
    return false;
  if (faulty && stage == STAGE_SAFETY)
    return note_safety(options, faulty, record, error);
  if (faulty && may_run_on_gpu(options, faulty))
    replace_module(file, g_steal_pointer(&faulty), record);
  else if (faulty)
    record_status(record, INJECTION_UNSAFE);
  return true;
}
