#include "run/reduce/command.h"

// If `**words` is one of the two spellings of an option, advances to its last word and returns its value.
static const char *take_value(char ***words, const char *short_name, const char *long_name) {
  const char *word = **words;
  if (strcmp(word, long_name) == 0 || g_strcmp0(word, short_name) == 0)
    return (*words)[1] ? *++*words : "";
  if (short_name && g_str_has_prefix(word, short_name))
    return word + strlen(short_name);
  size_t length = strlen(long_name);
  return strncmp(word, long_name, length) == 0 && word[length] == '=' ? word + length + 1 : nullptr;
}

const char *find_option_value(char **words, const char *name) {
  const char *last = nullptr;
  for (const char *value; *words; words++)
    if ((value = take_value(&words, nullptr, name)))
      last = value;
  return last;
}

typedef struct {
  const char *directory;
  OutputGuard *guard;
} PathContext;

// Removes `save=`, and makes the path of an input absolute, since the test runs elsewhere.
static gboolean rewrite_file_setting(const GMatchInfo *match, GString *result, void *data) {
  const PathContext *context = data;
  g_autofree char *key = g_match_info_fetch(match, 1), *path = g_match_info_fetch(match, 2);
  g_autofree char *absolute = g_canonicalize_filename(path, context->directory);
  if (!strstr(key, "save=")) {
    g_string_append_printf(result, "%s%s", key, absolute);
    output_guard_add_input(context->guard, absolute);
  }
  return false;
}

// Advances past an option that only chooses an output, or that the evaluator adds itself.
static bool skip_dropped_option(char ***words) {
  return take_value(words, nullptr, "--json") || take_value(words, nullptr, "--sarif") ||
         take_value(words, nullptr, "--emit") || take_value(words, "-o", "--output") ||
         take_value(words, nullptr, "--repeat") || take_value(words, nullptr, "--patch") ||
         strcmp(**words, "--trace") == 0 || strcmp(**words, "--compare-with-model") == 0;
}

Command *command_parse(char **words, const char *directory, OutputGuard *guard) {
  Command *command = g_new(Command, 1);
  *command =
      (Command){nullptr, g_ptr_array_new_with_free_func(g_free),
                g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
  g_autoptr(GRegex) file_setting = g_regex_new(FILE_SETTING_PATTERN, G_REGEX_RAW, 0, nullptr);
  for (const char *value; *words; words++) {
    if ((value = take_value(&words, "-D", "--define")))
      g_ptr_array_add(command->defines, g_strdup(value));
    else if ((value = take_value(&words, "-I", "--include")))
      g_ptr_array_add(command->include_directories, g_canonicalize_filename(value, directory));
    else if (!command->path && g_regex_match_simple("^[^-].*\\.(cu|ptx|cubin)$", *words,
                                                    G_REGEX_CASELESS | G_REGEX_RAW, 0))
      command->path = g_canonicalize_filename(*words, directory);
    else if (!skip_dropped_option(&words))
      g_ptr_array_add(command->options,
                      g_regex_replace_eval(file_setting, *words, -1, 0, 0, rewrite_file_setting,
                                           &(PathContext){directory, guard}, nullptr));
  }
  g_ptr_array_add(command->options, nullptr);
  return command;
}

void command_free(Command *command) {
  g_free(command->path);
  g_ptr_array_unref(command->options);
  g_ptr_array_unref(command->defines);
  g_ptr_array_unref(command->include_directories);
  g_free(command);
}
