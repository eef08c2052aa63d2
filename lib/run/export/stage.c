#include "run/export/stage.h"

#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"
#include "export/headers.h"
#include "launch/reports.h"
#include "run/launch/reference.h"
#include "run/launch/symbols.h"

// The full shape of a stress test would take minutes, and its own checks evaluate it.
constexpr uint64_t DEFAULT_STEP_LIMIT = 20'000'000;

static json_t *list_expected_lines(const Reference *reference) {
  g_autoptr(json_t) lines = json_array();
  for (char **line = reference->printed_lines; *line; line++) {
    // A line that is not in the output has had an address or a timing masked.
    if (!strstr(reference->result->output->str, *line) || !g_utf8_validate(*line, -1, nullptr))
      return json_null();
    json_array_append_new(lines, json_string(*line));
  }
  return reference->is_output_undetermined ? json_null() : g_steal_pointer(&lines);
}

// Sets `buffers`, `output` and `note` of `results`.
static bool compute_expected_results(LaunchOptions *options, json_t *results, GError **error) {
  ModelOptions model = options->file.configuration->model;
  model.max_steps = model.max_steps ? model.max_steps : DEFAULT_STEP_LIMIT;
  g_autoptr(GError) problem = nullptr;
  g_autoptr(Reference) reference =
      reference_compute(&options->file, options->plan, model, &problem);
  if (!reference || reference->result->outcome != OUTCOME_PASS) {
    json_object_set_new(
        results, "note",
        reference ? json_sprintf("the model gives %s", outcome_name(reference->result->outcome))
                  : json_text(problem->message));
    return true;
  }
  if (reference->has_undetermined_buffer)
    json_object_set_new(results, "note",
                        json_string("a buffer depends on the schedule or on addresses"));
  json_t *buffers = json_array();
  json_object_set_new(results, "buffers", buffers);
  json_object_set_new(results, "output", list_expected_lines(reference));
  for (unsigned i = 0; i < reference->contents->len; i++) {
    GBytes *content = reference->contents->pdata[i];
    json_t *name = content ? description_store_buffer(options->export_directory,
                                                      g_bytes_get_data(content, nullptr),
                                                      g_bytes_get_size(content), error)
                           : json_null();
    if (json_array_append_new(buffers, name) != 0)
      return false;
  }
  return true;
}

// A table from the resolved path of each file that the compiler read to the value of its __FILE__.
static GHashTable *list_file_names(const CompiledModule *module) {
  GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  for (unsigned i = 0; i < module->inputs->len; i++) {
    const InputFile *input = module->inputs->pdata[i];
    char *path = resolve_path(input->path);
    if (path)
      g_hash_table_insert(names, path, input->name);
  }
  return names;
}

// Checks that `text` compiles to the launch's code, away from the user's headers.
static bool check_inlined_source(const LaunchOptions *options, const GString *text,
                                 const char *device_library, GError **error) {
  const KernelFile *file = &options->file;
  // A pack can't compile other text.
  if (file->module->rejected || !file->configuration->toolkit->nvrtc)
    return true;
  g_autofree char *path =
      g_strconcat(options->export_directory, strrchr(file->source->path, '/'), nullptr);
  g_autoptr(GBytes) content = g_bytes_new_static(text->str, text->len);
  g_autoptr(GPtrArray) no_options = g_ptr_array_new();
  CompileSettings settings = configuration_get_compile_settings(file->configuration);
  settings.defines = settings.include_directories = settings.ptxas_options = no_options;
  settings.device_library = device_library;
  g_autoptr(CompiledModule) module = compile_source(
      &(Source){.kind = SOURCE_CUDA, .path = path, .content = content}, &settings, error);
  if (!module)
    return false;
  g_autofree char *expected = compiled_module_code_digest(file->module),
                  *actual = compiled_module_code_digest(module);
  return g_strcmp0(actual, expected) == 0 ||
         fail(error, "once its headers are inlined, %s %s; --embed-ptx needs no headers%s%s",
              file->path, module->rejected ? "does not compile" : "compiles to other code",
              module->rejected ? ":\n" : "", module->rejected ? g_strchomp(module->log) : "");
}

static json_t *store_source(const LaunchOptions *options, GError **error) {
  const KernelFile *file = &options->file;
  g_autofree char *device_library = layout_data("device");
  g_autoptr(GPtrArray) directories = g_ptr_array_new();
  g_ptr_array_extend(directories, file->include_directories, nullptr, nullptr);
  g_ptr_array_add(directories, device_library);
  g_autoptr(GHashTable) file_names = list_file_names(file->module);
  g_autofree char *source = inline_headers(file->source->path, directories, file_names, error);
  if (!source)
    return nullptr;
  g_autoptr(GString) text = g_string_new(nullptr);
  for (unsigned i = 0; i < file->defines->len; i++) {
    g_auto(GStrv) parts = g_strsplit(file->defines->pdata[i], "=", 2);
    g_string_append_printf(text, "#define %s %s\n", parts[0], parts[1] ? parts[1] : "1");
  }
  g_string_append(text, source);
  if (!check_inlined_source(options, text, device_library, error))
    return nullptr;
  return description_store_file(options->export_directory, text->str, text->len, ".cu", error);
}

bool export_describe_launch(LaunchOptions *options, json_t *record, GError **error) {
  const KernelFile *file = &options->file;
  const CompiledModule *module = file->module;
  if (!*module->ptx)
    return true;
  g_autoptr(json_t) results = json_pack("{s:n, s:n, s:n}", "buffers", "output", "note");
  if (!resolve_symbols(options->plan, module, error) ||
      (options->expected.outcome == OUTCOME_PASS && !module->rejected &&
       !compute_expected_results(options, results, error)))
    return false;
  g_autoptr(GBytes) image = g_bytes_new_static(module->ptx, strlen(module->ptx));
  bool has_mailbox = reports_supported(image);
  if (has_mailbox) {
    reports_attach(options->plan, options->poll_limit);
    json_array_append_new(json_object_get(results, "buffers"), json_null());
  }
  expectation_update_unbounded(&options->expected, has_mailbox);
  DescribedLaunch launch = {file->configuration->target->name, module->ptx, options->plan,
                            &options->expected};
  json_t *description = description_create(&launch, options->export_directory, error);
  if (json_object_set_new(record, "export", description) != 0)
    return false;
  json_object_update(json_object_get(description, "expected"), results);
  json_object_set_new(description, "timeout",
                      json_integer(options->timeout_seconds ? options->timeout_seconds
                                                            : DEFAULT_LAUNCH_TIMEOUT_SECONDS));
  return !options->exports_source || file->source->kind != SOURCE_CUDA ||
         json_object_set_new(description, "source", store_source(options, error)) == 0;
}
