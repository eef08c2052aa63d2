// The kind and the consequence of each way in which a test can differ between two records.
#include "compare/change.h"

// JSON with single quotes. A case gives the members that replace these, for each side.
static const char base_test[] = "{'name': 's :: a.cu', 'code': 'PASS', 'source_sha256': 'text'}";
static const char base_launch[] =
    "{'id': 'a.cu', 'expected': 'pass', 'outcome': 'pass', 'verdict': 'as-expected', 'evidence': "
    "'gpu', 'sha256': {'source': 'text', 'cubin': 'cubin', 'code': 'code', 'buffers': 'buffers'}}";

typedef struct {
  const char *test, *launch; // `test` is ABSENT for a test that the record lacks
} Side;

#define ABSENT "absent"
#define EDITED "'source_sha256': 'edited'"
#define CODE(name) "'code': '" #name "'"
#define WRONG "'outcome': 'failure', 'verdict': 'unexpected'"
#define DEADLOCKS "'outcome': 'deadlock', 'verdict': 'unexpected'"
#define TRAPS "'outcome': 'failure', 'cause': 'CUDA_ERROR_LAUNCH_FAILED'"
#define SKIPPED "'outcome': 'not-run', 'verdict': 'not-run', 'evidence': 'nothing'"
#define UNDEFINED "'expected': 'undefined:some.rule', 'verdict': 'observed'"
#define PTX_TOO_NEW                                                                                \
  "'outcome': 'error', 'verdict': 'unjudged', 'evidence': 'nothing', 'error': "                    \
  "'CUDA_ERROR_UNSUPPORTED_PTX_VERSION'"
#define OTHER_BUFFERS "'sha256': {'buffers': 'other'}"
#define MASKED(buffers, masked)                                                                    \
  "'sha256': {'buffers': '" buffers "', 'buffers_masked': '" masked "'}"

typedef struct {
  const char *name;
  Side before, after;
  ChangeKind kind;
  Consequence consequence;
  bool library_differs;
} Case;

