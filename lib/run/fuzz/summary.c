#include "run/fuzz/summary.h"

#include "base/error.h"
#include "base/terminal.h"
#include "mutate/faults.h"
#include "run/fuzz/batch.h"
#include "run/generated_file.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

constexpr int FORMAT_VERSION = 1;
constexpr size_t LISTED_TEST_COUNT = 10; // of each cause
constexpr json_int_t KEPT_KNOWN_COUNT = 3;
constexpr int64_t SAVE_INTERVAL_US = G_USEC_PER_SEC / 2;
constexpr int64_t LOG_INTERVAL_US = 10L * G_USEC_PER_SEC;

struct Summary {
  const Campaign *campaign;
  char *path;
  json_t *totals;
  json_int_t earlier_count; // of programs, before this process
  double earlier_seconds;
  int64_t start_time, save_time, report_time;
  bool has_progress_line;
};

static json_int_t get_count(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

static void add_count(json_t *object, const char *key, json_int_t amount) {
  json_object_set_new(object, key, json_integer(get_count(object, key) + amount));
}

static bool resume_totals(Summary *summary, json_t *settings, GError **error) {
  json_t *totals = summary->totals = json_read(summary->path, error);
  if (!totals)
    return false;
  json_int_t next = get_count(totals, "next");
  if (get_count(totals, "format") != FORMAT_VERSION || next < get_count(settings, "first") ||
      !json_is_array(json_object_get(totals, "pending")) ||
      !json_is_object(json_object_get(totals, "causes")) ||
      !json_is_object(json_object_get(totals, "faults")))
    return fail(error, "%s is not a summary of gpusem fuzz", summary->path);
  const char *key;
  const json_t *value;
  json_object_foreach (settings, key, value)
    if (!json_equal(value, json_object_get(json_object_get(totals, "settings"), key)))
      return fail(error, "--resume: %s is of a run with another value of '%s'", summary->path, key);
  summary->earlier_count = get_count(totals, "programs");
  summary->earlier_seconds = json_number_value(json_object_get(totals, "seconds"));
  return true;
}

Summary *summary_open(const Campaign *campaign, GError **error) {
  const FuzzOptions *options = campaign->options;
  g_autoptr(Summary) summary = g_new0(Summary, 1);
  summary->campaign = campaign;
  summary->path = g_build_filename(options->output_directory, "fuzz.json", nullptr);
  summary->start_time = summary->save_time = summary->report_time = g_get_monotonic_time();
  g_autoptr(json_t) settings = campaign_describe(campaign);
  if (g_mkdir_with_parents(options->output_directory, 0777) != 0) {
    fail(error, "cannot create the directory %s: %s", options->output_directory, g_strerror(errno));
    return nullptr;
  }
  if (options->resumes && g_file_test(summary->path, G_FILE_TEST_EXISTS))
    return resume_totals(summary, settings, error) ? g_steal_pointer(&summary) : nullptr;
  summary->totals =
      json_pack("{s:i, s:O, s:I, s:i, s:i, s:i, s:[], s:{}, s:{}}", "format", FORMAT_VERSION,
                "settings", settings, "next", (json_int_t)options->first_index, "programs", 0,
                "unevaluated", 0, "launches", 0, "pending", "causes", "faults");
  if (!back_up_entry(summary->path, "is not being resumed", error) || !summary_save(summary, error))
    return nullptr;
  return g_steal_pointer(&summary);
}

void summary_free(Summary *summary) {
  json_decref(summary->totals);
  g_free(summary->path);
  g_free(summary);
}

uint64_t summary_get_next_index(const Summary *summary) {
  return (uint64_t)get_count(summary->totals, "next");
}

json_t *summary_list_pending(const Summary *summary) {
  return json_deep_copy(json_object_get(summary->totals, "pending"));
}

bool summary_check_support(const Summary *summary, GError **error) {
  return get_count(summary->totals, "programs") > 0 ||
         !json_object_get(summary->totals, "unsupported") ||
         fail(error, "the external back end supports none of the programs");
}

static void erase_progress(Summary *summary) {
  if (summary->has_progress_line)
    fputs("\r\033[K", stderr);
  summary->has_progress_line = false;
}

static json_t *get_or_add_object(json_t *parent, const char *key) {
  if (!json_is_object(json_object_get(parent, key)))
    json_object_set_new(parent, key, json_object());
  return json_object_get(parent, key);
}

// Returns whether the mismatch is worth a test.
static bool add_mismatch(Summary *summary, const json_t *mismatch, const char *test_name) {
  const char *cause = json_text_at(mismatch, "cause"), *options;
  bool is_known = json_is_true(json_object_get(mismatch, "known"));
  json_t *group = get_or_add_object(json_object_get(summary->totals, "causes"), cause);
  if (json_object_size(group) == 0) {
    json_object_update_new(group, json_pack("{s:b, s:O, s:[]}", "known", is_known, "detail",
                                            json_object_get(mismatch, "detail"), "tests"));
    erase_progress(summary);
    terminal_print_line(stdout, "%s: %s (%s)", is_known ? "KNOWN" : "NEW", cause, test_name);
    fflush(stdout);
  }
  add_count(group, "programs", 1);
  const json_t *count;
  json_object_foreach (json_object_get(mismatch, "options"), options, count)
    add_count(get_or_add_object(group, "options"), options, 1);
  bool is_kept = !is_known || get_count(group, "programs") <= KEPT_KNOWN_COUNT;
  if (is_kept && json_array_size(json_object_get(group, "tests")) < LISTED_TEST_COUNT)
    json_array_append_new(json_object_get(group, "tests"), json_string(test_name));
  return is_kept;
}

static bool write_test(const Summary *summary, const char *name, const char *text, GError **error) {
  g_autofree char *path =
      g_build_filename(summary->campaign->options->output_directory, name, nullptr);
  return write_generated_file(path, text, error);
}

// Advances `next`, or else removes `index` from the pending programs.
static void mark_attempted(Summary *summary, json_int_t index) {
  json_t *pending = json_object_get(summary->totals, "pending");
  for (size_t i = 0; i < json_array_size(pending); i++) {
    if (json_integer_value(json_array_get(pending, i)) == index) {
      json_array_remove(pending, i);
      add_count(summary->totals, "unevaluated", -1);
      return;
    }
  }
  add_count(summary->totals, "next", 1);
}

bool summary_add_program(Summary *summary, const json_t *program, GError **error) {
  const FuzzOptions *options = summary->campaign->options;
  json_int_t index = get_count(program, "index");
  mark_attempted(summary, index);
  add_count(summary->totals, "launches", get_count(program, "launches"));
  if (json_is_true(json_object_get(program, "pending"))) {
    json_array_append_new(json_object_get(summary->totals, "pending"), json_integer(index));
    add_count(summary->totals, "unevaluated", 1);
    return true;
  }
  g_autofree char *name =
      g_strdup_printf("seed%" PRIu64 "-%06" JSON_INTEGER_FORMAT ".ptx", options->seed, index);
  const json_t *mismatches = json_object_get(program, "mismatches"), *status;
  bool is_kept = options->keeps_all && json_object_get(program, "test");
  for (size_t i = 0; i < json_array_size(mismatches); i++)
    is_kept |= add_mismatch(summary, json_array_get(mismatches, i), name);
  const char *id;
  json_object_foreach (json_object_get(program, "injections"), id, status) {
    json_t *counts = get_or_add_object(json_object_get(summary->totals, "faults"), id);
    if (strcmp(json_string_value(status), FAULT_DETECTED) == 0 &&
        !get_count(counts, FAULT_DETECTED))
      add_count(counts, "first_program", index);
    add_count(counts, json_string_value(status), 1);
  }
  add_count(summary->totals,
            json_is_true(json_object_get(program, "evaluated")) ? "programs" : "unevaluated", 1);
  if (json_object_get(program, "unsupported") && !json_object_get(summary->totals, "unsupported"))
    json_object_set(summary->totals, "unsupported", json_object_get(program, "unsupported"));
  return !is_kept || write_test(summary, name, json_text_at(program, "test"), error);
}

static const json_t *get_fault_counts(const Summary *summary, const Fault *fault) {
  return json_object_get(json_object_get(summary->totals, "faults"), fault->id);
}

GPtrArray *summary_list_undetected_faults(const Summary *summary) {
  const GPtrArray *all = summary->campaign->faults;
  GPtrArray *undetected = all ? g_ptr_array_new() : nullptr;
  for (unsigned i = 0; all && i < all->len; i++)
    if (!get_count(get_fault_counts(summary, all->pdata[i]), FAULT_DETECTED))
      g_ptr_array_add(undetected, all->pdata[i]);
  return undetected;
}

static double get_elapsed_seconds(const Summary *summary) {
  return (double)(g_get_monotonic_time() - summary->start_time) / G_USEC_PER_SEC;
}

bool summary_save(Summary *summary, GError **error) {
  json_object_set_new(summary->totals, "seconds",
                      json_real(summary->earlier_seconds + get_elapsed_seconds(summary)));
  return json_write(summary->totals, summary->path, error);
}

static size_t count_new_causes(const Summary *summary) {
  const char *cause;
  const json_t *group;
  size_t count = 0;
  json_object_foreach (json_object_get(summary->totals, "causes"), cause, group)
    count += !json_is_true(json_object_get(group, "known"));
  return count;
}

static char *describe_totals(const Summary *summary) {
  json_int_t count = get_count(summary->totals, "programs");
  size_t new_count = count_new_causes(summary);
  return g_strdup_printf(
      "%" JSON_INTEGER_FORMAT " programs, %.1f a second; causes of mismatches: "
      "%zu new, %zu known",
      count, (double)(count - summary->earlier_count) / get_elapsed_seconds(summary), new_count,
      json_object_size(json_object_get(summary->totals, "causes")) - new_count);
}

bool summary_report_progress(Summary *summary, GError **error) {
  bool is_terminal = isatty(STDERR_FILENO);
  int64_t now = g_get_monotonic_time();
  if (now - summary->save_time < SAVE_INTERVAL_US)
    return true;
  summary->save_time = now;
  if (is_terminal || now - summary->report_time >= LOG_INTERVAL_US) {
    summary->report_time = now;
    g_autofree char *line = describe_totals(summary);
    erase_progress(summary);
    fprintf(stderr, "%s%s", line, is_terminal ? "" : "\n");
    summary->has_progress_line = is_terminal;
  }
  return summary_save(summary, error);
}

static void print_faults(const Summary *summary) {
  const GPtrArray *all = summary->campaign->faults;
  unsigned detected_count = 0, missed_count = 0;
  for (unsigned i = 0; i < all->len; i++) {
    const Fault *fault = all->pdata[i];
    const json_t *counts = get_fault_counts(summary, fault);
    json_int_t missed = get_count(counts, FAULT_MISSED);
    bool is_detected = get_count(counts, FAULT_DETECTED) > 0;
    detected_count += is_detected;
    missed_count += !is_detected && missed;
    printf("%-34s", fault->id);
    if (is_detected)
      printf(" detected by program %" JSON_INTEGER_FORMAT "\n", get_count(counts, "first_program"));
    else if (missed)
      printf(" missed by %" JSON_INTEGER_FORMAT " programs\n", missed);
    else
      puts(get_count(counts, FAULT_UNSAFE)     ? " not run, since it is unsafe"
           : get_count(counts, FAULT_REJECTED) ? " rejected by the assembler"
           : counts                            ? " not run, since no program needs what it removes"
                                               : " in no program");
  }
  printf("\nOf %u faults, %u were detected, %u were missed and %u did not run\n\n", all->len,
         detected_count, missed_count, all->len - detected_count - missed_count);
}

bool summary_print(Summary *summary) {
  const Campaign *campaign = summary->campaign;
  erase_progress(summary);
  json_t *causes = json_object_get(summary->totals, "causes");
  const char *cause;
  const json_t *group;
  if (json_object_size(causes) > 0)
    printf("\n%8s  %-6s %s\n", "Programs", "Status", "Cause");
  json_object_foreach (causes, cause, group)
    terminal_print_line(stdout, "%8" JSON_INTEGER_FORMAT "  %-6s %s", get_count(group, "programs"),
                        json_is_true(json_object_get(group, "known")) ? "known" : "new", cause);
  if (json_object_size(causes) > 0)
    putchar('\n');
  if (campaign->faults)
    print_faults(summary);
  g_autofree char *totals = describe_totals(summary);
  puts(totals);
  if (get_count(summary->totals, "unevaluated"))
    printf("%" JSON_INTEGER_FORMAT " more programs were not evaluated\n",
           get_count(summary->totals, "unevaluated"));
  if (json_object_get(summary->totals, "unsupported"))
    terminal_print_line(stdout, "The first that the external back end does not support: %s",
                        json_text_at(summary->totals, "unsupported"));
  if (campaign_is_external(campaign))
    printf("%" JSON_INTEGER_FORMAT " launches on the external back end, NOT_RUN on hardware\n",
           get_count(summary->totals, "launches"));
  else if (campaign->configuration->gpu)
    terminal_print_line(stdout, "%" JSON_INTEGER_FORMAT " launches on %s",
                        get_count(summary->totals, "launches"), campaign->configuration->gpu->name);
  else
    printf("NOT_RUN on hardware: this tested the model%s\n",
           campaign->faults ? "" : " and the assembler");
  return count_new_causes(summary) == 0;
}
