#include "run/reduce/launches.h"

#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"
#include "base/names.h"
#include "capture/manifest.h"
#include "export/headers.h"
#include "reduce/program.h"
#include "run/batch.h"
#include "run/launch/scratch_copy.h"
#include "run/reduce/command.h"

static char *compile_to_ptx(const Source *source, const Command *command,
                            const Configuration *configuration, GError **error) {
  g_autofree char *device_library = layout_data("device");
  g_autoptr(GPtrArray) no_options = g_ptr_array_new();
  CompileSettings settings = configuration_get_compile_settings(configuration);
  const char *arch = find_option_value((char **)command->options->pdata, "--arch"),
             *build_name = find_option_value((char **)command->options->pdata, "--build");
  const Target *target =
      arch ? targets_find(configuration->targets, arch, error) : configuration->target;
  if (!target)
    return nullptr;
  int build = build_name ? find_name(build_names, build_name, "build", error) : (int)settings.build;
  if (build < 0)
    return nullptr;
  settings.arch = target->name;
  settings.build = (Build)build;
  settings.leave_to_driver = true;
  settings.defines = command->defines;
  settings.include_directories = command->include_directories;
  settings.device_library = device_library;
  settings.ptxas_options = no_options;
  g_autoptr(CompiledModule) module = compile_source(source, &settings, error);
  if (module && module->rejected)
    set_error(error, "%s has no PTX to reduce: %s", command->path, g_strchomp(module->log));
  return module && !module->rejected ? g_strdup(module->ptx) : nullptr;
}

static void find_companion(const char *ptx_path, LaunchProgram *launch) {
  static const char *const suffixes[] = {MANIFEST_SUFFIX, ".json"};
  int stem_length = (int)(strrchr(ptx_path, '.') - ptx_path);
  for (size_t i = 0; i < G_N_ELEMENTS(suffixes) && !launch->companion_path; i++) {
    g_autofree char *path = g_strdup_printf("%.*s%s", stem_length, ptx_path, suffixes[i]);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
      launch->companion_path = g_steal_pointer(&path);
      launch->companion_suffix = suffixes[i];
    }
  }
}

static void launch_program_free(void *data) {
  LaunchProgram *launch = data;
  g_free(launch->program);
  g_free(launch->original_path);
  g_free(launch->original_options);
  g_free(launch->companion_path);
  g_free(launch);
}

static void add_option_values(GStrvBuilder *words, const char *name, const GPtrArray *values) {
  for (unsigned i = 0; i < values->len; i++)
    g_strv_builder_add_many(words, name, values->pdata[i], nullptr);
}

// program_create with the command's options, and with its -D and -I options if those are asked for.
static char *create_text(const Command *command, bool has_defines, bool has_directories,
                         const char *source, bool is_ptx) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)command->options->pdata);
  if (has_defines)
    add_option_values(builder, "-D", command->defines);
  if (has_directories)
    add_option_values(builder, "-I", command->include_directories);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  return program_create(words, source, is_ptx);
}

static void prepend_option(Command *command, const char *name, const char *value) {
  g_ptr_array_insert(command->options, 0, g_strdup(value));
  g_ptr_array_insert(command->options, 0, g_strdup(name));
}

