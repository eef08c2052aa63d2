#include "run/bisect.h"

#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"
#include "base/stop_signals.h"
#include "base/terminal.h"
#include "compare/launch_status.h"
#include "record/record.h"
#include "report/sass_difference.h"
#include "run/errors.h"
#include "run/launch/launch.h"
#include "run/scratch.h"
#include "suite/spawn.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

// The `gpusem run` of the current step.
typedef struct {
  pid_t pid; // 0 while none runs
  int wait_status;
  bool was_interrupted;
} Child;

typedef struct {
  const BisectOptions *options;
  const char *directory; // of the records
  const char *noun;      // "toolkit" or "driver"
  const char *const *choices;
  Child *child;
} Bisection;

// The test under one toolkit or driver.
typedef struct {
  const char *choice;
  char *record_path;
  json_t *record;
  const json_t *test; // in `record`
} Step;

static void step_clear(Step *step) {
  g_free(step->record_path);
  json_decref(step->record);
  *step = (Step){};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Step, step_clear)

// Each step is a process, since a process can load only one driver.
static GStrv create_run_command(const Bisection *bisection, const Step *step) {
  const ConfigurationOptions *given = &bisection->options->configuration;
  g_autofree char *program = layout_program();
  g_autofree char *repeats = g_strdup_printf("%u", bisection->options->repeats);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *path = g_canonicalize_filename(bisection->options->path, nullptr);
  g_strv_builder_add_many(builder, program, "run", path, "--repeat", repeats, "-o",
                          step->record_path, nullptr);
  bool is_toolkit = bisection->choices == given->toolkits;
  const char *const pairs[][2] = {{"--toolkit", is_toolkit ? step->choice : given->toolkit},
                                  {"--driver", is_toolkit ? given->driver : step->choice},
                                  {"--external", given->external.command},
                                  {"--external-directory", given->external.directory},
                                  {"--backend", is_toolkit || given->backend != BACKEND_AUTO
                                                    ? backend_names[given->backend]
                                                    : "gpu"},
                                  {"--arch", given->arch},
                                  {"--build", build_names[given->build]},
                                  {"--expected", given->expected_directory}};
  for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
    if (pairs[i][1])
      g_strv_builder_add_many(builder, pairs[i][0], pairs[i][1], nullptr);
  g_autoptr(json_t) settings =
      configuration_settings(&(Configuration){.allow_hangs = given->allow_hangs,
                                              .skip_faulting = given->skip_faulting,
                                              .model = given->model});
  g_auto(GStrv) setting_words = settings_to_words(settings);
  g_strv_builder_addv(builder, (const char **)setting_words);
  return g_strv_builder_end(builder);
}

static gboolean stop_child(void *data) {
  Child *child = data;
  if (child->pid && !child->was_interrupted)
    kill(child->pid, SIGTERM);
  child->was_interrupted = true;
  return G_SOURCE_CONTINUE;
}

static void note_child_end(GPid, int wait_status, void *data) {
  Child *child = data;
  child->pid = 0;
  child->wait_status = wait_status;
}

// Writes the command's standard error to `log_path`.
static bool run_child(Child *child, GStrv command, const char *log_path, GError **error) {
  int null = open("/dev/null", O_RDWR | O_CLOEXEC);
  int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  child->pid =
      spawn_apart((const char *const *)command, environ, (int[]){null, null, log, -1}, error);
  close(null);
  close(log);
  if (!child->pid)
    return false;
  g_child_watch_add(child->pid, note_child_end, child);
  while (child->pid)
    g_main_context_iteration(nullptr, true);
  return !child->was_interrupted || fail(error, "interrupted");
}

static bool run_step(const Bisection *bisection, unsigned index, Step *step, GError **error) {
  step->choice = bisection->choices[index];
  step->record_path = g_strdup_printf("%s/%u.json", bisection->directory, index);
  g_auto(GStrv) command = create_run_command(bisection, step);
  g_autofree char *log_path = g_build_filename(bisection->directory, "log", nullptr);
  if (!run_child(bisection->child, command, log_path, error))
    return false;
  int status = bisection->child->wait_status;
  bool was_evaluated = WIFEXITED(status) && WEXITSTATUS(status) != EXIT_UNJUDGED;
  step->record = record_read(step->record_path, nullptr);
  step->test = json_array_get(json_object_get(step->record, "tests"), 0);
  if (step->test && (was_evaluated || get_test_code(step->test) != CODE_SKIPPED))
    return true;
  g_autofree char *messages = read_text_file(log_path, nullptr);
  return fail(error, "%s %s: the test could not be run: %s", bisection->noun, step->choice,
              messages ? extract_error_message(messages) : "");
}

static bool has_failed(const Step *step) {
  return result_code_means_failed(get_test_code(step->test));
}

static bool has_crashed(const json_t *launch) {
  g_autofree char *message = extract_crash_message(json_text_at(launch, "error"));
  return message && !json_object_get(launch, "at_fault");
}

// Whether the result says anything about this toolkit or driver.
static bool is_conclusive(const Step *step) {
  ResultCode code = get_test_code(step->test);
  if (code == CODE_UNRESOLVED)
    return find_launch(step->test, has_crashed) != nullptr;
  if (code == CODE_NOT_RUN)
    return get_test_evidence(step->test) > EVIDENCE_NONE ||
           json_has_text(step->test, "reason", COMPILE_ONLY_NOTE);
  return code != CODE_UNSUPPORTED;
}

