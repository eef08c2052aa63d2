// A test whose RUN or CHECK lines would be dropped does not load, and ordinary comments do.
#include "suite/test.h"

#include <glib/gstdio.h>

// The problem after the file's name, or "" if the test loads.
static char *load_problem(const char *name, const char *text) {
  g_autofree char *directory = g_dir_make_tmp("lint-XXXXXX", nullptr);
  g_autofree char *path = g_build_filename(directory, name, nullptr);
  g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
  g_autoptr(Features) features = features_new();
  g_autoptr(GPtrArray) rules = g_ptr_array_new();
  Test *test = test_new(directory, path);
  test_load(test, features, rules);
  char *problem = g_strdup(test->problem ? test->problem + strlen(path) : "");
  test_free(test);
  g_unlink(path);
  g_rmdir(directory);
  return problem;
}

static void assert_problem(const char *name, const char *text, const char *expected_start) {
  g_autofree char *problem = load_problem(name, text);
  g_autofree char *start = *expected_start ? g_strndup(problem, strlen(expected_start)) : nullptr;
  if (strcmp(start ? start : problem, expected_start) != 0)
    g_test_fail_printf("expected '%s', got '%s' for:\n%s", expected_start, problem, text);
}

#define CHECKED "// RUN: a | FileCheck %s\n// CHECK: x\n"

