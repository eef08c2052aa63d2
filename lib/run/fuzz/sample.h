// One generated program with the model's result, and the mismatches that are found in it.
#pragma once

#include "base/json.h"
#include "generate/program.h"
#include "launch/result.h"

typedef struct {
  uint64_t index;
  Program *program;
  char *module;             // the program alone, with the header
  GBytes *expected;         // its slice; nullptr unless the model has passed it
  GPtrArray *warnings;      // of Finding: the known defects that the model found in it
  json_t *mismatches;       // an array of objects with "cause", "known", "options" and "detail"
  json_t *injections;       // from the id of each fault that was tried to its status
  char *unsupported_reason; // if the external back end did not run it
  unsigned launch_count;
  unsigned rejecting_builds; // a bit for each Build whose assembler has failed on it
  bool differs;              // in more than an isolated instruction
} Sample;

Sample *sample_new(const GeneratorSettings *settings, uint64_t index);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)

// `options` may be nullptr. A cause that the sample already has is not added again.
void sample_add_mismatch(Sample *sample, const char *cause, bool is_known, const char *options,
                         const char *detail);

// The step whose text holds that line of `module`, or nullptr.
const Step *sample_find_step(const Sample *sample, unsigned line);

// A test in the suite's format, which launches `copy_count` clusters.
[[nodiscard]] char *sample_format_test(const Sample *sample, const GeneratorSettings *settings,
                                       unsigned copy_count);

// ---- comparison.c

// Adds a mismatch for each isolated instruction that differs in `actual`, and for the first other
// step that does. `prefix` starts each cause.
void sample_compare(Sample *sample, const Buffer *actual, const char *prefix, const char *options);

// Whether a wait has timed out, or anything but an isolated instruction differs.
bool sample_differs(const Sample *sample, const Buffer *actual);
