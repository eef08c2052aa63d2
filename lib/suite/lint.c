#include "suite/lint.h"

#include "base/error.h"
#include "base/names.h"
#include "base/shell.h"
#include "suite/comments.h"
#include "suite/directives.h"
#include "suite/expression.h"
#include "suite/patterns.h"
#include "suite/rules.h"

// `word` opens a comment, and `rest` follows it.
static bool is_meant_as(Keyword keyword, const char *word, const char *rest, const char *text) {
  g_autofree char *name =
      g_strndup(directive_keywords[keyword], strlen(directive_keywords[keyword]) - 1);
  bool is_keyword = g_ascii_strcasecmp(word, name) == 0;
  if (!is_keyword && !is_one_edit_apart(word, name))
    return false;
  // A full-width colon comes from input methods.
  bool has_colon = matches_pattern("^\\s*(?::(?!:)|\xEF\xBC\x9A)", rest);
  if (has_colon && is_keyword)
    return *rest != ':' || strcmp(word, name) != 0;
  if (strcmp(word, name) == 0)
    return keyword == KEYWORD_RUN
               ? matches_pattern("[%|]|^\\W*(?:true|false|not|test|echo|grep|diff|cmp)\\b", rest)
               : matches_pattern("^\\W+(?:\\S+\\s*$|%\\{|.*(?:&&|\\|\\|))", rest);
  if (*rest != ':' || !matches_pattern("^[-A-Z_]+$", word))
    return false;
  g_autofree char *as_prefix = g_strdup_printf("check-prefix\\S*[=, ]%s\\b", word);
  return !g_regex_match_simple(as_prefix, text, G_REGEX_RAW, 0);
}

static bool check_comment(const Comment *found, const void *text, GError **error) {
  const char *comment = found->text;
  if (found->follows_continuation && matches_pattern("^(?:[|<>%]|&&|2>|--?\\w)", comment))
    return fail(error,
                "the line would be ignored; a continuation needs its keyword, such as 'RUN:'");
  size_t length = strspn(comment, G_CSET_A_2_Z G_CSET_a_2_z "-_");
  g_autofree char *word = g_strndup(comment, length);
  const char *rest = comment + length;
  bool may_be_keyword = length > 1 && (g_ascii_isupper(word[1]) || strpbrk(rest, ":\xEF"));
  for (Keyword keyword = 0; may_be_keyword && keyword < KEYWORD_END; keyword++)
    if (is_meant_as(keyword, word, rest, text))
      return fail(error, "'%.*s' would be ignored; write '%s', or reword the comment",
                  (int)(length + (rest[strspn(rest, " \t")] == ':' ? strcspn(rest, ":") + 1 : 0)),
                  comment, directive_keywords[keyword]);
  return true;
}

bool lint_keywords(const char *path, const char *text, GError **error) {
  return check_comments(path, text, check_comment, text, error);
}

static bool check_conditions(const char *command, const Features *features, GError **error) {
  for (const char *at = command, *end; (at = strstr(at, "%if ")) && (end = strstr(at, "%{"));
       at = end) {
    const char *start = at + strlen("%if ");
    g_autofree char *condition = g_strndup(start, (size_t)(end - start));
    bool escaped = at > command && at[-1] == '%';
    if (!escaped && !expression_check_features(condition, features, error))
      return false;
  }
  return true;
}

static bool check_directive(const Directive *directive, const Features *features,
                            const GPtrArray *rules, GError **error) {
  if (strchr(directive->text, '\r'))
    return fail(error, "a line ends in CR alone, so the next has become part of it");
  switch (directive->keyword) {
  case KEYWORD_RUN:
    if (matches_pattern("(?:'[^']*+'|\"[^\"]*+\")(*SKIP)(*FAIL)|\\s(?://|#)\\s*RUN:",
                        directive->text))
      return fail(error, "a second 'RUN:' on the line would not run; give it a line of its own");
    [[fallthrough]];
  case KEYWORD_DEFINE:
  case KEYWORD_REDEFINE:
    return check_conditions(directive->text, features, error);
  case KEYWORD_REQUIRES:
  case KEYWORD_UNSUPPORTED:
  case KEYWORD_XFAIL:
    return strcmp(directive->text, "*") == 0 ||
           expression_check_features(directive->text, features, error);
  case KEYWORD_RULE:
    return rules_find(rules, directive->text, error) != nullptr;
  default:
    return true;
  }
}

bool lint_directives(const char *path, const GPtrArray *directives, const Features *features,
                     const GPtrArray *rules, GError **error) {
  bool has_command = false;
  for (unsigned i = 0; i < directives->len; i++) {
    const Directive *directive = directives->pdata[i];
    if (!check_directive(directive, features, rules, error))
      return prefix_directive_error(path, directive, error);
    has_command |= directive->keyword == KEYWORD_RUN && shell_find_comment(directive->text) > 0;
  }
  return has_command || fail(error, "%s: every 'RUN:' line is empty", path);
}
