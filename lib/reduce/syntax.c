#include "reduce/syntax.h"

constexpr unsigned MAX_DEPTH = 64; // a deeper block is one unit

static const char *skip_comment(const char *cursor) {
  if (cursor[0] == '/' && cursor[1] == '/')
    return cursor + strcspn(cursor, "\n");
  if (cursor[0] != '/' || cursor[1] != '*')
    return cursor;
  const char *close = strstr(cursor + 2, "*/");
  return close ? close + 2 : cursor + strlen(cursor);
}

static const char *skip_quoted(const char *cursor) {
  char quote = *cursor++;
  while (*cursor && *cursor != quote && *cursor != '\n')
    cursor += cursor[0] == '\\' && cursor[1] ? 2 : 1;
  return cursor + (*cursor == quote);
}

// `cursor` is at the quote of R"DELIMITER(...)DELIMITER".
static const char *skip_raw_string(const char *cursor) {
  constexpr size_t MAX_DELIMITER_LENGTH = 16;
  size_t length = strcspn(cursor + 1, "(\n");
  if (length > MAX_DELIMITER_LENGTH)
    return skip_quoted(cursor);
  g_autofree char *close = g_strdup_printf(")%.*s\"", (int)length, cursor + 1);
  const char *found = strstr(cursor, close);
  return found ? found + strlen(close) : cursor + strlen(cursor);
}

// Up to the end of the line and its continuations, or to a comment that ends the line.
static const char *skip_line(const char *cursor) {
  while (*cursor && *cursor != '\n' && !(cursor[0] == '/' && cursor[1] == '/')) {
    const char *next = *cursor == '"' ? skip_quoted(cursor) : skip_comment(cursor);
    cursor = next != cursor ? next : cursor + (cursor[0] == '\\' && cursor[1] ? 2 : 1);
  }
  return cursor;
}

static const char *skip_word(const char *cursor, bool is_ptx) {
  bool is_number = g_ascii_isdigit(*cursor);
  for (cursor++;; cursor++) {
    if (is_ptx && cursor[0] == ':' && cursor[1] == ':')
      cursor++;
    else if (!g_ascii_isalnum(*cursor) && *cursor != '_' && *cursor != '$' &&
             !(*cursor == '.' && (is_ptx || is_number)) && !(*cursor == '\'' && is_number))
      return cursor;
  }
}

