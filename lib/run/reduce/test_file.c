#include "run/reduce/test_file.h"

#include "base/files.h"
#include "base/shell.h"
#include "base/terminal.h"
#include "reduce/program.h"
#include "run/model_options.h"
#include "run/reduce/command.h"

#include <sys/stat.h>

typedef struct {
  const char *scratch_directory, *test_path;
  GError *error;
} DataCopier;

// The copy gets the first free name STEM.N.bin, for a test named STEM.cu or STEM.ptx.
static char *copy_data_file(DataCopier *copier, const char *path) {
  int stem_length = (int)(strrchr(copier->test_path, '.') - copier->test_path);
  char *copy_path = nullptr;
  for (unsigned number = 1; !copy_path || lstat(copy_path, &(struct stat){}) == 0; number++) {
    g_free(copy_path);
    copy_path = g_strdup_printf("%.*s.%u.bin", stem_length, copier->test_path, number);
  }
  g_autoptr(GBytes) content = read_file(path, G_MAXSSIZE, &copier->error);
  if (content)
    write_file(copy_path, g_bytes_get_data(content, nullptr), g_bytes_get_size(content),
               &copier->error);
  return copy_path;
}

static gboolean relocate_file_setting(const GMatchInfo *match, GString *result, void *data) {
  DataCopier *copier = data;
  g_autofree char *key = g_match_info_fetch(match, 1), *path = g_match_info_fetch(match, 2);
  g_autofree char *copy_path = !copier->error && g_str_has_prefix(path, copier->scratch_directory)
                                   ? copy_data_file(copier, path)
                                   : nullptr;
  g_string_append_printf(result, "%s%s", key, copy_path ? copy_path : path);
  return false;
}

// Appends a word of a RUN line, in which %S stands for `directory`.
static void append_word(GString *line, const char *word, const char *directory) {
  g_autofree char *prefix = g_strconcat(directory, "/", nullptr);
  g_auto(GStrv) parts = g_strsplit(word, prefix, -1);
  g_string_append_c(line, ' ');
  for (char **part = parts; *part; part++) {
    g_autofree char *quoted = shell_join((const char *[]){*part, nullptr});
    g_autoptr(GString) escaped = g_string_new(**part ? quoted : "");
    g_string_replace(escaped, "%", "%%", 0);
    g_string_append_printf(line, "%s%s", part > parts ? "%S/" : "", escaped->str);
  }
}

// Starts the RUN line with the choices of `configuration` that `options` do not override.
static void append_launch(GString *test, const Configuration *configuration, char **options) {
  const char *own_backend = find_option_value(options, "--backend");
  const char *backend = own_backend ? own_backend : backend_names[configuration->backend];
  // A GPU must not run a program that the model has not passed.
  if (strcmp(backend, backend_names[BACKEND_MODEL]) == 0)
    g_string_append(test, "// REQUIRES: model\n// RUN: %launch %s");
  else if (strcmp(backend, backend_names[BACKEND_COMPILE]) == 0)
    g_string_append_printf(test, "// RUN: %%launch %%s%s", own_backend ? "" : " --backend compile");
  else
    g_string_append(test, "// RUN: %launch %s --compare-with-model");
  if (!find_option_value(options, "--arch"))
    g_string_append_printf(test, " --arch %s", configuration->target->name);
  if (configuration->build != BUILD_RELEASE && !find_option_value(options, "--build"))
    g_string_append_printf(test, " --build %s", build_names[configuration->build]);
}

bool write_reduced_test(const char *program, const char *symptom,
                        const Configuration *configuration, const char *scratch_directory,
                        const char *path, GError **error) {
  g_autofree char *absolute = g_canonicalize_filename(path, nullptr);
  g_autofree char *directory = g_path_get_dirname(absolute);
  // A colon could make a directive of a word in a compiler's message.
  g_autofree char *sentence = g_strdelimit(terminal_escape_line(symptom), ":\\", ',');
  g_autoptr(GString) test = g_string_new(nullptr);
  g_string_printf(test, "// %c%s.\n//\n", g_ascii_toupper(*sentence), sentence + 1);
  g_auto(GStrv) options = program_get_options(program);
  append_launch(test, configuration, options);
  g_autoptr(json_t) settings = json_object();
  model_options_describe(&configuration->model, settings);
  g_auto(GStrv) setting_words = settings_to_words(settings);
  for (char **word = setting_words; *word; word++)
    append_word(test, *word, directory);
  g_autoptr(GRegex) file_setting = g_regex_new(FILE_SETTING_PATTERN, G_REGEX_RAW, 0, nullptr);
  DataCopier copier = {scratch_directory, absolute, nullptr};
  for (char **word = options; *word; word++) {
    g_autofree char *relocated = g_regex_replace_eval(file_setting, *word, -1, 0, 0,
                                                      relocate_file_setting, &copier, nullptr);
    append_word(test, relocated, directory);
  }
  g_string_append_printf(test, "\n\n%s", program_get_source(program));
  if (!copier.error)
    return write_file(path, test->str, test->len, error);
  g_propagate_error(error, copier.error);
  return false;
}
