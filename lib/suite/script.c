#include "suite/script.h"

#include "base/files.h"
#include "record/launch_log.h"
#include "suite/background.h"
#include "suite/patterns.h"
#include "suite/substitution.h"

#include <stdint.h>

// A line may fail for want of the output of a launch that could not run here. The test then goes
// on, so that its other launches are at least compiled. lit.cfg.py does the same.
static const char prologue[] =
    "set -o pipefail\n"
    "gpusem_stop() { echo \"$1\" >\"$gpusem_status_file\"; exit \"$2\"; }\n"
    // It runs in a command substitution, whose status the shell ignores.
    READ_FILE_FUNCTION "() { cat -- \"$1\" || : >\"$gpusem_status_file.unread\"; }\n"
    "gpusem_failed() { " LAST_LAUNCH_NOT_RUN " || gpusem_stop \"$@\"; }\n";

static char *get_status_path(const char *directory) {
  return g_build_filename(directory, ".status", nullptr);
}

char *script_launch_log(const char *directory) {
  return g_build_filename(directory, ".launches", nullptr);
}

static void append_setting(GString *script, const char *setting, char *path) {
  g_autofree char *quoted = g_shell_quote(path);
  g_string_append_printf(script, "%s=%s\n", setting, quoted);
  g_free(path);
}

static bool may_exit_early(const GPtrArray *commands, unsigned index) {
  return index + 1 < commands->len &&
         matches_pattern("\\b(?:exit|exec)\\b", ((const Directive *)commands->pdata[index])->text);
}

bool script_write(const char *directory, const GPtrArray *commands, GError **error) {
  g_autoptr(GString) script = g_string_new(nullptr);
  // The script runs in a subshell, where $$ would name a shell that other tests use too.
  for (unsigned i = 0; i < commands->len && script->len == 0; i++)
    if (strstr(((const Directive *)commands->pdata[i])->text, "$$"))
      g_string_append(script, "[ $$ = $BASHPID ] || exec bash \"$BASH_SOURCE\"\n");
  g_string_append(script, prologue);
  bool uses_wait = append_wait_function(script, commands);
  append_setting(script, "gpusem_status_file", get_status_path(directory));
  append_setting(script, "export " LAUNCH_LOG_VARIABLE, script_launch_log(directory));
  // Each command becomes a function first, so that a syntax error is told from a failure.
  for (unsigned i = 0; i < commands->len; i++) {
    const Directive *command = commands->pdata[i];
    g_autofree char *body =
        uses_wait ? insert_job_tracking(command->text) : g_strdup(command->text);
    g_autofree char *function = g_strdup_printf("gpusem_line_%u() { :\n%s\n}", i, body);
    g_autofree char *quoted = g_shell_quote(function);
    g_string_append_printf(script, "eval %s || gpusem_stop 'malformed %u' 2\n", quoted, i);
  }
  for (unsigned i = 0; i < commands->len; i++) {
    const Directive *command = commands->pdata[i];
    g_autofree char *quoted = g_shell_quote(command->text);
    g_string_append_printf(script, "printf '# RUN: at line %u\\n%%s\\n' %s\n", command->line,
                           quoted);
    bool is_guarded = may_exit_early(commands, i);
    if (is_guarded)
      g_string_append_printf(script, "echo 'running %u' >\"$gpusem_status_file\"\n", i);
    g_string_append_printf(script, "gpusem_line_%u || gpusem_failed 'failed %u' $?\n", i, i);
    if (is_guarded)
      g_string_append(script, ": >\"$gpusem_status_file\"\n");
    if (strstr(command->text, READ_FILE_FUNCTION))
      g_string_append_printf(
          script, "[ ! -e \"$gpusem_status_file.unread\" ] || gpusem_stop 'failed %u' 1\n", i);
  }
  g_autofree char *path = g_strconcat(directory, SCRIPT_SUFFIX, nullptr);
  return write_in_place(path, script->str, script->len, error);
}

const Directive *script_find_stopped_command(const char *directory, const GPtrArray *commands,
                                             bool *malformed) {
  g_autofree char *path = get_status_path(directory);
  g_autofree char *note = nullptr;
  if (!g_file_get_contents(path, &note, nullptr, nullptr) || !strchr(note, ' '))
    return nullptr;
  *malformed = g_str_has_prefix(note, "malformed");
  uint64_t index = g_ascii_strtoull(strchr(note, ' '), nullptr, 10);
  return index < commands->len ? commands->pdata[index] : nullptr;
}

const Directive *script_find_early_exit(const char *directory, const GPtrArray *commands) {
  bool malformed = false;
  for (unsigned i = 0; i < commands->len; i++)
    if (may_exit_early(commands, i))
      return script_find_stopped_command(directory, commands, &malformed);
  return nullptr;
}
