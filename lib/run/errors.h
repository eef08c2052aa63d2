// Reporting the error that ends a command.
#pragma once

#include <glib.h>

// Prints `error` to stderr and returns EXIT_UNJUDGED.
int report_error(const GError *error);

// The message in `printed`, the standard error of a gpusem that ended with an error. Edits `printed`.
const char *extract_error_message(char *printed);

// Fails if any write to stdout has failed since the last call, unless stdout is a pipe whose reader
// has closed it, as `head` does.
[[nodiscard]] bool flush_standard_output(GError **error);

// The part of a launch's error `message` that says that a compiler or a back end crashed, or nullptr.
[[nodiscard]] char *extract_crash_message(const char *message);