// Makes a launch of a `%compile` line. It must name a kernel of `ptx`, though none runs.
static void convert_to_launch(Command *command, const char *ptx) {
  g_autoptr(GRegex) entry =
      g_regex_new("^[^/]*\\.entry\\s+([\\w$]+)", G_REGEX_RAW | G_REGEX_MULTILINE, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  g_autofree char *name =
      g_regex_match(entry, ptx, 0, &match) ? g_match_info_fetch(match, 1) : nullptr;
  if (name)
    prepend_option(command, "--kernel", name);
  if (!find_option_value((char **)command->options->pdata, "--backend"))
    prepend_option(command, "--backend", backend_names[BACKEND_COMPILE]);
}

static LaunchProgram *create_program(Command *command, bool only_compiles,
                                     const Configuration *configuration, bool is_ptx,
                                     OutputGuard *guard, GError **error) {
  g_autoptr(Source) source = source_read(command->path ? command->path : "", error);
  if (!source)
    return nullptr;
  output_guard_add_input(guard, source->path);
  g_autofree char *text = nullptr;
  if (source->kind == SOURCE_CUBIN)
    set_error(error, "%s: a cubin can't be reduced", command->path);
  else if (source->kind == SOURCE_PTX && !is_ptx)
    set_error(error, "%s is PTX, so the name of the output must end in .ptx", command->path);
  else if (source->kind == SOURCE_PTX)
    text = g_strdup(g_bytes_get_data(source->content, nullptr));
  else if (is_ptx)
    text = compile_to_ptx(source, command, configuration, error);
  else
    text = inline_headers(source->path, command->include_directories, nullptr, error);
  if (!text)
    return nullptr;
  if (only_compiles)
    convert_to_launch(command, text);
  g_autofree char *options = create_text(command, true, true, "", false);
  if (!options) {
    set_error(error, "an option of the launch holds a line break, which a RUN line can't");
    return nullptr;
  }
  LaunchProgram *launch = g_new0(LaunchProgram, 1);
  launch->program = create_text(command, !is_ptx, false, text, is_ptx);
  if (source->kind == SOURCE_PTX) {
    find_companion(source->path, launch);
  } else {
    launch->original_path = g_strdup(source->path);
    launch->original_options = g_steal_pointer(&options);
  }
  return launch;
}

// Runs the test with a back end that only compiles. Sets `*prefix_length` to the number of words in
// its %launch and its %compile.
static json_t *collect_records(const char *path, Environment *environment,
                               const char *scratch_directory, int *prefix_length, GError **error) {
  environment_rewrite_command(environment, "compile", nullptr, "--backend compile");
  const char *prefix =
      environment_rewrite_command(environment, "launch", nullptr, "--backend compile");
  if (!g_shell_parse_argv(prefix, prefix_length, nullptr, error))
    return nullptr;
  g_setenv(SCRATCH_COPY_VARIABLE, scratch_directory, true);
  json_t *records = collect_launches(environment, path, true, error);
  g_unsetenv(SCRATCH_COPY_VARIABLE);
  return records;
}

static Command *parse_record(const json_t *record, int prefix_length, OutputGuard *guard,
                             GError **error) {
  int count = 0;
  g_auto(GStrv) words = nullptr;
  if (!g_shell_parse_argv(json_text_at(record, "command"), &count, &words, error))
    return nullptr;
  for (char **word = words; *word; word++) {
    g_autofree char *original = *word;
    *word = scratch_copy_redirect_paths(record, original);
  }
  // `%gpusem launch` has no prefix.
  bool has_prefix = count > prefix_length && strcmp(words[prefix_length - 1], "compile") == 0;
  g_autofree char *directory = scratch_copy_get_working_directory(record);
  return command_parse(words + (has_prefix ? prefix_length : 2), directory, guard);
}

static Command *parse_given_options(const ReduceOptions *options, OutputGuard *guard) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *path = g_canonicalize_filename(options->path, nullptr);
  g_strv_builder_add(builder, path);
  for (unsigned i = 0; i < options->launch_words->len; i++)
    g_strv_builder_add(builder, options->launch_words->pdata[i]);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  return command_parse(words, nullptr, guard);
}

GPtrArray *list_launch_programs(const ReduceOptions *options, Environment *environment,
                                const char *scratch_directory, bool is_ptx, OutputGuard *guard,
                                GError **error) {
  int prefix_length = 0;
  g_autoptr(json_t) records = nullptr;
  if (options->launch_words->len == 0 && has_run_lines(options->path) &&
      !(records =
            collect_records(options->path, environment, scratch_directory, &prefix_length, error)))
    return nullptr;
  size_t count = records ? json_array_size(records) : 1;
  if (!check_launch_number(options->launch_number, count, options->path, error))
    return nullptr;
  g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func(launch_program_free);
  for (size_t i = 0; i < count; i++) {
    if (options->launch_number && options->launch_number != i + 1)
      continue;
    const json_t *record = json_array_get(records, i);
    g_autoptr(Command) command = record ? parse_record(record, prefix_length, guard, error)
                                        : parse_given_options(options, guard);
    LaunchProgram *program = command
                                 ? create_program(command, record && !is_launch_record(record),
                                                  environment->configuration, is_ptx, guard, error)
                                 : nullptr;
    if (!program)
      return nullptr;
    g_ptr_array_add(programs, program);
  }
  return g_steal_pointer(&programs);
}

static char *get_companion_path(const LaunchProgram *launch, const char *ptx_path) {
  return g_strdup_printf("%.*s%s", (int)(strlen(ptx_path) - strlen(".ptx")), ptx_path,
                         launch->companion_suffix);
}

bool check_companion(const LaunchProgram *launch, const char *output_path, OutputGuard *guard,
                     GError **error) {
  if (!launch->companion_path)
    return true;
  g_autofree char *directory = g_path_get_dirname(launch->companion_path);
  g_autofree char *output = resolve_output_path(output_path),
                  *output_directory = g_path_get_dirname(output);
  if (strcmp(launch->companion_suffix, MANIFEST_SUFFIX) == 0 &&
      strcmp(directory, output_directory) != 0)
    return fail(error, "a captured launch reads the files beside it, so the output must be in %s",
                directory);
  g_autofree char *path = get_companion_path(launch, output_path);
  return output_guard_check(guard, path, OUTPUT_REDUCED_TEST, error);
}

bool copy_companion(const LaunchProgram *launch, const char *ptx_path, GError **error) {
  if (!launch->companion_path)
    return true;
  g_autofree char *path = get_companion_path(launch, ptx_path);
  g_autoptr(GBytes) content = read_file(launch->companion_path, G_MAXINT, error);
  return content &&
         write_file(path, g_bytes_get_data(content, nullptr), g_bytes_get_size(content), error);
}
