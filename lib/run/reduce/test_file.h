// Writes the result of `reduce` as a test.
#pragma once

#include "run/configuration.h"

// Writes a test at `path` that launches `program`, and whose first sentence is `symptom`. Each data
// file below `scratch_directory` that it reads is copied beside it.
[[nodiscard]] bool write_reduced_test(const char *program, const char *symptom,
                                      const Configuration *configuration,
                                      const char *scratch_directory, const char *path,
                                      GError **error);
