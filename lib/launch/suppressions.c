#include "launch/suppressions.h"

#include "base/demangle.h"
#include "base/entry_file.h"
#include "base/error.h"
#include "base/terminal.h"

#include <fnmatch.h>

constexpr unsigned MAX_SITES = 2;

typedef struct {
  char *pattern;  // of a file's path, or of a kernel's name
  bool is_kernel; // and so has no lines
  unsigned first_line, last_line;
} SitePattern;

struct Suppression {
  const char *file_name;
  unsigned line_number;
  char *text, *reason; // before and after the '#'
  char *rule_pattern;
  SitePattern sites[MAX_SITES];
  unsigned site_count;
};

struct Suppressions {
  char *path, *file_name;
  GArray *entries; // of Suppression
};

static void clear_entry(void *data) {
  Suppression *entry = data;
  g_free(entry->text);
  g_free(entry->reason);
  g_free(entry->rule_pattern);
  for (unsigned i = 0; i < MAX_SITES; i++)
    g_free(entry->sites[i].pattern);
}

void suppressions_free(Suppressions *suppressions) {
  g_free(suppressions->path);
  g_free(suppressions->file_name);
  g_array_unref(suppressions->entries);
  g_free(suppressions);
}

const char *suppressions_get_path(const Suppressions *suppressions) {
  return suppressions ? suppressions->path : nullptr;
}

static bool parse_lines(char *text, SitePattern *site) {
  char *hyphen = strchr(text, '-');
  if (hyphen)
    *hyphen = '\0';
  uint64_t first = 0, last = 0;
  bool parsed =
      g_ascii_string_to_unsigned(text, 10, 1, UINT32_MAX, &first, nullptr) &&
      g_ascii_string_to_unsigned(hyphen ? hyphen + 1 : text, 10, first, UINT32_MAX, &last, nullptr);
  site->first_line = (unsigned)first;
  site->last_line = (unsigned)last;
  return parsed;
}

static bool parse_site(const char *word, SitePattern *site, GError **error) {
  static const char kernel_prefix[] = "kernel:";
  bool is_kernel = g_ascii_strncasecmp(word, kernel_prefix, strlen(kernel_prefix)) == 0;
  *site = (SitePattern){g_strdup(is_kernel ? word + strlen(kernel_prefix) : word), is_kernel, 0,
                        UINT32_MAX};
  char *colon = is_kernel ? nullptr : strrchr(site->pattern, ':');
  if (colon)
    *colon = '\0';
  if (!*site->pattern || (colon && !parse_lines(colon + 1, site)))
    return fail(error, "the site '%.200s' is not FILE, FILE:LINE, FILE:FIRST-LAST or kernel:NAME",
                word);
  if (!is_kernel && g_str_has_prefix(site->pattern, "./"))
    memmove(site->pattern, site->pattern + 2, strlen(site->pattern) - 1);
  return true;
}

static bool parse_entry(const char *line, Suppression *entry, GError **error) {
  size_t length = strcspn(line, "#");
  entry->text = g_strstrip(g_strndup(line, length));
  entry->reason = g_strstrip(g_strdup(line[length] ? line + length + 1 : ""));
  // Spaces round the colon and the hyphen of "file.cu : 10 - 20" separate nothing.
  g_autoptr(GRegex) spaces = g_regex_new(
      "\\s+(?=:)|(?<=:)\\s+|(?<=\\d)\\s+(?=-\\s*\\d)|(?<=-)\\s+(?=\\d)", G_REGEX_RAW, 0, nullptr);
  g_autofree char *compact = g_regex_replace_literal(spaces, entry->text, -1, 0, "", 0, nullptr);
  g_auto(GStrv) words = nullptr;
  int word_count = 0;
  if (!compact || !g_shell_parse_argv(compact, &word_count, &words, nullptr))
    return fail(error, "the entry has a quotation mark or a backslash with no end");
  if (word_count < 2 || word_count > 1 + (int)MAX_SITES)
    return fail(error,
                "expected 'RULE SITE [SITE] [# REASON]', with quotes round a site that has spaces");
  entry->rule_pattern = g_ascii_strdown(words[0], -1);
  if (!g_regex_match_simple("^(?=.*[.*])[-_.*?a-z0-9]+$", entry->rule_pattern, G_REGEX_RAW, 0))
    return fail(error, "'%.200s' is not the id of a rule, such as " RULE_DATA_RACE, words[0]);
  for (char **word = words + 1; *word; word++)
    if (!parse_site(*word, &entry->sites[entry->site_count++], error))
      return false;
  return true;
}

static bool add_entry(char *line, unsigned line_number, void *data, GError **error) {
  const Suppressions *suppressions = data;
  Suppression entry = {.file_name = suppressions->file_name, .line_number = line_number};
  bool parsed = parse_entry(line, &entry, error);
  g_array_append_val(suppressions->entries, entry);
  return parsed;
}

Suppressions *suppressions_load(const char *path, GError **error) {
  g_autoptr(Suppressions) suppressions = g_new(Suppressions, 1);
  *suppressions = (Suppressions){g_canonicalize_filename(path, nullptr), g_path_get_basename(path),
                                 g_array_new(false, false, sizeof(Suppression))};
  g_array_set_clear_func(suppressions->entries, clear_entry);
  return entry_file_read(path, add_entry, suppressions, error) ? g_steal_pointer(&suppressions)
                                                               : nullptr;
}

