// What the record of a launch, or of a test's launches, says about how it ended.
#pragma once

#include "base/json.h"
#include "compare/classification.h"
#include "launch/verdict.h"
#include "record/test_result.h"

// All of these accept nullptr, for a launch that a record lacks.

Evidence get_launch_evidence(const json_t *launch);

// The strongest evidence among a test's launches.
Evidence get_test_evidence(const json_t *test);

// "" if the launch has no such digest.
const char *get_launch_digest(const json_t *launch, const char *part);

// Why this combination of driver and toolkit cannot run the launch at all, or nullptr.
const char *get_unsupported_reason(const json_t *launch);

// An unsupported launch neither ran nor failed, whatever its verdict.
bool did_launch_run(const json_t *launch);
bool did_launch_fail(const json_t *launch);

// Whether the kernel ran to its end with no error from the driver, and a check of its values
// failed.
bool is_silently_wrong(const json_t *launch);

// Such as "failure (CUDA_ERROR_LAUNCH_FAILED)".
[[nodiscard]] char *describe_outcome(const json_t *launch);

// How a launch failed, in words that are the same for every launch that failed in that way.
[[nodiscard]] char *describe_failure_cause(const json_t *launch);
Consequence get_failure_consequence(const json_t *launch);

// Why a launch did not run, likewise.
const char *describe_skip_cause(const json_t *launch);

// The first of a test's launches for which `predicate` holds, or nullptr.
const json_t *find_launch(const json_t *test, bool (*predicate)(const json_t *launch));

// A test's result code. One that failed only because its last launch is unsupported is NOT_RUN.
ResultCode get_test_code(const json_t *test);

// A test may pass `--build` only where the run's build is another, so one launch can have two ids.
// Both arguments are from record_index_launches. Gives such a launch in `index` its id in `other`.
void match_launch_ids(json_t *index, const json_t *other);
