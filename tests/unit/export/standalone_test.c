// The parts of an exported program: its data and its inlined headers.
#include "base/files.h"
#include "export/headers.h"
#include "export/standalone.h"

static void test_words(void) {
  const uint32_t words[] = {7, 7, 7, 0xffffffff, 0, 1, 2, 9, 5, 0x100, 0, 0};
  g_autofree char *text = standalone_encode_words((const uint8_t *)words, sizeof words);
  g_assert_cmpstr(text, ==, "7*3 ffffffff*4+1 9 5 100");
  g_autofree char *empty = standalone_encode_words((const uint8_t[]){0, 0, 0}, 3);
  g_assert_cmpstr(empty, ==, "");
}

static char *inline_files(const char *const files[][2], GError **error) {
  g_autofree char *directory = g_dir_make_tmp("gpusem-XXXXXX", nullptr);
  for (size_t i = 0; files[i][0]; i++) {
    g_autofree char *path = g_build_filename(directory, files[i][0], nullptr);
    g_assert_true(write_file(path, files[i][1], strlen(files[i][1]), nullptr));
  }
  g_autofree char *path = g_build_filename(directory, files[0][0], nullptr);
  g_autoptr(GPtrArray) no_directories = g_ptr_array_new();
  char *text = inline_headers(path, no_directories, nullptr, error);
  remove_tree(directory);
  return text;
}

static void test_headers(void) {
  const char *const files[][2] = {
      {"k.cu",
       "#include <list.h>\n#include \"guarded.h\"\n#include \"guarded.h\"\n#include \"list.h\"\n"
       "#if 0\n#include \"once.h\"\n#endif\n#include \"once.h\"\n#include \"once.h\"\n"},
      {"guarded.h", "// text\r\n#ifndef G\r\n#define G\r\n#include \"guarded.h\"\r\n#include "
                    "\"list.h\"\r\n#endif\r\n"},
      {"list.h", "X(1)"},
      {"once.h", "#pragma once\nint once;\n"},
      {}};
  g_autofree char *text = inline_files(files, nullptr);
  g_assert_true(g_regex_match_simple(
      "^#include <list.h>\n// text\n#ifndef G\n#define G\nX\\(1\\)\n#endif\nX\\(1\\)\n"
      "#if 0\n(#ifndef (\\w+)\n#define \\2\n\nint once;\n#endif\n)#endif\n\\1$",
      text, 0, 0));
}

#define NO_DIRECTIVES                                                                              \
  "/*\n#include \"a.h\"\n#pragma once\n*/\nauto text = R\"(\n#include \"a.h\"\n)\";\n"

static void test_comments_and_queries(void) {
  const char *const files[][2] = {
      {"k.cu", NO_DIRECTIVES
       "#if __has_include(\"a.h\") && __has_include(<b.h>)\n#include \"a.h\" /* a\nb */\n#endif\n"},
      {"a.h", "int a;\n"},
      {}};
  g_autofree char *text = inline_files(files, nullptr);
  g_assert_cmpstr(text, ==, NO_DIRECTIVES "#if  1  && __has_include(<b.h>)\nint a;\n#endif\n");
}

static void test_endless_inclusion(void) {
  g_autoptr(GError) error = nullptr;
  g_assert_null(
      inline_files((const char *const[][2]){{"k.cu", "#include \"k.cu\"\n"}, {}}, &error));
  g_assert_nonnull(strstr(error->message, "files deep"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/export/words", test_words);
  g_test_add_func("/export/headers", test_headers);
  g_test_add_func("/export/comments-and-queries", test_comments_and_queries);
  g_test_add_func("/export/endless-inclusion", test_endless_inclusion);
  return g_test_run();
}
