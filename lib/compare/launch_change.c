#include "compare/launch_change.h"

#include "compare/launch_status.h"
#include "record/baseline.h"
#include "record/nondeterminism.h"

static void clear_difference(void *data) {
  Difference *difference = data;
  g_free(difference->cause);
  json_decref(difference->detail);
}

GArray *differences_new(void) {
  GArray *differences = g_array_new(false, true, sizeof(Difference));
  g_array_set_clear_func(differences, clear_difference);
  return differences;
}

json_t *create_detail(const char *launch_id, const char *what, char *before, char *after) {
  json_t *detail = json_pack("{s:s?, s:s, s:o, s:o}", "launch", launch_id, "what", what, "before",
                             json_text(before), "after", json_text(after));
  g_free(before);
  g_free(after);
  return detail;
}

static json_int_t get_digest_version(const json_t *launch) {
  return MAX(json_integer_value(json_object_get(launch, "digest_version")), 1);
}

static bool have_digests(const LaunchPair *pair, const char *part) {
  return *get_launch_digest(pair->before, part) && *get_launch_digest(pair->after, part);
}

// A digest that one side lacks says nothing.
static bool digests_differ(const LaunchPair *pair, const char *part) {
  return have_digests(pair, part) &&
         strcmp(get_launch_digest(pair->before, part), get_launch_digest(pair->after, part)) != 0;
}

CodeRelation compare_launch_code(const LaunchPair *pair, unsigned *caveats) {
  if (!have_digests(pair, "code"))
    return CODE_IS_UNKNOWN;
  bool had_cubin = *get_launch_digest(pair->before, "cubin");
  bool has_cubin = *get_launch_digest(pair->after, "cubin");
  bool differs = digests_differ(pair, "code");
  unsigned caveat = 0;
  if (get_digest_version(pair->before) != get_digest_version(pair->after))
    caveat = CAVEAT_DIGEST_VERSION;
  else if (pair->context->mixed_assemblers && differs)
    caveat = CAVEAT_ASSEMBLER;
  else if (!had_cubin && !has_cubin && did_launch_run(pair->after))
    caveat = CAVEAT_PTX_ONLY;
  if (caveats)
    *caveats |= caveat;
  // Without a cubin the digest is of PTX, which is not comparable with that of machine code.
  if ((caveat && caveat != CAVEAT_PTX_ONLY) || had_cubin != has_cubin)
    return CODE_IS_UNKNOWN;
  return differs ? CODE_IS_DIFFERENT : CODE_IS_SAME;
}

typedef struct {
  const LaunchPair *pair;
  GArray *differences;
  bool is_observed;         // a GPU ran both, and the PTX ISA promises nothing
  bool is_timing_dependent; // moreover, what it shows varies between runs
  Consequence outcome_consequence;
} Comparer;

// A changed outcome explains the output and the findings that come with it.
static Consequence prefer_outcome_consequence(const Comparer *comparer, Consequence otherwise) {
  return comparer->outcome_consequence != CONSEQUENCE_NONE ? comparer->outcome_consequence
                                                           : otherwise;
}

// Takes `detail`, and does nothing if it is nullptr.
static void add_difference(const Comparer *comparer, ChangeKind kind, Consequence consequence,
                           const char *cause, bool edit_may_explain, json_t *detail) {
  if (!detail)
    return;
  bool varies = comparer->is_timing_dependent && consequence == CONSEQUENCE_UNSPECIFIED;
  Difference difference = {varies ? CHANGE_NONDETERMINISTIC : kind,
                           varies ? CONSEQUENCE_NONE : consequence, g_strdup(cause),
                           edit_may_explain, detail};
  g_array_append_val(comparer->differences, difference);
}

static json_t *create_outcome_detail(const LaunchPair *pair) {
  return create_detail(pair->id, "outcome", describe_outcome(pair->before),
                       describe_outcome(pair->after));
}

// A launch that is defined in the reference counts as defined, even if the test expects less of the
// other toolkit: programs that rely on the reference's behaviour exist either way.
static Consequence get_result_consequence(const LaunchPair *pair) {
  return is_unspecified(pair->before) ? CONSEQUENCE_UNSPECIFIED : CONSEQUENCE_CHANGED_RESULT;
}

