#include "compile/binary_tools.h"

#include "base/error.h"
#include "base/files.h"
#include "compile/cubin.h"
#include "launch/assembler_log.h"

#include <sys/resource.h>
#include <sys/wait.h>

typedef struct {
  ToolLimits *limits;
  int wait_status;
  GString *printed; // standard output, then standard error
  GBytes *product;  // the file named "output", if the tool wrote one
} ToolRun;

static void tool_run_clear(ToolRun *run) {
  if (run->printed)
    g_string_free(run->printed, true);
  g_clear_pointer(&run->product, g_bytes_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ToolRun, tool_run_clear)

static const char input_name[] = "gpusem-input";

static rlim_t get_inherited_memory_limit(void) {
  struct rlimit inherited = {};
  getrlimit(RLIMIT_AS, &inherited);
  return inherited.rlim_cur;
}

// The limit on address space that `limits` adds to this process's own, or 0 if it adds none.
static rlim_t get_memory_limit(const ToolLimits *limits) {
  rlim_t bytes = (rlim_t)limits->memory_mib << 20;
  return bytes <= get_inherited_memory_limit() ? bytes : 0;
}

static void apply_limits(void *data) {
  const ToolLimits *limits = data;
  rlim_t bytes = get_memory_limit(limits);
  if (limits->cpu_seconds)
    setrlimit(RLIMIT_CPU, &(struct rlimit){limits->cpu_seconds, limits->cpu_seconds + 1});
  if (bytes)
    setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static bool run_in_directory(const char *directory, GStrv command, GBytes *input, ToolRun *run,
                             GError **error) {
  g_autofree char *input_path = g_build_filename(directory, input_name, nullptr);
  g_autofree char *output_path = g_build_filename(directory, "output", nullptr);
  g_autofree char *out = nullptr, *err = nullptr;
  bool is_limited = run->limits->cpu_seconds || run->limits->memory_mib;
  if (!write_in_place(input_path, g_bytes_get_data(input, nullptr), g_bytes_get_size(input),
                      error) ||
      !g_spawn_sync(directory, command, nullptr, G_SPAWN_DEFAULT,
                    is_limited ? apply_limits : nullptr, run->limits, &out, &err, &run->wait_status,
                    error))
    return false;
  run->printed = g_string_append(g_string_new(out), err);
  run->product = read_file(output_path, G_MAXSSIZE, nullptr);
  return true;
}

// False if the tool was killed or ran out of a resource, so that its status is no answer.
static bool check_termination(const char *program, const ToolRun *run, GError **error) {
  ToolLimits *limits = run->limits;
  int signal_number = WIFSIGNALED(run->wait_status) ? WTERMSIG(run->wait_status) : 0;
  const char *printed = run->wait_status != 0 ? run->printed->str : "";
  if (signal_number == SIGXCPU && limits->cpu_seconds)
    return fail(error, "%s needs more than the limit of %u seconds for this file", program,
                limits->cpu_seconds);
  // Not every allocation of ptxas is checked, nor can the stack grow at the limit.
  limits->memory_exceeded = get_memory_limit(limits) &&
                            (signal_number == SIGSEGV || assembler_log_reports_no_memory(printed));
  if (limits->memory_exceeded && signal_number == SIGSEGV)
    return fail(error, "%s died: %s, under a limit of %u MiB", program, g_strsignal(signal_number),
                limits->memory_mib);
  if (limits->memory_exceeded)
    return fail(error, "%s needs more than the limit of %u MiB for this file", program,
                limits->memory_mib);
  if (assembler_log_reports_exhaustion(printed)) {
    fail(error, "%s ran out of memory or disk space: %.*s", program, (int)strcspn(printed, "\n"),
         printed);
    return blame_machine(error);
  }
  if (!signal_number)
    return true;
  limits->crashed = (signal_number == SIGSEGV || signal_number == SIGABRT) &&
                    get_inherited_memory_limit() == RLIM_INFINITY;
  fail(error, "%s died: %s", program, g_strsignal(signal_number));
  return (signal_number == SIGKILL || signal_number == SIGXFSZ) && blame_machine(error);
}

// Runs a tool on a private copy of its input, so that what it sees is what was hashed.
static bool run_tool(GStrvBuilder *words, GBytes *input, ToolRun *run, GError **error) {
  g_strv_builder_add(words, input_name);
  g_auto(GStrv) command = g_strv_builder_end(words);
  g_autoptr(GError) problem = nullptr;
  g_autofree char *directory = g_dir_make_tmp("gpusem-XXXXXX", &problem);
  bool ran = directory && run_in_directory(directory, command, input, run, &problem);
  if (directory)
    remove_tree(directory);
  if (ran)
    return check_termination(command[0], run, error);
  fail(error, "cannot run %s: %s", command[0], problem->message);
  return blame_machine(error);
}

static bool has_virtual_architecture(const GPtrArray *options) {
  return options->len > 0 && g_str_has_prefix(options->pdata[0], "-arch=compute");
}

CompiledModule *ptxas_assemble(const char *ptxas, const char *name, const char *ptx,
                               const GPtrArray *options, ToolLimits *limits, GError **error) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, ptxas, "-o", "output", nullptr);
  for (unsigned i = 0; i < options->len; i++)
    g_strv_builder_add(words, options->pdata[i]);
  g_autoptr(GBytes) input = g_bytes_new_static(ptx, strlen(ptx));
  g_auto(ToolRun) run = {.limits = limits};
  if (!run_tool(words, input, &run, error))
    return nullptr;
  g_string_replace(run.printed, input_name, name, 0);
  char *log = run.printed->str;
  if (run.wait_status != 0) {
    if (g_regex_match_simple("^ptxas.*\\b(error|fatal) *:", log, G_REGEX_MULTILINE | G_REGEX_RAW,
                             0))
      return compiled_module_new(true, log, ptx, nullptr);
    fail(error, "%s ended with status %d, but names no error in the PTX: %s", ptxas,
         WEXITSTATUS(run.wait_status), g_strchomp(log));
    return nullptr;
  }
  // ptxas does not check its writes.
  if (has_virtual_architecture(options) || (run.product && cubin_is_complete(run.product)))
    return compiled_module_new(false, log, ptx, run.product);
  if (run.product) {
    fail(error, "%s wrote an incomplete cubin; is %s full?", ptxas, g_get_tmp_dir());
    blame_machine(error);
  } else {
    fail(error, "%s wrote no cubin: %s", ptxas, g_strchomp(log));
  }
  return nullptr;
}

