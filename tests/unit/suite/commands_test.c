// From the text of a test to its shell commands.
#include "suite/lint.h"
#include "suite/substitution.h"

// The commands as "LINE: TEXT;", or the error.
static char *commands_of(const char *path, const char *text) {
  static const Substitution substitutions[] = {{"%launch", "go --fast"}, {0}};
  g_autoptr(Features) features = features_new();
  g_autoptr(GError) error = nullptr;
  g_autoptr(GPtrArray) directives = directives_parse(path, text, &error);
  Test test = {.path = (char *)path, .directives = directives};
  g_autoptr(GPtrArray) commands =
      directives ? expand_commands(&test, features, substitutions, "/scratch", &error) : nullptr;
  if (!commands)
    return g_strdup(error->message);
  GString *all = g_string_new(nullptr);
  for (unsigned i = 0; i < commands->len; i++) {
    const Directive *command = commands->pdata[i];
    g_string_append_printf(all, "%u: %s;", command->line, command->text);
  }
  return g_string_free(all, false);
}

static void test_expansion(void) {
  static const char *const cases[][2] = {
      {"x\n// RUN: %launch %s -I%S >%t", "2: go --fast /d/t.cu -I/d >/scratch/t.cu.tmp;"},
      {"RUN: a \\  \ntext\nRUN: b\\\nRUN:c\nRUN: d", "1: a  bc;5: d;"},
      {"RUN: a \\\nREQUIRES: true\nRUN: b", "1: a  b;"},
      {"RUN: %%s %%%s %d %(line-1) %(lines)", "1: %s %/d/t.cu %d 0 %(lines);"},
      {"RUN: a%if true %{b%if false %{c%}%else%{d%}%} %else %{e%}f", "1: abdf;"},
      {"DEFINE: %{a} = %{b}=%s\nDEFINE: %{b}=1\nRUN: %{a}\nREDEFINE: %{b} = 2\nRUN: %{a} %{c}",
       "3: 1=/d/t.cu;5: 2=/d/t.cu %{c};"},
      {"RUN: a\nThe END. of a sentence\nRUN: b\nEND.\nRUN: c", "1: a;3: b;"},
      {"RUN: a\n# the BACKEND.\n# FRONT-END.\n# to the END.\n# BACKEND. RUN: b\nx; // END.\nRUN: c",
       "1: a;5: b;"},
      {"RUN: %basename_t %{s:basename} %{t:stem} a%{pathsep}b%{fs-sep} %{fs-src-root}",
       "1: t.cu t.cu t.cu a:b/ /;"},
      {"RUN: %/s %/S %/p %/t %/et %:s %:t %{S:real}",
       "1: /d/t.cu /d /d /scratch/t.cu.tmp /scratch/t.cu.tmp d/t.cu scratch/t.cu.tmp /d;"},
      {"RUN: %T %/T", "1: /scratch /scratch;"},
      {"RUN: a '%{readfile:%t}'", "1: a ''\"$(gpusem_read_file /scratch/t.cu.tmp)\"'';"},
      {"RUN: a # b \\\nRUN: c",
       "/d/t.cu:1: RUN: its continuation on line 2 would be part of a '#' comment"},
      {"RUN: a '# b' \\\nRUN: c", "1: a '# b'  c;"},
      {"RUN: a \\\nDEFINE: %{a} = 1",
       "/d/t.cu:1: RUN: ends in '\\', but no RUN: line goes on with it"},
      {"REDEFINE: %{a} = 1\nRUN: a", "/d/t.cu:1: REDEFINE: %{a} is not defined yet"},
      {"RUN: %if true %{ a %} %else b", "/d/t.cu:1: RUN: '%{' is missing after %else"},
      {"DEFINE: %{a} = %{a}%{a}%{a}%{a}%{a}\nRUN: %{a}",
       "/d/t.cu:2: RUN: the command grows past the limit of 1048576 bytes"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *commands = commands_of("/d/t.cu", cases[i][0]);
    g_assert_cmpstr(commands, ==, cases[i][1]);
  }
}

// Each line is within the limit for one command, and a branch that is not chosen leaves nothing.
static void test_a_small_file_cannot_expand_without_bound(void) {
  g_autofree char *word = g_strnfill(100000, 'x');
  g_autoptr(GString) text = g_string_new(nullptr);
  g_string_printf(text, "DEFINE: %%{a} = %s\n", word);
  for (int i = 0; i < 200; i++)
    g_string_append(text, "RUN: %if false %{ %{a} %}\n");
  g_autofree char *commands = commands_of("/t", text->str);
  g_assert_cmpstr(
      commands, ==,
      "/t:169: RUN: the test's definitions expand past the limit of 16777216 bytes in all");
}

static void test_paths_stay_text(void) {
  g_autofree char *commands = commands_of("/a b/%t.cu", "RUN: cat %s \"%S/x\"");
  g_assert_cmpstr(commands, ==, "1: cat '/a b/%t.cu' \"\"'/a b'\"/x\";");
}

static void test_any_text_gets_commands_or_a_located_error(void) {
  static const char *const pieces[] = {"\nRUN:",
                                       "\nRUN: ",
                                       "\nDEFINE: %{a}=",
                                       "\nREDEFINE: %{a}=",
                                       "\nXFAIL:",
                                       "\n// ",
                                       "END.",
                                       "\\",
                                       "%if ",
                                       "%{",
                                       "%}",
                                       "%else",
                                       "%{a}",
                                       "%%",
                                       "%(line",
                                       "%{readfile:",
                                       "#",
                                       "+9",
                                       ")",
                                       "(",
                                       "{{",
                                       "}}",
                                       "&&",
                                       "!",
                                       "true",
                                       ",",
                                       " ",
                                       "\xff"};
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  g_autoptr(Features) features = features_new();
  for (int round = 0; round < 20000; round++) {
    g_autoptr(GString) text = g_string_new("RUN: x");
    for (int length = g_rand_int_range(random, 1, 12); length > 0; length--)
      g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    g_autofree char *commands = commands_of("/t", text->str);
    g_assert_true(g_str_has_prefix(commands, "1: x") || g_str_has_prefix(commands, "/t:"));
    g_autoptr(GPtrArray) directives = directives_parse("/t", text->str, nullptr);
    g_autoptr(GError) error = nullptr;
    if (!lint_keywords("/t", text->str, &error) ||
        (directives && !lint_directives("/t", directives, features, nullptr, &error)))
      g_assert_true(g_str_has_prefix(error->message, "/t:"));
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/commands/expansion", test_expansion);
  g_test_add_func("/commands/bounded", test_a_small_file_cannot_expand_without_bound);
  g_test_add_func("/commands/paths", test_paths_stay_text);
  g_test_add_func("/commands/any-text", test_any_text_gets_commands_or_a_located_error);
  return g_test_run();
}