// An edit that leaves the program and the arguments as they were cannot change a result. The arguments
// are part of the id, except for the contents of a file, which the test may generate.
static bool may_edit_change_result(const LaunchPair *pair) {
  bool is_same_program = compare_launch_code(pair, nullptr) == CODE_IS_SAME ||
                         (have_digests(pair, "ptx") && !digests_differ(pair, "ptx"));
  return !is_same_program ||
         g_regex_match_simple("load=(?:<scratch>|[^/<~])", json_text_at(pair->after, "command"),
                              G_REGEX_RAW, 0);
}

// For two outcomes of which both or neither are failures of the launch.
static void add_outcome_change(const Comparer *comparer) {
  const LaunchPair *pair = comparer->pair;
  g_autofree char *before = describe_outcome(pair->before), *after = describe_outcome(pair->after);
  Consequence consequence = get_result_consequence(pair);
  bool becomes_silent = is_silently_wrong(pair->after);
  g_autofree char *cause = becomes_silent
                               ? g_strconcat("a check fails, in place of ", before, nullptr)
                               : g_strconcat(after, " in place of ", before, nullptr);
  if (becomes_silent && consequence == CONSEQUENCE_CHANGED_RESULT)
    consequence = CONSEQUENCE_WRONG_RESULT;
  // `gpusem compile` expects nothing: the commands after it evaluate what it printed.
  if (!*json_text_at(pair->before, "expected") && !did_launch_fail(pair->after))
    consequence = CONSEQUENCE_DIAGNOSTIC;
  add_difference(comparer, CHANGE_OUTCOME, consequence, cause, may_edit_change_result(pair),
                 create_outcome_detail(pair));
}

// Returns whether the outcome is the same.
static bool compare_outcomes(const Comparer *comparer) {
  const LaunchPair *pair = comparer->pair;
  bool is_same = json_same_text(pair->before, pair->after, "outcome") &&
                 json_same_text(pair->before, pair->after, "cause");
  if (did_launch_fail(pair->after) && !did_launch_fail(pair->before)) {
    g_autofree char *cause = describe_failure_cause(pair->after);
    add_difference(comparer, CHANGE_REGRESSION, get_failure_consequence(pair->after), cause, false,
                   create_outcome_detail(pair));
  } else if (did_launch_fail(pair->before) && !did_launch_fail(pair->after)) {
    add_difference(comparer, CHANGE_FIX, CONSEQUENCE_FIX, "", is_same, create_outcome_detail(pair));
  } else if (!is_same) {
    add_outcome_change(comparer);
  }
  return is_same;
}

typedef bool (*LineFilter)(const char *line);

// A detail with the lines that only one of the two sorted lists has, among those for which `filter`
// gives `expected`. nullptr if there are none.
static json_t *create_lines_detail(const LaunchPair *pair, const char *what, GStrv old_lines,
                                   GStrv new_lines, LineFilter filter, bool expected) {
  g_autoptr(json_t) removed = json_array(), added = json_array();
  while (*old_lines || *new_lines) {
    int order = !*old_lines ? 1 : !*new_lines ? -1 : strcmp(*old_lines, *new_lines);
    const char *line = order < 0 ? *old_lines : *new_lines;
    if (order != 0 && (!filter || filter(line) == expected))
      json_array_append_new(order < 0 ? removed : added, json_text(line));
    old_lines += order <= 0;
    new_lines += order >= 0;
  }
  return json_array_size(removed) + json_array_size(added) == 0
             ? nullptr
             : json_pack("{s:s, s:s, s:O, s:O}", "launch", pair->id, "what", what, "removed",
                         removed, "added", added);
}

static bool is_observation(const char *line) {
  return g_str_has_prefix(line, observation_prefix);
}

