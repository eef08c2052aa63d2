#include "run/errors.h"

#include "base/error.h"
#include "base/terminal.h"
#include "launch/verdict.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

int report_error(const GError *error) {
  fflush(stdout);
  g_auto(GStrv) lines = g_strsplit(error->message, "\n", -1);
  // The indentation keeps a line break in a path from forging a line of gpusem's own.
  for (char **line = lines; *line; line++)
    terminal_print_line(stderr, "%s%s", line == lines ? "gpusem: error: " : "  ", *line);
  return EXIT_UNJUDGED;
}

static bool has_reader_left(void) {
  struct pollfd output = {.fd = STDOUT_FILENO};
  return poll(&output, 1, 0) == 1 && (output.revents & POLLERR);
}

bool flush_standard_output(GError **error) {
  int code = fflush(stdout) == 0 ? 0 : errno;
  if (!ferror(stdout))
    return true;
  clearerr(stdout);
  return has_reader_left() || fail(error, "cannot write to standard output%s%s", code ? ": " : "",
                                   code ? g_strerror(code) : "");
}

char *extract_crash_message(const char *message) {
  g_autoptr(GRegex) pattern = g_regex_new(
      "^(?:\\S*/)?(the external back end failed: it (?:died: [\\w ]+|ended with status \\d+)|"
      "[\\w ]+ (?:died|crashed)\\b[\\w :]*)",
      G_REGEX_RAW, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  return g_regex_match(pattern, message, 0, &match) ? g_match_info_fetch(match, 1) : nullptr;
}

const char *extract_error_message(char *printed) {
  static const char prefix[] = "gpusem: error: ";
  g_strchomp(printed);
  return printed + (g_str_has_prefix(printed, prefix) ? strlen(prefix) : 0);
}
