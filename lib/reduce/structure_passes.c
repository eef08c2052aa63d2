// The passes that need only the tokens and the statements of a program.
#include "reduce/passes.h"

static const Unit *get_unit(const Syntax *syntax, unsigned index) {
  return &g_array_index(syntax->units, Unit, index);
}

static void propose_replacement(Changes *changes, unsigned first, unsigned last, const char *text) {
  changes_begin(changes);
  changes_replace(changes, first, last, text);
}

static const char *get_option(const Syntax *syntax, unsigned index) {
  const char *line = index < syntax->lexeme_count ? syntax->lexemes[index].text : nullptr;
  return line && syntax->lexemes[index].kind == LEXEME_OPTION ? line + strlen(OPTION_LINE_PREFIX)
                                                              : nullptr;
}

static bool matches_option(const char *option, const char *pattern) {
  return g_regex_match_simple(pattern, option, G_REGEX_RAW, 0);
}

// The later a change, the earlier it is tried.
static void propose_smaller_shapes(Changes *changes, unsigned index, const char *option) {
  constexpr uint64_t WARP_SIZE = 32;
  const char *digits = option + strcspn(option, " =") + 1;
  char *rest = nullptr;
  uint64_t size = g_ascii_strtoull(digits, &rest, 10);
  const uint64_t smaller_sizes[] = {size > WARP_SIZE ? size - WARP_SIZE : size - 1, size / 2,
                                    WARP_SIZE, 2};
  for (size_t i = 0; i < G_N_ELEMENTS(smaller_sizes); i++) {
    g_autofree char *line = g_strdup_printf(OPTION_LINE_PREFIX "%.*s%" G_GUINT64_FORMAT "%s",
                                            (int)(digits - option), option, smaller_sizes[i], rest);
    if (smaller_sizes[i] > 0 && smaller_sizes[i] < size)
      propose_replacement(changes, index, index, line);
  }
}

void propose_option_changes(Changes *changes) {
  const char *option;
  for (unsigned i = 0; (option = get_option(changes->syntax, i)); i++) {
    if (matches_option(option, "^--(block|grid|cluster)[ =]\\d"))
      propose_smaller_shapes(changes, i, option);
    if (matches_option(option, "^-[DI]|^--(block|grid|cluster|smem|cooperative|arg|constant|then|"
                               "dependent|concurrent|define|include)\\b"))
      propose_replacement(changes, i, i, "");
  }
}

// Deletes the element [element, comma) of the list [first, end), with one of its commas.
static void delete_element(Changes *changes, unsigned first, unsigned element, unsigned comma,
                           unsigned end) {
  if (comma < end)
    changes_delete(changes, element, comma);
  else
    changes_delete(changes, element - (element > first), end - 1);
}

static void propose_removals_from_kernel(Changes *changes, unsigned open) {
  const Syntax *syntax = changes->syntax;
  unsigned end = syntax->lexemes[open].partner, option = 0;
  for (unsigned element = open + 1, comma; element < end; element = comma + 1, option++) {
    comma = syntax_find_comma(syntax, element, end);
    while (get_option(syntax, option) && !matches_option(get_option(syntax, option), "^--arg\\b"))
      option++;
    unsigned name = comma - 1;
    if (syntax_is(syntax, name, "]") && syntax->lexemes[name].partner > element)
      name = syntax->lexemes[name].partner - 1;
    if (syntax_count_name(syntax, syntax->lexemes[name].text) != 1)
      continue;
    changes_begin(changes);
    if (get_option(syntax, option))
      changes_delete(changes, option, option);
    delete_element(changes, open + 1, element, comma, end);
  }
}

void propose_parameter_removals(Changes *changes) {
  const Syntax *syntax = changes->syntax;
  for (unsigned i = 0; i + 2 < syntax->lexeme_count; i++)
    if (syntax_is(syntax, i, syntax->is_ptx ? ".entry" : "void") && syntax_is(syntax, i + 2, "("))
      propose_removals_from_kernel(changes, i + 2);
}

static void propose_unit_removals(Changes *changes, bool has_block) {
  for (unsigned i = 0; i < changes->syntax->units->len; i++) {
    const Unit *unit = get_unit(changes->syntax, i);
    if (unit->has_block == has_block)
      propose_replacement(changes, unit->first, unit->last, "");
  }
}

void propose_block_removals(Changes *changes) {
  propose_unit_removals(changes, true);
}

void propose_statement_removals(Changes *changes) {
  propose_unit_removals(changes, false);
}

// The index of the lexeme after `if (...)`, `for (...)` or `while (...)` at `first`, or `first`.
static unsigned skip_control_header(const Syntax *syntax, unsigned first) {
  bool has_header = (syntax_is(syntax, first, "if") || syntax_is(syntax, first, "for") ||
                     syntax_is(syntax, first, "while")) &&
                    syntax_is(syntax, first + 1, "(");
  return has_header ? syntax->lexemes[first + 1].partner + 1 : first;
}

