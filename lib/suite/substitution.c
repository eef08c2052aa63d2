#include "suite/substitution.h"

#include "base/error.h"
#include "base/files.h"
#include "base/shell.h"
#include "suite/expression.h"

static bool take(const char **at, const char *token) {
  if (strncmp(*at, token, strlen(token)) != 0)
    return false;
  *at += strlen(token);
  return true;
}

typedef enum { BRANCH_BY_FEATURES, BRANCH_FIRST, BRANCH_SECOND, BRANCH_BOTH } BranchChoice;

typedef struct {
  BranchChoice choice;
  const Features *features;
  GHashTable *definitions; // from "%{name}" to its text
  const char *at;
  unsigned depth;
  size_t inserted; // bytes, by all uses of definitions in the test, chosen or not
} Expander;

static bool expand_text(Expander *expander, GString *out, GError **error);

// Reads up to and including "%}". What is not chosen is still parsed.
static bool expand_branch(Expander *expander, bool chosen, GString *out, GError **error) {
  if (expander->depth == MAX_EXPRESSION_DEPTH)
    return fail(error, "%%if is nested more than %d deep", MAX_EXPRESSION_DEPTH);
  size_t start = out->len;
  expander->depth++;
  if (!expand_text(expander, out, error))
    return false;
  expander->depth--;
  if (!chosen)
    g_string_truncate(out, start);
  return take(&expander->at, "%}") || fail(error, "'%%}' is missing after %%if");
}

static bool expand_conditional(Expander *expander, GString *out, GError **error) {
  const char *opening = strstr(expander->at, "%{");
  if (!opening)
    return fail(error, "'%%{' is missing after %%if");
  g_autofree char *condition = g_strndup(expander->at, (size_t)(opening - expander->at));
  bool holds = expander->choice == BRANCH_BY_FEATURES
                   ? expression_holds(condition, expander->features)
                   : expander->choice != BRANCH_SECOND;
  expander->at = opening + strlen("%{");
  if (!expression_check(condition, nullptr, error) || !expand_branch(expander, holds, out, error))
    return false;
  const char *next = expander->at + strspn(expander->at, " \t");
  if (!take(&next, "%else"))
    return true;
  expander->at = next + strspn(next, " \t");
  return take(&expander->at, "%{")
             ? expand_branch(expander, !holds || expander->choice == BRANCH_BOTH, out, error)
             : fail(error, "'%%{' is missing after %%else");
}

static bool expand_definition(Expander *expander, GString *out) {
  if (strncmp(expander->at, "%{", 2) != 0)
    return false;
  g_autofree char *name = g_strndup(expander->at, strcspn(expander->at + 1, "%}") + 2);
  const char *value = g_hash_table_lookup(expander->definitions, name);
  if (!value)
    return false;
  g_string_append(out, value);
  expander->inserted += strlen(value);
  return take(&expander->at, name);
}

// One round over conditionals and definitions. "%%" is kept for the last pass.
static bool expand_text(Expander *expander, GString *out, GError **error) {
  while (*expander->at && !(expander->depth > 0 && strncmp(expander->at, "%}", 2) == 0)) {
    if (out->len > MAX_COMMAND_BYTES)
      return fail(error, "the command grows past the limit of %d bytes", MAX_COMMAND_BYTES);
    if (expander->inserted > MAX_EXPANDED_BYTES)
      return fail(error, "the test's definitions expand past the limit of %d bytes in all",
                  MAX_EXPANDED_BYTES);
    size_t plain_length = strcspn(expander->at, "%");
    if (plain_length > 0) {
      g_string_append_len(out, expander->at, (gssize)plain_length);
      expander->at += plain_length;
    } else if (take(&expander->at, "%%")) {
      g_string_append(out, "%%");
    } else if (take(&expander->at, "%if ")) {
      if (!expand_conditional(expander, out, error))
        return false;
    } else if (!expand_definition(expander, out)) {
      g_string_append_c(out, *expander->at++);
    }
  }
  return true;
}

