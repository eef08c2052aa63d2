#include "suite/directives.h"

#include "base/error.h"
#include "base/shell.h"
#include "suite/expression.h"
#include "suite/patterns.h"

enum { MAX_RETRIES = 100 };

const char *const directive_keywords[KEYWORD_COUNT] = {
    "RUN:",   "DEFINE:", "REDEFINE:",      "REQUIRES:", "UNSUPPORTED:",
    "XFAIL:", "RULE:",   "ALLOW_RETRIES:", "END."};

typedef struct {
  const char *path;
  GPtrArray *directives;
  Directive unfinished[KEYWORD_COUNT]; // those with a line number wait for their next line
  GString *joined[KEYWORD_COUNT];      // their texts so far
  bool has_retries;
  bool added_hash; // the last RUN line has a '#'
} Reader;

bool prefix_directive_error(const char *path, const Directive *directive, GError **error) {
  g_prefix_error(error, "%s:%u: %s ", path, directive->line,
                 directive_keywords[directive->keyword]);
  return false;
}

static void directive_free(void *data) {
  g_free(((Directive *)data)->text);
  g_free(data);
}

GPtrArray *directives_new(void) {
  return g_ptr_array_new_with_free_func(directive_free);
}

void directives_add(GPtrArray *directives, const Directive *origin, char *text) {
  Directive *directive = g_memdup2(origin, sizeof *origin);
  directive->text = text;
  g_ptr_array_add(directives, directive);
}

static bool add_list(Reader *reader, const Directive *list, GError **error) {
  Keyword keyword = list->keyword;
  g_auto(GStrv) items = g_strsplit(list->text, ",", -1);
  for (char **item = items; *item; item++) {
    if (!*g_strstrip(*item))
      continue;
    bool is_expression =
        keyword != KEYWORD_RULE && !(keyword == KEYWORD_XFAIL && strcmp(*item, "*") == 0);
    if (is_expression && !expression_check(*item, nullptr, error))
      return false;
    directives_add(reader->directives, list, g_strdup(*item));
  }
  return true;
}

static bool finish(Reader *reader, const Directive *directive, GError **error) {
  const char *text = directive->text;
  switch (directive->keyword) {
  case KEYWORD_RUN:
    break;
  case KEYWORD_DEFINE:
  case KEYWORD_REDEFINE:
    if (!g_regex_match_simple("^%\\{[_a-zA-Z][-_:0-9a-zA-Z]*\\}\\s*=", text, G_REGEX_RAW, 0))
      return fail(error, "expected '%%{name} = value'");
    break;
  case KEYWORD_ALLOW_RETRIES:
    if (reader->has_retries ||
        !g_ascii_string_to_unsigned(text, 10, 0, MAX_RETRIES, nullptr, nullptr))
      return fail(error, "expected once, with a number from 0 to %d", MAX_RETRIES);
    reader->has_retries = true;
    break;
  default:
    return add_list(reader, directive, error);
  }
  directives_add(reader->directives, directive, g_strdup(text));
  return true;
}

// Appends `text` with %(line), %(line+N) and %(line-N) replaced.
static void append_with_line_numbers(GString *joined, const char *text, unsigned line) {
  static const char opening[] = "%(line";
  for (const char *mark; (mark = strstr(text, opening));) {
    g_string_append_len(joined, text, mark - text);
    text = mark + strlen(opening);
    char *end = (char *)text;
    const char *sign = text + strspn(text, " ");
    long offset = 0;
    if ((*sign == '+' || *sign == '-') && g_ascii_isdigit(sign[1 + strspn(sign + 1, " ")]))
      offset = MIN(strtol(sign + 1, &end, 10), INT_MAX) * (*sign == '-' ? -1 : 1);
    if (*end == ')') {
      g_string_append_printf(joined, "%ld", line + offset);
      text = end + 1;
    } else {
      g_string_append(joined, opening);
    }
  }
  g_string_append(joined, text);
}

// Rejects an unfinished directive with a keyword before `end`, other than `except`.
static bool check_finished(const Reader *reader, Keyword end, Keyword except, GError **error) {
  for (Keyword keyword = 0; keyword < end; keyword++) {
    if (keyword != except && reader->unfinished[keyword].line) {
      fail(error, "ends in '\\', but no %s line goes on with it", directive_keywords[keyword]);
      return prefix_directive_error(reader->path, &reader->unfinished[keyword], error);
    }
  }
  return true;
}

