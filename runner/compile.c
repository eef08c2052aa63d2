// gpusem compile: print a file's PTX or SASS, or the compiler's diagnostics.
#include "base/names.h"
#include "compile/patch.h"
#include "parsers.h"
#include "run/launch/emit.h"

enum { KEY_EMIT = 0x100, KEY_PATCH, KEY_PTXAS, KEY_REPEAT };

static error_t parse_option(int key, char *value, struct argp_state *state) {
  static const char *const forms[] = {"ptx", "sass", "cubin", nullptr};
  CompileOptions *options = state->input;
  g_autoptr(GError) error = nullptr;
  Patch patch = {0};
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = &options->file;
    break;
  case KEY_EMIT:
    options->emit = (Emit)find_name(forms, value, "form", &error);
    if (error)
      reject_option("--emit", error);
    break;
  case KEY_PATCH:
    if (!patch_parse(value, &patch, &error))
      reject_option("--patch", error);
    g_array_append_val(options->patches, patch);
    break;
  case KEY_PTXAS:
    g_ptr_array_add(options->file.ptxas_options, value);
    break;
  case KEY_REPEAT:
    options->file.repeat_count = (unsigned)parse_option_number("--repeat", value, 2, 1000);
    break;
  case ARGP_KEY_END:
    // A changed instruction could do anything on a GPU, so no cubin holds it.
    if (options->patches->len && (options->emit == EMIT_PTX || options->emit == EMIT_CUBIN))
      argp_error(state, "--patch goes only with --emit sass");
    if (options->patches->len)
      options->emit = EMIT_SASS;
    break;
  case 'o':
    options->output_path = value;
    break;
  default:
    return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

int command_compile(int argc, char **argv) {
  static const struct argp_option option_table[] = {
      {"emit", KEY_EMIT, "FORM", 0, "ptx (default for .cu), sass (default otherwise) or cubin", 0},
      {"patch", KEY_PATCH, "MNEMONIC:FIRST-LAST=VALUE", 0,
       "Set those bits of the first such instruction, then print the SASS", 0},
      {"ptxas", KEY_PTXAS, "OPTION", 0, "Assemble with this option of ptxas", 0},
      {"repeat", KEY_REPEAT, "N", 0,
       "Assemble a .ptx file N times, and reject it if ptxas crashes or its code varies", 0},
      {"output", 'o', "FILE", 0, "Write there instead of to standard output", 0},
      {0},
  };
  static const struct argp_child children[] = {{.argp = &kernel_file_parser}, {0}};
  static const struct argp parser = {
      .options = option_table,
      .parser = parse_option,
      .doc = "Print a file's PTX or SASS. If the compiler rejects it, print why and exit with 1.",
      .children = children};
  g_autoptr(json_t) record = launch_record_begin(argv);
  g_autoptr(GArray) patches = g_array_new(false, false, sizeof(Patch));
  CompileOptions options = {.emit = EMIT_NEXT_STAGE, .patches = patches};
  argp_parse(&parser, argc, argv, 0, nullptr, &options);
  int status = compile_execute(&options, record);
  kernel_file_clear(&options.file);
  return status;
}
