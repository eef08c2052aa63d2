// Makes CUDA source independent of its own headers.
#pragma once

#include <glib.h>

// The text of the file at `path`, in which each #include of a file beside the including one or in
// `include_directories` is replaced by that file, and each __has_include of one by 1. An #include of
// a macro stays, so the caller must check the result.
// With `file_names`, a table from resolved paths to their values of __FILE__, it adds #line directives.
[[nodiscard]] char *inline_headers(const char *path, const GPtrArray *include_directories,
                                   GHashTable *file_names, GError **error);
