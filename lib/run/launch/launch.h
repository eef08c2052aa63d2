// One launch: compiles a file, runs it on a back end and evaluates the outcome.
#pragma once

#include "launch/plan.h"
#include "launch/verdict.h"
#include "run/launch/kernel_file.h"

constexpr unsigned DEFAULT_LAUNCH_TIMEOUT_SECONDS = 10;

#define COMPILE_ONLY_NOTE "it compiles, but there is no GPU to run it"

typedef struct LaunchOptions {
  KernelFile file;
  LaunchPlan *plan;
  bool plan_given; // an option named a kernel, a shape or an argument
  Expectation expected;
  const char *json_path, *sarif_path;
  unsigned timeout_seconds; // 0 for the back end's default
  uint32_t poll_limit;
  const char *replay;
  bool trace;
  bool compares_with_model;
  const char *export_directory; // set by `gpusem export`: the launch is described, and not run
  bool exports_source;
  bool omits_buffer_digest; // nothing reads the record, so large buffers need not be hashed
} LaunchOptions;

// The defaults, with one kernel that has no name and no block size yet.
void launch_options_init(LaunchOptions *options);
void launch_options_clear(LaunchOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LaunchOptions, launch_options_clear)

// Prints the result, completes `record` from launch_record_begin, and returns the exit status.
int launch_execute(LaunchOptions *options, json_t *record);
