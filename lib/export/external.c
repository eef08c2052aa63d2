#include "export/external.h"

#include "base/error.h"
#include "base/files.h"
#include "base/names.h"
#include "base/stop_signals.h"
#include "base/test_variables.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr size_t MAX_RESULT_BYTES = 1 << 20;
constexpr size_t MAX_PRINTED_BYTES = 64 << 20;
constexpr size_t MAX_QUOTED_BYTES = 2000; // of the standard error of a command that crashed
static const char result_name[] = "result.json";

// The words of the command, with the program as an absolute path.
static GStrv split_command(const ExternalBackend *backend, GError **error) {
  g_auto(GStrv) words = nullptr;
  if (!g_shell_parse_argv(backend->command, nullptr, &words, error)) {
    g_prefix_error(error, "--external: ");
    return nullptr;
  }
  g_autofree char *name = words[0];
  g_autofree char *path =
      strchr(name, '/') ? g_canonicalize_filename(name, backend->directory) : g_strdup(name);
  char *program = g_find_program_in_path(path);
  words[0] = program ? program : g_strdup(name);
  if (program)
    return g_steal_pointer(&words);
  set_error(error, "--external: '%s' is not an executable program", name);
  return nullptr;
}

char *external_find_program(const ExternalBackend *backend, GError **error) {
  g_auto(GStrv) words = split_command(backend, error);
  return words ? g_strdup(words[0]) : nullptr;
}

bool external_parse_result(const char *text, size_t size, LaunchResult *result, GError **error) {
  json_error_t problem;
  g_autoptr(json_t) document = json_loadb(text, size, 0, &problem);
  const char *name = nullptr;
  json_t *cause = nullptr, *message = nullptr;
  if (!document || json_unpack_ex(document, &problem, 0, "{s:s, s?o, s?o}", "outcome", &name,
                                  "cause", &cause, "message", &message) != 0)
    return fail(error, "%s", problem.text);
  const char *names[OUTCOME_COUNT + 1] = {};
  for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
    names[outcome] = outcome_name(outcome);
  int outcome = find_name(names, name, "outcome", error);
  if (outcome < 0)
    return false;
  if (cause && !json_is_null(cause) && !json_is_string(cause))
    return fail(error, "\"cause\" must be a string or null");
  launch_result_set(result, (Outcome)outcome, json_string_value(cause));
  g_free(result->note);
  result->note = g_strdup(json_string_value(message));
  return true;
}

static bool write_request(const DescribedLaunch *launch, GBytes *cubin, const char *directory,
                          const char *path, GError **error) {
  g_autoptr(json_t) request = description_create(launch, directory, error);
  size_t cubin_size = cubin ? g_bytes_get_size(cubin) : 0;
  json_t *cubin_name = request && cubin_size
                           ? description_store_file(directory, g_bytes_get_data(cubin, nullptr),
                                                    cubin_size, ".cubin", error)
                           : json_null();
  if (!request || !cubin_name)
    return false;
  json_object_update_new(request, json_pack("{s:i, s:o, s:s}", "format", DESCRIPTION_FORMAT,
                                            "cubin", cubin_name, "result", result_name));
  const json_t *buffers = json_object_get(request, "buffers");
  for (size_t i = 0; i < json_array_size(buffers); i++)
    json_object_set_new(json_array_get(buffers, i), "output", json_sprintf("buffer-%zu.bin", i));
  return json_write(request, path, error);
}

// The command gets a process group, so that a timeout also ends the children of a wrapper script.
static void detach_child(void *) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

// Returns the wait status, or -1 after a timeout.
static int wait_for_command(GPid pid, unsigned timeout_seconds) {
  struct pollfd process = {.fd = (int)syscall(SYS_pidfd_open, pid, 0), .events = POLLIN};
  bool has_timed_out =
      timeout_seconds && process.fd >= 0 && poll(&process, 1, (int)timeout_seconds * 1000) == 0;
  if (process.fd >= 0)
    close(process.fd);
  if (has_timed_out)
    kill(-pid, SIGKILL);
  int status = 0;
  waitpid(pid, &status, 0);
  return has_timed_out ? -1 : status;
}

static bool append_file(GString *text, const char *path, GError **error) {
  g_autoptr(GBytes) content = read_file(path, MAX_PRINTED_BYTES, error);
  if (content)
    g_string_append_len(text, g_bytes_get_data(content, nullptr),
                        (gssize)g_bytes_get_size(content));
  return content != nullptr;
}

