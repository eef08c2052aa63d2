#include "export/standalone.h"

#include "base/demangle.h"
#include "base/error.h"
#include "base/files.h"
#include "base/names.h"
#include "base/shell.h"
#include "base/terminal.h"
#include "launch/arguments.h"

constexpr size_t MAX_LITERAL_LINE = 88;

char *standalone_encode_words(const uint8_t *bytes, size_t size) {
  constexpr size_t MIN_RUN_LENGTH = 3;
  while (size > 0 && bytes[size - 1] == 0)
    size--;
  GString *text = g_string_new(nullptr);
  constexpr size_t WORD_BYTES = sizeof(uint32_t);
  for (size_t offset = 0, length; offset < size; offset += length * WORD_BYTES) {
    uint32_t first = read_buffer_word(bytes, size, offset);
    uint32_t step =
        offset + WORD_BYTES < size ? read_buffer_word(bytes, size, offset + WORD_BYTES) - first : 0;
    for (length = 1; offset + length * WORD_BYTES < size &&
                     read_buffer_word(bytes, size, offset + length * WORD_BYTES) ==
                         first + (uint32_t)length * step;)
      length++;
    g_string_append_printf(text, "%s%x", offset ? " " : "", first);
    if (length < MIN_RUN_LENGTH)
      length = 1;
    else if (step)
      g_string_append_printf(text, "*%zu+%x", length, step);
    else
      g_string_append_printf(text, "*%zu", length);
  }
  return g_string_free(text, false);
}

static void append_literal(GString *text, const char *value) {
  size_t length = strlen(value);
  for (size_t offset = 0; offset == 0 || offset < length; offset += MAX_LITERAL_LINE) {
    g_autofree char *part = g_strndup(value + offset, MAX_LITERAL_LINE);
    g_autofree char *escaped = g_strescape(part, nullptr);
    g_string_append_printf(text, "%s\"%s\"", offset ? "\n        " : "", escaped);
  }
}

