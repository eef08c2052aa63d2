#include "compare/change.h"

#include "compare/launch_status.h"
#include "record/record.h"

typedef struct {
  const json_t *before, *after;
  const ChangeContext *context;
  Change *change;
  GArray *differences;
  bool code_may_differ;
} Comparer;

static bool was_launch_skipped(const json_t *launch) {
  return !did_launch_run(launch);
}

static bool was_started(const json_t *test) {
  return test && get_test_code(test) > CODE_UNSUPPORTED;
}

static bool did_anything(const json_t *test) {
  return was_started(test) &&
         (get_test_code(test) != CODE_NOT_RUN || get_test_evidence(test) > EVIDENCE_NONE);
}

static bool did_fail(const json_t *test) {
  return test && result_code_means_failed(get_test_code(test));
}

static bool did_pass(const json_t *test) {
  return get_test_code(test) == CODE_PASS || get_test_code(test) == CODE_FLAKYPASS;
}

// A file that the test wrote for itself changes with the compiler, not by an edit.
static bool has_generated_source(const json_t *launch) {
  return g_regex_match_simple("(?<! -o) '?<scratch>/\\S+\\.(cu|ptx|cubin)'?( |$)",
                              json_text_at(launch, "command"), G_REGEX_RAW, 0);
}

static bool digests_differ(const char *before, const char *after) {
  return *before && *after && strcmp(before, after) != 0;
}

// For records that do not say which buffers hold addresses: a tensor map holds its tensor's.
static bool stores_tensor_maps(const json_t *test) {
  const char *source = json_text_at(test, "source");
  return strstr(json_text_at(test, "name"), "tensormap") || strstr(source, "tensormap.replace") ||
         strstr(source, "tensormap.cp_fenceproxy");
}

static void compare_source_and_code(Comparer *comparer, const LaunchPair *pair) {
  Change *change = comparer->change;
  if (digests_differ(get_launch_digest(pair->before, "source"),
                     get_launch_digest(pair->after, "source")) &&
      !has_generated_source(pair->after))
    change->is_edited = true;
  unsigned caveats = 0;
  CodeRelation relation = compare_launch_code(pair, &caveats);
  change->caveats |= caveats;
  comparer->code_may_differ |= relation == CODE_IS_DIFFERENT || caveats & CAVEAT_DIGEST_VERSION;
  if (relation == CODE_IS_DIFFERENT) {
    Difference difference = {CHANGE_CODE, CONSEQUENCE_CODE, g_strdup(""), true, nullptr};
    g_array_append_val(comparer->differences, difference);
    json_array_append_new(change->recompiled, json_string(pair->id));
  }
  const char *before = get_launch_digest(pair->before, "cubin");
  const char *after = get_launch_digest(pair->after, "cubin");
  g_autofree char *key = g_strjoin(" ", before, after, nullptr);
  if (*before && *after && !(caveats & CAVEAT_DIGEST_VERSION))
    json_object_set_new(change->cubins, key, json_boolean(strcmp(before, after) == 0));
}

static void compare_launches(Comparer *comparer, bool with_behaviour) {
  g_autoptr(json_t) before = record_index_launches(comparer->before);
  g_autoptr(json_t) after = record_index_launches(comparer->after);
  match_launch_ids(before, after);
  match_launch_ids(after, before);
  g_autoptr(json_t) ids = json_copy(before);
  json_object_update(ids, after);
  LaunchPair pair = {.context = comparer->context,
                     .test_stores_tensor_maps = stores_tensor_maps(comparer->after),
                     .did_reference_fail = did_fail(comparer->before)};
  for (void *iterator = json_object_iter(ids); iterator;
       iterator = json_object_iter_next(ids, iterator)) {
    pair.id = json_object_iter_key(iterator);
    pair.before = json_object_get(before, pair.id);
    pair.after = json_object_get(after, pair.id);
    compare_source_and_code(comparer, &pair);
    if (with_behaviour)
      compare_launch_behaviour(&pair, comparer->differences);
  }
}

static bool has_kind(const Comparer *comparer, ChangeKind kind) {
  for (unsigned i = 0; i < comparer->differences->len; i++)
    if (g_array_index(comparer->differences, Difference, i).kind == kind)
      return true;
  return false;
}

// Whether a launch stopped failing although it does the same.
static bool was_expectation_relaxed(const Comparer *comparer) {
  for (unsigned i = 0; i < comparer->differences->len; i++) {
    const Difference *difference = &g_array_index(comparer->differences, Difference, i);
    if (difference->kind == CHANGE_FIX && difference->edit_may_explain)
      return true;
  }
  return false;
}

