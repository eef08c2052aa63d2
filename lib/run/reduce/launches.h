// The launches that `reduce` chooses from, as programs of lib/reduce.
#pragma once

#include "base/output.h"
#include "run/environment.h"
#include "run/reduce/reduce.h"

typedef struct {
  char *program; // in the language of the output
  // A .cu source, from which `program` was compiled or had its headers inlined, and a program that
  // has only its options. Both are nullptr for a .ptx source.
  char *original_path, *original_options;
  // The file beside a .ptx source that completes its launch, a capture's manifest or Triton's
  // metadata, and what follows the source's stem in its name. nullptr if there is none.
  char *companion_path;
  const char *companion_suffix;
} LaunchProgram;

// An array with the LaunchProgram of each launch. The files that they read
// become inputs of `guard`. Nothing is executed. A test's %t files are copied into `scratch_directory`.
[[nodiscard]] GPtrArray *list_launch_programs(const ReduceOptions *options,
                                              Environment *environment,
                                              const char *scratch_directory, bool is_ptx,
                                              OutputGuard *guard, GError **error);

// Checks that a test at `output_path` can have a copy of the launch's companion, if it has one.
[[nodiscard]] bool check_companion(const LaunchProgram *launch, const char *output_path,
                                   OutputGuard *guard, GError **error);
[[nodiscard]] bool copy_companion(const LaunchProgram *launch, const char *ptx_path,
                                  GError **error);
