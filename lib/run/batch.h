// Runs tests for a command that wants their launches: export, reduce and mutate.
#pragma once

#include "run/environment.h"
#include "suite/executor.h"

typedef struct {
  unsigned workers;
  typeof((ExecutorSettings){}.finished) finished; // may be nullptr
  void *data;
  bool was_interrupted; // set by execute_batch
} BatchOptions;

// An array with the TestResult of each test, or nullptr if there is no scratch directory.
[[nodiscard]] GPtrArray *execute_batch(const Environment *environment, const GPtrArray *tests,
                                       BatchOptions *options, GError **error);

// Whether the file is a test, and not only a kernel.
bool has_run_lines(const char *path);

// Whether an element of a test's `launches` is from `launch`, and not from `compile`.
bool is_launch_record(const json_t *launch);

// Runs the one test at `path`, and returns the records of its `%launch` commands. It is an error if
// the test is malformed or unsupported, or has no launch. With `adds_failed_compile`, the record of a
// `%compile` at which the test has failed follows them.
[[nodiscard]] json_t *collect_launches(const Environment *environment, const char *path,
                                       bool adds_failed_compile, GError **error);

// environment_new for the file at `path`, whose `.target` is the default for --arch.
[[nodiscard]] Environment *create_file_environment(const ConfigurationOptions *options,
                                                   const char *path, GError **error);

// Rejects a value of --launch, counted from 1, that is past the `count` launches of `path`.
[[nodiscard]] bool check_launch_number(unsigned number, size_t count, const char *path,
                                       GError **error);
