#include "run/reduce/reduce.h"

#include "base/cores.h"
#include "base/error.h"
#include "base/terminal.h"
#include "reduce/program.h"
#include "reduce/search.h"
#include "run/batch.h"
#include "run/errors.h"
#include "run/launch/launch.h"
#include "run/reduce/evaluator.h"
#include "run/reduce/launches.h"
#include "run/reduce/test_file.h"
#include "run/rule_ids.h"

#include <unistd.h>

typedef struct {
  const ReduceOptions *options;
  const Configuration *configuration;
  Evaluator *evaluator;
  const char *file_name; // of each candidate
  char *symptom;
  GStrv limit_options; // bound a candidate's steps and time
  bool has_control;    // the debug build agrees with the model, and must go on doing so
  int64_t deadline;    // in monotonic microseconds, or 0
  unsigned candidate_count;
  GError *error; // why the search stopped
} Reduction;

static void reduction_clear(Reduction *reduction) {
  g_clear_pointer(&reduction->evaluator, evaluator_free);
  g_free(reduction->symptom);
  g_strfreev(reduction->limit_options);
  g_clear_error(&reduction->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reduction, reduction_clear)

static json_t *launch_one(const Reduction *reduction, const char *program, const char *file_name,
                          const char *const *extra_options, GError **error) {
  g_autoptr(GPtrArray) programs = g_ptr_array_new();
  g_ptr_array_add(programs, (char *)program);
  g_autoptr(json_t) launches =
      evaluator_launch(reduction->evaluator, programs, file_name, extra_options, error);
  return json_incref(json_array_get(launches, 0));
}

static bool executes_on_device(const Configuration *configuration) {
  return configuration->backend == BACKEND_GPU || configuration->backend == BACKEND_EXTERNAL;
}

static bool expects_pass(const char *program) {
  g_auto(GStrv) options = program_get_options(program);
  g_autofree char *line = g_strjoinv(" ", options);
  return !g_regex_match_simple("(^| )--expect[ =](?!pass\\b)", line, G_REGEX_CASELESS | G_REGEX_RAW,
                               0);
}

// The first launch of `program` that has a symptom, or else its last.
static json_t *probe_program(const Reduction *reduction, const char *program, const char *file_name,
                             GError **error) {
  for (unsigned attempt = 1;; attempt++) {
    g_autoptr(json_t) launch =
        launch_one(reduction, program, file_name, (const char *[]){nullptr}, error);
    g_autofree char *symptom =
        launch ? describe_symptom(launch, reduction->options->rule) : nullptr;
    if (!launch || symptom || attempt == reduction->options->attempt_count)
      return g_steal_pointer(&launch);
  }
}

// Returns the launch of the first program that fails its expectation, or else of the first with an
// expected finding, and sets `*program`. Returns nullptr with no error if none has a symptom.
static json_t *choose_program(Reduction *reduction, const GPtrArray *programs,
                              const LaunchProgram **program, GError **error) {
  g_autoptr(json_t) chosen = nullptr;
  g_autoptr(GError) unevaluated = nullptr;
  for (unsigned i = 0; i < programs->len; i++) {
    const LaunchProgram *candidate = programs->pdata[i];
    evaluator_set_launch(reduction->evaluator, candidate);
    if (reduction->configuration->backend != BACKEND_MODEL && !expects_pass(candidate->program))
      continue;
    g_autoptr(json_t) launch =
        candidate->original_path
            ? probe_program(reduction, candidate->original_options, candidate->original_path, error)
            : probe_program(reduction, candidate->program, reduction->file_name, error);
    if (!launch)
      return nullptr;
    g_autofree char *symptom = describe_symptom(launch, reduction->options->rule);
    const char *problem =
        json_text_at(launch, json_has_text(launch, "outcome", "timeout") ? "note" : "error");
    if (!symptom && *problem && !unevaluated)
      set_error(&unevaluated, "%s%s", problem,
                g_str_has_prefix(problem, "the model must pass")
                    ? "\n  --backend model reduces that finding"
                    : "");
    bool is_expected = json_has_text(launch, "verdict", verdict_name(VERDICT_AS_EXPECTED));
    if (!symptom || (is_expected && (chosen || json_has_text(launch, "outcome", "rejected"))))
      continue;
    json_decref(chosen);
    chosen = g_steal_pointer(&launch);
    *program = candidate;
    if (!is_expected)
      break;
  }
  if (chosen)
    reduction->symptom = describe_symptom(chosen, reduction->options->rule);
  else if (unevaluated)
    g_propagate_error(error, g_steal_pointer(&unevaluated));
  return g_steal_pointer(&chosen);
}

// Compiling to PTX or inlining headers may change a program, and its reduction would then mislead.
static bool check_preparation(const Reduction *reduction, const LaunchProgram *program, bool is_ptx,
                              GError **error) {
  if (!program->original_path)
    return true;
  g_autoptr(json_t) launch =
      probe_program(reduction, program->program, reduction->file_name, error);
  if (!launch)
    return false;
  g_autofree char *symptom = describe_symptom(launch, reduction->options->rule);
  const char *problem = json_text_at(launch, "error");
  return g_strcmp0(symptom, reduction->symptom) == 0 ||
         fail(error, "%s can't be reduced to %s: %s, but %s, %s", program->original_path,
              reduction->options->output_path, reduction->symptom,
              is_ptx ? "once it is compiled to PTX" : "once its headers are inlined",
              symptom    ? symptom
              : *problem ? problem
                         : "that symptom is gone");
}

// A change can make a loop endless, so a candidate gets only a multiple of the original's cost.
static bool choose_limits(Reduction *reduction, const char *program, const json_t *launch,
                          GError **error) {
  constexpr json_int_t MIN_STEPS = 200'000;
  constexpr int COST_FACTOR = 4;
  g_autoptr(json_t) on_model =
      executes_on_device(reduction->configuration)
          ? launch_one(reduction, program, reduction->file_name,
                       (const char *[]){"--backend", "model", nullptr}, error)
          : json_incref((json_t *)launch);
  if (!on_model)
    return false;
  json_int_t steps =
      json_integer_value(json_object_get(json_object_get(on_model, "search"), "steps"));
  double seconds = json_has_text(launch, "outcome", "timeout")
                       ? 0
                       : json_number_value(json_object_get(launch, "elapsed"));
  g_autofree char *step_limit = g_strdup_printf("%lld", MIN_STEPS + COST_FACTOR * steps);
  g_autofree char *timeout =
      g_strdup_printf("%.0f", DEFAULT_LAUNCH_TIMEOUT_SECONDS + COST_FACTOR * seconds);
  bool needs_timeout = reduction->configuration->backend == BACKEND_EXTERNAL && seconds > 0;
  reduction->limit_options = g_strdupv((char **)(const char *[]){
      "--steps", step_limit, needs_timeout ? "--timeout" : nullptr, timeout, nullptr});
  return true;
}

static const char *const control_options[] = {"--build", "debug", nullptr};

static bool has_passed_on_gpu(const json_t *launch) {
  return json_has_text(launch, "outcome", outcome_name(OUTCOME_PASS)) &&
         json_has_text(launch, "evidence", evidence_name(EVIDENCE_GPU));
}

// Without a control, a program could drift to a result that the PTX ISA leaves to the GPU.
static bool choose_control(Reduction *reduction, const char *program, const json_t *launch,
                           GError **error) {
  const Configuration *configuration = reduction->configuration;
  if (json_object_get(launch, "gpu_health") && !configuration->allow_hangs)
    return fail(error,
                "%s, and each candidate would fault or hang it again; on a dedicated GPU, pass "
                "--allow-hangs",
                reduction->symptom);
  if (configuration->build == BUILD_DEBUG ||
      !json_has_text(launch, "evidence", evidence_name(EVIDENCE_GPU)))
    return true;
  g_autoptr(json_t) control =
      launch_one(reduction, program, reduction->file_name, control_options, error);
  reduction->has_control = has_passed_on_gpu(control);
  return control != nullptr;
}

// Launches the candidates whose `is_failing` equals `is_control`, and updates it.
static bool launch_candidates(Reduction *reduction, const GPtrArray *candidates, bool is_control,
                              bool *is_failing) {
  g_autoptr(GPtrArray) selected = g_ptr_array_new();
  for (unsigned i = 0; i < candidates->len; i++)
    if (is_failing[i] == is_control)
      g_ptr_array_add(selected, candidates->pdata[i]);
  g_autoptr(json_t) launches =
      evaluator_launch(reduction->evaluator, selected, reduction->file_name,
                       is_control ? control_options : (const char *const *)reduction->limit_options,
                       &reduction->error);
  for (unsigned i = 0, next = 0; i < candidates->len; i++) {
    if (is_failing[i] != is_control && launches)
      continue;
    const json_t *launch = json_array_get(launches, next++);
    g_autofree char *symptom =
        launch ? describe_symptom(launch, reduction->options->rule) : nullptr;
    is_failing[i] =
        is_control ? has_passed_on_gpu(launch) : g_strcmp0(symptom, reduction->symptom) == 0;
  }
  return launches != nullptr;
}

static bool evaluate_candidates(void *data, const GPtrArray *candidates, bool *is_failing) {
  Reduction *reduction = data;
  if (reduction->deadline && g_get_monotonic_time() >= reduction->deadline)
    return false;
  reduction->candidate_count += candidates->len;
  for (unsigned attempt = 0; attempt < reduction->options->attempt_count; attempt++)
    if (!launch_candidates(reduction, candidates, false, is_failing))
      return false;
  return !reduction->has_control || launch_candidates(reduction, candidates, true, is_failing);
}

static void show_progress(void *data, const char *program) {
  if (isatty(STDERR_FILENO))
    fprintf(stderr, "\r\033[K%u lines after %u candidates", program_count_lines(program),
            ((const Reduction *)data)->candidate_count);
}

static bool reduce_and_write(Reduction *reduction, const LaunchProgram *launch, bool is_ptx,
                             GError **error) {
  const ReduceOptions *options = reduction->options;
  const char *program = launch->program;
  terminal_print_line(stdout, "Reducing %u lines while %s%s", program_count_lines(program),
                      reduction->symptom,
                      reduction->has_control ? ", and the debug build passes" : "");
  fflush(stdout);
  SearchOptions search = {.is_ptx = is_ptx,
                          .keeps_wait_bounds = executes_on_device(reduction->configuration) &&
                                               !reduction->configuration->allow_hangs,
                          .batch_size = options->workers ? options->workers : count_usable_cores(),
                          .evaluate = evaluate_candidates,
                          .report = show_progress,
                          .data = reduction};
  g_autofree char *reduced = reduce_program(program, &search);
  if (isatty(STDERR_FILENO))
    fputs("\r\033[K", stderr);
  if (!write_reduced_test(reduced, reduction->symptom, reduction->configuration,
                          evaluator_get_directory(reduction->evaluator), options->output_path,
                          error) ||
      !copy_companion(launch, options->output_path, error))
    return false;
  bool is_late = reduction->deadline && g_get_monotonic_time() >= reduction->deadline;
  terminal_print_line(
      stdout, "Wrote %s: %u lines, after %u candidates%s", options->output_path,
      program_count_lines(reduced), reduction->candidate_count,
      is_late || reduction->error ? "; it stopped early, so the test may shrink further" : "");
  if (!reduction->error)
    return true;
  g_propagate_error(error, g_steal_pointer(&reduction->error));
  return false;
}

// Returns false with no error if no launch fails.
static bool reduce_file(const ReduceOptions *options, GError **error) {
  int64_t start = g_get_monotonic_time();
  bool is_ptx =
      g_regex_match_simple("\\.ptx$", options->output_path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
  g_autoptr(OutputGuard) guard = output_guard_new();
  output_guard_add_input(guard, options->path);
  g_autoptr(Environment) environment =
      create_file_environment(&options->configuration, options->path, error);
  if (!environment)
    return false;
  if (!environment->configuration->toolkit->nvrtc)
    return fail(error, "a pack can't compile candidates: --toolkit must name a toolkit");
  g_auto(Reduction) reduction = {.options = options,
                                 .configuration = environment->configuration,
                                 .evaluator = evaluator_new(environment->configuration, error),
                                 .file_name = is_ptx ? "reduced.ptx" : "reduced.cu",
                                 .deadline = options->time_limit_seconds
                                                 ? start + (int64_t)options->time_limit_seconds *
                                                               G_USEC_PER_SEC
                                                 : 0};
  g_autoptr(GPtrArray) programs =
      reduction.evaluator
          ? list_launch_programs(options, environment, evaluator_get_directory(reduction.evaluator),
                                 is_ptx, guard, error)
          : nullptr;
  if (!programs || !output_guard_check(guard, options->output_path, OUTPUT_REDUCED_TEST, error))
    return false;
  const LaunchProgram *program = nullptr;
  g_autoptr(json_t) launch = choose_program(&reduction, programs, &program, error);
  if (!launch || !check_companion(program, options->output_path, guard, error))
    return false;
  evaluator_set_launch(reduction.evaluator, program);
  return choose_control(&reduction, program->program, launch, error) &&
         check_preparation(&reduction, program, is_ptx, error) &&
         choose_limits(&reduction, program->program, launch, error) &&
         reduce_and_write(&reduction, program, is_ptx, error);
}

int reduce_execute(const ReduceOptions *options) {
  g_autoptr(GError) error = nullptr;
  if ((!options->rule || check_finding_rule(options->rule, &error)) && reduce_file(options, &error))
    return EXIT_AS_EXPECTED;
  if (error)
    return report_error(error);
  terminal_print_line(stdout, "Nothing to reduce: no launch of %s %s%s", options->path,
                      options->rule ? "has a finding of "
                                    : "has a finding, differs from the model or fails to compile",
                      options->rule ? options->rule : "");
  return EXIT_UNEXPECTED;
}