static void compare_output(const Comparer *comparer) {
  const LaunchPair *pair = comparer->pair;
  if (json_same_text(pair->before, pair->after, "output"))
    return;
  g_auto(GStrv) before = normalize_output(json_text_at(pair->before, "output"));
  g_auto(GStrv) after = normalize_output(json_text_at(pair->after, "output"));
  json_t *detail = create_lines_detail(pair, "output", before, after, nullptr, true);
  g_autoptr(json_t) guaranteed =
      create_lines_detail(pair, "output", before, after, is_observation, false);
  Consequence consequence = guaranteed ? get_result_consequence(pair) : CONSEQUENCE_UNSPECIFIED;
  add_difference(comparer, CHANGE_OUTPUT, prefer_outcome_consequence(comparer, consequence),
                 guaranteed ? "a kernel prints other lines" : "the hardware makes another choice",
                 may_edit_change_result(pair), detail);
}

static GStrv list_findings(const json_t *launch) {
  g_autoptr(GString) text = g_string_append_c(g_string_new(json_text_at(launch, "error")), '\n');
  const json_t *findings = json_object_get(launch, "findings");
  for (size_t i = 0; i < json_array_size(findings); i++) {
    const json_t *finding = json_array_get(findings, i);
    if (*json_text_at(finding, "file"))
      g_string_append_printf(text, "%s:%" JSON_INTEGER_FORMAT ": ", json_text_at(finding, "file"),
                             json_integer_value(json_object_get(finding, "line")));
    g_string_append_printf(text, "%s\n", json_text_at(finding, "message"));
  }
  return normalize_diagnostics(text->str);
}

// The values in failed checks are results. The rest is the wording of a report.
static void compare_findings(const Comparer *comparer) {
  const LaunchPair *pair = comparer->pair;
  g_auto(GStrv) before = list_findings(pair->before), after = list_findings(pair->after);
  bool are_values = is_silently_wrong(pair->after);
  add_difference(comparer, CHANGE_OUTPUT,
                 prefer_outcome_consequence(comparer, are_values ? get_result_consequence(pair)
                                                                 : CONSEQUENCE_DIAGNOSTIC),
                 are_values ? "other checks fail, or with other values" : "other findings",
                 !are_values || may_edit_change_result(pair),
                 create_lines_detail(pair, "findings", before, after, nullptr, true));
}

// The other lines are warnings, remarks and the source lines that they quote.
static bool is_error_message(const char *line) {
  return !g_ascii_isspace(*line) &&
         (strstr(line, "error") || strstr(line, "fatal") || strstr(line, "Assertion"));
}

static void compare_messages(const Comparer *comparer) {
  const LaunchPair *pair = comparer->pair;
  if (json_same_text(pair->before, pair->after, "messages"))
    return;
  g_auto(GStrv) before = normalize_diagnostics(json_text_at(pair->before, "messages"));
  g_auto(GStrv) after = normalize_diagnostics(json_text_at(pair->after, "messages"));
  bool is_assertion = json_has_text(pair->after, "cause", "CUDA_ERROR_ASSERT");
  bool same_tools = !pair->context->mixed_assemblers;
  if (same_tools || is_assertion || !json_same_text(pair->before, pair->after, "outcome"))
    add_difference(comparer, CHANGE_OUTPUT, CONSEQUENCE_DIAGNOSTIC, "other error or assert text",
                   true,
                   create_lines_detail(pair, "messages", before, after, is_error_message, true));
  if (same_tools)
    add_difference(comparer, CHANGE_CODE, CONSEQUENCE_CODE, "", true,
                   create_lines_detail(pair, "messages", before, after, is_error_message, false));
}

// Whether addresses, which differ from run to run, account for the difference of the buffers.
static bool do_addresses_explain_buffers(const LaunchPair *pair) {
  if (have_digests(pair, "buffers_masked"))
    return !digests_differ(pair, "buffers_masked");
  if (get_digest_version(pair->before) > 1 && get_digest_version(pair->after) > 1)
    return false;
  // The first release did not look for addresses, so the other side's word is taken.
  if (get_digest_version(pair->before) != get_digest_version(pair->after) &&
      (*get_launch_digest(pair->before, "buffers_masked") ||
       *get_launch_digest(pair->after, "buffers_masked")))
    return true;
  return pair->test_stores_tensor_maps && get_launch_evidence(pair->after) == EVIDENCE_GPU;
}

