#include "run/litmus/litmus.h"

#include "base/cores.h"
#include "base/error.h"
#include "base/files.h"
#include "base/output.h"
#include "base/terminal.h"
#include "launch/verdict.h"
#include "run/errors.h"
#include "run/generated_file.h"
#include "run/litmus/execution.h"

#include <errno.h>
#include <unistd.h>

const char *const litmus_reference_names[] = {"model", "axioms", nullptr};

constexpr unsigned GPU_ROUNDS = 256;
constexpr unsigned MODEL_ROUNDS = 1;
constexpr unsigned MAX_PRINTED_PROBLEMS = 20;
constexpr int64_t LOG_INTERVAL_US = INT64_C(10) * G_USEC_PER_SEC;

typedef struct {
  unsigned test_count, finished_count, problem_count;
  int64_t next_log_time; // in monotonic microseconds
} LitmusProgress;

// A terminal shows one line that changes. A log gets a line every ten seconds.
static void report_results(void *data, const LitmusResult *results, unsigned count) {
  LitmusProgress *progress = data;
  bool is_terminal = isatty(STDERR_FILENO);
  if (is_terminal)
    fputs("\r\033[K", stderr);
  for (unsigned i = 0; i < count; i++)
    if (results[i].problem && progress->problem_count++ < MAX_PRINTED_PROBLEMS)
      litmus_result_print(&results[i]);
  fflush(stdout);
  progress->finished_count += count;
  int64_t now = g_get_monotonic_time();
  if (progress->finished_count == progress->test_count ||
      (!is_terminal && now < progress->next_log_time))
    return;
  progress->next_log_time = now + LOG_INTERVAL_US;
  fprintf(stderr, "%u of %u tests, %u failed or unresolved%s", progress->finished_count,
          progress->test_count, progress->problem_count, is_terminal ? "" : "\n");
}

// Keeps `count` tests, in their order, with equal probability for each subset.
static void keep_sample(GPtrArray *tests, unsigned count, unsigned seed) {
  g_autoptr(GRand) generator = g_rand_new_with_seed(seed);
  unsigned kept_count = 0;
  for (unsigned i = 0; i < tests->len; i++)
    if ((unsigned)g_rand_int_range(generator, 0, (int)(tests->len - i)) < count - kept_count)
      tests->pdata[kept_count++] = tests->pdata[i];
  g_ptr_array_set_size(tests, (int)kept_count);
}

static int compare_cluster_sizes(const void *left, const void *right) {
  return (*(const LitmusTest *const *)left)->program.cluster_size -
         (*(const LitmusTest *const *)right)->program.cluster_size;
}

// The result borrows its tests from `family`.
static GPtrArray *select_tests(const GPtrArray *family, const LitmusOptions *options,
                               const Target *target, GError **error) {
  g_autoptr(GRegex) filter = g_regex_new(options->filter ? options->filter : "", 0, 0, error);
  if (!filter) {
    g_prefix_error(error, "--filter: ");
    return nullptr;
  }
  g_autoptr(GPtrArray) tests = g_ptr_array_new();
  for (unsigned i = 0; i < family->len; i++) {
    LitmusTest *test = family->pdata[i];
    // A name holds '+' and '.', so it also selects its own test as plain text.
    if ((target->capability >= 90 || !litmus_needs_sm_90(&test->program)) &&
        (g_regex_match(filter, test->name, 0, nullptr) ||
         g_strcmp0(options->filter, test->name) == 0))
      g_ptr_array_add(tests, test);
  }
  if (tests->len == 0) {
    set_error(error, "--filter: no litmus test for %s matches '%s'", target->name, options->filter);
    return nullptr;
  }
  if (options->sample_count > 0)
    keep_sample(tests, options->sample_count, options->seed);
  g_ptr_array_sort(tests, compare_cluster_sizes);
  return g_steal_pointer(&tests);
}

static bool prepare_outputs(const LitmusOptions *options, GError **error) {
  const char *directory = options->output_directory;
  if (directory && (g_mkdir_with_parents(directory, 0777) != 0 || access(directory, W_OK) != 0))
    return fail(error, "cannot write to %s: %s", directory, g_strerror(errno));
  g_autoptr(OutputGuard) guard = output_guard_new();
  return output_guard_check(guard, options->json_path, OUTPUT_LITMUS_JSON, error);
}

static bool write_test_file(const LitmusResult *result, const char *directory, GError **error) {
  g_autofree char *name = g_strdelimit(g_strconcat(result->test->name, ".cu", nullptr), "/", '-');
  g_autofree char *path = g_build_filename(directory, name, nullptr);
  g_autofree char *text = litmus_format_test_file(result->test, result->allowed);
  return write_generated_file(path, text, error);
}