static json_int_t get_integer(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

static const char *format_flag(const json_t *object, const char *key) {
  return json_is_true(json_object_get(object, key)) ? "true" : "false";
}

// Appends ", {A, B...}" for each of `keys`.
static void append_arrays(GString *text, const json_t *object, const char *const *keys) {
  for (; *keys; keys++) {
    g_string_append(text, ", {");
    size_t index;
    const json_t *element;
    json_array_foreach (json_object_get(object, *keys), index, element)
      g_string_append_printf(text, "%s%lld", index ? ", " : "", json_integer_value(element));
    g_string_append(text, json_is_null(json_object_get(object, *keys)) ? "0}" : "}");
  }
}

static void append_tensor_map(GString *text, const json_t *map) {
  json_int_t swizzle_bytes = get_integer(map, "swizzle");
  // CUtensorMapSwizzle has 0, 32, 64 and 128 bytes, and then the other atomicities of 128.
  json_int_t swizzle = MIN(swizzle_bytes / 32, 3) + get_integer(map, "swizzle_atomicity");
  g_string_append_printf(text, "{%zu, /* %s */ %d, %lld, %lld, %d, %s, %s",
                         json_array_size(json_object_get(map, "dims")), json_text_at(map, "type"),
                         find_name(tensor_type_names, json_text_at(map, "type"), "type", nullptr),
                         swizzle, get_integer(map, "interleave") / 16,
                         find_name(wide_mode_names, json_text_at(map, "wide"), "wide", nullptr),
                         format_flag(map, "oob_nan"), format_flag(map, "im2col"));
  append_arrays(
      text, map,
      (const char *[]){"dims", "strides", "box", "element_strides", "lower", "upper", nullptr});
  g_string_append_c(text, '}');
}

static void append_words(GString *text, const uint8_t *bytes, size_t size) {
  g_autofree char *words = standalone_encode_words(bytes, size);
  append_literal(text, words);
}

// Ends a Value with the addresses of `holder`, a buffer or a value.
static void append_address_fields(GString *text, const json_t *holder) {
  g_string_append(text, ", {");
  size_t index;
  const json_t *address;
  json_array_foreach (json_object_get(holder, "addresses"), index, address) {
    g_string_append_printf(text, "%sAddress{%lld, %lld, %lld, %s, ", index ? ", " : "",
                           get_integer(address, "offset"), get_integer(address, "buffer"),
                           get_integer(address, "buffer_offset"), format_flag(address, "alias"));
    const json_t *map = json_object_get(address, "tensor_map");
    if (json_is_object(map))
      append_tensor_map(text, map);
    g_string_append(text, json_is_object(map) ? "}" : "{}}");
  }
  g_string_append(text, "}}");
}

static void append_value(GString *text, const json_t *value) {
  size_t size = 0;
  g_autofree uint8_t *bytes = g_base64_decode(json_text_at(value, "base64"), &size);
  g_string_append_printf(text, "{%zu, ", size);
  append_words(text, bytes, size);
  append_address_fields(text, value);
}

static GBytes *read_data(const StandaloneRequest *request, const json_t *name, GError **error) {
  g_autofree char *path = g_build_filename(request->directory, json_string_value(name), nullptr);
  GBytes *content = read_file(path, MAX_SOURCE_BYTES, nullptr);
  if (!content)
    set_error(error,
              "a buffer holds more than the %zu MiB that a program can embed; --manifest has no "
              "such limit",
              MAX_SOURCE_BYTES >> 20);
  return content;
}

static bool append_file_words(GString *text, const StandaloneRequest *request, const json_t *name,
                              GError **error) {
  g_autoptr(GBytes) content = read_data(request, name, error);
  if (content)
    append_words(text, g_bytes_get_data(content, nullptr), g_bytes_get_size(content));
  return content != nullptr;
}

static bool append_buffer(GString *text, const StandaloneRequest *request, const json_t *buffer,
                          const json_t *expected, GError **error) {
  g_string_append_printf(text, "      Buffer{{%lld, ", get_integer(buffer, "size"));
  if (!append_file_words(text, request, json_object_get(buffer, "input"), error))
    return false;
  append_address_fields(text, buffer);
  g_string_append(text, json_is_string(expected) ? ", " : ", nullptr");
  if (json_is_string(expected) && !append_file_words(text, request, expected, error))
    return false;
  g_string_append_printf(text, ", %s, %s},\n", format_flag(buffer, "aliased"),
                         format_flag(buffer, "mailbox"));
  return true;
}

static void append_kernel(GString *text, const json_t *kernel) {
  g_string_append(text, "      Kernel{");
  append_literal(text, json_text_at(kernel, "name"));
  append_arrays(text, kernel, (const char *[]){"grid", "block", "cluster", nullptr});
  g_string_append_printf(text, ", %lld, %lld, %s, %s, {\n", get_integer(kernel, "shared_bytes"),
                         get_integer(kernel, "stream"), format_flag(kernel, "cooperative"),
                         format_flag(kernel, "dependent"));
  size_t index;
  const json_t *argument;
  json_array_foreach (json_object_get(kernel, "arguments"), index, argument) {
    g_string_append(text, "        Value");
    append_value(text, argument);
    g_string_append(text, ",\n");
  }
  g_string_append(text, "      }},\n");
}

static void append_expectation(GString *text, const json_t *expected) {
  g_string_append_printf(text, "    \"%s\", ", json_text_at(expected, "outcome"));
  append_literal(text, json_text_at(expected, "cause"));
  const json_t *lines = json_object_get(expected, "output"), *line;
  g_autoptr(GString) joined = g_string_new(nullptr);
  size_t index;
  json_array_foreach (lines, index, line)
    g_string_append_printf(joined, "%s\n", json_string_value(line));
  g_string_append(text, json_is_array(lines) ? ", " : ", nullptr");
  if (json_is_array(lines))
    append_literal(text, joined->str);
  g_string_append_printf(text, ", %s", format_flag(expected, "unbounded"));
}

static bool append_launch(GString *text, const StandaloneRequest *request, GError **error) {
  const json_t *launch = request->launch, *expected = json_object_get(launch, "expected"), *item;
  size_t index;
  g_string_append(text, "\n// ---- The launch\n\nnamespace reproducer {\ninline Launch "
                        "describe_launch() {\n  return {\n    {\n");
  json_array_foreach (json_object_get(launch, "buffers"), index, item)
    if (!append_buffer(text, request, item,
                       json_array_get(json_object_get(expected, "buffers"), index), error))
      return false;
  g_string_append(text, "    },\n    {\n");
  json_array_foreach (json_object_get(launch, "variables"), index, item) {
    g_string_append(text, "      Variable{");
    append_literal(text, json_text_at(item, "name"));
    g_string_append(text, ", ");
    append_value(text, json_object_get(item, "value"));
    g_string_append(text, "},\n");
  }
  g_string_append(text, "    },\n    {\n");
  json_array_foreach (json_object_get(launch, "kernels"), index, item)
    append_kernel(text, item);
  g_string_append(text, "    },\n");
  append_expectation(text, expected);
  g_string_append_printf(text, ", %u};\n}\n} // namespace reproducer\n", request->timeout_seconds);
  return true;
}

// Appends a C++ expression for the host address of each kernel or variable in `items`.
static void append_addresses(GString *text, const json_t *items) {
  size_t index;
  const json_t *item;
  // The compiler puts each name with internal linkage in a namespace of its own.
  g_autoptr(GRegex) unnamed_scope =
      g_regex_new("(\\(anonymous namespace\\)|\\b_INTERNAL_\\w+)::", G_REGEX_RAW, 0, nullptr);
  g_string_append(text, ", {");
  json_array_foreach (items, index, item) {
    g_autofree char *signature = demangle_symbol(json_text_at(item, "name"));
    g_autofree char *name = demangle_name(json_text_at(item, "name"));
    g_autoptr(GString) address = g_string_new(nullptr);
    // The cast selects among overloads.
    const char *parameters = strstr(signature, name) + strlen(name);
    if (*parameters == '(')
      g_string_printf(address, "static_cast<void (*)%s>(&%s)", parameters, name);
    else
      g_string_printf(address, "&%s", name);
    g_autofree char *expression =
        g_regex_replace_literal(unnamed_scope, address->str, -1, 0, "", 0, nullptr);
    g_string_append_printf(text, "%s(const void *)%s", index ? ", " : "", expression);
  }
  g_string_append_c(text, '}');
}

static bool append_code(GString *text, const StandaloneRequest *request, GError **error) {
  const json_t *source = json_object_get(request->launch, "source");
  g_autoptr(GBytes) content =
      read_data(request, source ? source : json_object_get(request->launch, "ptx"), error);
  if (!content)
    return false;
  const char *code = g_bytes_get_data(content, nullptr);
  g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
  g_string_append(text, "\n// ---- The kernel\n\n");
  if (source)
    g_string_append(text, code);
  else
    g_string_append_printf(text, "static const char kernel_ptx[] = R\"ptx%.8s(%s)ptx%.8s\";\n",
                           digest, code, digest);
  g_string_append(
      text, "\nint main(int argc, char **argv) {\n"
            "  return reproducer::run_main(argc, argv, reproducer::describe_launch(),\n      {");
  g_string_append(text, source ? "nullptr" : "kernel_ptx, {}, {}");
  if (source) {
    append_addresses(text, json_object_get(request->launch, "kernels"));
    append_addresses(text, json_object_get(request->launch, "variables"));
  }
  g_string_append(text, "});\n}\n");
  return true;
}

// The name as one argument of a shell command on one line.
static char *quote_file_name(const char *name) {
  g_autofree char *path = g_strconcat(*name == '-' ? "./" : "", name, nullptr);
  g_autofree char *printable = terminal_escape_line(path), *escaped = g_strescape(path, nullptr);
  if (strcmp(printable, path) == 0)
    return shell_join((const char *[]){path, nullptr});
  g_autoptr(GString) quoted = g_string_new(escaped);
  g_string_replace(quoted, "'", "\\'", 0);
  return g_strconcat("$'", quoted->str, "'", nullptr);
}

static void append_heading(GString *text, const StandaloneRequest *request) {
  const char *arch = json_text_at(request->launch, "arch") + strlen("sm_");
  bool is_debug = strcmp(request->build, "debug") == 0, is_jit = strcmp(request->build, "jit") == 0;
  g_autofree char *title = terminal_escape_line(request->title);
  g_autofree char *quoted_name = quote_file_name(request->file_name);
  g_string_append_printf(text,
                         "// Exported by gpusem: %s (sm_%s, %s, toolkit %s).\n"
                         "// The kernel is at the end of this file. The exit status is 0 if the "
                         "result is as expected, 1 if it\n"
                         "// is not, and 2 if it could not be evaluated.\n//\n",
                         title, arch, request->build, request->toolkit_version);
  if (json_object_get(request->launch, "source"))
    g_string_append_printf(text,
                           "//   nvcc -std=c++17 --expt-relaxed-constexpr %s -gencode "
                           "arch=compute_%s,code=%s_%s %s -o reproducer\n"
                           "//   ./reproducer\n\n",
                           is_debug ? "-G" : "-lineinfo", arch, is_jit ? "compute" : "sm", arch,
                           quoted_name);
  else if (is_jit)
    g_string_append_printf(text, "//   nvcc -std=c++17 %s -o reproducer\n//   ./reproducer\n\n",
                           quoted_name);
  else
    g_string_append_printf(
        text,
        "//   nvcc -std=c++17 %s -o reproducer\n"
        "//   ./reproducer --print-ptx | ptxas -arch=sm_%s%s -o reproducer.cubin -\n"
        "//   ./reproducer reproducer.cubin\n//\n"
        "// With no cubin, the driver assembles the PTX.\n\n",
        quoted_name, arch, is_debug ? " --device-debug" : "");
}

char *standalone_format(const StandaloneRequest *request, GError **error) {
  g_autoptr(GString) text = g_string_new(nullptr);
  append_heading(text, request);
  g_string_append(text, request->host_code);
  if (!append_launch(text, request, error) || !append_code(text, request, error))
    return nullptr;
  return g_string_free(g_steal_pointer(&text), false);
}
