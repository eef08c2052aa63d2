// Launches candidate programs, each in its own process, and names the symptom of each.
#pragma once

#include "base/json.h"
#include "run/reduce/launches.h"

typedef struct Evaluator Evaluator;

// Borrows `configuration`. While the evaluator exists, it handles the signals that stop a run.
[[nodiscard]] Evaluator *evaluator_new(const Configuration *configuration, GError **error);
void evaluator_free(Evaluator *evaluator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)

// It is removed with the evaluator.
const char *evaluator_get_directory(const Evaluator *evaluator);

// From now on, each candidate has beside it the launch's companion and the buffers of a capture.
void evaluator_set_launch(Evaluator *evaluator, const LaunchProgram *launch);

// Launches all of `programs` at once as files named `file_name`, with `extra_options` after their own.
// An absolute `file_name` is an existing file, which replaces their source.
// On a GPU or the external back end, only a program that the model passes is executed. Returns an
// array with the JSON of each launch. An error is an interruption, a fault of the machine, or too
// many faults on the GPU.
[[nodiscard]] json_t *evaluator_launch(Evaluator *evaluator, const GPtrArray *programs,
                                       const char *file_name, const char *const *extra_options,
                                       GError **error);

// What is wrong with a launch, in words that stay the same while it is reduced; nullptr if nothing
// is. With a `rule`, only a finding of that rule counts, whatever its severity.
[[nodiscard]] char *describe_symptom(const json_t *launch, const char *rule);
