// Turns a .cu, .ptx or .cubin file into a module, through the cache.
#pragma once

#include "compile/module.h"
#include "compile/source.h"
#include "compile/toolkit.h"

typedef enum { BUILD_RELEASE, BUILD_DEBUG, BUILD_JIT } Build;
extern const char *const build_names[];

typedef struct {
  const Toolkit *toolkit;
  const char *cache_directory;
  const char *pack_directory; // if set, the module is also put into this pack
  const char *arch;
  Build build;
  bool leave_to_driver; // stop at PTX, which the driver will assemble
  // If not 0, a .ptx file is only checked, within so much processor time and in bounded memory.
  unsigned check_seconds;
  const GPtrArray *defines;             // NAME or NAME=VALUE
  const GPtrArray *include_directories; // the user's, searched first
  const char *device_library;           // the directory of gpusem.cuh, searched next
  const GPtrArray *ptxas_options;       // with any, ptxas assembles a .cu file's PTX too
  // If not 0, ptxas assembles a .ptx file so many times, without the cache, and must be consistent.
  unsigned repeat_count;
} CompileSettings;

// A rejection by the compiler or assembler is a rejected module, not an error. The module's PTX and
// cubin hold no path of this machine; its log does.
CompiledModule *compile_source(const Source *source, const CompileSettings *settings,
                               GError **error);

// Compiles an empty source, for what NVRTC says of itself.
CompiledModule *compile_nothing(const Toolkit *toolkit, const char *cache_directory,
                                GError **error);

// The SASS of a cubin. nvdisasm takes longer to start than most kernels take to compile.
char *disassemble_cached(const char *nvdisasm, GBytes *cubin, const char *cache_directory,
                         GError **error);