void propose_unwrapped_blocks(Changes *changes) {
  const Syntax *syntax = changes->syntax;
  for (unsigned i = 0; i < syntax->units->len; i++) {
    const Unit *unit = get_unit(syntax, i);
    unsigned body = skip_control_header(syntax, unit->first);
    if (body > unit->first && !syntax_is(syntax, body, "{"))
      propose_replacement(changes, unit->first, body - 1, "");
    bool is_function = unit->depth == 0 && !syntax_is(syntax, unit->first, "namespace");
    for (unsigned open = unit->first; !is_function && open <= unit->last; open++) {
      if (!syntax->lexemes[open].opens_block)
        continue;
      propose_replacement(changes, unit->first, open, "");
      open = syntax->lexemes[open].partner;
      changes_delete(changes, open, unit->last);
    }
  }
}

void propose_element_removals(Changes *changes) {
  const Syntax *syntax = changes->syntax;
  for (unsigned open = 0; open < syntax->lexeme_count; open++) {
    unsigned end = syntax->lexemes[open].partner;
    if (end <= open || syntax->lexemes[open].opens_block ||
        syntax_find_comma(syntax, open + 1, end) == end ||
        (syntax->is_ptx && !syntax_is(syntax, open - 1, "=")))
      continue;
    for (unsigned element = open + 1, comma; element < end; element = comma + 1) {
      comma = syntax_find_comma(syntax, element, end);
      changes_begin(changes);
      delete_element(changes, open + 1, element, comma, end);
    }
  }
}

void propose_preprocessor_branches(Changes *changes) {
  const Syntax *syntax = changes->syntax;
  for (unsigned first = 0; first < syntax->lexeme_count; first++) {
    if (!syntax_is_directive(syntax, first, "if"))
      continue;
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(unsigned)); // #if, #else and #endif
    unsigned depth = 0;
    for (unsigned i = first; i < syntax->lexeme_count && (depth > 0 || i == first); i++) {
      depth += syntax_is_directive(syntax, i, "if");
      if (depth == 1 && (i == first || syntax_is_directive(syntax, i, "el") ||
                         syntax_is_directive(syntax, i, "endif")))
        g_array_append_val(lines, i);
      depth -= syntax_is_directive(syntax, i, "endif");
    }
    unsigned last = g_array_index(lines, unsigned, lines->len - 1);
    for (unsigned i = 0; i + 1 < lines->len; i++) {
      propose_replacement(changes, first, g_array_index(lines, unsigned, i), "");
      changes_delete(changes, g_array_index(lines, unsigned, i + 1), last);
    }
    propose_replacement(changes, first, last, "");
  }
}

// The index of the last lexeme of the operand at `first`, with its calls, subscripts and members.
static unsigned find_operand_end(const Syntax *syntax, unsigned first) {
  unsigned last = MAX(first, syntax->lexemes[first].partner);
  while (last + 2 < syntax->lexeme_count) {
    if (syntax_is(syntax, last + 1, "."))
      last += 2;
    else if ((syntax_is(syntax, last + 1, "(") || syntax_is(syntax, last + 1, "[")) &&
             syntax->lexemes[last + 1].partner > last)
      last = syntax->lexemes[last + 1].partner;
    else
      break;
  }
  return last;
}

static bool ends_operand(const Lexeme *lexeme) {
  return lexeme->kind <= LEXEME_LITERAL || strchr(")]", *lexeme->text);
}

void propose_simpler_expressions(Changes *changes) {
  const Syntax *syntax = changes->syntax;
  for (unsigned i = 1; i + 2 < syntax->lexeme_count; i++) {
    const Lexeme *lexeme = &syntax->lexemes[i];
    if (lexeme->kind != LEXEME_PUNCTUATION || !ends_operand(lexeme - 1))
      continue;
    if (strchr("+-*/%&|^", *lexeme->text) && !syntax_is(syntax, i + 1, "=") &&
        !syntax_is(syntax, i + 1, ">")) {
      unsigned operand = i + 1 + syntax_is(syntax, i + 1, lexeme->text);
      propose_replacement(changes, i, find_operand_end(syntax, operand), "");
    } else if (*lexeme->text == '[' && lexeme->partner > i + 1) {
      propose_replacement(changes, i + 1, lexeme->partner - 1, "0");
    } else if (*lexeme->text == '=' && !syntax_is(syntax, i + 1, "=")) {
      unsigned end = i + 1;
      while (end < syntax->lexeme_count && !strchr(";,)", *syntax->lexemes[end].text))
        end = MAX(end, syntax->lexemes[end].partner) + 1;
      propose_replacement(changes, i + 1, end - 1, "0");
    }
  }
}

// The set of the prefixes of numbered names: "%r" for %r7.
static GHashTable *collect_register_prefixes(const Syntax *syntax) {
  GHashTable *prefixes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  GHashTableIter names;
  g_hash_table_iter_init(&names, syntax->occurrences);
  for (const char *name; g_hash_table_iter_next(&names, (void **)&name, nullptr);)
    for (size_t length = strlen(name); length > 1 && g_ascii_isdigit(name[length - 1]);)
      g_hash_table_add(prefixes, g_strndup(name, --length));
  return prefixes;
}

