#include "run/launch/emit.h"

#include "base/error.h"
#include "base/files.h"
#include "base/output.h"
#include "base/terminal.h"
#include "compile/patch.h"
#include "launch/verdict.h"
#include "run/errors.h"
#include "run/launch/kernel_file.h"
#include "run/launch/scratch_copy.h"

#include <unistd.h>

// True also for a copy of a hand-written .ptx file, which has no compiler's banner.
static bool holds_same_content(const char *path, const void *data, size_t size) {
  g_autoptr(GBytes) earlier = read_file(path, size, nullptr),
                    later = g_bytes_new_static(data, size);
  return earlier && g_bytes_equal(earlier, later);
}

static bool write_output(const CompileOptions *options, OutputKind kind, const void *data,
                         size_t size, GError **error) {
  const char *path = options->output_path;
  if (!path && kind == OUTPUT_CUBIN && isatty(STDOUT_FILENO))
    return fail(error, "a cubin is binary: redirect standard output, or pass -o");
  if (!path) {
    terminal_print_data(stdout, data, size);
    return flush_standard_output(error);
  }
  g_autoptr(OutputGuard) guard = kernel_file_make_guard(&options->file);
  if (!output_guard_find_input(guard, path) && !is_stream(path) &&
      holds_same_content(path, data, size))
    return true;
  return output_guard_check(guard, path, kind, error) && write_file(path, data, size, error);
}

static char *disassemble(const CompileOptions *options, const char *nvdisasm, GError **error) {
  g_autoptr(GBytes) cubin = g_bytes_ref(options->file.module->cubin);
  const char *cache = options->file.configuration->cache_directory;
  char *sass = disassemble_cached(nvdisasm, cubin, cache, error);
  for (unsigned i = 0; sass && i < options->patches->len; i++) {
    g_autoptr(GBytes) cubin_before = g_steal_pointer(&cubin);
    g_autofree char *sass_before = sass;
    cubin =
        patch_apply(&g_array_index(options->patches, Patch, i), cubin_before, sass_before, error);
    sass = cubin ? disassemble_cached(nvdisasm, cubin, cache, error) : nullptr;
  }
  return sass;
}

static bool emits_ptx(const CompileOptions *options) {
  return options->emit == EMIT_PTX ||
         (options->emit == EMIT_NEXT_STAGE && g_str_has_suffix(options->file.path, ".cu"));
}

static bool emit(const CompileOptions *options, GError **error) {
  const CompiledModule *module = options->file.module;
  const Toolkit *toolkit = options->file.configuration->toolkit;
  SourceKind kind = options->file.source->kind;
  if (options->emit == EMIT_CUBIN)
    return write_output(options, OUTPUT_CUBIN, g_bytes_get_data(module->cubin, nullptr),
                        g_bytes_get_size(module->cubin), error);
  if (options->emit == EMIT_PTX && kind == SOURCE_CUBIN)
    return fail(error, "%s: a cubin has no PTX", options->file.path);
  if (emits_ptx(options))
    return write_output(options, OUTPUT_PTX, module->ptx, strlen(module->ptx), error);
  if (!toolkit->nvdisasm)
    return fail(error, "nvdisasm is neither in %s/bin nor on PATH", toolkit->root);
  g_autofree char *sass = disassemble(options, toolkit->nvdisasm, error);
  return sass && write_output(options, OUTPUT_SASS, sass, strlen(sass), error);
}

// In a jit run, optimised machine code comes from the driver, unless options ask for the toolkit's
// ptxas. The run's build is the first that is given: a test adds `--build release` to avoid -G.
static bool needs_driver(const CompileOptions *options) {
  const KernelFile *file = &options->file;
  bool emits_ptx = options->emit == EMIT_PTX ||
                   (options->emit == EMIT_NEXT_STAGE && g_str_has_suffix(file->path, ".cu"));
  const char *run_build = file->options.builds[0];
  bool is_jit = file->options.build == BUILD_JIT ||
                (file->options.build == BUILD_RELEASE && run_build &&
                 g_ascii_strcasecmp(run_build, build_names[BUILD_JIT]) == 0);
  return is_jit && file->options.backend <= BACKEND_GPU && !emits_ptx &&
         !g_str_has_suffix(file->path, ".cubin") && file->ptxas_options->len == 0 &&
         !file->repeat_count;
}

static int record_ptx_too_new(json_t *record) {
  fputs("gpusem: NOT_RUN (" PTX_TOO_NEW_CAUSE "): " PTX_TOO_NEW_NOTE "\n", stderr);
  json_object_update_new(record,
                         json_pack("{s:s, s:s, s:s, s:s}", "outcome", outcome_name(OUTCOME_NOT_RUN),
                                   "verdict", verdict_name(VERDICT_NOT_RUN), "cause",
                                   PTX_TOO_NEW_CAUSE, "note", PTX_TOO_NEW_NOTE));
  return verdict_exit_status(VERDICT_NOT_RUN);
}

static int compile_and_emit(CompileOptions *options, json_t *record) {
  KernelFile *file = &options->file;
  file->only_compiles = true;
  if (needs_driver(options))
    file->options.build = BUILD_JIT;
  else
    file->options.backend = BACKEND_COMPILE;
  g_autoptr(GError) error = nullptr;
  if (!scratch_copy_create(record, &error) || !kernel_file_build(file, &error) ||
      (!emits_ptx(options) && !inject_into_compile(file, record, &error)))
    return launch_record_error(record, error);
  const CompiledModule *module = file->module;
  terminal_print_text(stderr, module->log, strlen(module->log));
  if (!module->rejected && !file->ptx_too_new && !emit(options, &error))
    return launch_record_error(record, error);
  kernel_file_describe(file, record);
  if (file->ptx_too_new)
    return record_ptx_too_new(record);
  json_object_update_new(
      record, json_pack("{s:s, s:s, s:s, s:o}", "outcome",
                        outcome_name(module->rejected ? OUTCOME_REJECTED : OUTCOME_PASS), "verdict",
                        verdict_name(VERDICT_OBSERVED), "evidence",
                        evidence_name(EVIDENCE_COMPILER), "messages", json_text(module->log)));
  return module->rejected ? EXIT_UNEXPECTED : EXIT_AS_EXPECTED;
}

int compile_execute(CompileOptions *options, json_t *record) {
  int status = compile_and_emit(options, record);
  g_autoptr(GError) error = nullptr;
  return launch_record_end(&options->file, record, &error) ? status : report_error(error);
}
