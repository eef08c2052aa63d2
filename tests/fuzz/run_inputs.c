#include "run_inputs.h"

#include "base/output_kind.h"
#include "base/terminal.h"
#include "run/launch/triton_metadata.h"

bool exercise_triton_metadata(const char *text, size_t length) {
  g_autoptr(json_t) metadata = json_loadb(text, length, 0, nullptr);
  g_autoptr(GError) error = nullptr;
  if (!triton_metadata_check(metadata, &error)) {
    g_assert(error->message[0] == '"');
    return false;
  }
  const json_t *shared = json_object_get(metadata, "shared");
  g_assert(json_is_integer(shared) && json_integer_value(shared) >= 0 &&
           json_integer_value(shared) <= INT32_MAX);
  return true;
}

bool exercise_existing_output(const char *text, size_t length) {
  g_autofree char *escaped = terminal_escape_text(text, length);
  g_assert(g_utf8_validate(escaped, -1, nullptr) && !strchr(escaped, '\033'));
  if (length == 0)
    return false;
  OutputKind kind = output_kind_detect(text, length);
  g_assert(*output_kind_describe(kind));
  g_assert(kind != OUTPUT_TEXT || !memchr(text, 0, length));
  g_assert(kind != OUTPUT_BINARY || !g_utf8_validate_len(text, length, nullptr));
  return kind == OUTPUT_RECORD;
}