static char *expand_fully(Expander *expander, const char *command, GError **error) {
  g_autofree char *text = g_strdup(command);
  for (unsigned round = 0; round <= MAX_EXPANSION_ROUNDS; round++) {
    g_autoptr(GString) out = g_string_new(nullptr);
    expander->at = text;
    if (!expand_text(expander, out, error))
      return nullptr;
    if (strcmp(out->str, text) == 0)
      return g_steal_pointer(&text);
    g_free(text);
    text = g_strdup(out->str);
  }
  fail(error, "definitions still refer to each other after %d rounds", MAX_EXPANSION_ROUNDS);
  return nullptr;
}

static const char *take_value(const char **at, const Substitution *substitutions) {
  for (; substitutions->name; substitutions++)
    if (take(at, substitutions->name))
      return substitutions->value;
  return nullptr;
}

// Values go in last and in one pass, so that a '%' or a space in a path stays text. Inside
// %{readfile:...}, it stops at the closing brace, and returns where it stopped.
static const char *insert_values(GString *out, const char *at, const Substitution *commands,
                                 const Substitution *paths, bool in_readfile) {
  for (const char *value; *at && !(in_readfile && *at == '}');) {
    if (take(&at, "%%")) {
      g_string_append_c(out, '%');
    } else if (*at == '%' && (value = take_value(&at, commands))) {
      g_string_append(out, value);
    } else if (*at == '%' && (value = take_value(&at, paths))) {
      shell_append_literal(out, value);
    } else if (!in_readfile && take(&at, "%{readfile:")) {
      g_autoptr(GString) code = g_string_new(READ_FILE_FUNCTION " ");
      at = insert_values(code, at, commands, paths, true);
      g_string_append(g_string_prepend(code, "\"$("), take(&at, "}") ? ")\"" : "");
      shell_append_unquoted(out, code->str);
    } else {
      g_string_append_c(out, *at++);
    }
  }
  return at;
}

typedef struct {
  GArray *entries; // of Substitution, followed by a zeroed one
  GStringChunk *strings;
} PathTable;

static void clear_path_table(PathTable *table) {
  g_array_unref(table->entries);
  g_string_chunk_free(table->strings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PathTable, clear_path_table)

static void add_entry(PathTable *table, const char *name, const char *value) {
  Substitution entry = {g_string_chunk_insert(table->strings, name),
                        g_string_chunk_insert(table->strings, value)};
  g_array_append_val(table->entries, entry);
}

// Adds lit's forms of one path, in each of which '?' is `letter`.
static void add_path_forms(PathTable *table, char letter, const char *path, const char *real_path) {
  g_autoptr(GString) escaped = g_string_new(path);
  g_string_replace(escaped, "@", "\\@", 0);
  g_string_replace(escaped, "&", "\\&", 0);
  const Substitution forms[] = {{"%?", path},
                                {"%/?", path},
                                {"%:?", path + 1},
                                {"%{?:real}", real_path},
                                {"%{/?:real}", real_path},
                                {"%{/?:regex_replacement}", escaped->str}};
  for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
    g_autofree char *name = g_strdelimit(g_strdup(forms[i].name), "?", letter);
    add_entry(table, name, forms[i].value);
  }
}

static char *resolve_if_used(const Test *test, const char *path) {
  char *real_path = strstr(test->text ? test->text : "", ":real}") ? resolve_path(path) : nullptr;
  return real_path ? real_path : g_strdup(path);
}