// clang-format off
static const Case cases[] = {
    {"same", {}, {}, CHANGE_NONE, CONSEQUENCE_NONE, false},
    {"wrong-value", {}, {CODE(FAIL), WRONG}, CHANGE_REGRESSION, CONSEQUENCE_WRONG_RESULT, false},
    {"deadlock", {}, {CODE(FAIL), DEADLOCKS}, CHANGE_REGRESSION, CONSEQUENCE_NEW_FAILURE, false},
    {"new-xfail", {}, {CODE(XFAIL), DEADLOCKS}, CHANGE_REGRESSION, CONSEQUENCE_NEW_FAILURE, false},
    {"trap-becomes-silent", {"", "'expected': 'failure', " TRAPS}, {"", UNDEFINED ", 'outcome': 'failure'"},
     CHANGE_OUTCOME, CONSEQUENCE_WRONG_RESULT, false},
    {"undefined-changes", {"", UNDEFINED}, {"", UNDEFINED ", " TRAPS}, CHANGE_OUTCOME, CONSEQUENCE_UNSPECIFIED, false},
    {"added-and-failing", {ABSENT, ""}, {CODE(FAIL), DEADLOCKS}, CHANGE_ADDED, CONSEQUENCE_NEW_FAILURE, false},
    {"added-xfail", {ABSENT, ""}, {CODE(XFAIL), DEADLOCKS}, CHANGE_ADDED, CONSEQUENCE_NEW_COVERAGE, false},
    {"first-run-fails", {CODE(NOT_RUN), SKIPPED}, {CODE(FAIL), DEADLOCKS}, CHANGE_STARTED, CONSEQUENCE_NEW_FAILURE, false},

    {"edited", {}, {EDITED, ""}, CHANGE_SOURCE, CONSEQUENCE_EDIT, false},
    {"edited-regression", {}, {EDITED ", " CODE(FAIL), DEADLOCKS}, CHANGE_REGRESSION, CONSEQUENCE_NEW_FAILURE, false},
    {"edited-timeout", {}, {EDITED ", " CODE(TIMEOUT), ""}, CHANGE_REGRESSION, CONSEQUENCE_NEW_FAILURE, false},
    {"edited-launch-fails", {}, {EDITED ", " CODE(FAIL), "'id': 'b.cu', " WRONG}, CHANGE_REGRESSION, CONSEQUENCE_WRONG_RESULT, false},
    {"edited-launch-passes", {}, {EDITED, "'id': 'b.cu'"}, CHANGE_SOURCE, CONSEQUENCE_EDIT, false},
    {"edited-and-skipped", {}, {EDITED ", " CODE(NOT_RUN), SKIPPED}, CHANGE_STOPPED, CONSEQUENCE_LOST_COVERAGE, false},
    {"edited-to-compile-only", {}, {EDITED, "'id': 'compile a.cu', 'evidence': 'compiler'"},
     CHANGE_STOPPED, CONSEQUENCE_LOST_COVERAGE, false},
    {"edited-code-and-buffers", {}, {EDITED, "'sha256': {'code': 'other', 'buffers': 'other'}"}, CHANGE_SOURCE, CONSEQUENCE_EDIT, false},
    {"edited-comment-and-buffers", {}, {EDITED, OTHER_BUFFERS}, CHANGE_SOURCE, CONSEQUENCE_CHANGED_RESULT, false},
    {"edited-comment-and-error", {"", "'expected': 'failure', " TRAPS}, {EDITED, "'expected': 'failure', " TRAPS ", 'cause': 'CUDA_ERROR_ASSERT'"},
     CHANGE_SOURCE, CONSEQUENCE_CHANGED_RESULT, false},
    {"edited-comment-and-silence", {"", "'expected': 'failure', " TRAPS}, {EDITED, "'expected': 'failure', 'outcome': 'failure'"},
     CHANGE_SOURCE, CONSEQUENCE_WRONG_RESULT, false},
    {"edited-comment-and-assembler", {"", "'sha256': {'ptx': 'ptx'}"}, {EDITED, "'sha256': {'ptx': 'ptx', 'code': 'other', 'buffers': 'other'}"},
     CHANGE_SOURCE, CONSEQUENCE_CHANGED_RESULT, false},
    {"edited-comment-and-input", {}, {EDITED, "'command': 'buffer:4,load=<suite>/data', " OTHER_BUFFERS}, CHANGE_SOURCE, CONSEQUENCE_CHANGED_RESULT, false},
    {"edited-generated-input", {}, {EDITED, "'command': 'buffer:4,load=<scratch>/data', " OTHER_BUFFERS}, CHANGE_SOURCE, CONSEQUENCE_EDIT, false},
    {"library-and-regression", {}, {CODE(FAIL), "'sha256': {'code': 'other'}, " DEADLOCKS},
     CHANGE_REGRESSION, CONSEQUENCE_NEW_FAILURE, true},
    {"library-and-buffers", {}, {"", "'sha256': {'code': 'other', 'buffers': 'other'}"}, CHANGE_SOURCE, CONSEQUENCE_CHANGED_RESULT, true},

    {"xpass", {CODE(XFAIL), WRONG}, {CODE(XPASS), ""}, CHANGE_FIX, CONSEQUENCE_FIX, false},
    {"fix-with-new-bound", {CODE(XFAIL), WRONG}, {EDITED, ""}, CHANGE_FIX, CONSEQUENCE_FIX, false},
    {"fix-changes-output", {CODE(XFAIL), WRONG}, {"", "'output': 'done'"}, CHANGE_FIX, CONSEQUENCE_FIX, false},
    {"expectation-relaxed", {CODE(FAIL), WRONG}, {EDITED, "'outcome': 'failure'"}, CHANGE_SOURCE, CONSEQUENCE_EDIT, false},
    {"failure-skipped", {CODE(XFAIL), WRONG}, {CODE(NOT_RUN), SKIPPED}, CHANGE_STOPPED, CONSEQUENCE_LOST_COVERAGE, false},
    {"failure-beyond-bound", {CODE(XFAIL), WRONG}, {CODE(FAIL), WRONG}, CHANGE_OUTCOME, CONSEQUENCE_EXPECTATION, false},
    {"fails-at-unreached-launch", {CODE(UNRESOLVED), "'id': 'b.cu'"}, {CODE(FAIL), WRONG}, CHANGE_STOPPED, CONSEQUENCE_WRONG_RESULT, false},
    {"xfail-times-out", {CODE(XFAIL), WRONG}, {CODE(TIMEOUT), WRONG}, CHANGE_OUTCOME, CONSEQUENCE_WRONG_RESULT, false},

    {"removed", {}, {ABSENT, ""}, CHANGE_REMOVED, CONSEQUENCE_LOST_COVERAGE, false},
    {"unsupported", {}, {CODE(UNRESOLVED), PTX_TOO_NEW}, CHANGE_STOPPED, CONSEQUENCE_LOST_COVERAGE, false},
    {"supported-again", {CODE(UNRESOLVED), PTX_TOO_NEW}, {}, CHANGE_STARTED, CONSEQUENCE_NEW_COVERAGE, false},
    {"unsupported-and-failing", {}, {CODE(FAIL), SKIPPED ", 'cause': 'CUDA_ERROR_UNSUPPORTED_PTX_VERSION'"},
     CHANGE_REGRESSION, CONSEQUENCE_NEW_FAILURE, false},
    {"load-error", {}, {CODE(UNRESOLVED), PTX_TOO_NEW ", 'error': 'CUDA_ERROR_INVALID_IMAGE'"},
     CHANGE_REGRESSION, CONSEQUENCE_NEW_FAILURE, false},

    {"buffers", {}, {"", OTHER_BUFFERS}, CHANGE_OUTPUT, CONSEQUENCE_CHANGED_RESULT, false},
    {"buffers-of-control", {"", "'outcome': 'failure'"}, {"", "'outcome': 'failure', " OTHER_BUFFERS},
     CHANGE_OUTPUT, CONSEQUENCE_CHANGED_RESULT, false},
    {"buffers-of-undefined", {"", UNDEFINED}, {"", UNDEFINED ", " OTHER_BUFFERS}, CHANGE_NONE, CONSEQUENCE_NONE, false},
    {"addresses", {"", MASKED("a", "data")}, {"", MASKED("b", "data")}, CHANGE_NONE, CONSEQUENCE_NONE, false},
    {"data-beside-addresses", {"", MASKED("a", "data")}, {"", MASKED("b", "other")}, CHANGE_OUTPUT, CONSEQUENCE_CHANGED_RESULT, false},
    {"address-lost", {"", MASKED("a", "data")}, {}, CHANGE_OUTPUT, CONSEQUENCE_CHANGED_RESULT, false},
    {"addresses-since-version-2", {}, {"", "'digest_version': 2, " MASKED("b", "data")}, CHANGE_NONE, CONSEQUENCE_NONE, false},
    {"tensor-map-in-version-1", {}, {"'name': 's :: tensormap.cu'", OTHER_BUFFERS}, CHANGE_NONE, CONSEQUENCE_NONE, false},
    {"tensor-map-without-address", {"", "'digest_version': 2"}, {"'name': 's :: tensormap.cu'", "'digest_version': 2, " OTHER_BUFFERS},
     CHANGE_OUTPUT, CONSEQUENCE_CHANGED_RESULT, false},
    {"buffers-across-versions", {}, {"", "'digest_version': 2, " OTHER_BUFFERS}, CHANGE_OUTPUT, CONSEQUENCE_CHANGED_RESULT, false},

    {"printed-line", {}, {"", "'output': 'seven'"}, CHANGE_OUTPUT, CONSEQUENCE_CHANGED_RESULT, false},
    {"observation", {}, {"", "'output': 'observed: lane 7'"}, CHANGE_OUTPUT, CONSEQUENCE_UNSPECIFIED, false},
    {"histogram", {}, {"", "'output': 'histogram: stale = 7'"}, CHANGE_NONE, CONSEQUENCE_NONE, false},
    {"warning", {}, {"", "'messages': 'a.cu(1): warning: old'"}, CHANGE_CODE, CONSEQUENCE_CODE, false},
    {"directory-in-warning", {"", "'messages': '<suite>/x/a.cu(1): warning'"}, {"", "'messages': 'a.cu(1): warning'"},
     CHANGE_NONE, CONSEQUENCE_NONE, false},
    {"assert-text", {}, {"", "'messages': 'Assertion x failed'"}, CHANGE_OUTPUT, CONSEQUENCE_DIAGNOSTIC, false},
};
// clang-format on