static bool matches_text(const char *pattern, const char *text) {
  return matches_glob(pattern, text, FNM_CASEFOLD);
}

// A pattern may omit any leading directories.
static bool matches_source_line(const SitePattern *site, const SourceLine *source) {
  if (source->line < site->first_line || source->line > site->last_line)
    return false;
  for (const char *tail = source->file; tail;
       tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : nullptr)
    if (matches_text(site->pattern, tail))
      return true;
  return false;
}

static bool matches_site(const SitePattern *pattern, const FindingSite *site) {
  if (pattern->is_kernel) {
    g_autofree char *name = site->kernel ? demangle_name(site->kernel) : nullptr;
    g_autoptr(GString) glob = g_string_new(pattern->pattern);
    g_string_replace(glob, "...", "*", 0); // as in an abbreviated name
    return name && (matches_text(glob->str, name) || matches_text(glob->str, site->kernel));
  }
  for (unsigned i = 0; i < site->inline_chain->len; i++)
    if (matches_source_line(pattern, &g_array_index(site->inline_chain, SourceLine, i)))
      return true;
  return matches_source_line(pattern, &site->source);
}

// Two patterns must match different sites. Only a plain "*" matches a finding that has none.
static bool matches_sites(const Suppression *entry, const GArray *sites) {
  if (sites->len == 0)
    return entry->site_count == 1 && !entry->sites[0].is_kernel &&
           matches_source_line(&entry->sites[0], &(SourceLine){.file = (char *)""});
  for (unsigned i = 0; i < sites->len; i++) {
    if (!matches_site(&entry->sites[0], &g_array_index(sites, FindingSite, i)))
      continue;
    if (entry->site_count == 1)
      return true;
    for (unsigned j = 0; j < sites->len; j++)
      if (j != i && matches_site(&entry->sites[1], &g_array_index(sites, FindingSite, j)))
        return true;
  }
  return false;
}

const Suppression *suppressions_find(const Suppressions *suppressions, const Finding *finding) {
  for (unsigned i = 0; suppressions && i < suppressions->entries->len; i++) {
    const Suppression *entry = &g_array_index(suppressions->entries, Suppression, i);
    if (matches_text(entry->rule_pattern, finding->rule) && matches_sites(entry, finding->sites))
      return entry;
  }
  return nullptr;
}

json_t *suppression_to_json(const Suppression *suppression) {
  return json_pack("{s:o, s:I, s:o, s:o}", "file", json_text(suppression->file_name), "line",
                   (json_int_t)suppression->line_number, "text", json_text(suppression->text),
                   "reason", json_text(suppression->reason));
}

static void collect_line_numbers(GHashTable *line_numbers, const json_t *findings,
                                 const char *key) {
  for (size_t i = 0; i < json_array_size(findings); i++) {
    const json_t *entry = json_object_get(json_array_get(findings, i), key);
    g_hash_table_add(line_numbers,
                     GUINT_TO_POINTER(json_integer_value(json_object_get(entry, "line"))));
  }
}

json_t *suppressions_list_unused(const Suppressions *suppressions, const json_t *results) {
  g_autoptr(GHashTable) used = g_hash_table_new(nullptr, nullptr);
  for (size_t i = 0; i < json_array_size(results); i++) {
    const json_t *result = json_array_get(results, i);
    collect_line_numbers(used, json_object_get(result, "suppressed"), "suppression");
    collect_line_numbers(used, json_object_get(result, "findings"), "ignored_suppression");
  }
  json_t *unused = json_array();
  for (unsigned i = 0; suppressions && i < suppressions->entries->len; i++) {
    const Suppression *entry = &g_array_index(suppressions->entries, Suppression, i);
    if (!g_hash_table_contains(used, GUINT_TO_POINTER(entry->line_number)))
      json_array_append_new(unused, suppression_to_json(entry));
  }
  return unused;
}

void suppressions_print_usage(FILE *stream, const Suppressions *suppressions, const json_t *results,
                              bool names_unused) {
  if (!suppressions)
    return;
  size_t count = 0;
  for (size_t i = 0; i < json_array_size(results); i++)
    count += json_array_size(json_object_get(json_array_get(results, i), "suppressed"));
  terminal_print_line(stream, "gpusem: note: %zu finding%s suppressed by %s", count,
                      count == 1 ? "" : "s", suppressions->file_name);
  g_autoptr(json_t) unused = suppressions_list_unused(suppressions, results);
  for (size_t i = 0; names_unused && i < json_array_size(unused); i++) {
    const json_t *entry = json_array_get(unused, i);
    terminal_print_line(stream,
                        "gpusem: note: unused suppression at %s:%" JSON_INTEGER_FORMAT ": %s",
                        suppressions->file_name, json_integer_value(json_object_get(entry, "line")),
                        json_text_at(entry, "text"));
  }
}

void finding_policy_apply(const FindingPolicy *policy, Finding *finding) {
  const char *expected = policy->expected_rule;
  bool is_expected = expected && (strcmp(expected, finding->rule) == 0 ||
                                  g_strcmp0(expected, finding->cause) == 0);
  if (finding->severity == SEVERITY_ASSUMPTION && (policy->strict || is_expected))
    finding->severity = SEVERITY_ERROR;
  finding->suppression = suppressions_find(policy->suppressions, finding);
}
