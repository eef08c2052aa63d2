// One launch as a standalone program.
#include "run/export/export.h"

#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"
#include "base/output.h"
#include "base/shell.h"
#include "base/terminal.h"
#include "export/headers.h"
#include "export/standalone.h"
#include "record/launch_log.h"
#include "run/batch.h"
#include "run/errors.h"
#include "run/scratch.h"

// Runs `launch_command`, which is shell text, on the user's file and options. Returns its one record.
static json_t *launch_file(const ExportOptions *options, const char *launch_command,
                           const char *directory, GError **error) {
  g_auto(GStrv) prefix = nullptr;
  if (!g_shell_parse_argv(launch_command, nullptr, &prefix, error))
    return nullptr;
  g_autofree char *path = g_canonicalize_filename(options->selection.paths->pdata[0], nullptr);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)prefix);
  g_strv_builder_add(builder, path);
  for (unsigned i = 0; i < options->launch_words->len; i++)
    g_strv_builder_add(builder, options->launch_words->pdata[i]);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_autofree char *log = g_build_filename(directory, "launches", nullptr), *printed = nullptr;
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), LAUNCH_LOG_VARIABLE, log, true);
  if (!g_spawn_sync(nullptr, command, environment, G_SPAWN_DEFAULT, nullptr, nullptr, nullptr,
                    &printed, nullptr, error))
    return nullptr;
  g_autoptr(json_t) launches = launch_log_read(log);
  if (json_object_get(json_array_get(launches, 0), "elapsed"))
    return g_steal_pointer(&launches);
  // An option was rejected, or the process died.
  set_error(error, "%s", *printed ? extract_error_message(printed) : "the launch crashed");
  return nullptr;
}

static const json_t *choose_launch(const ExportOptions *options, const json_t *launches,
                                   GError **error) {
  const char *path = options->selection.paths->pdata[0];
  size_t count = json_array_size(launches);
  if (!check_launch_number(options->launch_number, count, path, error))
    return nullptr;
  if (options->launch_number || count == 1)
    return json_array_get(launches, MAX(options->launch_number, 1) - 1);
  g_autoptr(GString) list = g_string_new(nullptr);
  for (size_t i = 0; i < count; i++)
    g_string_append_printf(list, "\n  %zu: %s", i + 1,
                           json_text_at(json_array_get(launches, i), "id"));
  set_error(error, "%s makes %zu launches; choose one with --launch N:%s", path, count, list->str);
  return nullptr;
}

static bool check_exported(const json_t *launch, GError **error) {
  if (*json_text_at(launch, "error"))
    return fail(error, "%s", json_text_at(launch, "error"));
  g_autofree char *messages = g_strchomp(g_strdup(json_text_at(launch, "messages")));
  if (json_has_text(launch, "outcome", outcome_name(OUTCOME_REJECTED)))
    return fail(error, "the compiler rejects the kernel, so there is no launch to export:\n%s",
                messages);
  return json_object_get(launch, "export") ||
         fail(error, "a cubin can't be exported: it needs a .cu or .ptx file");
}

static char *read_host_code(GError **error) {
  g_autofree char *path = layout_data("host/host.cuh");
  g_autoptr(GPtrArray) directories = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(directories, layout_data("device"));
  return inline_headers(path, directories, nullptr, error);
}

static bool write_program(const ExportOptions *options, const char *directory, GError **error) {
  const char *path = options->selection.paths->pdata[0];
  g_autoptr(OutputGuard) guard = output_guard_new();
  output_guard_add_input(guard, path);
  ConfigurationOptions choices = options->configuration;
  choices.backend = BACKEND_COMPILE;
  choices.selects_gpu_launches = true;
  g_autoptr(Environment) environment =
      output_guard_check(guard, options->output_path, OUTPUT_PROGRAM, error)
          ? create_file_environment(&choices, path, error)
          : nullptr;
  if (!environment)
    return false;
  g_autofree char *stage = shell_join((const char *[]){
      "--export", directory, options->embeds_ptx ? nullptr : "--export-source", nullptr});
  const char *command = environment_rewrite_command(environment, "launch", nullptr, stage);
  g_autoptr(json_t) launches = options->launch_words->len > 0 || !has_run_lines(path)
                                   ? launch_file(options, command, directory, error)
                                   : collect_launches(environment, path, false, error);
  const json_t *launch = launches ? choose_launch(options, launches, error) : nullptr;
  g_autofree char *host_code =
      launch && check_exported(launch, error) ? read_host_code(error) : nullptr;
  if (!host_code)
    return false;
  const json_t *description = json_object_get(launch, "export");
  g_autofree char *file_name = g_path_get_basename(options->output_path);
  StandaloneRequest request = {
      .launch = description,
      .directory = directory,
      .host_code = host_code,
      .title = json_text_at(launch, "id"),
      .file_name = is_stream(options->output_path) ? "reproducer.cu" : file_name,
      .build = json_text_at(launch, "build"),
      .toolkit_version = environment->toolkit_version,
      .timeout_seconds = (unsigned)json_integer_value(json_object_get(description, "timeout"))};
  g_autofree char *text = standalone_format(&request, error);
  if (!text || !write_file(options->output_path, text, strlen(text), error))
    return false;
  const char *note = json_text_at(json_object_get(description, "expected"), "note");
  if (*note)
    terminal_print_line(stderr, "gpusem: note: the program does not check every buffer, since %s",
                        note);
  return true;
}

int export_program(const ExportOptions *options) {
  g_autoptr(GError) error = nullptr;
  g_autofree char *directory = scratch_new(&error);
  bool is_written = directory && write_program(options, directory, &error);
  if (directory)
    remove_tree(directory);
  return is_written ? EXIT_AS_EXPECTED : report_error(error);
}