static json_t *parse_with_members(const char *base, const char *members) {
  g_autofree char *base_text = g_strdelimit(g_strdup(base), "'", '"');
  g_autofree char *patch_text =
      g_strdelimit(g_strconcat("{", members ? members : "", "}", nullptr), "'", '"');
  json_t *object = json_loads(base_text, 0, nullptr);
  g_autoptr(json_t) patch = json_loads(patch_text, 0, nullptr);
  g_assert_cmpint(json_object_update_recursive(object, patch), ==, 0);
  return object;
}

static json_t *create_test(Side side) {
  if (g_strcmp0(side.test, ABSENT) == 0)
    return nullptr;
  json_t *test = parse_with_members(base_test, side.test);
  json_object_set_new(test, "launches",
                      json_pack("[o]", parse_with_members(base_launch, side.launch)));
  return test;
}

static void test_case(const void *data) {
  const Case *expected = data;
  const ChangeContext context = {.same_backend = true,
                                 .same_device_library = !expected->library_differs,
                                 .timing_dependent_rules = (const char *[]){nullptr}};
  g_autoptr(json_t) before = create_test(expected->before), after = create_test(expected->after);
  g_auto(Change) change = compare_tests(before, after, &context);
  g_assert_cmpint(change.kind, ==, expected->kind);
  g_assert_cmpint(change.consequence, ==, expected->consequence);
  g_assert_true(!is_blocking(change.consequence) || *change.cause);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_set_nonfatal_assertions();
  for (const Case *entry = cases; entry < cases + G_N_ELEMENTS(cases); entry++) {
    g_autofree char *path = g_strconcat("/change/", entry->name, nullptr);
    g_test_add_data_func(path, entry, test_case);
  }
  return g_test_run();
}
