// The failures that a site accepts, read from the file of --known-failures. Each line is
//
//   TEST [if EXPRESSION]  # REASON
//
// TEST is "PATH" or "SUITE :: PATH", with shell wildcards. EXPRESSION is as in an XFAIL: line.
#pragma once

#include "record/redaction.h"
#include "record/test_result.h"
#include "suite/features.h"

typedef struct KnownFailures KnownFailures;

// An expression may use only the names that `features` knows. An error names the file and the line.
[[nodiscard]] KnownFailures *known_failures_load(const char *path, const Features *features,
                                                 GError **error);
void known_failures_free(KnownFailures *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnownFailures, known_failures_free)

// Redacts each entry's reason, as a record does. `known` may be nullptr.
void known_failures_redact(KnownFailures *known, const Redactor *redactor);

// Call it for a test that failed. Returns the reason of the first entry that matches, or nullptr,
// and marks every entry that matches as used. `known` may be nullptr.
const char *known_failures_match(KnownFailures *known, const char *test_name,
                                 const Features *features);

// Turns a failure that an entry matches into XFAIL, and keeps the original code and the entry's
// reason in the result's details. An XPASS, and an error of the machine, are never accepted.
void known_failures_apply(KnownFailures *known, TestResult *result, const Features *features);

// "FILE:LINE: TEST" for each entry that has matched no failure. `known` may be nullptr.
[[nodiscard]] GStrv known_failures_list_unused(const KnownFailures *known);
