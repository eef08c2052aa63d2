// A copy of a test's %t files as one launch sees them, since later lines may change them.
#pragma once

#include "base/json.h"

// Set by `gpusem reduce` to the directory that receives the copies.
#define SCRATCH_COPY_VARIABLE "GPUSEM_SCRATCH_COPIES"

// If a test runs with SCRATCH_COPY_VARIABLE, copies its scratch directory and notes that in `record`.
[[nodiscard]] bool scratch_copy_create(json_t *record, GError **error);

// `text`, in which each path into the test's scratch directory leads to the copy of `record`.
[[nodiscard]] char *scratch_copy_redirect_paths(const json_t *record, const char *text);

// What replaces the launch's working directory, or nullptr if `record` has no copy.
[[nodiscard]] char *scratch_copy_get_working_directory(const json_t *record);