static char *describe_step(const Bisection *bisection, const Step *step) {
  const json_t *component =
      json_object_get(json_object_get(step->record, "environment"), bisection->noun);
  return g_strdup_printf("%s %s (%s)", bisection->noun, json_text_at(component, "version"),
                         step->choice);
}

static void print_step(const Bisection *bisection, const Step *step) {
  g_autofree char *name = describe_step(bisection, step);
  const char *code = result_codes[get_test_code(step->test)].name,
             *reason = json_text_at(step->test, "reason");
  if (!is_conclusive(step))
    terminal_print_line(stdout, "%s: skipped, as it is %s: %s", name, code, reason);
  else
    terminal_print_line(stdout, "%s: %s (%s%s)", name, has_failed(step) ? "fails" : "passes", code,
                        get_test_evidence(step->test) == EVIDENCE_GPU ? " on the GPU"
                                                                      : ", NOT_RUN on hardware");
  fflush(stdout);
}

// The one change in a comparison of two records of one test, or nullptr.
static const json_t *find_change(const ComparedRecords *compared) {
  const json_t *pair = json_array_get(json_object_get(compared->comparison, "comparisons"), 0),
               *changes;
  const char *kind;
  json_object_foreach (json_object_get(pair, "changes"), kind, changes)
    if (json_object_get(json_array_get(changes, 0), "consequence"))
      return json_array_get(changes, 0);
  return nullptr;
}

static void print_difference(const ComparedRecords *compared, const Step *before,
                             const Step *after) {
  g_autofree char *cache = layout_cache();
  g_autoptr(GPtrArray) directories = g_ptr_array_new();
  g_ptr_array_add(directories, cache);
  g_ptr_array_add(directories, (char *)before->choice);
  g_ptr_array_add(directories, (char *)after->choice);
  add_sass_differences(compared, directories, 1);
  const json_t *change = find_change(compared), *sass = json_object_get(change, "sass"), *line;
  const Step *failed = has_failed(after) ? after : before;
  if (has_failed(failed))
    terminal_print_line(stdout, "The failure: %s", json_text_at(failed->test, "reason"));
  if (!sass)
    puts("No launch that both have made has other machine code.");
  else if (json_object_get(sass, "problem"))
    terminal_print_line(stdout, "No SASS difference is shown: %s.", json_text_at(sass, "problem"));
  else
    terminal_print_line(stdout, "The SASS difference of %s:", json_text_at(change, "sass_launch"));
  size_t index;
  json_array_foreach (json_object_get(sass, "lines"), index, line)
    terminal_print_line(stdout, "%s", json_string_value(line));
}

// Prints the answer if the results differ, and sets `*differs`.
static bool compare_steps(const Bisection *bisection, const Step *before, const Step *after,
                          bool *differs, GError **error) {
  g_auto(ComparedRecords) compared = {};
  if (!compared_records_read(&compared,
                             (char *[]){before->record_path, after->record_path, nullptr}, nullptr,
                             false, error))
    return false;
  bool has_other_code = has_failed(before) != has_failed(after);
  *differs = has_other_code || json_has_text(find_change(&compared), "consequence",
                                             consequences[CONSEQUENCE_CHANGED_RESULT].id);
  if (!*differs)
    return true;
  g_autofree char *name = describe_step(bisection, after),
                  *previous = describe_step(bisection, before);
  putchar('\n');
  terminal_print_line(stdout, "The first that %s the test is %s, after %s.",
                      !has_other_code     ? "changes a result of"
                      : has_failed(after) ? "fails"
                                          : "fixes",
                      name, previous);
  print_difference(&compared, before, after);
  return true;
}

// The list is short, and a fault may come and go, so a binary search could miss the first change.
static bool search_choices(const Bisection *bisection, bool *is_found, GError **error) {
  g_auto(Step) previous = {};
  unsigned conclusive_count = 0;
  for (unsigned i = 0; bisection->choices[i] && !*is_found; i++) {
    g_auto(Step) step = {};
    if (!run_step(bisection, i, &step, error))
      return false;
    print_step(bisection, &step);
    if (!is_conclusive(&step))
      continue;
    if (conclusive_count++ > 0 && !compare_steps(bisection, &previous, &step, is_found, error))
      return false;
    step_clear(&previous);
    previous = step;
    step = (Step){};
  }
  if (conclusive_count < 2)
    return fail(error, "the test has a result under fewer than two %ss", bisection->noun);
  if (!*is_found)
    printf("\nNo %s changes the result.\n", bisection->noun);
  return true;
}

int bisect_execute(const BisectOptions *options) {
  const ConfigurationOptions *given = &options->configuration;
  bool is_toolkit = given->toolkits[1];
  g_autoptr(GError) error = nullptr;
  g_autofree char *directory = scratch_new(&error);
  if (!directory)
    return report_error(error);
  Child child = {};
  StopSignals signals = stop_signals_watch(stop_child, &child);
  Bisection bisection = {options, directory, is_toolkit ? "toolkit" : "driver",
                         is_toolkit ? given->toolkits : given->drivers, &child};
  bool is_found = false, has_ended = search_choices(&bisection, &is_found, &error);
  remove_tree(directory);
  stop_signals_release(&signals);
  return !has_ended ? report_error(error) : is_found ? EXIT_AS_EXPECTED : EXIT_UNEXPECTED;
}
