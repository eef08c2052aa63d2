#include "suite/background.h"

#include "base/error.h"
#include "base/shell.h"
#include "suite/directives.h"
#include "suite/patterns.h"

#define SKIP_LITERALS                                                                              \
  "(?:'[^']*+'|\"(?:\\\\.|[^\"])*+\"|\\\\.|\\(\\(.*?\\)\\)|\\$\\{.*?\\})(*SKIP)(*FAIL)|"
#define BACKGROUND_OPERATOR "(?<![&|<>;])&(?![&>])"
#define WAIT_COMMAND "(?:^|(?<=[;&|({!]|\\bdo|\\bthen|\\belse|\\bif))\\s*wait(?![-\\w=])"

// The builtin returns 0 with no operand, and the status of the last with several. gpusem_unread maps
// each job whose status is unread to the shell that started it.
static const char wait_function[] =
    "wait() {\n"
    "  local gpusem_job gpusem_first=0 gpusem_code gpusem_jobs=(\"$@\")\n"
    "  [[ $* != *[-%]* ]] || { gpusem_unread=(); builtin wait \"$@\"; return; }\n"
    "  (($#)) || for gpusem_job in \"${!gpusem_unread[@]}\"; do\n"
    "    ((gpusem_unread[gpusem_job] != BASHPID)) || gpusem_jobs+=(\"$gpusem_job\")\n"
    "  done\n"
    "  for gpusem_job in \"${gpusem_jobs[@]}\"; do\n"
    "    builtin wait \"$gpusem_job\" && gpusem_code=0 || gpusem_code=$?\n"
    "    unset \"gpusem_unread[$gpusem_job]\"\n"
    "    case $#:$gpusem_code in 0:129 | 0:130 | 0:137 | 0:143) continue ;; esac\n"
    "    ((gpusem_first)) || gpusem_first=$gpusem_code\n"
    "  done\n"
    "  (($#)) || builtin wait\n"
    "  return $gpusem_first\n"
    "}\n";

bool append_wait_function(GString *script, const GPtrArray *commands) {
  for (unsigned i = 0; i < commands->len; i++)
    if (matches_pattern(SKIP_LITERALS WAIT_COMMAND,
                        ((const Directive *)commands->pdata[i])->text)) {
      g_string_append(script, wait_function);
      return true;
    }
  return false;
}

// `jobs` can't list them later, since it omits a job that has ended.
char *insert_job_tracking(const char *command) {
  return g_regex_replace_literal(get_pattern_regex(SKIP_LITERALS BACKGROUND_OPERATOR), command, -1,
                                 0, "& gpusem_unread[$!]=$BASHPID;", 0, nullptr);
}

// `unread` has an element for each background check that no `wait` has covered yet.
static void update_unread_checks(GPtrArray *unread, const Directive *directive) {
  g_autofree char *command = g_strndup(directive->text, shell_find_comment(directive->text));
  g_autoptr(GMatchInfo) match = nullptr;
  g_regex_match(get_pattern_regex(SKIP_LITERALS BACKGROUND_OPERATOR
                                  "|" WAIT_COMMAND "(?:\\s+\"?\\$!\"?\\s*(?=$|[;&|)]))?"),
                command, 0, &match);
  for (int start = 0, end = 0; g_match_info_matches(match);
       g_match_info_next(match, nullptr), start = end) {
    g_match_info_fetch_pos(match, 0, nullptr, &end);
    // The commands since the previous match, with their quoted text, and this match.
    g_autofree char *segment = g_strndup(command + start, (size_t)(end - start));
    if (g_str_has_suffix(segment, "&")) {
      if (matches_pattern("%(?:launch|compile|gpusem)\\b|FileCheck", segment))
        g_ptr_array_add(unread, (void *)directive);
    } else if (unread->len > 0) {
      g_ptr_array_set_size(unread, g_str_has_suffix(segment, "wait") ? 0 : (int)unread->len - 1);
    }
  }
}

bool lint_background_commands(const char *path, const GPtrArray *commands, GError **error) {
  g_autoptr(GPtrArray) unread = g_ptr_array_new();
  for (unsigned i = 0; i < commands->len; i++)
    update_unread_checks(unread, commands->pdata[i]);
  if (unread->len == 0)
    return true;
  set_error(error, "the status of a command that ends in '&' would be ignored; add 'wait'");
  return prefix_directive_error(path, unread->pdata[0], error);
}
