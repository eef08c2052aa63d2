// The toolkit's programs: ptxas and nvdisasm.
#pragma once

#include "compile/module.h"

typedef struct {
  unsigned cpu_seconds; // 0 for no limit
  unsigned memory_mib;  // of address space; 0 for no limit
  bool memory_exceeded; // set if the tool failed at `memory_mib`, and not at a limit of the machine
  bool crashed;         // set if the tool died of its own fault, with no limit on its address space
} ToolLimits;

// PTX that ptxas rejects gives a rejected module, whose log calls the file `name`. A failure for
// lack of a resource is an error. With a virtual architecture in `options`, there is no cubin.
CompiledModule *ptxas_assemble(const char *ptxas, const char *name, const char *ptx,
                               const GPtrArray *options, ToolLimits *limits, GError **error);

// Runs ptxas `run_count` times. The module is rejected if a run crashes or differs from the first.
CompiledModule *ptxas_assemble_repeatedly(const char *ptxas, const char *name, const char *ptx,
                                          const GPtrArray *options, unsigned run_count,
                                          GError **error);

char *nvdisasm_disassemble(const char *nvdisasm, GBytes *cubin, GError **error);
