#include "run/inputs.h"

#include "base/files.h"
#include "compile/file_view.h"

// The path of a directory ends in a slash.
static json_t *compute_digest(const char *path) {
  g_autofree char *target = g_str_has_suffix(path, "/") ? resolve_path(path) : nullptr;
  g_autofree char *digest = target ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, target, -1)
                                   : digest_input_file(path);
  return json_text(digest);
}

void inputs_add_file(json_t *inputs, const char *path) {
  if (!path)
    return;
  // ".." stays, because it may follow a symbolic link.
  g_autofree char *base = g_path_is_absolute(path) ? g_strdup("/") : g_get_current_dir();
  g_autofree char *absolute = g_build_filename(base, path, nullptr);
  g_autofree char *key = g_utf8_make_valid(absolute, -1);
  json_object_set_new(inputs, key, compute_digest(absolute));
}

void inputs_add_directory(json_t *inputs, const char *path) {
  g_autofree char *with_slash = g_strconcat(path, "/", nullptr);
  inputs_add_file(inputs, with_slash);
}

// The part of `path` after `directory`, from its slash on. NULL if `path` is not below `directory`.
static const char *skip_directory(const char *path, const char *directory) {
  size_t length = strlen(directory);
  return strncmp(path, directory, length) == 0 && path[length] == '/' ? path + length : nullptr;
}

json_t *inputs_describe(json_t *inputs, const char *scratch_directory) {
  json_t *description = json_object();
  const char *path;
  json_t *digest;
  json_object_foreach (inputs, path, digest) {
    const char *in_home = skip_directory(path, g_get_home_dir());
    g_autofree char *key = in_home ? g_strconcat("~", in_home, nullptr) : g_strdup(path);
    if (!skip_directory(path, scratch_directory))
      json_object_set(description, key, digest);
  }
  return description;
}

static const json_t *get_current_digest(const char *key, json_t *digest_cache) {
  if (!json_object_get(digest_cache, key)) {
    const char *in_home = skip_directory(key, "~");
    g_autofree char *path =
        in_home ? g_strconcat(g_get_home_dir(), in_home, nullptr) : g_strdup(key);
    json_object_set_new(digest_cache, key, compute_digest(path));
  }
  return json_object_get(digest_cache, key);
}

bool inputs_are_unchanged(json_t *description, json_t *digest_cache) {
  const char *key;
  json_t *digest;
  json_object_foreach (description, key, digest)
    if (!json_equal(digest, get_current_digest(key, digest_cache)))
      return false;
  return json_is_object(description);
}
