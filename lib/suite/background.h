// Keeps the status of a test's background commands from being lost.
#pragma once

#include <glib.h>

// `commands` is an array of Directive.

// Rejects a launch or FileCheck in the background whose status no `wait` would read. An error begins
// with "PATH:LINE: ".
[[nodiscard]] bool lint_background_commands(const char *path, const GPtrArray *commands,
                                            GError **error);

// If `commands` use `wait`, appends bash code that makes it fail when any of its jobs fails.
// Returns whether it did so. Each command must then go through insert_job_tracking.
[[nodiscard]] bool append_wait_function(GString *script, const GPtrArray *commands);

// A copy of `command` that tells that `wait` of each job that it starts.
[[nodiscard]] char *insert_job_tracking(const char *command);