static bool write_outputs(const LitmusOptions *options, const LitmusExecution *execution,
                          const GArray *results, const GError *run_error, GError **error) {
  if (options->json_path) {
    const Configuration *configuration = execution->configuration;
    g_autofree char *description = configuration_describe(configuration);
    g_autofree char *driver = configuration->gpu ? gpu_driver_version(configuration->gpu) : nullptr;
    g_autoptr(json_t) document =
        json_pack("{s:s, s:s, s:o, s:s*, s:s, s:i, s:I}", "gpusem", GPUSEM_VERSION, "backend",
                  backend_names[configuration->backend], "configuration", json_text(description),
                  "driver", driver, "reference", litmus_reference_names[options->reference],
                  "rounds", execution->round_count, "seed", (json_int_t)options->seed);
    if (run_error)
      json_object_set_new(document, "error", json_text(run_error->message));
    litmus_describe_results(results, document);
    if (!json_write(document, options->json_path, error))
      return false;
  }
  for (unsigned i = 0; options->output_directory && i < results->len; i++) {
    const LitmusResult *result = &g_array_index(results, LitmusResult, i);
    if (result->allowed && (result->status == LITMUS_FAILED || options->keeps_all) &&
        !write_test_file(result, options->output_directory, error))
      return false;
  }
  return true;
}

static int get_exit_status(const LitmusSummary *summary, Backend backend) {
  if (summary->status_counts[LITMUS_FAILED] > 0)
    return EXIT_UNEXPECTED;
  if (backend == BACKEND_COMPILE)
    return verdict_exit_status(VERDICT_NOT_RUN);
  return summary->status_counts[LITMUS_UNRESOLVED] > 0 ? EXIT_UNJUDGED : EXIT_AS_EXPECTED;
}

static int run_selection(const LitmusOptions *options, const Configuration *configuration,
                         const GPtrArray *tests) {
  g_autoptr(GArray) results = g_array_sized_new(false, false, sizeof(LitmusResult), tests->len);
  g_array_set_clear_func(results, (GDestroyNotify)litmus_result_clear);
  for (unsigned i = 0; i < tests->len; i++)
    g_array_append_vals(results, &(LitmusResult){.test = tests->pdata[i]}, 1);
  int64_t start_time = g_get_monotonic_time();
  LitmusProgress progress = {.test_count = tests->len,
                             .next_log_time = start_time + LOG_INTERVAL_US};
  unsigned default_rounds = configuration->backend == BACKEND_MODEL ? MODEL_ROUNDS : GPU_ROUNDS;
  LitmusExecution execution = {
      .configuration = configuration,
      .reference = options->reference,
      .round_count = options->round_count ? options->round_count : default_rounds,
      .seed = options->seed,
      .worker_count = options->worker_count ? options->worker_count : count_usable_cores(),
      .report_results = report_results,
      .data = &progress};
  g_autofree char *description = configuration_describe(configuration);
  terminal_print_line(stdout, "-- Litmus family: %u tests on %s, %u rounds each --", tests->len,
                      description, execution.round_count);
  fflush(stdout);

  g_autoptr(GError) run_error = nullptr, write_error = nullptr;
  bool has_finished = litmus_run_tests(&execution, results, &run_error);
  if (progress.problem_count > MAX_PRINTED_PROBLEMS)
    printf("%u more tests failed or are unresolved; --json lists them\n",
           progress.problem_count - MAX_PRINTED_PROBLEMS);
  LitmusSummary summary = litmus_summarize_results(results);
  litmus_summary_print(&summary);
  printf("Testing Time: %.2fs\n", (double)(g_get_monotonic_time() - start_time) / G_USEC_PER_SEC);
  fflush(stdout);
  int status =
      has_finished ? get_exit_status(&summary, configuration->backend) : report_error(run_error);
  if (!write_outputs(options, &execution, results, run_error, &write_error))
    status = report_error(write_error);
  if (execution.is_gpu_abandoned)
    _exit(status);
  return status;
}

int litmus_execute(const LitmusOptions *options) {
  g_autoptr(GError) error = nullptr;
  g_autoptr(Configuration) configuration =
      configuration_new(&options->configuration, nullptr, &error);
  if (!configuration || !configuration_check_gpu_fits(configuration, &error))
    return report_error(error);
  g_autoptr(GPtrArray) family = litmus_generate_family();
  g_autoptr(GPtrArray) tests = select_tests(family, options, configuration->target, &error);
  if (!tests)
    return report_error(error);
  if (options->list_only) {
    for (unsigned i = 0; i < tests->len; i++)
      puts(((const LitmusTest *)tests->pdata[i])->name);
    return EXIT_AS_EXPECTED;
  }
  return prepare_outputs(options, &error) ? run_selection(options, configuration, tests)
                                          : report_error(error);
}
