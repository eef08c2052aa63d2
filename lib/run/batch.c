#include "run/batch.h"

#include "base/error.h"
#include "base/files.h"
#include "run/pool.h"
#include "run/scratch.h"

GPtrArray *execute_batch(const Environment *environment, const GPtrArray *tests,
                         BatchOptions *options, GError **error) {
  g_autofree char *scratch_directory = scratch_new(error);
  if (!scratch_directory)
    return nullptr;
  g_setenv("PATH", environment->search_path, true);
  GPtrArray *results = create_test_results(tests);
  g_autoptr(Pool) pool = pool_new(environment, scratch_directory);
  pool->settings.workers = CLAMP(options->workers, 1, MAX(tests->len, 1));
  pool->settings.finished = options->finished;
  pool->settings.data = options->data;
  options->was_interrupted = !execute_tests(tests, results, &pool->settings);
  remove_tree(scratch_directory);
  return results;
}

bool has_run_lines(const char *path) {
  g_autofree char *text = read_text_file(path, nullptr);
  return text && strstr(text, "RUN:");
}

bool is_launch_record(const json_t *launch) {
  return g_str_has_prefix(json_text_at(launch, "command"), "gpusem launch ");
}

json_t *collect_launches(const Environment *environment, const char *path, bool adds_failed_compile,
                         GError **error) {
  g_auto(Selection) selection = {};
  selection_init(&selection);
  selection_add_path(&selection, path);
  BatchOptions options = {};
  g_autoptr(GPtrArray) results = selection_load(&selection, error)
                                     ? execute_batch(environment, selection.tests, &options, error)
                                     : nullptr;
  if (!results)
    return nullptr;
  const TestResult *result = results->pdata[0];
  g_autoptr(json_t) launches = json_array();
  size_t index;
  json_t *launch;
  json_array_foreach (result->launches, index, launch) {
    bool has_stopped_test = index + 1 == json_array_size(result->launches) &&
                            result_code_means_failed(result->code) &&
                            !json_has_text(launch, "outcome", outcome_name(OUTCOME_PASS));
    if (is_launch_record(launch) || (adds_failed_compile && has_stopped_test))
      json_array_append(launches, launch);
  }
  if (options.was_interrupted)
    set_error(error, "interrupted");
  else if (json_array_size(launches) > 0)
    return g_steal_pointer(&launches);
  else if (result->reason)
    set_error(error, "%s makes no launch: it is %s: %s", path, result_codes[result->code].name,
              result->reason);
  else
    set_error(error, "%s makes no launch", path);
  return nullptr;
}

Environment *create_file_environment(const ConfigurationOptions *options, const char *path,
                                     GError **error) {
  ConfigurationOptions chosen = *options;
  g_autoptr(Source) source = options->arch ? nullptr : source_read(path, nullptr);
  g_autofree char *source_arch = source ? source_target(source) : nullptr;
  if (source_arch) {
    g_autoptr(Configuration) configuration = configuration_new(options, source_arch, error);
    if (!configuration)
      return nullptr;
    chosen.arch = g_intern_string(configuration->target->name);
  }
  return environment_new(&chosen, error);
}

bool check_launch_number(unsigned number, size_t count, const char *path, GError **error) {
  return number <= count ||
         fail(error, "--launch %u: %s makes %zu launch(es) in this configuration", number, path,
              count);
}
