#include "base/output.h"

#include "base/error.h"
#include "base/files.h"
#include "base/terminal.h"
#include "base/test_variables.h"

#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

struct OutputGuard {
  GPtrArray *inputs;   // paths
  GHashTable *outputs; // the set of results of get_file_identity
};

OutputGuard *output_guard_new(void) {
  OutputGuard *guard = g_new0(OutputGuard, 1);
  guard->inputs = g_ptr_array_new_with_free_func(g_free);
  guard->outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  return guard;
}

void output_guard_free(OutputGuard *guard) {
  g_ptr_array_unref(guard->inputs);
  g_hash_table_unref(guard->outputs);
  g_free(guard);
}

// Equal for any two paths of one file, whether or not it exists yet.
static char *get_file_identity(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0)
    return resolve_output_path(path);
  return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

void output_guard_add_input(OutputGuard *guard, const char *path) {
  if (path)
    g_ptr_array_add(guard->inputs, g_strdup(path));
}

void output_guard_add_inputs(OutputGuard *guard, char *const *paths) {
  for (; *paths; paths++)
    output_guard_add_input(guard, *paths);
}

const char *output_guard_find_input(const OutputGuard *guard, const char *path) {
  g_autofree char *identity = get_file_identity(path);
  for (unsigned i = 0; i < guard->inputs->len; i++) {
    g_autofree char *other = get_file_identity(guard->inputs->pdata[i]);
    if (strcmp(identity, other) == 0)
      return guard->inputs->pdata[i];
  }
  return nullptr;
}

// Whether `path` is, or is inside, the %t of a test, which RUN lines may reuse for anything. Under a
// configuration of lit that sets no launch log, %t is in a directory named Output.
static bool is_test_temporary(const char *path) {
  return g_regex_match_simple(g_getenv(LAUNCH_LOG_VARIABLE) ? "\\.(?i:cu|ptx|test)\\.tmp"
                                                            : "/Output/[^/]*\\.(cu|ptx|test)\\.tmp",
                              path, G_REGEX_RAW, 0);
}

static bool has_source_suffix(const char *path) {
  return g_regex_match_simple("\\.(cu|cuh|c|cc|cpp|h|hpp|inc|inl|test)$", path,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool is_saved_buffer(const char *path, GBytes *content, OutputKind kind,
                            size_t buffer_size) {
  size_t size = 0;
  const char *data = g_bytes_get_data(content, &size);
  bool has_raw_name = g_regex_match_simple("(/[^./]*|\\.(bin|dat|out|raw|tmp))$", path,
                                           G_REGEX_CASELESS | G_REGEX_RAW, 0);
  bool is_executable = size >= SELFMAG && memcmp(data, ELFMAG, SELFMAG) == 0;
  return kind >= OUTPUT_BINARY && !is_executable &&
         (kind == OUTPUT_BINARY) + (size == buffer_size) + has_raw_name >= 2;
}

// `target` is the existing regular file that `path` resolves to.
static bool check_content(const char *path, const char *target, OutputKind kind, size_t buffer_size,
                          GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(target, false, error);
  if (!file)
    return false;
  g_autoptr(GBytes) content = g_mapped_file_get_bytes(file);
  size_t size = g_bytes_get_size(content);
  OutputKind found = OUTPUT_TEXT;
  if (size > 0)
    found = output_kind_detect(g_bytes_get_data(content, nullptr), size);
  bool is_same_kind =
      kind == OUTPUT_BINARY ? is_saved_buffer(target, content, found, buffer_size) : found == kind;
  if ((size == 0 || is_same_kind) && !has_source_suffix(target))
    return true;
  return fail(error,
              "will not overwrite %s with %s: it holds %s; remove it, or choose another path", path,
              kind == OUTPUT_BINARY ? "a buffer" : output_kind_describe(kind),
              output_kind_describe(has_source_suffix(target) ? OUTPUT_TEXT : found));
}

static bool check_output(OutputGuard *guard, const char *path, OutputKind kind, size_t buffer_size,
                         GError **error) {
  if (!path)
    return true;
  if (!check_writable(path, error))
    return false;
  if (is_stream(path))
    return true;
  if (!g_hash_table_add(guard->outputs, get_file_identity(path)))
    return fail(error, "two outputs would be written to the same file, %s", path);
  g_autofree char *target = resolve_path(path);
  if (!target || is_test_temporary(target))
    return true;
  const char *input = output_guard_find_input(guard, path);
  if (input)
    return fail(error, "will not overwrite %s: it is the input %s", path, input);
  return check_content(path, target, kind, buffer_size, error);
}

bool output_guard_check(OutputGuard *guard, const char *path, OutputKind kind, GError **error) {
  return check_output(guard, path, kind, 0, error);
}

bool output_guard_check_buffer(OutputGuard *guard, const char *path, size_t size, GError **error) {
  return check_output(guard, path, OUTPUT_BINARY, size, error);
}

char *output_move_to_backup(const char *path, GError **error) {
  for (unsigned number = 1;; number++) {
    g_autofree char *backup = g_strdup_printf("%s.~%u~", path, number);
    struct stat status;
    if (lstat(backup, &status) == 0)
      continue;
    if (rename(path, backup) == 0)
      return g_steal_pointer(&backup);
    fail(error, "cannot rename %s to %s: %s", path, backup, g_strerror(errno));
    return nullptr;
  }
}

bool output_keep_earlier(const char *path, const char *reason, GError **error) {
  g_autofree char *target =
      g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? resolve_output_path(path) : g_strdup(path);
  g_autofree char *backup = output_move_to_backup(target, error);
  if (backup)
    terminal_print_line(stderr, "gpusem: note: the earlier %s %s, so it is kept as %s", path,
                        reason, backup);
  return backup != nullptr;
}
