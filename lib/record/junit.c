#include "record/junit.h"

#include "base/files.h"
#include "base/output.h"
#include "record/test_result.h"

// XML 1.0 has no way to write most control characters, not even as references.
static void append_text(GString *xml, const char *text) {
  g_autoptr(GString) allowed = g_string_new(nullptr);
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar c = g_utf8_get_char(text);
    bool forbidden = (c < ' ' && !strchr("\t\n\r", (int)c)) || c == 0xFFFE || c == 0xFFFF;
    g_string_append_unichar(allowed, forbidden ? 0xFFFD : c);
  }
  g_autofree char *escaped = g_markup_escape_text(allowed->str, -1);
  g_string_append(xml, escaped);
}

static void append_attribute(GString *xml, const char *name, const char *value) {
  g_string_append_printf(xml, " %s=\"", name);
  append_text(xml, value);
  g_string_append_c(xml, '"');
}

// Jenkins' schema takes no sign and at most three decimals.
static double get_seconds(const json_t *object) {
  return MAX(json_number_value(json_object_get(object, "elapsed")), 0.0);
}

typedef struct {
  const char *label;
  GString *cases;
  unsigned test_count, failure_count, skipped_count;
  double seconds;
} Suite;

static void add_case(Suite *suite, const json_t *test) {
  const char *path = get_test_path(json_text_at(test, "name"));
  g_autofree char *directory = g_path_get_dirname(path), *file = g_path_get_basename(path);
  g_autofree char *class_name = g_strjoin(
      ".", suite->label,
      strcmp(directory, ".") == 0 ? suite->label : g_strdelimit(directory, ".", '_'), nullptr);
  ResultCode code = result_code_named(json_text_at(test, "code"));
  GString *xml = suite->cases;
  suite->test_count++;
  suite->seconds += get_seconds(test);
  g_string_append(xml, "<testcase");
  append_attribute(xml, "classname", class_name);
  append_attribute(xml, "name", file);
  g_string_append_printf(xml, " time=\"%.2f\">", get_seconds(test));
  g_autofree char *message = g_strjoin(": ", result_codes[code].name,
                                       json_string_value(json_object_get(test, "reason")), nullptr);
  if (result_codes[code].is_failure) {
    suite->failure_count++;
    g_string_append(xml, "<failure");
    append_attribute(xml, "message", message);
    g_string_append_c(xml, '>');
    append_text(xml, json_text_at(test, "output"));
    g_string_append(xml, "</failure>");
  } else if (code == CODE_SKIPPED || code == CODE_UNSUPPORTED || code == CODE_NOT_RUN) {
    suite->skipped_count++;
    g_string_append(xml, "<skipped");
    append_attribute(xml, "message", message);
    g_string_append(xml, "/>");
  }
  // The schema allows no properties in a test case.
  g_string_append(xml, "<system-out>hardware: ");
  append_text(xml, json_text_at(test, "hardware"));
  g_string_append(xml, "</system-out></testcase>\n");
}

static bool is_in_suite(const json_t *test, const char *suite_name) {
  g_autofree char *own_suite = get_test_suite(json_text_at(test, "name"));
  return test && strcmp(own_suite, suite_name) == 0;
}

// Appends the suite that begins at index `first`, and returns the index after it.
static size_t append_suite(GString *xml, const json_t *tests, size_t first, const char *backend) {
  g_autofree char *name = get_test_suite(json_text_at(json_array_get(tests, first), "name"));
  // Dashboards show little but names, and must not take any other result for a GPU's.
  g_autofree char *label = strcmp(backend, "gpu") == 0
                               ? g_strdup(name)
                               : g_strdup_printf("%s (%s, NOT_RUN on hardware)", name, backend);
  g_autoptr(GString) cases = g_string_new(nullptr);
  Suite suite = {.label = g_strdelimit(label, ".", '-'), .cases = cases};
  while (is_in_suite(json_array_get(tests, first + suite.test_count), name))
    add_case(&suite, json_array_get(tests, first + suite.test_count));
  g_string_append(xml, "<testsuite");
  append_attribute(xml, "name", label);
  g_string_append_printf(xml,
                         " tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\" "
                         "time=\"%.2f\">\n%s</testsuite>\n",
                         suite.test_count, suite.failure_count, suite.skipped_count, suite.seconds,
                         cases->str);
  return first + suite.test_count;
}

static unsigned count_occurrences(const char *xml, const char *text) {
  unsigned count = 0;
  for (const char *at = xml; (at = strchr(at, '<')); at++)
    count += strncmp(at, text, strlen(text)) == 0;
  return count;
}

static unsigned count_finished_cases(const char *xml) {
  return count_occurrences(xml, "<testcase ") -
         count_occurrences(xml, "<skipped message=\"SKIPPED");
}

// Why `earlier` must not be lost to `xml`, or nullptr.
static const char *find_backup_reason(const char *earlier, const char *xml) {
  if (count_occurrences(earlier, "<testcase") !=
      count_occurrences(earlier, "<system-out>hardware: ") +
          count_occurrences(earlier, "<property name=\"hardware\"")) // as in release 0.1.0
    return "has another program's results";
  return count_finished_cases(earlier) > count_finished_cases(xml)
             ? "has results that this partial run lacks"
             : nullptr;
}

bool junit_write(const json_t *record, const char *path, GError **error) {
  g_autoptr(GString) xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  g_string_append_printf(xml, "<testsuites time=\"%.2f\">\n", get_seconds(record));
  const json_t *tests = json_object_get(record, "tests");
  const char *backend = json_text_at(json_object_get(record, "environment"), "backend");
  for (size_t next = 0; next < json_array_size(tests);)
    next = append_suite(xml, tests, next, backend);
  g_string_append(xml, "</testsuites>\n");
  g_autofree char *earlier = is_stream(path) ? nullptr : read_text_file(path, nullptr);
  const char *reason = earlier ? find_backup_reason(earlier, xml->str) : nullptr;
  if (reason && !output_keep_earlier(path, reason, error))
    return false;
  return write_file(path, xml->str, xml->len, error);
}
