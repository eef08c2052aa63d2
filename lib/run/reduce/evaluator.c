#include "run/reduce/evaluator.h"

#include "base/error.h"
#include "base/files.h"
#include "base/stop_signals.h"
#include "launch/worker_variable.h"
#include "record/launch_log.h"
#include "reduce/program.h"
#include "run/device_health.h"
#include "run/errors.h"
#include "run/scratch.h"
#include "suite/server.h"
#include "suite/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

// The model passed each of these launches, so more faults would be a loop of them.
constexpr unsigned MAX_GPU_FAULTS = 3;

struct Evaluator {
  const Configuration *configuration;
  char *directory;
  const LaunchProgram *launch;
  unsigned launch_count; // of calls of evaluator_set_launch
  GStrv launch_command, worker_command, environment;
  Server *worker; // holds the GPU's context; nullptr without a GPU
  StopSignals signals;
  bool was_interrupted;
  unsigned gpu_fault_count;
};

typedef struct {
  pid_t pid; // 0 once it has ended
  int wait_status;
  char *json_path;
} Process;

static gboolean note_interruption(void *evaluator) {
  ((Evaluator *)evaluator)->was_interrupted = true;
  return G_SOURCE_CONTINUE;
}

static bool start_worker(Evaluator *evaluator, GError **error) {
  const Configuration *configuration = evaluator->configuration;
  g_autoptr(GPtrArray) environments = devices_make_environments(configuration);
  g_autofree char *socket_path = g_build_filename(evaluator->directory, "worker", nullptr);
  g_autofree char *process_id = g_strdup_printf("%d", getpid());
  evaluator->worker_command =
      g_strdupv((char **)(const char *[]){evaluator->launch_command[0], "worker", process_id,
                                          configuration->driver_directory, nullptr});
  evaluator->environment =
      g_environ_setenv(evaluator->environment, WORKER_VARIABLE, socket_path, true);
  return devices_prepare(configuration, environments, error) &&
         (evaluator->worker =
              server_new(socket_path, (const char *const *)evaluator->worker_command,
                         evaluator->environment, error));
}

Evaluator *evaluator_new(const Configuration *configuration, GError **error) {
  g_autofree char *directory = scratch_new(error);
  if (!directory)
    return nullptr;
  g_autoptr(Evaluator) evaluator = g_new0(Evaluator, 1);
  evaluator->configuration = configuration;
  evaluator->signals = stop_signals_watch(note_interruption, evaluator);
  // No candidate is compiled again, so none should fill the user's cache.
  g_autofree char *cache = g_build_filename(directory, "cache", nullptr);
  evaluator->environment = g_environ_unsetenv(
      g_environ_setenv(g_get_environ(), "GPUSEM_CACHE", cache, true), LAUNCH_LOG_VARIABLE);
  // A launch that is killed leaves its temporary files.
  evaluator->environment = g_environ_setenv(evaluator->environment, "TMPDIR", directory, true);
  evaluator->directory = g_steal_pointer(&directory);
  g_autofree char *command = configuration_command(configuration, "launch");
  bool is_ready = g_shell_parse_argv(command, nullptr, &evaluator->launch_command, error) &&
                  (!configuration->gpu || start_worker(evaluator, error));
  return is_ready ? g_steal_pointer(&evaluator) : nullptr;
}

static void note_worker_end(void *evaluator) {
  ((Evaluator *)evaluator)->worker = nullptr;
}

void evaluator_free(Evaluator *evaluator) {
  if (evaluator->worker)
    server_end(evaluator->worker, note_worker_end, evaluator);
  while (evaluator->worker)
    g_main_context_iteration(nullptr, true);
  stop_signals_release(&evaluator->signals);
  remove_tree(evaluator->directory);
  g_free(evaluator->directory);
  g_strfreev(evaluator->launch_command);
  g_strfreev(evaluator->worker_command);
  g_strfreev(evaluator->environment);
  g_free(evaluator);
}

static void note_process_end(GPid, int wait_status, void *data) {
  Process *process = data;
  process->pid = 0;
  process->wait_status = wait_status;
}

const char *evaluator_get_directory(const Evaluator *evaluator) {
  return evaluator->directory;
}

void evaluator_set_launch(Evaluator *evaluator, const LaunchProgram *launch) {
  evaluator->launch = launch;
  evaluator->launch_count++;
}

// Creates the directory of the candidate at `path`, unless it exists.
static bool prepare_directory(const LaunchProgram *launch, const char *path, GError **error) {
  g_autofree char *directory = g_path_get_dirname(path);
  if (mkdir(directory, 0700) != 0 || !launch->companion_path)
    return true;
  g_autofree char *source_directory = g_path_get_dirname(launch->companion_path);
  g_autoptr(GDir) entries = g_dir_open(source_directory, 0, nullptr);
  // The candidate's own files have other suffixes, so none is written through a link.
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *target = g_build_filename(source_directory, name, nullptr),
                    *link = g_build_filename(directory, name, nullptr);
    if (g_str_has_suffix(name, ".bin") && symlink(target, link) != 0)
      return fail(error, "cannot create %s: %s", link, g_strerror(errno));
  }
  return copy_companion(launch, path, error);
}

