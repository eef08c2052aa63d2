// The command line of a launch that `reduce` starts from, taken apart.
#pragma once

#include "base/output.h"

typedef struct {
  char *path;
  GPtrArray *options; // the words that the reduced launch keeps, and then nullptr
  GPtrArray *defines, *include_directories;
} Command;

// Matches `save=PATH`, `load=PATH` or `file:PATH` in an option. Its groups are the key and the path.
#define FILE_SETTING_PATTERN "(,\\s*save=|\\bload=|\\bfile:)([^,;}]+)"

// `words` are those of `launch` or `compile`. Each relative path is in `directory`, or for nullptr in
// the working directory, and becomes absolute. The data files become inputs of `guard`.
[[nodiscard]] Command *command_parse(char **words, const char *directory, OutputGuard *guard);
void command_free(Command *command);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Command, command_free)

// The last value of the option `name` in `words`, which ends with nullptr; or nullptr.
const char *find_option_value(char **words, const char *name);
