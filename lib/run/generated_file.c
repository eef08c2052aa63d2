#include "run/generated_file.h"

#include "base/files.h"
#include "base/output.h"
#include "base/terminal.h"

bool back_up_entry(const char *path, const char *reason, GError **error) {
  if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
    return !g_file_test(path, G_FILE_TEST_EXISTS) || output_keep_earlier(path, reason, error);
  g_autofree char *backup = output_move_to_backup(path, error);
  if (backup)
    terminal_print_line(stderr, "gpusem: note: the symbolic link %s is renamed to %s", path,
                        backup);
  return backup != nullptr;
}

bool write_generated_file(const char *path, const char *text, GError **error) {
  g_autofree char *earlier = read_text_file(path, nullptr);
  return g_strcmp0(earlier, text) == 0 || (back_up_entry(path, "has other contents", error) &&
                                           write_file(path, text, strlen(text), error));
}
