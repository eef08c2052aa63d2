#include "export/headers.h"

#include "base/error.h"
#include "base/files.h"
#include "reduce/syntax.h"

constexpr unsigned MAX_INCLUDE_DEPTH = 200;

typedef struct {
  const GPtrArray *include_directories;
  GHashTable *file_names; // nullptr for no #line directives
  GString *text;
  GRegex *include_pattern, *query_pattern, *pragma_pattern, *guard_pattern;
  // The set of the guarded headers that need no further copy: those that are being inlined, and those
  // that were outside any #if.
  GHashTable *included;
  unsigned depth;
} Inliner;

static char *find_file(const char *directory, const char *name) {
  g_autofree char *path = g_canonicalize_filename(name, directory);
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? resolve_path(path) : nullptr;
}

// The header whose quote and name are the groups of `match`, or nullptr if there is none to inline.
static char *find_header(const Inliner *inliner, const GMatchInfo *match, const char *directory) {
  g_autofree char *quote = g_match_info_fetch(match, 1), *name = g_match_info_fetch(match, 2);
  char *path = *quote == '"' ? find_file(directory, name) : nullptr;
  for (unsigned i = 0; !path && i < inliner->include_directories->len; i++)
    path = find_file(inliner->include_directories->pdata[i], name);
  return path;
}

// The file whose text is being appended.
typedef struct {
  const Inliner *inliner;
  const char *directory;
} Includer;

static gboolean resolve_has_include(const GMatchInfo *match, GString *result, void *data) {
  const Includer *includer = data;
  g_autofree char *header = find_header(includer->inliner, match, includer->directory);
  g_autofree char *query = g_match_info_fetch(match, 0);
  g_string_append(result, header ? " 1 " : query);
  return false;
}

static void append_location(const Inliner *inliner, const char *path, unsigned line) {
  if (!inliner->file_names)
    return;
  g_autofree char *resolved = resolve_path(path);
  const char *name = resolved ? g_hash_table_lookup(inliner->file_names, resolved) : nullptr;
  g_autofree char *escaped = g_strescape(name ? name : strrchr(path, '/') + 1, nullptr);
  g_string_append_printf(inliner->text, "#line %u \"%s\"\n", line, escaped);
}

static bool is_pragma_once(const Inliner *inliner, const Lexeme *lexeme) {
  return lexeme->kind == LEXEME_LINE &&
         g_regex_match(inliner->pragma_pattern, lexeme->text, 0, nullptr);
}

static unsigned count_line_breaks(const char *text, size_t length) {
  unsigned count = 0;
  for (size_t i = 0; i < length; i++)
    count += text[i] == '\n';
  return count;
}

static bool append_file(Inliner *inliner, const char *path, bool is_conditional, GError **error);

// `outer_depth` is the number of #if groups that only guard the file against a second inclusion.
static bool append_lines(Inliner *inliner, const char *path, const Syntax *syntax,
                         bool is_conditional, int outer_depth, GError **error) {
  g_autofree char *directory = g_path_get_dirname(path);
  append_location(inliner, path, 1);
  int depth = 0;
  bool needs_location = false; // a #line inside a skipped group has no effect
  const char *rest = syntax->text;
  unsigned line = 1; // of `rest`
  for (unsigned i = 0; i < syntax->lexeme_count; i++) {
    const Lexeme *lexeme = &syntax->lexemes[i];
    if (lexeme->kind != LEXEME_LINE)
      continue;
    const char *comment = syntax->text + lexeme->end, *end = comment + strcspn(comment, "\n");
    g_string_append_len(inliner->text, rest, syntax->text + lexeme->start - rest);
    line += count_line_breaks(rest, (size_t)(end - rest)) + 1;
    rest = end + (*end == '\n');
    depth += syntax_is_directive(syntax, i, "if") - syntax_is_directive(syntax, i, "endif");
    g_autoptr(GMatchInfo) match = nullptr;
    g_autofree char *header = g_regex_match(inliner->include_pattern, lexeme->text, 0, &match)
                                  ? find_header(inliner, match, directory)
                                  : nullptr;
    if (header && !append_file(inliner, header, is_conditional || depth > outer_depth, error))
      return false;
    if (!header) {
      g_autofree char *directive =
          g_regex_replace_eval(inliner->query_pattern, lexeme->text, -1, 0, 0, resolve_has_include,
                               &(Includer){inliner, directory}, nullptr);
      g_string_append_printf(inliner->text, "%s%.*s\n",
                             is_pragma_once(inliner, lexeme) ? "" : directive, (int)(end - comment),
                             comment);
    }
    if (header || (needs_location && (syntax_is_directive(syntax, i, "el") ||
                                      syntax_is_directive(syntax, i, "endif")))) {
      append_location(inliner, path, line);
      needs_location = depth > 0;
    }
  }
  g_string_append_printf(inliner->text, "%s%s", rest,
                         *rest && !g_str_has_suffix(rest, "\n") ? "\n" : "");
  return true;
}

