// How launches tell the runner what they did, whatever pipeline they stand in.
//
// A launch appends one JSON line when it starts and one when it ends. The later line of a process
// replaces the earlier, so a launch that crashes or is killed stays "unjudged".
#pragma once

#include "base/json.h"
#include "base/test_variables.h"

// A command that succeeds if the newest launch in the log was not run.
#define LAST_LAUNCH_NOT_RUN                                                                        \
  "tail -n 1 \"$" LAUNCH_LOG_VARIABLE "\" 2>/dev/null | grep -q '\"verdict\":\"not-run\"'"

// Appends to the file that LAUNCH_LOG_VARIABLE names, if it is set.
bool launch_log_append(const json_t *launch, GError **error);

// The launches in a log, in the order in which they started. A missing log has none.
json_t *launch_log_read(const char *path);
