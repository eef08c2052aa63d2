#include "run/fuzz/sample.h"

#include "base/terminal.h"
#include "compile/compile.h"

#include <inttypes.h>

Sample *sample_new(const GeneratorSettings *settings, uint64_t index) {
  Sample *sample = g_new(Sample, 1);
  *sample = (Sample){.index = index,
                     .program = program_generate(settings, index),
                     .warnings = finding_array_new(),
                     .mismatches = json_array(),
                     .injections = json_object()};
  GString *module = g_string_new(nullptr);
  program_append_header(module, settings->target);
  sample->module = g_string_free(g_string_append(module, sample->program->text), false);
  return sample;
}

void sample_free(Sample *sample) {
  program_free(sample->program);
  g_free(sample->module);
  g_free(sample->unsupported_reason);
  g_clear_pointer(&sample->expected, g_bytes_unref);
  g_ptr_array_unref(sample->warnings);
  json_decref(sample->mismatches);
  json_decref(sample->injections);
  g_free(sample);
}

void sample_add_mismatch(Sample *sample, const char *cause, bool is_known, const char *options,
                         const char *detail) {
  json_t *mismatch = nullptr;
  for (size_t i = 0; i < json_array_size(sample->mismatches); i++)
    if (json_has_text(json_array_get(sample->mismatches, i), "cause", cause))
      mismatch = json_array_get(sample->mismatches, i);
  if (!mismatch) {
    mismatch = json_pack("{s:o, s:b, s:{}, s:o}", "cause", json_text(cause), "known", is_known,
                         "options", "detail", json_text(detail));
    json_array_append_new(sample->mismatches, mismatch);
  }
  g_autofree char *key = options ? g_utf8_make_valid(options, -1) : nullptr;
  if (key)
    json_object_set_new(json_object_get(mismatch, "options"), key, json_integer(1));
}

// `definition` is the first line of a function, which only one step calls.
static const Step *find_calling_step(const Program *program, const char *definition) {
  const char *name = strstr(definition, program->name);
  g_autofree char *pattern = g_strdup_printf("\\b%.*s\\b", (int)strcspn(name, "("), name);
  for (unsigned i = 0; i < program->steps->len; i++) {
    const Step *step = program->steps->pdata[i];
    if (g_regex_match_simple(pattern, step->text->str, G_REGEX_RAW, 0))
      return step;
  }
  return nullptr;
}

const Step *sample_find_step(const Sample *sample, unsigned line) {
  static const char marker[] = "  // step ";
  const char *heading = "";
  for (const char *text = sample->module; *text && line > 0; line--) {
    if (g_str_has_prefix(text, marker) || *text == '.')
      heading = text;
    text += strcspn(text, "\n") + 1;
  }
  if (g_str_has_prefix(heading, marker))
    return sample->program->steps->pdata[g_ascii_strtoull(heading + strlen(marker), nullptr, 10)];
  return g_str_has_prefix(heading, ".func") ? find_calling_step(sample->program, heading) : nullptr;
}

// A colon after a word in capitals could make a directive of the line.
static void append_comment(GString *test, const char *text) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_autofree char *escaped = terminal_escape_line(*line);
    for (char *colon = escaped; (colon = strchr(colon, ':')); colon++)
      if (colon > escaped && g_ascii_isupper(colon[-1]))
        *colon = ';';
    if (*escaped)
      g_string_append_printf(test, "//   %s\n", escaped);
  }
}

static void append_mismatches(GString *test, const json_t *mismatches) {
  for (size_t i = 0; i < json_array_size(mismatches); i++) {
    const json_t *mismatch = json_array_get(mismatches, i);
    g_string_append_printf(test, "//\n// A %s mismatch\n",
                           json_is_true(json_object_get(mismatch, "known")) ? "known" : "new");
    append_comment(test, json_text_at(mismatch, "cause"));
    append_comment(test, json_text_at(mismatch, "detail"));
    const char *options;
    const json_t *count;
    json_object_foreach (json_object_get(mismatch, "options"), options, count) {
      g_autofree char *line = g_strconcat("with ", options, nullptr);
      append_comment(test, line);
    }
  }
}

char *sample_format_test(const Sample *sample, const GeneratorSettings *settings,
                         unsigned copy_count) {
  const Program *program = sample->program;
  GString *test = g_string_new(nullptr);
  g_string_append_printf(test,
                         "// Generated program %" PRIu64 " of seed %" PRIu64
                         " leaves the buffer that the model computes.\n",
                         sample->index, settings->seed);
  append_mismatches(test, sample->mismatches);
  g_string_append(test, "//\n");
  // A launch on the model does not assemble as these builds do. With --repeat, a crash is a failure.
  for (Build build = BUILD_RELEASE; build < BUILD_JIT; build++)
    if (sample->rejecting_builds >> build & 1)
      g_string_append_printf(
          test, "// RUN: %%compile %%s --arch %s --build %s --repeat 2 --emit cubin -o %%t.cubin\n",
          settings->target->name, build_names[build]);
  g_string_append_printf(
      test, "// RUN: %%launch %%s --arch %s --compare-with-model --grid %u --block %u",
      settings->target->name, program->cta_count * copy_count, program->thread_count);
  if (program->predecessor_name)
    g_string_append_printf(test, " --kernel %s", program->predecessor_name);
  g_auto(GStrv) arguments = program_list_arguments(program, copy_count);
  for (char **argument = arguments; *argument; argument++)
    g_string_append_printf(test, " --arg %s%s", *argument,
                           argument == arguments && sample->expected ? ",save=%t" : "");
  if (program->predecessor_name)
    g_string_append_printf(test, " --dependent %s", program->name);
  if (sample->expected) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (unsigned copy = 0; copy < copy_count; copy++)
      g_checksum_update(checksum, g_bytes_get_data(sample->expected, nullptr),
                        (gssize)program->slice_bytes);
    g_string_append_printf(test, "\n// RUN: sha256sum < %%t | FileCheck %%s\n// CHECK: %s",
                           g_checksum_get_string(checksum));
  }
  g_string_append_printf(test, "\n\n%s", sample->module);
  return g_string_free(test, false);
}
