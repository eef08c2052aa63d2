// What `launch` and `compile` share: a file, the options that build it, and its module.
#pragma once

#include "base/json.h"
#include "base/output.h"
#include "gpu/jit.h"
#include "run/configuration.h"
#include "run/inject/stage.h"

#define PTX_TOO_NEW_NOTE                                                                           \
  "the driver is older than the toolkit, and can't compile its PTX; choose another with --driver " \
  "or --toolkit"

typedef struct KernelFile {
  ConfigurationOptions options;
  const char *path;
  GPtrArray *defines;
  GPtrArray *include_directories; // with links resolved
  GPtrArray *given_directories;   // the same, as they were typed
  GPtrArray *ptxas_options;
  unsigned repeat_count; // of ptxas, for `compile --repeat`
  GPtrArray *data_paths; // the other files that the launch reads
  bool only_compiles;    // the module is emitted, not launched
  Injection injection;
  // Set by kernel_file_build.
  Source *source;
  Configuration *configuration;
  CompiledModule *module;
  char *model_ptx;  // for the model: the module's PTX, with the paths of this machine
  bool ptx_too_new; // for the driver that was to assemble it, so nothing ran
} KernelFile;

// `file` must be zeroed.
void kernel_file_init(KernelFile *file);
void kernel_file_clear(KernelFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KernelFile, kernel_file_clear)

// Reads and compiles the file. For the jit build on a GPU, the cubin is from the driver's link API,
// and a launch goes without one if that fails.
bool kernel_file_build(KernelFile *file, GError **error);

// A guard whose inputs are the file, `data_paths` and, after kernel_file_build, its headers.
OutputGuard *kernel_file_make_guard(const KernelFile *file);

// Assembles other PTX as the built file's own would be.
CompiledModule *kernel_file_assemble(const KernelFile *file, const char *ptx, GError **error);

// Adds the file's name, target, build and digests to a launch's record.
void kernel_file_describe(const KernelFile *file, json_t *launch);

// Starts the record of a launch, and logs it as unjudged until the finished record is logged.
json_t *launch_record_begin(char **argv);

// Logs the finished record, together with the files that the compiler read.
bool launch_record_end(const KernelFile *file, json_t *launch, GError **error);

// Prints and records why the launch could not be evaluated, and returns the exit status for that.
int launch_record_error(json_t *launch, const GError *error);