// The kind that the two result codes amount to, once the launches have been compared.
static ChangeKind classify_codes(const Comparer *comparer) {
  const json_t *before = comparer->before, *after = comparer->after;
  if (get_test_code(before) == get_test_code(after))
    return did_pass(after) && get_test_evidence(after) < get_test_evidence(before) ? CHANGE_STOPPED
                                                                                   : CHANGE_NONE;
  if (did_pass(before) && did_pass(after))
    return CHANGE_NONDETERMINISTIC;
  // A failure is not fixed by skipping it, nor a regression if it was only skipped before.
  if (did_fail(before) && !did_fail(after))
    return has_kind(comparer, CHANGE_STOPPED) && !has_kind(comparer, CHANGE_FIX) ? CHANGE_STOPPED
                                                                                 : CHANGE_FIX;
  if (!did_fail(before) && did_fail(after))
    return get_test_code(before) == CODE_NOT_RUN && has_kind(comparer, CHANGE_STARTED)
               ? CHANGE_STARTED
               : CHANGE_REGRESSION;
  return get_test_code(after) == CODE_NOT_RUN    ? CHANGE_STOPPED
         : get_test_code(before) == CODE_NOT_RUN ? CHANGE_STARTED
                                                 : CHANGE_OUTCOME;
}

// Compares the launches, and returns the kind that the results themselves amount to.
static ChangeKind compare_results(Comparer *comparer) {
  const json_t *before = comparer->before, *after = comparer->after;
  if (!before || !after)
    return before ? CHANGE_REMOVED : CHANGE_ADDED;
  if (!was_started(before) || !was_started(after))
    return did_anything(before)  ? CHANGE_STOPPED
           : did_anything(after) ? CHANGE_STARTED
                                 : CHANGE_NONE;
  // A result from one back end never replaces another's. The compiler is common to all.
  Evidence old_evidence = get_test_evidence(before), new_evidence = get_test_evidence(after);
  bool comparable =
      comparer->context->same_backend || MAX(old_evidence, new_evidence) <= EVIDENCE_COMPILER;
  compare_launches(comparer, comparable);
  if (!comparable)
    return new_evidence < old_evidence ? CHANGE_STOPPED : CHANGE_STARTED;
  comparer->change->ran_in_both = did_anything(before) && did_anything(after);
  return classify_codes(comparer);
}

static char *describe_result(const json_t *test) {
  if (!test)
    return g_strdup("absent");
  Evidence evidence = get_test_evidence(test);
  return g_strconcat(json_text_at(test, "code"),
                     evidence == EVIDENCE_MODEL ? " on the model, NOT_RUN on hardware"
                     : evidence == EVIDENCE_EXTERNAL
                         ? " on the external back end, NOT_RUN on hardware"
                     : evidence == EVIDENCE_COMPILER ? " by the compiler, NOT_RUN on hardware"
                                                     : "",
                     nullptr);
}

static const char *describe_lost_coverage(const Comparer *comparer) {
  const json_t *after = comparer->after, *skipped = find_launch(after, was_launch_skipped);
  if (!after)
    return "the test is not in this record";
  if (!comparer->context->same_backend)
    return "the back end differs";
  return !skipped && *json_text_at(after, "reason") ? json_text_at(after, "reason")
                                                    : describe_skip_cause(skipped);
}

static void set_failure_cause(Difference *difference, const json_t *test) {
  const json_t *launch = find_launch(test, did_launch_fail);
  difference->consequence = get_failure_consequence(launch);
  difference->cause = get_test_code(test) == CODE_TIMEOUT ? g_strdup("the test times out")
                      : get_test_code(test) == CODE_UNRESOLVED && !launch
                          ? g_strdup("the test cannot be evaluated")
                          : describe_failure_cause(launch);
}

// The difference between the two results as a whole, whose kind is `kind`.
static Difference create_result_difference(const Comparer *comparer, ChangeKind kind) {
  const json_t *before = comparer->before, *after = comparer->after;
  Difference difference = {
      .kind = kind,
      .consequence = CONSEQUENCE_NONE,
      .detail = create_detail(nullptr, "result", describe_result(before), describe_result(after))};
  // A test that fails when it first runs is no regression, but it is a new failure. So is one that
  // failed in a way that XFAIL accepts, and now cannot even finish.
  bool fails_unexpectedly = did_fail(after) && get_test_code(after) != CODE_XFAIL;
  bool is_new_failure =
      !did_fail(before) ||
      (get_test_code(before) == CODE_XFAIL &&
       (get_test_code(after) == CODE_TIMEOUT || get_test_code(after) == CODE_UNRESOLVED));
  if (kind == CHANGE_REGRESSION || (fails_unexpectedly && is_new_failure)) {
    set_failure_cause(&difference, after);
  } else if (kind == CHANGE_STOPPED || (kind == CHANGE_REMOVED && did_anything(before))) {
    difference.consequence = CONSEQUENCE_LOST_COVERAGE;
    difference.cause = g_strdup(describe_lost_coverage(comparer));
    // The launch that failed may have been rewritten, and the test passes in full.
    difference.edit_may_explain = did_fail(before) && after && did_pass(after);
  } else if (kind != CHANGE_NONDETERMINISTIC) {
    difference.consequence = kind == CHANGE_FIX       ? CONSEQUENCE_FIX
                             : kind == CHANGE_OUTCOME ? CONSEQUENCE_EXPECTATION
                             : kind == CHANGE_REMOVED ? CONSEQUENCE_EDIT
                                                      : CONSEQUENCE_NEW_COVERAGE;
    difference.cause = kind == CHANGE_OUTCOME
                           ? g_strjoin(" in place of ", json_text_at(after, "code"),
                                       json_text_at(before, "code"), nullptr)
                           : g_strdup("");
    difference.edit_may_explain = kind != CHANGE_FIX || was_expectation_relaxed(comparer);
  }
  return difference;
}

