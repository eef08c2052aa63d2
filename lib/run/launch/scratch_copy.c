#include "run/launch/scratch_copy.h"

#include "base/error.h"
#include "record/launch_log.h"

#include <errno.h>

bool scratch_copy_create(json_t *record, GError **error) {
  const char *parent = g_getenv(SCRATCH_COPY_VARIABLE), *log = g_getenv(LAUNCH_LOG_VARIABLE);
  if (!parent || !log)
    return true;
  g_autofree char *original = g_path_get_dirname(log), *working_directory = g_get_current_dir();
  g_autofree char *copy = g_build_filename(parent, "copy-XXXXXX", nullptr);
  if (!g_mkdtemp(copy))
    return fail(error, "cannot create %s: %s", copy, g_strerror(errno));
  const char *command[] = {"cp", "-RT", original, copy, nullptr};
  int status = 0;
  if (!g_spawn_sync(nullptr, (char **)command, nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr,
                    nullptr, nullptr, &status, error))
    return false;
  json_object_set_new(record, "scratch_copy",
                      json_pack("{s:o, s:o, s:o}", "original", json_text(original), "copy",
                                json_text(copy), "working_directory",
                                json_text(working_directory)));
  return status == 0 || fail(error, "cannot copy %s to %s", original, copy);
}

char *scratch_copy_redirect_paths(const json_t *record, const char *text) {
  const json_t *paths = json_object_get(record, "scratch_copy");
  GString *redirected = g_string_new(text);
  if (paths)
    g_string_replace(redirected, json_text_at(paths, "original"), json_text_at(paths, "copy"), 0);
  return g_string_free(redirected, false);
}

char *scratch_copy_get_working_directory(const json_t *record) {
  const json_t *paths = json_object_get(record, "scratch_copy");
  return paths ? scratch_copy_redirect_paths(record, json_text_at(paths, "working_directory"))
               : nullptr;
}