static bool is_line_directive(const char *word, const char *end) {
  static const char *const names[] = {".version", ".target", ".address_size", ".file", ".loc"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (strlen(names[i]) == (size_t)(end - word) && g_str_has_prefix(word, names[i]))
      return true;
  return false;
}

static const char *scan_lexeme(const char *cursor, bool is_ptx, LexemeKind *kind) {
  *kind = LEXEME_LITERAL;
  if (*cursor == '#') {
    *kind = g_str_has_prefix(cursor, OPTION_LINE_PREFIX) ? LEXEME_OPTION : LEXEME_LINE;
    return *kind == LEXEME_OPTION ? cursor + strcspn(cursor, "\n") : skip_line(cursor);
  }
  if (*cursor == '"' || *cursor == '\'')
    return skip_quoted(cursor);
  if (cursor[0] == 'R' && cursor[1] == '"')
    return skip_raw_string(cursor + 1);
  if (g_ascii_isdigit(*cursor))
    return skip_word(cursor, is_ptx);
  if (!g_ascii_isalpha(*cursor) && !strchr(is_ptx ? "_$%." : "_$", *cursor)) {
    *kind = LEXEME_PUNCTUATION;
    return cursor + 1;
  }
  const char *end = skip_word(cursor, is_ptx);
  *kind = is_line_directive(cursor, end) ? LEXEME_LINE : LEXEME_NAME;
  return *kind == LEXEME_LINE ? skip_line(cursor) : end;
}

static void scan_lexemes(Syntax *syntax) {
  GArray *lexemes = g_array_new(false, false, sizeof(Lexeme));
  for (const char *cursor = syntax->text; *cursor;) {
    const char *end = g_ascii_isspace(*cursor) ? cursor + 1 : skip_comment(cursor);
    if (end == cursor) {
      Lexeme lexeme = {.start = (size_t)(cursor - syntax->text), .partner = lexemes->len};
      end = scan_lexeme(cursor, syntax->is_ptx, &lexeme.kind);
      lexeme.end = (size_t)(end - syntax->text);
      lexeme.text = g_string_chunk_insert_len(syntax->strings, cursor, end - cursor);
      g_array_append_val(lexemes, lexeme);
    }
    cursor = end;
  }
  syntax->lexeme_count = lexemes->len;
  syntax->lexemes = (void *)g_array_free(lexemes, false);
}

static void index_name(Syntax *syntax, unsigned index) {
  const char *name = syntax->lexemes[index].text;
  GArray *indices = g_hash_table_lookup(syntax->occurrences, name);
  if (!indices) {
    indices = g_array_new(false, false, sizeof(unsigned));
    g_hash_table_insert(syntax->occurrences, (char *)name, indices);
  }
  g_array_append_val(indices, index);
}

// Braces enclose statements, and not a vector or an initializer, if they are empty or hold a ';'.
static void index_lexemes(Syntax *syntax) {
  static const char opening[] = "([{", closing[] = ")]}";
  g_autoptr(GArray) stack = g_array_new(false, false, sizeof(unsigned));
  unsigned last_semicolon = 0;
  for (unsigned i = 0; i < syntax->lexeme_count; i++) {
    Lexeme *lexeme = &syntax->lexemes[i];
    if (lexeme->kind == LEXEME_NAME)
      index_name(syntax, i);
    if (lexeme->kind != LEXEME_PUNCTUATION)
      continue;
    last_semicolon = *lexeme->text == ';' ? i : last_semicolon;
    if (strchr(opening, *lexeme->text))
      g_array_append_val(stack, i);
    const char *closer = strchr(closing, *lexeme->text);
    unsigned open = stack->len ? g_array_index(stack, unsigned, stack->len - 1) : i;
    if (!closer || *syntax->lexemes[open].text != opening[closer - closing])
      continue;
    g_array_set_size(stack, stack->len - 1);
    lexeme->partner = open;
    syntax->lexemes[open].partner = i;
    syntax->lexemes[open].opens_block = *closer == '}' && (last_semicolon > open || open + 1 == i);
  }
}

// Whether the unit that starts at `first` goes on after the closing brace at `index`.
static bool continues_after_brace(const Syntax *syntax, unsigned first, unsigned index,
                                  bool has_initializer) {
  bool is_block = syntax->lexemes[syntax->lexemes[index].partner].opens_block;
  if (syntax->is_ptx)
    return has_initializer ||
           (!is_block && (syntax_is(syntax, index + 1, ";") || syntax_is(syntax, index + 1, ",") ||
                          syntax_is(syntax, index + 1, "|")));
  return has_initializer || !is_block || syntax_is(syntax, index + 1, ";") ||
         syntax_is(syntax, index + 1, "else") || syntax_is(syntax, first, "do");
}

static unsigned find_unit_end(const Syntax *syntax, unsigned first, unsigned end) {
  if (syntax->lexemes[first].kind == LEXEME_LINE)
    return first;
  if (syntax->is_ptx && first + 1 < end && syntax_is(syntax, first + 1, ":"))
    return first + 1;
  bool has_initializer = false;
  for (unsigned i = first; i < end; i++) {
    if (syntax_is(syntax, i, ";") && !syntax_is(syntax, i + 1, "else"))
      return i;
    if (syntax_is(syntax, i, "="))
      has_initializer = !syntax_is(syntax, first, "template");
    bool is_brace = syntax_is(syntax, i, "{") && syntax->lexemes[i].partner > i;
    i = MAX(i, syntax->lexemes[i].partner);
    if (is_brace && !continues_after_brace(syntax, first, i, has_initializer))
      return i;
  }
  return end - 1;
}

static void parse_units(Syntax *syntax, unsigned first, unsigned end, unsigned depth) {
  while (first < end) {
    if (syntax->lexemes[first].kind == LEXEME_OPTION) {
      first++;
      continue;
    }
    Unit unit = {.first = first, .last = find_unit_end(syntax, first, end), .depth = depth};
    unsigned index = syntax->units->len;
    g_array_append_val(syntax->units, unit);
    for (unsigned i = first; i <= unit.last; i++) {
      if (!syntax->lexemes[i].opens_block)
        continue;
      g_array_index(syntax->units, Unit, index).has_block = true;
      if (depth < MAX_DEPTH)
        parse_units(syntax, i + 1, syntax->lexemes[i].partner, depth + 1);
      i = syntax->lexemes[i].partner;
    }
    first = unit.last + 1;
  }
}

Syntax *syntax_parse(const char *text, bool is_ptx) {
  Syntax *syntax = g_new(Syntax, 1);
  *syntax = (Syntax){.text = text,
                     .is_ptx = is_ptx,
                     .units = g_array_new(false, false, sizeof(Unit)),
                     .occurrences = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr,
                                                          (GDestroyNotify)g_array_unref),
                     .strings = g_string_chunk_new(1 << 16)};
  scan_lexemes(syntax);
  index_lexemes(syntax);
  parse_units(syntax, 0, syntax->lexeme_count, 0);
  return syntax;
}

void syntax_free(Syntax *syntax) {
  g_free(syntax->lexemes);
  g_array_unref(syntax->units);
  g_hash_table_unref(syntax->occurrences);
  g_string_chunk_free(syntax->strings);
  g_free(syntax);
}

bool syntax_is(const Syntax *syntax, unsigned index, const char *text) {
  return index < syntax->lexeme_count && strcmp(syntax->lexemes[index].text, text) == 0;
}

bool syntax_is_directive(const Syntax *syntax, unsigned index, const char *prefix) {
  const Lexeme *lexeme = &syntax->lexemes[index];
  return lexeme->kind == LEXEME_LINE &&
         g_str_has_prefix(lexeme->text + strspn(lexeme->text, "# \t"), prefix);
}

unsigned syntax_count_name(const Syntax *syntax, const char *name) {
  const GArray *indices = g_hash_table_lookup(syntax->occurrences, name);
  return indices ? indices->len : 0;
}

unsigned syntax_find_comma(const Syntax *syntax, unsigned first, unsigned end) {
  while (first < end && !syntax_is(syntax, first, ","))
    first = MAX(first, syntax->lexemes[first].partner) + 1;
  return MIN(first, end);
}

char *syntax_remove_comments(const char *text, bool is_ptx) {
  GString *result = g_string_new(nullptr);
  for (const char *cursor = text, *gap = text; *cursor;) {
    const char *end = g_ascii_isspace(*cursor) ? cursor + 1 : skip_comment(cursor);
    if (end == cursor) {
      const char *newline = memrchr(gap, '\n', (size_t)(cursor - gap));
      if (newline && result->len)
        g_string_append_c(result, '\n');
      if (newline)
        g_string_append_len(result, newline + 1, (gssize)strspn(newline + 1, " \t"));
      else if (cursor > gap && result->len)
        g_string_append_c(result, ' ');
      LexemeKind kind;
      gap = end = scan_lexeme(cursor, is_ptx, &kind);
      g_string_append_len(result, cursor, end - cursor);
    }
    cursor = end;
  }
  g_string_append_c(result, '\n');
  return g_string_free(result, false);
}