static bool opens_comment(const char *command) {
  return command[shell_find_comment(command)] != '\0';
}

static bool read_directive(Reader *reader, Keyword keyword, unsigned line, char *text,
                           GError **error) {
  // Commands and definitions take effect in order, so one can't begin inside another.
  if (keyword <= KEYWORD_REDEFINE && !check_finished(reader, KEYWORD_REDEFINE + 1, keyword, error))
    return false;
  Directive *directive = &reader->unfinished[keyword];
  GString *joined = reader->joined[keyword];
  if (!directive->line) {
    *directive = (Directive){keyword, line, nullptr};
    g_string_truncate(joined, 0);
  }
  // Only after a '#' that the last line added, so that many continuations take linear time.
  if (keyword == KEYWORD_RUN && joined->len > 0 && reader->added_hash &&
      opens_comment(joined->str)) {
    fail(error, "its continuation on line %u would be part of a '#' comment", line);
    return prefix_directive_error(reader->path, directive, error);
  }
  // A definition's lines are joined by one space; a command's keep what they have.
  bool is_definition = keyword == KEYWORD_DEFINE || keyword == KEYWORD_REDEFINE;
  while (is_definition && joined->len && g_ascii_isspace(joined->str[joined->len - 1]))
    g_string_truncate(joined, joined->len - 1);
  g_string_append(joined, is_definition ? " " : "");
  reader->added_hash = keyword == KEYWORD_RUN ? strchr(text, '#') != nullptr : reader->added_hash;
  append_with_line_numbers(joined, is_definition ? g_strstrip(text) : g_strchomp(text), line);
  if (joined->len && joined->str[joined->len - 1] == '\\') {
    g_string_truncate(joined, joined->len - 1);
    return true;
  }
  directive->text = g_strstrip(joined->str);
  bool finished =
      finish(reader, directive, error) || prefix_directive_error(reader->path, directive, error);
  *directive = (Directive){0};
  return finished;
}

// The text after the line's first keyword, or NULL.
static const char *find_keyword(const char *line, Keyword *found) {
  const char *first = nullptr;
  for (Keyword keyword = 0; keyword < KEYWORD_END; keyword++) {
    const char *at = strstr(line, directive_keywords[keyword]);
    if (at && (!first || at < first)) {
      first = at;
      *found = keyword;
    }
  }
  return first ? first + strlen(directive_keywords[*found]) : nullptr;
}

bool line_has_directive(const char *line) {
  Keyword keyword = KEYWORD_COUNT;
  return find_keyword(line, &keyword) != nullptr;
}

size_t find_end_directive(const char *text) {
  const char *at = text;
  while ((at = strstr(at, directive_keywords[KEYWORD_END]))) {
    const char *start = at;
    while (start > text && start[-1] != '\n')
      start--;
    at += strcspn(at, "\n");
    g_autofree char *line = g_strndup(start, (size_t)(at - start));
    if (!line_has_directive(line) && matches_pattern(END_DIRECTIVE_PATTERN, line))
      return (size_t)(start - text);
  }
  return strlen(text);
}

static bool has_command(const GPtrArray *directives) {
  for (unsigned i = 0; i < directives->len; i++)
    if (((const Directive *)directives->pdata[i])->keyword == KEYWORD_RUN)
      return true;
  return false;
}

static bool read_lines(Reader *reader, char *rest, GError **error) {
  for (unsigned line = 1; rest; line++) {
    Keyword keyword = KEYWORD_COUNT;
    char *body = (char *)find_keyword(strsep(&rest, "\n"), &keyword);
    if (body && !read_directive(reader, keyword, line, body, error))
      return false;
  }
  return check_finished(reader, KEYWORD_COUNT, KEYWORD_COUNT, error) &&
         (has_command(reader->directives) ||
          fail(error, "%s: the test has no 'RUN:' line", reader->path));
}

GPtrArray *directives_parse(const char *path, const char *text, GError **error) {
  Reader reader = {.path = path, .directives = directives_new()};
  g_autofree char *copy = g_strndup(text, find_end_directive(text));
  for (Keyword keyword = 0; keyword < KEYWORD_COUNT; keyword++)
    reader.joined[keyword] = g_string_new(nullptr);
  if (!read_lines(&reader, copy, error))
    g_clear_pointer(&reader.directives, g_ptr_array_unref);
  for (Keyword keyword = 0; keyword < KEYWORD_COUNT; keyword++)
    g_string_free(reader.joined[keyword], true);
  return reader.directives;
}
