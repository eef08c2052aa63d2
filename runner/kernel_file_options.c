// The options that name a file and say how to build it.
#include "base/files.h"
#include "parsers.h"

enum { KEY_INJECTION = 0x100 };

static const struct argp_option option_table[] = {
    {"define", 'D', "NAME=VALUE", 0, "Define a macro", 0},
    {"include", 'I', "DIR", 0, "Search a directory for headers", 0},
    {"injection", KEY_INJECTION, "STAGE:FAULT:DIR", OPTION_HIDDEN, "Set by gpusem inject", 0},
    {0},
};

static error_t parse_option(int key, char *value, struct argp_state *state) {
  KernelFile *file = state->input;
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = &file->options;
    kernel_file_init(file);
    break;
  case 'D':
    if (!g_regex_match_simple("^[A-Za-z_]\\w*([=(]|$)", value, G_REGEX_RAW, 0))
      reject_usage(state, "-D needs NAME or NAME=VALUE, not '%s'", value);
    g_ptr_array_add(file->defines, value);
    break;
  case 'I':
    if (!g_file_test(value, G_FILE_TEST_IS_DIR))
      reject_usage(state, "-I: '%s' is not a directory", value);
    g_ptr_array_add(file->include_directories, resolve_path(value));
    g_ptr_array_add(file->given_directories, value);
    break;
  case KEY_INJECTION:
    if (!injection_parse(value, &file->injection))
      argp_error(state, "--injection is for gpusem inject");
    break;
  case ARGP_KEY_ARG:
    if (file->path)
      reject_usage(state, "one file at a time: '%s' follows '%s'", value, file->path);
    file->path = value;
    break;
  case ARGP_KEY_NO_ARGS:
    argp_error(state, "name a .cu, .ptx or .cubin file");
    break;
  default:
    return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static const struct argp_child children[] = {{.argp = &configuration_parser}, {0}};
const struct argp kernel_file_parser = {
    .options = option_table, .parser = parse_option, .args_doc = "FILE", .children = children};
