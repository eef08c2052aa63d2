#include "compare/launch_status.h"

#include "record/nondeterminism.h"

Evidence get_launch_evidence(const json_t *launch) {
  Evidence evidence = EVIDENCE_GPU;
  while (evidence > EVIDENCE_NONE && !json_has_text(launch, "evidence", evidence_name(evidence)))
    evidence--;
  return evidence;
}

Evidence get_test_evidence(const json_t *test) {
  const json_t *launches = json_object_get(test, "launches");
  Evidence strongest = EVIDENCE_NONE;
  for (size_t i = 0; i < json_array_size(launches); i++)
    strongest = MAX(strongest, get_launch_evidence(json_array_get(launches, i)));
  return strongest;
}

const char *get_launch_digest(const json_t *launch, const char *part) {
  return json_text_at(json_object_get(launch, "sha256"), part);
}

static bool has_verdict(const json_t *launch, Verdict verdict) {
  return json_has_text(launch, "verdict", verdict_name(verdict));
}

static bool has_outcome(const json_t *launch, Outcome outcome) {
  return json_has_text(launch, "outcome", outcome_name(outcome));
}

const char *get_unsupported_reason(const json_t *launch) {
  static const char ptx_too_new[] = "unsupported combination, the PTX is too new for the driver";
  static const char *const reasons[][2] = {
      {"CUDA_ERROR_UNSUPPORTED_PTX_VERSION", ptx_too_new},
      {"the driver is older than the toolkit", ptx_too_new},
      {"Unsupported .version", "unsupported combination, the PTX is too new for the assembler"},
      {"CUDA_ERROR_JIT_COMPILER_NOT_FOUND", "unsupported combination, the driver has no compiler"},
      {"CUDA_ERROR_JIT_COMPILATION_DISABLED",
       "unsupported combination, the driver's compiler is disabled"},
      {"CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER", "unsupported combination, the driver is too old"},
  };
  if (has_verdict(launch, VERDICT_AS_EXPECTED) || get_launch_evidence(launch) > EVIDENCE_COMPILER)
    return nullptr;
  for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++)
    if (strstr(json_text_at(launch, "cause"), reasons[i][0]) ||
        strstr(json_text_at(launch, "error"), reasons[i][0]) ||
        strstr(json_text_at(launch, "messages"), reasons[i][0]))
      return reasons[i][1];
  return *json_text_at(launch, "unsupported") ? "unsupported combination" : nullptr;
}

bool did_launch_run(const json_t *launch) {
  return launch && !has_verdict(launch, VERDICT_NOT_RUN) && !get_unsupported_reason(launch);
}

bool did_launch_fail(const json_t *launch) {
  return (has_verdict(launch, VERDICT_UNEXPECTED) || has_verdict(launch, VERDICT_UNJUDGED)) &&
         did_launch_run(launch);
}

bool is_silently_wrong(const json_t *launch) {
  return has_outcome(launch, OUTCOME_FAILURE) && !*json_text_at(launch, "cause");
}

static bool departs_from_baseline(const json_t *launch) {
  return did_launch_fail(launch) && json_is_object(json_object_get(launch, "baseline"));
}

char *describe_outcome(const json_t *launch) {
  if (!did_launch_run(launch))
    return g_strdup(launch ? "NOT_RUN" : "no such launch");
  const char *cause = json_text_at(launch, "cause");
  return g_strconcat(json_text_at(launch, "outcome"), *cause ? " (" : "", cause, *cause ? ")" : "",
                     departs_from_baseline(launch) ? ", unlike the baseline" : "", nullptr);
}

char *describe_failure_cause(const json_t *launch) {
  if (!launch)
    return g_strdup("a command other than a launch fails, such as FileCheck");
  if (departs_from_baseline(launch))
    return g_strdup("a launch departs from the baseline");
  if (is_silently_wrong(launch))
    return g_strdup("a check fails");
  if (has_outcome(launch, OUTCOME_PASS))
    return g_strdup("an expected error is not raised");
  if (has_outcome(launch, OUTCOME_REJECTED))
    return g_strdup("the compiler rejects a kernel");
  if (*json_text_at(launch, "error"))
    return g_strndup(json_text_at(launch, "error"), strcspn(json_text_at(launch, "error"), "\n"));
  g_autofree char *outcome = describe_outcome(launch);
  return g_strconcat("a launch ends in ", outcome, nullptr);
}

Consequence get_failure_consequence(const json_t *launch) {
  return is_silently_wrong(launch) && !is_unspecified(launch) ? CONSEQUENCE_WRONG_RESULT
                                                              : CONSEQUENCE_NEW_FAILURE;
}

const char *describe_skip_cause(const json_t *launch) {
  const char *unsupported = get_unsupported_reason(launch), *note = json_text_at(launch, "note");
  return unsupported ? unsupported : *note ? note : "a launch is no longer run";
}

const json_t *find_launch(const json_t *test, bool (*predicate)(const json_t *launch)) {
  const json_t *launches = json_object_get(test, "launches");
  for (size_t i = 0; i < json_array_size(launches); i++)
    if (predicate(json_array_get(launches, i)))
      return json_array_get(launches, i);
  return nullptr;
}

ResultCode get_test_code(const json_t *test) {
  ResultCode code = result_code_named(json_text_at(test, "code"));
  const json_t *launches = json_object_get(test, "launches");
  const json_t *last = json_array_get(launches, json_array_size(launches) - 1);
  bool stopped_by_unsupported = result_code_means_failed(code) && get_unsupported_reason(last) &&
                                !json_has_text(last, "verdict", verdict_name(VERDICT_NOT_RUN));
  return stopped_by_unsupported && !find_launch(test, did_launch_fail) ? CODE_NOT_RUN : code;
}

void match_launch_ids(json_t *index, const json_t *other) {
  const char *id;
  json_t *launch;
  json_object_foreach ((json_t *)other, id, launch) {
    if (json_object_get(index, id))
      continue;
    g_autoptr(GString) short_id = g_string_new(id);
    for (const char *separator = " ="; *separator; separator++) {
      g_autofree char *option =
          g_strdup_printf(" --build%c%s", *separator, json_text_at(launch, "build"));
      g_string_replace(short_id, option, "", 0);
    }
    json_t *counterpart = json_object_get(index, short_id->str);
    if (counterpart && !json_object_get(other, short_id->str) &&
        json_same_text(launch, counterpart, "build")) {
      json_object_set(index, id, counterpart);
      json_object_del(index, short_id->str);
    }
  }
}
