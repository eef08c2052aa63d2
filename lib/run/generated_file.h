// Files that gpusem names itself in an output directory. What already has that name is renamed.
#pragma once

#include <glib.h>

// Gives the directory entry `path`, if there is one, a backup name. A symbolic link is renamed
// itself, since its target may be any file. `reason` completes "the earlier FILE ...".
[[nodiscard]] bool back_up_entry(const char *path, const char *reason, GError **error);

// Writes `text` to `path`, after a backup of anything else that has that name.
[[nodiscard]] bool write_generated_file(const char *path, const char *text, GError **error);