static void test_dropped_lines_are_rejected() {
  static const char *const cases[][2] = {
      {"// RUN: a\n// CHECK: x", ":2: 'CHECK:' would be ignored"},
      {"\xEF\xBB\xBF// CHECK: x\r\n// RUN: a\r\n", ":1: 'CHECK:' would be ignored"},
      {"// RUN: a\nint x; // CHECK-NOT: x", ":2: 'CHECK-NOT:' would be ignored"},
      {"// RUN: a\n/* SASS-NEXT: x */", ":2: 'SASS-NEXT:' would be ignored"},
      {"// RUN: a\n// CHECK{LITERAL}: x", ":2: 'CHECK:' would be ignored"},
      {"// RUN: a # | FileCheck %s\n// CHECK: x", ":2: 'CHECK:' would be ignored"},
      {"// RUN: a | FileCheck %S/Inputs/other\n// CHECK: x", ":2: 'CHECK:' would be ignored"},
      {"// DEFINE: %{f} = FileCheck %s\n// RUN: a\n// CHECK: x", ":3: 'CHECK:' would be ignored"},
      {"// RUN: FileCheck %s --check-prefix=A\n// A: x\n// CHECK: x", ":3: 'CHECK:' would be"},
      {CHECKED "// OTHER: y", ":3: 'OTHER:' would be ignored"},
      {CHECKED "// CHECK-SM80: y", ":3: 'CHECK-SM80:' would be ignored"},
      {CHECKED "// CHECK-NXET: y", ":3: 'CHECK-NXET:' would be ignored"},
      {CHECKED "// CHECK-next: y", ":3: 'CHECK-next:' would be ignored"},
      {CHECKED "// CHEKC: y", ":3: 'CHEKC:' would be ignored"},
      {CHECKED "// check: y", ":3: 'check:' would be ignored"},
      {CHECKED "// CHECK : y", ":3: 'CHECK' would be ignored"},
      {CHECKED "// CHECK-NEXT y", ":3: 'CHECK-NEXT' would be ignored"},
      {"// RUN: a\n// run: b", ":2: 'run:' would be ignored"},
      {"// RUN: a\nint x; // RUN : b", ":2: 'RUN :' would be ignored"},
      {"// RUN: a\n// RUN\xC2\xA0: b", ":2: 'RUN :' would be ignored"},
      {"// RUN: a\n// RUN\xEF\xBC\x9A b", ":2: 'RUN' would be ignored"},
      {"// RUN: a\n// RUN %launch %s", ":2: 'RUN' would be ignored"},
      {"// RUN: a\n// RUN; false", ":2: 'RUN' would be ignored"},
      {"// RUN: a\n// RNU: b", ":2: 'RNU:' would be ignored"},
      {"// RUN: a\n// REQUIRE: gpu", ":2: 'REQUIRE:' would be ignored"},
      {"// RUN: a\n// XFAIL gpu", ":2: 'XFAIL' would be ignored"},
      {"// RUN: a // RUN: b", ":1: RUN: a second 'RUN:' on the line"},
      {"// RUN: echo 'a' // RUN: b", ":1: RUN: a second 'RUN:' on the line"},
      {"// RUN: a \\\r\n//   | b\r\n// RUN: c", ":2: the line would be ignored"},
      {"// RUN: a \\\n//   --block 64\n// RUN: c", ":2: the line would be ignored"},
      {"// RUN: a\n//\u00A0CHECK: x", ":2: 'CHECK:' would be ignored"},
      {"// RUN: a\n//\u00A0Run: b", ":2: 'Run:' would be ignored"},
      {"// RUN: a\n/*\n  CHECK: x\n*/", ":3: 'CHECK:' would be ignored"},
      {"// RUN: FileCheck %s --check-prefix=sm80\n// sm90: x", ":2: 'sm90:' would be ignored"},
      {"// RUN: FileCheck %s --check-prefix=SM90\n// SM90a: x", ":2: 'SM90a:' would be ignored"},
      {CHECKED "// hopper-NEXT: y", ":3: 'hopper-NEXT:' would be ignored"},
      {"// RUN: FileCheck %S/c.txt < %t\n// CHECK: x", ":2: 'CHECK:' would be ignored"},
      {"// RUN: FileCheck --input-file %t %S/c.txt\n// CHECK: x", ":2: 'CHECK:' would be ignored"},
      {"// RUN: %launch %s &\n// RUN: a -D M=wait",
       ":1: RUN: the status of a command that ends in '&'"},
      {"// RUN: sh -c '%launch %s' &", ":1: RUN: the status of"},
      {CHECKED "// RUN: a | \"FileCheck\" %s &", ":3: RUN: the status of"},
      {"// RUN: %launch %s & sleep 1", ":1: RUN: the status of"},
      {"// RUN: %launch %s &\n// RUN: %launch %s -D B & wait $!", ":1: RUN: the status of"},
      {"// DEFINE: %{l} = %launch %s\n// RUN: %{l} & echo '; wait'", ":2: RUN: the status of"},
      {"// RUN: echo x FileCheck %s\n// CHECK: x", ":2: 'CHECK:' would be ignored"},
      {"// RUN: echo\r// RUN: b\n", ":1: RUN: a line ends in CR alone"},
      {"// RUN:\n// RUN: # a", ": every 'RUN:' line is empty"},
      {"// RUN: a\n// RUN: b \\\n// END.\n// RUN: c", ":2: RUN: ends in '\\'"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_problem("t.cu", cases[i][0], cases[i][1]);
  assert_problem("t.test", "RUN: a\nCHECK: x", ":2: 'CHECK:' would be ignored");
  assert_problem("t.test", "RUN: a\nrun: b", ":2: 'run:' would be ignored");
  assert_problem("t.test", "RUN: a\n#run: b", ":2: 'run:' would be ignored");
}

static void test_ordinary_text_is_accepted() {
  static const char *const cases[] = {
      "// RUN: a\nCHECK_EQ(a, b); // CHECK_TRUE(c);\nrun: CHECK: ;\n// PTX: the ISA\n#define RUN 1",
      CHECKED "// NOTE: a\n// TODO: b\n// Note: c\n// COM: CHECK-NOPE: d\n// CHECK lines follow",
      CHECKED "// RUN lines come first.\n// Check that it works.",
      CHECKED "// Run it twice: x\n// CCCL::name",
      CHECKED "// CHECK-COUNT-12: y\n// CHECK-DAG{LITERAL}: z",
      "// RUN: a\n// END.\n// RUN: a | FileCheck %s\n// CHECK: x\n// run: b",
      "// RUN: a 2>&1 | FileCheck -DX='a|b' -check-prefixes=A,B-C %s\n// A: x\n// B-C-NEXT: y",
      "// RUN: a | FileCheck %s %if false %{ --check-prefix FUN %}\n// CHECK: x\n// FUN: y",
      "// DEFINE: %{f} = FileCheck %s\n// RUN: a | %{f} \\\n// RUN: --check-prefix=AB\n// AB: x",
      "// RUN: for p in AB; do FileCheck %s --check-prefix=$p; done\n// AB: x",
      "// RUN: a \\\n// The rest:\n// RUN: b",
      "// RUN: echo 'a // RUN: b'",
      "// RUN: ls %S/*\nputs(\"/*\"); /* a\n*/\nCHECK: ;",
      "// RUN: %launch %s &\n// RUN: wait $!",
      CHECKED "// RUN: %launch %s & a | FileCheck %s & wait",
      "// RUN: %launch %s & a=$!; %launch %s -D B & wait $! && wait $a",
      "// RUN: %launch %s -D 'A=a&b' -D B=$((1 & 3)) -D C=a\\&b 2>&1 &>%t |& cat && a # &",
      "// RUN: %launch %s\n// RUN: server &",
      CHECKED "// RUN: echo x | FileCheck %s --check-prefix=AB\n// AB: x",
      "// RUN: a | FileCheck --implicit-check-not={{b\\|c}} %s\n// CHECK: x",
      "// RUN: FileCheck<%t %s\n// CHECK: x",
      "// RUN: a | \"FileCheck\" %s\n// CHECK: x",
      "// RUN: a | FileCheck %s --comment-prefixes=RUN,REM\n// CHECK: x\n// REM: y",
      CHECKED "puts(\"// OK: done\");\nx = a ? b\n  * N1: N2;",
      "// RUN: a\n// CHECKSUM: 1",
      "// RUN: FileCheck < %t %s\n// CHECK: x",
      "// RUN: sh %S/Inputs/check.sh %s\n// CHECK: x",
      "// RUN: sed s/a/b/ %s >%t\n// RUN: a | FileCheck-22 %t\n// CHECK: x",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_problem("t.cu", cases[i], "");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/lint/dropped", test_dropped_lines_are_rejected);
  g_test_add_func("/lint/ordinary", test_ordinary_text_is_accepted);
  return g_test_run();
}
