// Static analyses of single instructions. Each result is computed on first use, and is then shared by
// all schedules and host threads.
#pragma once

#include "model/state/device.h"
#include "ptx/dataflow.h"
#include "ptx/flow_graph.h"

// An instruction that is being analyzed.
typedef struct {
  AnalysisCache *cache;
  PtxDataflow *dataflow;
  const PtxFunction *function;
  const PtxInstruction *instruction;
} Subject;

// Returns one block, which g_free frees.
typedef void *Analysis(const Subject *subject);

AnalysisCache *analysis_cache_new(const PtxModule *module);
void analysis_cache_free(AnalysisCache *cache);

// The module owns the result.
const void *module_analyze(const ModelModule *module, Analysis *analysis,
                           const PtxInstruction *instruction);

// For what an analysis needs to know of the whole function, so that it is computed only once. The subject
// of `analysis` is the function's first instruction, and the module owns the result.
const void *subject_analyze_function(const Subject *subject, Analysis *analysis);

// Reads the result of such an analysis that returns a flag for each instruction.
static inline bool subject_get_flag(const Subject *subject, Analysis *analysis,
                                    const PtxInstruction *instruction) {
  const bool *flags = subject_analyze_function(subject, analysis);
  return flags[instruction - subject->function->code];
}

const PtxFlow *subject_get_flow(const Subject *subject);
const PtxFlow *module_get_flow(const ModelModule *module, const PtxFunction *function);

// Returns a cleared flag for each instruction of the function, which the caller frees.
[[nodiscard]] static inline bool *subject_create_flags(const Subject *subject) {
  return g_new0(bool, subject->function->code_count);
}

// The same, with the flags set where `matches` holds.
[[nodiscard]] bool *subject_find_instructions(const Subject *subject,
                                              bool (*matches)(const Subject *,
                                                              const PtxInstruction *));