// An edit never hides a regression, a fix or a skipped launch. An edit to the device library may
// explain a changed result, but since nothing shows that it does, the consequence stays.
static void attribute_to_edits(Comparer *comparer) {
  bool is_edited = comparer->change->is_edited;
  bool library_suspected = !comparer->context->same_device_library && comparer->code_may_differ;
  for (unsigned i = 0; i < comparer->differences->len; i++) {
    Difference *difference = &g_array_index(comparer->differences, Difference, i);
    bool is_result = difference->kind == CHANGE_OUTCOME || difference->kind == CHANGE_OUTPUT;
    bool is_explained = is_edited && difference->edit_may_explain && is_counted(difference->kind);
    if (is_explained || (is_result && (is_edited || library_suspected)))
      difference->kind = CHANGE_SOURCE;
    if (!is_explained)
      continue;
    bool hides_result = is_result && is_blocking(difference->consequence);
    difference->consequence = CONSEQUENCE_EDIT;
    g_free(difference->cause);
    difference->cause = g_strdup(hides_result ? "their results changed too" : "");
  }
  if (is_edited) {
    Difference edit = {CHANGE_SOURCE, CONSEQUENCE_EDIT, g_strdup(""), false, nullptr};
    g_array_append_val(comparer->differences, edit);
  }
}

static int compare_consequences(const void *left, const void *right) {
  return ((const Difference *)left)->consequence - ((const Difference *)right)->consequence;
}

static void summarize_differences(Change *change, GArray *differences) {
  g_array_sort(differences, compare_consequences); // it is stable
  for (unsigned i = 0; i < differences->len; i++) {
    const Difference *difference = &g_array_index(differences, Difference, i);
    if (difference->consequence >= CONSEQUENCE_NONE) {
      json_array_append(change->nondeterministic, difference->detail);
      continue;
    }
    change->kind = MIN(change->kind, difference->kind);
    change->consequence = MIN(change->consequence, difference->consequence);
    if (!change->cause && difference->consequence == change->consequence && *difference->cause)
      change->cause = g_strdup(difference->cause);
    if (!difference->detail)
      continue;
    json_object_set_new(difference->detail, "consequence",
                        json_string(consequences[difference->consequence].id));
    json_array_append(change->details, difference->detail);
  }
  // The findings of a launch that is fixed are no cause of the fix.
  if (!change->cause || change->consequence == CONSEQUENCE_FIX) {
    g_free(change->cause);
    change->cause = g_strdup("");
  }
}

Change compare_tests(const json_t *before, const json_t *after, const ChangeContext *context) {
  Change change = {.kind = CHANGE_NONE,
                   .consequence = CONSEQUENCE_NONE,
                   .is_edited = digests_differ(json_text_at(before, "source_sha256"),
                                               json_text_at(after, "source_sha256")),
                   .details = json_array(),
                   .nondeterministic = json_array(),
                   .recompiled = json_array(),
                   .cubins = json_object()};
  g_autoptr(GArray) differences = differences_new();
  Comparer comparer = {.before = before,
                       .after = after,
                       .context = context,
                       .change = &change,
                       .differences = differences};
  ChangeKind result_kind = compare_results(&comparer);
  if (result_kind != CHANGE_NONE) {
    Difference result = create_result_difference(&comparer, result_kind);
    g_array_prepend_val(differences, result);
  }
  attribute_to_edits(&comparer);
  summarize_differences(&change, differences);
  return change;
}

void change_clear(Change *change) {
  g_free(change->cause);
  json_decref(change->details);
  json_decref(change->nondeterministic);
  json_decref(change->recompiled);
  json_decref(change->cubins);
}

char *get_test_feature(const char *name) {
  const char *path = get_test_path(name), *slash = strchr(path, '/');
  return slash          ? g_strndup(path, (size_t)(slash - path))
         : path != name ? get_test_suite(name)
                        : g_strdup(".");
}