static bool append_file(Inliner *inliner, const char *path, bool is_conditional, GError **error) {
  if (g_hash_table_contains(inliner->included, path))
    return true;
  if (inliner->depth == MAX_INCLUDE_DEPTH || inliner->text->len > MAX_SOURCE_BYTES)
    return fail(error,
                "with its headers, the source is larger than %zu MiB or more than %u files deep",
                MAX_SOURCE_BYTES >> 20, MAX_INCLUDE_DEPTH);
  g_autofree char *content = read_text_file(path, error);
  if (!content)
    return false;
  g_autoptr(Syntax) syntax = syntax_parse(content, false);
  bool has_pragma = false;
  for (unsigned i = 0; i < syntax->lexeme_count; i++)
    has_pragma |= is_pragma_once(inliner, &syntax->lexemes[i]);
  bool has_guard = g_regex_match(inliner->guard_pattern, content, 0, nullptr);
  if (has_pragma || has_guard)
    g_hash_table_add(inliner->included, g_strdup(path));
  // An unconditional copy needs the guard too, if a conditional one is before it.
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, content, -1);
  g_autofree char *guard =
      g_strdup_printf("#ifndef HEADER_%.12s\n#define HEADER_%.12s\n", digest, digest);
  bool needs_guard = has_pragma && (is_conditional || strstr(inliner->text->str, guard));
  if (needs_guard)
    g_string_append(inliner->text, guard);
  inliner->depth++;
  bool appended = append_lines(inliner, path, syntax, is_conditional, has_guard, error);
  inliner->depth--;
  if (needs_guard)
    g_string_append(inliner->text, "#endif\n");
  if (is_conditional)
    g_hash_table_remove(inliner->included, path);
  return appended;
}

char *inline_headers(const char *path, const GPtrArray *include_directories, GHashTable *file_names,
                     GError **error) {
  g_autoptr(GRegex) include =
      g_regex_new("^\\s*#\\s*include\\s*([\"<])([^\">]+)", G_REGEX_RAW, 0, nullptr);
  g_autoptr(GRegex) query = g_regex_new(
      "\\b__has_include[ \\t]*\\([ \\t]*([\"<])([^\">]+)[\">][ \\t]*\\)", G_REGEX_RAW, 0, nullptr);
  g_autoptr(GRegex) pragma = g_regex_new("^#[ \\t]*pragma[ \\t]+once\\b", G_REGEX_RAW, 0, nullptr);
  g_autoptr(GRegex) guard = g_regex_new(
      "^(?>\\s+|//[^\\n]*|/\\*.*?\\*/)*+#\\s*ifndef\\s+(\\w+)\\s+#\\s*define\\s+\\1[ \\t]*\\n",
      G_REGEX_RAW | G_REGEX_DOTALL, 0, nullptr);
  g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  g_autoptr(GString) text = g_string_new(nullptr);
  g_autofree char *absolute = g_canonicalize_filename(path, nullptr);
  Inliner inliner = {
      include_directories, file_names, text, include, query, pragma, guard, included, 0};
  return append_file(&inliner, absolute, false, error) ? g_strdup(text->str) : nullptr;
}