// What a deadlock or an unexpected failure leaves behind depends on how far each thread had come.
static void compare_buffers(const Comparer *comparer) {
  const LaunchPair *pair = comparer->pair;
  if (!digests_differ(pair, "buffers") || did_launch_fail(pair->before) ||
      did_launch_fail(pair->after) ||
      json_has_text(pair->after, "outcome", outcome_name(OUTCOME_DEADLOCK)))
    return;
  bool is_explained = do_addresses_explain_buffers(pair);
  add_difference(
      comparer, is_explained ? CHANGE_NONDETERMINISTIC : CHANGE_OUTPUT,
      is_explained ? CONSEQUENCE_NONE : get_result_consequence(pair),
      "a kernel leaves other values in its buffers", may_edit_change_result(pair),
      create_detail(pair->id, "buffers",
                    g_strdup_printf("%.12s", get_launch_digest(pair->before, "buffers")),
                    g_strdup_printf("%.12s", get_launch_digest(pair->after, "buffers"))));
}

// If the reference failed before it reached the launch, the test's code does not show a new failure.
static void add_started_launch(const Comparer *comparer) {
  const LaunchPair *pair = comparer->pair;
  bool is_new_failure = pair->did_reference_fail && !pair->before && did_launch_fail(pair->after);
  g_autofree char *cause = is_new_failure ? describe_failure_cause(pair->after) : g_strdup("");
  add_difference(comparer, CHANGE_STARTED,
                 is_new_failure ? get_failure_consequence(pair->after) : CONSEQUENCE_NEW_COVERAGE,
                 cause, true, create_outcome_detail(pair));
}

// An edit of a test's RUN lines gives its launches other ids, but does not skip any.
static void add_coverage_change(const Comparer *comparer) {
  const LaunchPair *pair = comparer->pair;
  if (did_launch_run(pair->before))
    add_difference(comparer, CHANGE_STOPPED, CONSEQUENCE_LOST_COVERAGE,
                   describe_skip_cause(pair->after), !pair->after, create_outcome_detail(pair));
  else if (did_launch_run(pair->after))
    add_started_launch(comparer);
}

// A test may choose a launch's back end, which is no part of its id. Returns whether that differs.
static bool compare_backends(const Comparer *comparer) {
  const LaunchPair *pair = comparer->pair;
  Evidence before = get_launch_evidence(pair->before), after = get_launch_evidence(pair->after);
  if (before == after || MIN(before, after) <= EVIDENCE_COMPILER)
    return false;
  if (after > before)
    add_started_launch(comparer);
  else
    add_difference(comparer, CHANGE_STOPPED, CONSEQUENCE_LOST_COVERAGE,
                   "a launch runs on another back end", false,
                   create_detail(pair->id, "back end", g_strdup(evidence_name(before)),
                                 g_strdup(evidence_name(after))));
  return true;
}

void compare_launch_behaviour(const LaunchPair *pair, GArray *differences) {
  Comparer comparer = {.pair = pair, .differences = differences};
  if (!did_launch_run(pair->before) || !did_launch_run(pair->after)) {
    add_coverage_change(&comparer);
    return;
  }
  if (compare_backends(&comparer))
    return;
  comparer.is_observed = is_unspecified(pair->before) &&
                         get_launch_evidence(pair->before) == EVIDENCE_GPU &&
                         get_launch_evidence(pair->after) == EVIDENCE_GPU;
  comparer.is_timing_dependent =
      comparer.is_observed &&
      is_timing_dependent(pair->before, pair->context->timing_dependent_rules);
  unsigned outcome_index = differences->len;
  bool same_outcome = compare_outcomes(&comparer);
  comparer.outcome_consequence =
      differences->len > outcome_index
          ? g_array_index(differences, Difference, outcome_index).consequence
          : CONSEQUENCE_NONE;
  compare_output(&comparer);
  // The values that undefined behaviour leaves in checks and buffers are often stale memory.
  if (comparer.is_observed)
    return;
  compare_findings(&comparer);
  compare_messages(&comparer);
  if (same_outcome)
    compare_buffers(&comparer);
}
