// The files that a test's launches read, as a journal keeps them, and whether they have changed since.
#pragma once

#include "base/json.h"

// Each adds an entry to the object `inputs`. `path` may be relative, and that of a file may be nullptr.
// The digest of a directory is that of its resolved path, so it changes when a link is retargeted.
void inputs_add_file(json_t *inputs, const char *path);
void inputs_add_directory(json_t *inputs, const char *path);

// `inputs` is TestResult.inputs. The result omits the files in `scratch_directory`, which the test
// itself generated, and has "~" for the home directory.
json_t *inputs_describe(json_t *inputs, const char *scratch_directory);

// Whether every file in a result of inputs_describe still has its digest, or is still absent. The
// object `digest_cache` keeps the digests between calls.
bool inputs_are_unchanged(json_t *description, json_t *digest_cache);