CompiledModule *ptxas_assemble_repeatedly(const char *ptxas, const char *name, const char *ptx,
                                          const GPtrArray *options, unsigned run_count,
                                          GError **error) {
  g_autoptr(CompiledModule) first = nullptr;
  for (unsigned i = 0; i < run_count; i++) {
    ToolLimits limits = {};
    g_autoptr(GError) problem = nullptr;
    g_autoptr(CompiledModule) module = ptxas_assemble(ptxas, name, ptx, options, &limits, &problem);
    if (!module && !limits.crashed) {
      g_propagate_error(error, g_steal_pointer(&problem));
      return nullptr;
    }
    // One message serves both cases, since records compare it and either may come first.
    if (!module || (first && !g_bytes_equal(first->cubin, module->cubin)))
      return compiled_module_new(
          true, "gpusem: ptxas crashes on this file, or its code varies between runs\n", ptx,
          nullptr);
    if (!first)
      first = g_steal_pointer(&module);
  }
  return g_steal_pointer(&first);
}

char *nvdisasm_disassemble(const char *nvdisasm, GBytes *cubin, GError **error) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, nvdisasm, "--print-code", nullptr);
  g_auto(ToolRun) run = {.limits = &(ToolLimits){}};
  if (!run_tool(words, cubin, &run, error))
    return nullptr;
  if (run.wait_status == 0 && run.printed->len > 0)
    return g_strdup(run.printed->str);
  if (run.printed->len > 0)
    fail(error, "%s", g_strchomp(run.printed->str));
  else
    fail(error, "%s printed nothing, and ended with status %d", nvdisasm,
         WEXITSTATUS(run.wait_status));
  return nullptr;
}
