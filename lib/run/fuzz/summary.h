// The output directory of `gpusem fuzz`: the tests, and the totals from which a run resumes.
#pragma once

#include "run/fuzz/campaign.h"

typedef struct Summary Summary;

// Creates the directory, or with --resume reads its totals. Borrows `campaign`.
Summary *summary_open(const Campaign *campaign, GError **error);
void summary_free(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)

// The index of the first program that is not counted yet.
uint64_t summary_get_next_index(const Summary *summary);

// An array of the earlier indices that a stopped run has left to be evaluated.
[[nodiscard]] json_t *summary_list_pending(const Summary *summary);

// Fails if the external back end has declined every program.
[[nodiscard]] bool summary_check_support(const Summary *summary, GError **error);

// Counts the next program, as batch_run describes it, and writes its test. Prints each new cause.
[[nodiscard]] bool summary_add_program(Summary *summary, const json_t *program, GError **error);

// The campaign's faults that no program has detected, or nullptr if it injects none.
[[nodiscard]] GPtrArray *summary_list_undetected_faults(const Summary *summary);

[[nodiscard]] bool summary_save(Summary *summary, GError **error);

// Updates the progress on stderr, and saves the totals, if either is due.
[[nodiscard]] bool summary_report_progress(Summary *summary, GError **error);

// Prints the totals, and returns whether every mismatch is known.
bool summary_print(Summary *summary);
