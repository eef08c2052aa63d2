#include "suite/check_lines.h"

#include "base/error.h"
#include "base/names.h"
#include "base/shell.h"
#include "suite/comments.h"
#include "suite/patterns.h"

#define SUFFIX "(?:-(?:NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\\d+))"

// Upper-case words that open an ordinary comment.
static const char *const prose_labels[] = {
    "ATTENTION", "AUTHOR", "BUG",     "CAUTION",   "COM",        "CUDA",   "DESCRIPTION", "EXAMPLE",
    "EXPECTED",  "FIXME",  "HACK",    "IMPORTANT", "INFO",       "ISA",    "ISSUE",       "LICENSE",
    "NB",        "NOLINT", "NOTE",    "PURPOSE",   "REF",        "SAFETY", "SEE",         "SUMMARY",
    "TBD",       "TODO",   "WARNING", "WHY",       "WORKAROUND", "XXX",    nullptr};

// How the test's commands run FileCheck on the test's own text.
typedef struct {
  GHashTable *prefixes;
  bool is_unknown; // a script or a shell variable decides
} CheckUsage;

static bool may_name_test_file(const char *path, const char *arguments) {
  // The first alternative skips the input, which is no file of checks.
  return matches_pattern("(?:[<>]|-input-file=?)\\s*\\S+(*SKIP)(*FAIL)|%[/:]?[st]|%\\{/?[st]:|[$`]",
                         arguments) ||
         strstr(arguments, strrchr(path, '/') + 1);
}

static void add_invocation(CheckUsage *usage, const char *arguments) {
  g_autoptr(GMatchInfo) match = nullptr;
  if (!matches_pattern("-check-prefix(?:es)?[= ]", arguments))
    g_hash_table_add(usage->prefixes, g_strdup("CHECK"));
  g_regex_match(get_pattern_regex("-(?:check|comment)-prefix(?:es)?[= ]\\s*(\\S+)"), arguments, 0,
                &match);
  for (; g_match_info_matches(match); g_match_info_next(match, nullptr)) {
    g_autofree char *list = g_match_info_fetch(match, 1);
    usage->is_unknown |= strpbrk(list, "$`%") != nullptr;
    g_auto(GStrv) prefixes = g_strsplit_set(list, ",'\")", -1);
    for (char **prefix = prefixes; *prefix; prefix++)
      g_hash_table_add(usage->prefixes, g_strdup(*prefix));
  }
}

static void add_command(CheckUsage *usage, const char *path, const char *text) {
  g_autofree char *command = g_strndup(text, shell_find_comment(text));
  // A script that is given the test file may run FileCheck on it.
  if (strstr(command, "%S/") || strstr(command, "%p/"))
    usage->is_unknown |= matches_pattern(
        "(?:^|[|;&])\\s*(?:(?:not|(?:ba)?sh|python[\\d.]*|perl)\\s+)*%[Sp]/[^|;&]*%s", command);
  g_autoptr(GMatchInfo) match = nullptr;
  g_regex_match(
      get_pattern_regex(
          "(?:^|[|;&])\\s*(?:echo|printf)\\s[^|;&`(]*(*SKIP)(*FAIL)|"
          "\\bFileCheck[-\\d]*['\"]?(?=[\\s<])((?:\\\\.|'[^']*'|\"[^\"]*\"|&(?!&)|[^|;&])*+)"),
      command, 0, &match);
  for (; g_match_info_matches(match); g_match_info_next(match, nullptr)) {
    g_autofree char *arguments = g_match_info_fetch(match, 1);
    if (may_name_test_file(path, arguments))
      add_invocation(usage, arguments);
  }
}

static bool has_used_prefix(const CheckUsage *usage, const char *word) {
  g_autofree char *prefix =
      g_regex_replace_literal(get_pattern_regex(SUFFIX "$"), word, -1, 0, "", 0, nullptr);
  return g_hash_table_contains(usage->prefixes, word) ||
         g_hash_table_contains(usage->prefixes, prefix);
}

// Such as "sm90" beside "sm80". A short word, or one with no digit, may well be prose.
static bool resembles_used_prefix(const CheckUsage *usage, const char *word) {
  g_autofree const char **prefixes =
      (const char **)g_hash_table_get_keys_as_array(usage->prefixes, nullptr);
  for (const char **prefix = prefixes; *prefix && strlen(word) > 2 && strpbrk(word, G_CSET_DIGITS);
       prefix++)
    if (is_one_edit_apart(word, *prefix))
      return true;
  return false;
}

// Whether a comment that opens with `word` and a colon was meant for FileCheck.
static bool is_check_word(const CheckUsage *usage, const char *word) {
  if (matches_pattern("^CHECK(?!SUM|POINT|LIST)|^(?i:check" SUFFIX "?)$|^[-\\w]+" SUFFIX "$",
                      word) ||
      resembles_used_prefix(usage, word))
    return true;
  g_autofree char *upper_case = g_ascii_strup(word, -1);
  if (has_used_prefix(usage, upper_case))
    return strchr(word, '-') || !g_ascii_isupper(word[0]) || g_ascii_isupper(word[1]);
  return g_hash_table_size(usage->prefixes) > 0 && word[1] && strcmp(word, upper_case) == 0 &&
         !g_strv_contains(prose_labels, word);
}

static bool check_comment(const Comment *found, const void *data, GError **error) {
  const CheckUsage *usage = data;
  const char *comment = found->text;
  size_t length = strspn(comment, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_");
  if (length == 0 || !g_ascii_isalpha(*comment))
    return true;
  g_autofree char *word = g_strndup(comment, length);
  const char *rest = comment + length;
  rest += g_str_has_prefix(rest, "{LITERAL}") ? strlen("{LITERAL}") : 0;
  if (*rest == ':')
    return rest[1] == ':' || has_used_prefix(usage, word) || !is_check_word(usage, word) ||
           fail(error,
                "'%s:' would be ignored, since no RUN line runs FileCheck on this file with such "
                "a prefix; add one, correct the spelling, or reword the comment",
                word);
  if (g_ascii_islower(word[1]) && !strchr(rest, ':'))
    return true;
  bool is_directive = matches_pattern("^\\s+:(?!:)", rest)
                          ? has_used_prefix(usage, word) || g_str_has_prefix(word, "CHECK")
                          : (strcmp(word, "CHECK") == 0 ||
                             (has_used_prefix(usage, word) && matches_pattern(SUFFIX "$", word))) &&
                                g_hash_table_size(usage->prefixes) > 0 &&
                                !matches_pattern("^\\s+(?:lines?|directives?|macros?)\\b", rest);
  return !is_directive ||
         fail(error, "'%s' would be ignored; put ':' right after it, or reword the comment", word);
}

bool lint_check_lines(const char *path, const char *text, const GPtrArray *commands,
                      GError **error) {
  g_autoptr(GHashTable) prefixes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  CheckUsage usage = {.prefixes = prefixes};
  for (unsigned i = 0; i < commands->len; i++)
    add_command(&usage, path, ((const Directive *)commands->pdata[i])->text);
  return usage.is_unknown || check_comments(path, text, check_comment, &usage, error);
}