static PathTable create_path_table(const Test *test, const char *scratch_directory) {
  PathTable table = {g_array_new(true, true, sizeof(Substitution)), g_string_chunk_new(1024)};
  const char *name = strrchr(test->path, '/') + 1;
  g_autofree char *directory = g_path_get_dirname(test->path);
  g_autofree char *real_source = resolve_if_used(test, test->path),
                  *real_directory = resolve_if_used(test, directory),
                  *real_scratch = resolve_if_used(test, scratch_directory);
  g_autofree char *temporary = g_strconcat(scratch_directory, "/", name, ".tmp", nullptr),
                  *real_temporary = g_strconcat(real_scratch, "/", name, ".tmp", nullptr);
  const Substitution fixed[] = {{"%{pathsep}", ":"},       {"%basename_t", name},
                                {"%{s:basename}", name},   {"%{t:stem}", name},
                                {"%{fs-src-root}", "/"},   {"%{fs-tmp-root}", "/"},
                                {"%{fs-sep}", "/"},        {"%/et", temporary},
                                {"%T", scratch_directory}, {"%/T", scratch_directory}};
  for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
    add_entry(&table, fixed[i].name, fixed[i].value);
  add_path_forms(&table, 's', test->path, real_source);
  add_path_forms(&table, 'S', directory, real_directory);
  add_path_forms(&table, 'p', directory, real_directory);
  add_path_forms(&table, 't', temporary, real_temporary);
  return table;
}

static bool define(GHashTable *definitions, const Directive *directive, GError **error) {
  g_auto(GStrv) sides = g_strsplit(directive->text, "=", 2);
  bool is_new = g_hash_table_insert(definitions, g_strdup(g_strstrip(sides[0])),
                                    g_strdup(g_strstrip(sides[1])));
  if (directive->keyword == KEYWORD_DEFINE)
    return is_new || fail(error, "%s is already defined", sides[0]);
  return !is_new || fail(error, "%s is not defined yet", sides[0]);
}

// Appends each RUN line with its conditionals and definitions expanded.
static bool expand_directives(Expander expander, const char *path, const GPtrArray *directives,
                              GPtrArray *commands, GError **error) {
  g_autoptr(GHashTable) definitions = expander.definitions =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  for (unsigned i = 0; i < directives->len; i++) {
    const Directive *directive = directives->pdata[i];
    bool expanded = true;
    if (directive->keyword == KEYWORD_DEFINE || directive->keyword == KEYWORD_REDEFINE) {
      expanded = define(definitions, directive, error);
    } else if (directive->keyword == KEYWORD_RUN) {
      char *text = expand_fully(&expander, directive->text, error);
      if ((expanded = text != nullptr))
        directives_add(commands, directive, text);
    }
    if (!expanded)
      return prefix_directive_error(path, directive, error);
  }
  return true;
}

GPtrArray *expand_commands(const Test *test, const Features *features,
                           const Substitution *substitutions, const char *scratch_directory,
                           GError **error) {
  g_autoptr(GPtrArray) commands = directives_new();
  if (!expand_directives((Expander){.features = features}, test->path, test->directives, commands,
                         error))
    return nullptr;
  g_auto(PathTable) paths = create_path_table(test, scratch_directory);
  for (unsigned i = 0; i < commands->len; i++) {
    Directive *command = commands->pdata[i];
    g_autofree char *text = command->text;
    GString *out = g_string_new(nullptr);
    insert_values(out, text, substitutions, (const Substitution *)paths.entries->data, false);
    command->text = g_strstrip(g_string_free(out, false));
  }
  return g_steal_pointer(&commands);
}

GPtrArray *list_possible_commands(const GPtrArray *directives) {
  bool has_conditional = false;
  for (unsigned i = 0; i < directives->len; i++)
    has_conditional |= strstr(((const Directive *)directives->pdata[i])->text, "%if ") != nullptr;
  g_autoptr(GPtrArray) commands = directives_new();
  for (BranchChoice choice = has_conditional ? BRANCH_FIRST : BRANCH_BOTH; choice <= BRANCH_BOTH;
       choice++)
    if (!expand_directives((Expander){.choice = choice}, "", directives, commands, nullptr))
      return nullptr;
  return g_steal_pointer(&commands);
}