static bool start_launch(const Evaluator *evaluator, const char *program, const char *file_name,
                         unsigned index, const char *const *extra_options, Process *process,
                         GError **error) {
  bool is_existing = g_path_is_absolute(file_name);
  g_autofree char *path =
      g_strdup_printf("%s/%u-%u/%s", evaluator->directory, evaluator->launch_count, index,
                      is_existing ? "original" : file_name);
  process->json_path = g_strconcat(path, ".json", nullptr);
  unlink(process->json_path);
  const char *source = program_get_source(program);
  if (!prepare_directory(evaluator->launch, path, error) ||
      !write_in_place(path, source, strlen(source), error))
    return false;
  g_auto(GStrv) options = program_get_options(program);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)evaluator->launch_command);
  g_strv_builder_add(builder, is_existing ? file_name : path);
  g_strv_builder_addv(builder, (const char **)options);
  g_strv_builder_addv(builder, (const char **)extra_options);
  g_strv_builder_add_many(builder, "--compare-with-model", "--json", process->json_path, nullptr);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_autofree char *log_path = g_strconcat(path, ".json.log", nullptr);
  int null = open("/dev/null", O_RDWR | O_CLOEXEC);
  int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  process->pid = spawn_apart((const char *const *)command, evaluator->environment,
                             (int[]){null, null, log, -1}, error);
  close(null);
  close(log);
  if (process->pid)
    g_child_watch_add(process->pid, note_process_end, process);
  return process->pid != 0;
}

static json_t *read_launch(const Process *process) {
  if (WIFSIGNALED(process->wait_status))
    return json_pack("{s:o}", "error",
                     json_sprintf("gpusem died: %s", g_strsignal(WTERMSIG(process->wait_status))));
  json_t *launch = json_read(process->json_path, nullptr);
  if (launch)
    return launch;
  // An option was rejected.
  g_autofree char *log_path = g_strconcat(process->json_path, ".log", nullptr);
  g_autofree char *log = read_text_file(log_path, nullptr);
  return json_pack("{s:o}", "error", json_text(log ? extract_error_message(log) : ""));
}

static bool check_machine(Evaluator *evaluator, const json_t *launch, GError **error) {
  const Configuration *configuration = evaluator->configuration;
  g_autoptr(json_t) launches = json_pack("[O]", launch);
  TestResult run = {.code = CODE_PASS, .launches = launches};
  bool has_faulted = json_object_get(launch, "gpu_health");
  if ((has_faulted || json_object_get(launch, "at_fault")) &&
      !devices_check_after_test(configuration, evaluator->environment, &run, error))
    return false;
  evaluator->gpu_fault_count += has_faulted;
  return configuration->allow_hangs || evaluator->gpu_fault_count < MAX_GPU_FAULTS ||
         fail(error,
              "%u launches have faulted or hung on the GPU; on a dedicated GPU, pass --allow-hangs",
              evaluator->gpu_fault_count);
}

json_t *evaluator_launch(Evaluator *evaluator, const GPtrArray *programs, const char *file_name,
                         const char *const *extra_options, GError **error) {
  g_autofree Process *processes = g_new0(Process, programs->len + 1);
  bool is_ok = true;
  for (unsigned i = 0; is_ok && i < programs->len; i++)
    is_ok = start_launch(evaluator, programs->pdata[i], file_name, i, extra_options, &processes[i],
                         error);
  g_main_context_iteration(nullptr, false);
  for (unsigned i = 0; i < programs->len; i++) {
    while (processes[i].pid) {
      // SIGKILL would leave the children of an external back end.
      if (evaluator->was_interrupted)
        kill(-processes[i].pid, SIGTERM);
      g_main_context_iteration(nullptr, true);
    }
  }
  is_ok = is_ok && (!evaluator->was_interrupted || fail(error, "interrupted"));
  g_autoptr(json_t) launches = json_array();
  for (unsigned i = 0; i < programs->len; i++) {
    if (is_ok) {
      json_array_append_new(launches, read_launch(&processes[i]));
      is_ok = check_machine(evaluator, json_array_get(launches, i), error);
    }
    g_free(processes[i].json_path);
  }
  return is_ok ? g_steal_pointer(&launches) : nullptr;
}

static char *extract_match(const char *pattern, const char *text) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : nullptr;
}

static char *describe_finding(const json_t *launch, const char *rule) {
  size_t index;
  const json_t *finding;
  json_array_foreach (json_object_get(launch, "findings"), index, finding) {
    if (rule ? !json_has_text(finding, "rule", rule) : !json_has_text(finding, "severity", "error"))
      continue;
    if (json_has_text(finding, "rule", RULE_TIMEOUT))
      return nullptr;
    return g_strconcat("the model reports ", json_text_at(finding, "rule"), nullptr);
  }
  return nullptr;
}

char *describe_symptom(const json_t *launch, const char *rule) {
  if (rule || json_has_text(launch, "evidence", evidence_name(EVIDENCE_MODEL)))
    return describe_finding(launch, rule);
  const char *outcome = json_text_at(launch, "outcome"), *cause = json_text_at(launch, "cause");
  bool is_on_gpu = json_has_text(launch, "evidence", evidence_name(EVIDENCE_GPU));
  if (*json_text_at(launch, "error"))
    return extract_crash_message(json_text_at(launch, "error"));
  if (strcmp(outcome, outcome_name(OUTCOME_PASS)) == 0 ||
      json_has_text(launch, "verdict", verdict_name(VERDICT_NOT_RUN)))
    return nullptr;
  if (json_has_text(launch, "evidence", evidence_name(EVIDENCE_COMPILER))) {
    g_autofree char *message =
        extract_match("\\b(?:error|fatal)\\b[ #\\w-]*: *(.*)", json_text_at(launch, "messages"));
    return message ? g_strconcat("the compiler rejects it: ", message, nullptr) : nullptr;
  }
  bool is_wrong_result = strcmp(outcome, outcome_name(OUTCOME_FAILURE)) == 0 && !*cause;
  return g_strconcat(is_on_gpu ? "the GPU gives " : "the external back end gives ",
                     is_wrong_result ? "a wrong result"
                     : *cause        ? cause
                                     : outcome,
                     " where the model passes", nullptr);
}
