// The syntax of a file of known failures, and what its entries match.
#include "compare/known_failures.h"

#include <glib/gstdio.h>

static Features *create_features(void) {
  Features *features = features_new();
  features_add(features, "gpu", true);
  features_add(features, "model", false);
  features_add_version(features, "driver", "580.1");
  return features;
}

static KnownFailures *load_text(const char *text, GError **error) {
  g_autofree char *directory = g_dir_make_tmp(nullptr, nullptr);
  g_autofree char *path = g_build_filename(directory, "known.txt", nullptr);
  g_assert_true(g_file_set_contents(path, text, -1, nullptr));
  g_autoptr(Features) features = create_features();
  KnownFailures *known = known_failures_load(path, features, error);
  g_remove(path);
  g_rmdir(directory);
  return known;
}

static void test_matching(void) {
  static const struct {
    const char *text, *expected_reason;
  } cases[] = {
      {"tma/copy [1].cu # bug 7", "bug 7"},
      {"suite :: tma/* # see #7", "see #7"},
      {"suite::*.cu#bug", "bug"},
      {"*#1.cu # bug", nullptr},
      {"other :: tma/* # bug", nullptr},
      {"copy* # bug", nullptr},
      {"tma/* if gpu && driver-580 # bug", "bug"},
      {"tma/* IF(driver-595 || model) # bug", nullptr},
      {"tma/* if model # first\ntma/* if !model # second\n* # third", "second"},
      {"\xEF\xBB\xBF# comment\r\n\r\n \ttma/*\tif\tgpu\t#\tbug \r\n", "bug"},
      {"tma/*\u00A0if\u00A0gpu # bug", "bug"},
      {"", nullptr},
  };
  g_autoptr(Features) features = create_features();
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = nullptr;
    g_autoptr(KnownFailures) known = load_text(cases[i].text, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(known_failures_match(known, "suite :: tma/copy [1].cu", features), ==,
                    cases[i].expected_reason);
  }
}

static void test_errors(void) {
  static const char *const cases[][2] = {
      {"a.cu", "known.txt:1: the entry has no reason"},
      {"\na.cu # ", "known.txt:2: the entry has no reason"},
      {"if gpu # bug", "known.txt:1: the entry names no test"},
      {"a.cu if # bug", "known.txt:1: expected a feature"},
      {"a.cu if gpu && # bug", "known.txt:1: expected a feature"},
      {"a.cu if drivr-580 # bug", "known.txt:1: unknown feature 'drivr-580'"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = nullptr;
    g_assert_null(load_text(cases[i][0], &error));
    g_assert_nonnull(strstr(error->message, cases[i][1]));
  }
}

static void test_unused_entries(void) {
  g_autoptr(Features) features = create_features();
  g_autoptr(KnownFailures) known =
      load_text("a.cu # one\nb.cu # two\n*.cu # three\na.cu if model # four", nullptr);
  known_failures_match(known, "suite :: a.cu", features);
  g_auto(GStrv) unused = known_failures_list_unused(known);
  g_assert_cmpstrv(unused, ((const char *[]){"known.txt:2: b.cu", "known.txt:4: a.cu", nullptr}));
}

static void test_only_failures_become_expected(void) {
  static const ResultCode cases[][2] = {
      {CODE_FAIL, CODE_XFAIL},  {CODE_TIMEOUT, CODE_XFAIL}, {CODE_FLAKY, CODE_XFAIL},
      {CODE_XFAIL, CODE_XFAIL}, {CODE_PASS, CODE_PASS},     {CODE_XPASS, CODE_XPASS},
  };
  g_autoptr(Features) features = create_features();
  g_autoptr(KnownFailures) known = load_text("* # bug", nullptr);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    TestResult *result = test_result_new("suite :: a.cu");
    result->code = cases[i][0];
    known_failures_apply(known, result, features);
    g_assert_cmpint(result->code, ==, cases[i][1]);
    g_assert_cmpstr(json_text_at(json_object_get(result->details, "known_failure"), "code"), ==,
                    cases[i][0] == cases[i][1] ? "" : result_codes[cases[i][0]].name);
    test_result_free(result);
  }
}

static void test_machine_errors_stay(void) {
  g_autoptr(Features) features = create_features();
  g_autoptr(KnownFailures) known = load_text("* # bug", nullptr);
  TestResult *result = test_result_new("suite :: a.cu");
  result->code = CODE_UNRESOLVED;
  json_array_append_new(result->launches, json_pack("{s:s}", "at_fault", "machine"));
  known_failures_apply(known, result, features);
  g_assert_cmpint(result->code, ==, CODE_UNRESOLVED);
  test_result_free(result);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/known-failures/matching", test_matching);
  g_test_add_func("/known-failures/errors", test_errors);
  g_test_add_func("/known-failures/unused", test_unused_entries);
  g_test_add_func("/known-failures/apply", test_only_failures_become_expected);
  g_test_add_func("/known-failures/machine", test_machine_errors_stay);
  return g_test_run();
}
