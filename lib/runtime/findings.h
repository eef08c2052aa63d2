// Reporting findings to the command.
#pragma once

#include "runtime/operation.h"

// A finding of a rule that holds between launches. The program can continue after it.
// For a failure, `rule` is the name of the error.
Finding *api_finding_new(Outcome outcome, const char *rule, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Appends the site of an instruction of the launch `operation`.
void api_finding_append_site(Finding *finding, const Operation *operation,
                             const PtxInstruction *instruction);

// Applies the user's suppressions, reports `finding` and frees it.
void api_finding_report(Finding *finding);

// `user` describes the operation or names the entry point.
void report_use_after_free(const char *user, const Block *block);

// `launches` are the operations of the report, and `first_model_number` is the number that the
// model gave to the first of them.
void report_model_findings(const ModelReport *report, const GPtrArray *launches,
                           uint64_t first_model_number);
