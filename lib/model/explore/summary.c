#include "model/explore/summary.h"

#include "model/explore/exhaustive/verdict.h"
#include "model/state/findings.h"

#include <inttypes.h>

static char *summarize_finding(const Search *search) {
  GString *summary = g_string_new(nullptr);
  g_string_printf(summary, "--replay %s repeats it, and --trace shows each step",
                  search->reported.report->schedule);
  if (search->reported.loaded_stale_value)
    g_string_append(
        summary, "; in that schedule a strong load missed a write that was not ordered before it");
  if (search->merged->has_more_findings || (search->step_limit && search->skipped_count))
    g_string_append(summary, "; the search stopped early, so there may be other findings");
  const Finding *first = search->merged->findings->pdata[0];
  if (first->outcome == OUTCOME_DEADLOCK && search->reported.schedule.kind != SCHEDULE_PLAIN &&
      !search->keeps_final_errors && !search->depends_on_leader)
    g_string_append(summary, "; other schedules end, so " RULE_DEADLOCK " can be suppressed");
  if (search->depends_on_leader)
    g_string_append(summary, "; it passes if elect.sync picks the lowest lane, which PTX does not "
                             "promise (--lowest-leader assumes it)");
  return g_string_free(summary, false);
}

static char *summarize_pass(const Search *search) {
  GString *summary = g_string_new(nullptr);
  g_string_printf(summary, "%u schedule%s of %" PRIu64 " steps in all", search->schedule_count,
                  search->schedule_count > 1 ? "s" : "", search->steps);
  if (search->sampled_count)
    g_string_append_printf(summary, ", %u of them on a sample of the clusters",
                           search->sampled_count);
  if (search->truncated_count)
    g_string_append_printf(summary, ", %u of them ended by a suppressed error",
                           search->truncated_count);
  if (search->skipped_count)
    g_string_append_printf(summary, ", and %u left out for the launch's size",
                           search->skipped_count);
  if (!search->reported.depends_on_timing && !search->options->replay)
    g_string_append(summary, ", with nothing in it that depends on timing");
  if (search->proof.is_complete)
    proof_describe(&search->proof, search->options, search->merged, summary);
  else
    g_string_append(summary, "; not a proof");
  if (search->proof.gap && !search->proof.is_out_of_budget)
    g_string_append_printf(summary, ", because %s", search->proof.gap);
  return g_string_free(summary, false);
}

char *search_summarize(const Search *search) {
  return search->reported.report->outcome == OUTCOME_PASS ? summarize_pass(search)
                                                          : summarize_finding(search);
}