static bool run_command(const ExternalBackend *backend, const char *directory, const char *request,
                        unsigned timeout_seconds, LaunchResult *result, GError **error) {
  g_auto(GStrv) words = split_command(backend, error);
  if (!words)
    return false;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)words);
  g_strv_builder_add(builder, request);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  // A gpusem that the command starts is no launch of the test.
  g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), LAUNCH_LOG_VARIABLE);
  g_autofree char *output_path = g_build_filename(directory, "stdout", nullptr);
  g_autofree char *messages_path = g_build_filename(directory, "stderr", nullptr);
  int output = open(output_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  int messages = open(messages_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  GPid pid = 0;
  bool started =
      g_spawn_async_with_fds(backend->directory, command, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                             detach_child, nullptr, &pid, -1, output, messages, error);
  close(output);
  close(messages);
  if (!started)
    return false;
  stop_signals_set_child_group(pid);
  int status = wait_for_command(pid, timeout_seconds);
  stop_signals_set_child_group(0);
  size_t log_length = result->messages->len;
  if (!append_file(result->output, output_path, error) ||
      !append_file(result->messages, messages_path, error))
    return false;
  if (status < 0)
    launch_result_set(result, OUTCOME_TIMEOUT, nullptr);
  if (status <= 0)
    return true;
  size_t quoted_length = MIN(result->messages->len - log_length, MAX_QUOTED_BYTES);
  g_autofree char *quoted = g_strdup(result->messages->str + result->messages->len - quoted_length);
  const char *separator = *g_strstrip(quoted) ? ": " : "";
  return WIFSIGNALED(status)
             ? fail(error, "it died: %s%s%s", g_strsignal(WTERMSIG(status)), separator, quoted)
             : fail(error, "it ended with status %d%s%s", WEXITSTATUS(status), separator, quoted);
}

static bool read_result(const char *directory, LaunchResult *result, GError **error) {
  g_autofree char *path = g_build_filename(directory, result_name, nullptr);
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return fail(error, "it wrote no %s", result_name);
  g_autoptr(GBytes) content = read_file(path, MAX_RESULT_BYTES, error);
  if (content && external_parse_result(g_bytes_get_data(content, nullptr),
                                       g_bytes_get_size(content), result, error))
    return true;
  g_prefix_error(error, "%s: ", result_name);
  return false;
}

static bool read_buffers(const LaunchPlan *plan, const char *directory, bool has_passed,
                         GError **error) {
  for (unsigned i = 0; i < plan->buffers->len; i++) {
    Buffer *buffer = plan->buffers->pdata[i];
    g_autofree char *path = g_strdup_printf("%s/buffer-%u.bin", directory, i);
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (!has_passed && !(buffer->watched && exists))
      continue;
    if (!exists)
      return fail(error, "it reports a pass, but wrote no buffer-%u.bin", i);
    g_autoptr(GBytes) content = read_file(path, buffer->size, nullptr);
    if (!content || g_bytes_get_size(content) != buffer->size)
      return fail(error, "buffer-%u.bin must be a file of %zu bytes", i, buffer->size);
    memcpy(buffer->bytes, g_bytes_get_data(content, nullptr), buffer->size);
  }
  return true;
}

bool external_execute(const ExternalBackend *backend, const DescribedLaunch *launch, GBytes *cubin,
                      unsigned timeout_seconds, LaunchResult *result, GError **error) {
  g_autofree char *temporary = g_dir_make_tmp("gpusem-XXXXXX", error);
  if (!temporary)
    return blame_machine(error);
  stop_signals_defer();
  g_autofree char *directory = g_canonicalize_filename(temporary, nullptr);
  g_autofree char *request = g_build_filename(directory, "launch.json", nullptr);
  bool is_written = write_request(launch, cubin, directory, request, error);
  bool ran = is_written &&
             run_command(backend, directory, request, timeout_seconds, result, error) &&
             (result->outcome == OUTCOME_TIMEOUT ||
              (read_result(directory, result, error) &&
               read_buffers(launch->plan, directory, result->outcome == OUTCOME_PASS, error)));
  if (is_written && !ran)
    g_prefix_error(error, "the external back end failed: ");
  remove_tree(directory);
  stop_signals_resume();
  return ran;
}
