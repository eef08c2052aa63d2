#include "suite/spawn.h"

#include "base/error.h"

#include <signal.h>
#include <spawn.h>

// g_spawn would need fork() to set a process group, and that is slow beside a GPU context.
pid_t spawn_apart(const char *const *command, char **environment, const int *descriptors,
                  GError **error) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  int count = 0;
  for (; descriptors[count] >= 0; count++)
    posix_spawn_file_actions_adddup2(&files, descriptors[count], count);
  posix_spawn_file_actions_addclosefrom_np(&files, count);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  pid_t pid = 0;
  int problem = posix_spawnp(&pid, command[0], &files, &attributes, (char **)command, environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (problem)
    fail(error, "cannot start %s: %s", command[0], g_strerror(problem));
  return problem ? 0 : pid;
}
