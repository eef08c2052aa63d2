// Starts a program in a process group of its own, with no descriptors but those given.
#pragma once

#include <glib.h>
#include <sys/types.h>

// `descriptors` become 0, 1, 2 and so on, and end with -1. Returns 0 on failure.
pid_t spawn_apart(const char *const *command, char **environment, const int *descriptors,
                  GError **error);