// The index of the first name in [first, end) that is outside brackets and no directive, or `end`.
static unsigned find_declared_name(const Syntax *syntax, unsigned first, unsigned end) {
  while (first < end &&
         (syntax->lexemes[first].kind != LEXEME_NAME || *syntax->lexemes[first].text == '.'))
    first = MAX(first, syntax->lexemes[first].partner) + 1;
  return MIN(first, end);
}

static bool is_declared_name_used(const Syntax *syntax, unsigned index, GHashTable *prefixes) {
  const char *name = syntax->lexemes[index].text;
  return syntax_is(syntax, index + 1, "<") ? g_hash_table_contains(prefixes, name)
                                           : syntax_count_name(syntax, name) > 1;
}

static void propose_unused_names(Changes *changes, const Unit *unit, GHashTable *prefixes) {
  const Syntax *syntax = changes->syntax;
  unsigned first = find_declared_name(syntax, unit->first, unit->last);
  if (first == unit->last)
    return;
  g_autoptr(GString) kept = g_string_new(nullptr);
  bool has_unused = false;
  for (unsigned element = first, comma; element < unit->last; element = comma + 1) {
    comma = syntax_find_comma(syntax, element, unit->last);
    size_t start = syntax->lexemes[element].start;
    if (comma == element || !is_declared_name_used(syntax, element, prefixes))
      has_unused = true;
    else
      g_string_append_printf(kept, "%s%.*s", kept->len ? ", " : "",
                             (int)(syntax->lexemes[comma - 1].end - start), syntax->text + start);
  }
  if (kept->len == 0)
    propose_replacement(changes, unit->first, unit->last, "");
  else if (has_unused)
    propose_replacement(changes, first, unit->last - 1, kept->str);
}

void propose_unused_removals(Changes *changes) {
  const Syntax *syntax = changes->syntax;
  g_autoptr(GHashTable) prefixes = collect_register_prefixes(syntax);
  for (unsigned i = 0; i < syntax->units->len; i++) {
    const Unit *unit = get_unit(syntax, i);
    const char *text = syntax->lexemes[unit->first].text;
    bool is_empty_block = *text == '{' && unit->last == unit->first + 1;
    bool is_unused_label =
        syntax_is(syntax, unit->last, ":") && syntax_count_name(syntax, text) == 1;
    bool is_kernel =
        syntax_is(syntax, unit->first, ".entry") || syntax_is(syntax, unit->first + 1, ".entry");
    if (is_empty_block || is_unused_label)
      propose_replacement(changes, unit->first, unit->last, "");
    else if (*text == '.' && !is_kernel && !syntax_is(syntax, unit->first, ".section"))
      propose_unused_names(changes, unit, prefixes);
  }
  changes_begin(changes);
  for (unsigned i = 0; i < syntax->units->len; i++) {
    const Unit *unit = get_unit(syntax, i);
    if (syntax_is_directive(syntax, unit->first, ".loc") ||
        syntax_is_directive(syntax, unit->first, ".file") ||
        syntax_is(syntax, unit->first, ".section"))
      changes_delete(changes, unit->first, unit->last);
    // With this option, ptxas requires the sections.
    const char *line = syntax->lexemes[unit->first].text;
    if (syntax_is_directive(syntax, unit->first, ".target") && strstr(line, "debug")) {
      g_autoptr(GRegex) option = g_regex_new(",\\s*debug\\b", G_REGEX_RAW, 0, nullptr);
      g_autofree char *target = g_regex_replace_literal(option, line, -1, 0, "", 0, nullptr);
      changes_replace(changes, unit->first, unit->last, target);
    }
  }
}

void propose_merged_declarations(Changes *changes) {
  constexpr size_t MAX_LINE_LENGTH = 100;
  const Syntax *syntax = changes->syntax;
  for (unsigned i = 0; i < syntax->units->len; i++) {
    const Unit *unit = get_unit(syntax, i);
    for (unsigned j = i + 1; j < syntax->units->len && syntax_is(syntax, unit->first, ".reg");
         j++) {
      const Unit *other = get_unit(syntax, j);
      if (other->depth != unit->depth || !syntax_is(syntax, other->first, ".reg") ||
          other->last < other->first + 3)
        break;
      size_t start = syntax->lexemes[other->first + 2].start;
      size_t length = syntax->lexemes[other->last].end - start;
      if (!syntax_is(syntax, other->first + 1, syntax->lexemes[unit->first + 1].text) ||
          length + syntax->lexemes[unit->last].end - syntax->lexemes[unit->first].start >
              MAX_LINE_LENGTH)
        continue;
      g_autofree char *names = g_strdup_printf(", %.*s", (int)length, syntax->text + start);
      propose_replacement(changes, unit->last, unit->last, names);
      changes_delete(changes, other->first, other->last);
      break;
    }
  }
}
