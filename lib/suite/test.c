#include "suite/test.h"

#include "base/files.h"
#include "suite/background.h"
#include "suite/check_lines.h"
#include "suite/expression.h"
#include "suite/lint.h"
#include "suite/substitution.h"

// The name of a home directory is the user's, which records must not contain.
static char *get_suite_name(const char *root) {
  static char *home_directory;
  if (g_once_init_enter(&home_directory)) {
    char *resolved = resolve_path(g_get_home_dir());
    g_once_init_leave(&home_directory, resolved ? resolved : g_strdup(""));
  }
  return strcmp(root, home_directory) == 0 ? g_strdup("home") : g_path_get_basename(root);
}

Test *test_new(const char *root, const char *path) {
  Test *test = g_new0(Test, 1);
  test->path = g_strdup(path);
  test->root = g_strdup(root);
  test->relative = test->path + strlen(root) + (path[strlen(root)] == '/');
  g_autofree char *suite = get_suite_name(root);
  test->name = g_strconcat(suite, " :: ", test->relative, nullptr);
  test->directives = g_ptr_array_new();
  test->usage = g_new0(FeatureUsage, 1);
  return test;
}

void test_free(void *data) {
  Test *test = data;
  g_free(test->path);
  g_free(test->root);
  g_free(test->name);
  g_free(test->summary);
  g_free(test->text);
  g_free(test->digest);
  g_ptr_array_unref(test->directives);
  g_free(test->problem);
  g_free(test->usage);
  g_free(test);
}

// The opening comment up to its first full stop, blank line or directive.
static char *first_sentence(const char *text, unsigned first_directive_line) {
  GString *sentence = g_string_new(nullptr);
  for (unsigned line = 1; line < first_directive_line; line++) {
    size_t length = strcspn(text, "\n"), margin = strspn(text, "/# \t");
    g_autofree char *words = g_strchomp(g_strndup(text + margin, length - margin));
    bool is_comment = memchr(text, '/', margin) || memchr(text, '#', margin);
    if (sentence->len && (!is_comment || !*words))
      break;
    if (is_comment)
      g_string_append_printf(sentence, "%s%s", sentence->len ? " " : "", words);
    text += length + 1;
  }
  const char *stop = strstr(sentence->str, ". ");
  if (stop)
    g_string_truncate(sentence, (size_t)(stop + 1 - sentence->str));
  return g_string_free(sentence, false);
}

static bool lint_commands(const Test *test, const char *text, const GPtrArray *directives,
                          GError **error) {
  g_autoptr(GPtrArray) commands = list_possible_commands(directives);
  return !commands || (lint_background_commands(test->path, commands, error) &&
                       lint_check_lines(test->path, text, commands, error));
}

void test_load(Test *test, const Features *features, const GPtrArray *rules) {
  g_autoptr(GError) error = nullptr;
  const char *text = test->text = read_text_file(test->path, &error);
  if (!text) {
    test->problem = g_strdup(error->message);
    return;
  }
  test->digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
  g_autofree char *active_text = g_strndup(text, find_end_directive(text));
  g_autoptr(GPtrArray) directives = nullptr;
  // A misspelt keyword is the better explanation of a missing RUN line, so it is looked for first.
  if (lint_keywords(test->path, active_text, &error))
    directives = directives_parse(test->path, active_text, &error);
  if (!directives || !lint_directives(test->path, directives, features, rules, &error) ||
      !lint_commands(test, active_text, directives, &error)) {
    test->problem = g_strdup(error->message);
    return;
  }
  test->summary = first_sentence(text, ((const Directive *)directives->pdata[0])->line);
  g_ptr_array_unref(test->directives);
  test->directives = g_steal_pointer(&directives);
}

GPtrArray *test_items(const Test *test, Keyword keyword) {
  GPtrArray *items = g_ptr_array_new();
  for (unsigned i = 0; i < test->directives->len; i++) {
    const Directive *directive = test->directives->pdata[i];
    if (directive->keyword == keyword)
      g_ptr_array_add(items, directive->text);
  }
  return items;
}

char *test_unsupported_reason(const Test *test, const Features *features) {
  for (unsigned i = 0; i < test->directives->len; i++) {
    const Directive *directive = test->directives->pdata[i];
    if (directive->keyword == KEYWORD_REQUIRES && !expression_holds(directive->text, features))
      return g_strconcat("requires ", directive->text, nullptr);
    if (directive->keyword == KEYWORD_UNSUPPORTED && expression_holds(directive->text, features))
      return g_strconcat("unsupported with ", directive->text, nullptr);
  }
  return nullptr;
}

const char *test_find_expected_failure(const Test *test, const Features *features) {
  g_autoptr(GPtrArray) conditions = test_items(test, KEYWORD_XFAIL);
  for (unsigned i = 0; i < conditions->len; i++)
    if (strcmp(conditions->pdata[i], "*") == 0 || expression_holds(conditions->pdata[i], features))
      return conditions->pdata[i];
  return nullptr;
}

bool test_expects_failure(const Test *test, const Features *features) {
  return test_find_expected_failure(test, features) != nullptr;
}

static bool uses_feature(const Test *test, const char *name) {
  FeatureSet bit = find_feature_bit(name);
  if (!bit || test->problem)
    return false;
  if (!test->usage->is_known) {
    g_autoptr(GPtrArray) commands = test_items(test, KEYWORD_RUN);
    g_ptr_array_extend_and_steal(commands, test_items(test, KEYWORD_DEFINE));
    g_ptr_array_extend_and_steal(commands, test_items(test, KEYWORD_REDEFINE));
    g_autoptr(GPtrArray) expanded = list_possible_commands(test->directives);
    test->usage->features =
        find_used_features(test->path, test->text, commands, expanded, test->usage->capability);
    test->usage->is_known = true;
  }
  return test->usage->features & bit;
}

bool test_has_feature(const Test *test, const char *name) {
  g_autofree char *directory = g_path_get_dirname(test->relative);
  g_auto(GStrv) directories = g_strsplit(directory, "/", -1);
  g_autoptr(GPtrArray) required = test_items(test, KEYWORD_REQUIRES);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < required->len; i++)
    expression_check(required->pdata[i], names, nullptr);
  return g_strv_contains((const char *const *)directories, name) ||
         g_ptr_array_find_with_equal_func(names, name, g_str_equal, nullptr) ||
         uses_feature(test, name);
}

bool test_has_rule(const Test *test, const char *pattern) {
  g_autoptr(GPtrArray) ids = test_items(test, KEYWORD_RULE);
  for (unsigned i = 0; i < ids->len; i++)
    if (g_pattern_match_simple(pattern, ids->pdata[i]))
      return true;
  return false;
}
