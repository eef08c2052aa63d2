// Device printf. Each conversion is checked and rebuilt before the host's formatter sees it.
#include "model/instructions/arithmetic/printf.h"

#include "model/instructions/arithmetic/formats.h"
#include "ptx/extension.h"

#include <string.h>

typedef struct {
  PrintfRead *read;
  void *context;
  uint64_t block, offset; // of the arguments, each aligned to its size
  int used;
  bool failed;
} Arguments;

typedef struct {
  char flags[sizeof "-+ #0"];
  int width, precision; // a negative precision is none
  unsigned bits;        // of an integer
  char letter;
} Conversion;

bool device_string_append(GString *output, uint64_t address, PrintfRead *read, void *context) {
  for (size_t i = 0; i < PRINTF_MAX_STRING_BYTES; i++) {
    char c;
    if (!read(context, address + i, &c, 1))
      return false;
    if (c == '\0')
      break;
    g_string_append_c(output, c);
  }
  return true;
}

static uint64_t next_argument(Arguments *arguments, size_t size) {
  uint64_t offset = (arguments->offset + size - 1) / size * size;
  uint64_t value = 0;
  if (arguments->failed ||
      !arguments->read(arguments->context, arguments->block + offset, &value, size))
    arguments->failed = true;
  arguments->offset = offset + size;
  arguments->used++;
  return value;
}

static int parse_field(const char **cursor, Arguments *arguments) {
  int64_t value = 0;
  if (**cursor == '*') {
    ++*cursor;
    value = sign_extend(next_argument(arguments, 4), 32);
  } else {
    for (; g_ascii_isdigit(**cursor); ++*cursor)
      value = MIN(value, PRINTF_MAX_FIELD_WIDTH) * 10 + (**cursor - '0');
  }
  return (int)CLAMP(value, -PRINTF_MAX_FIELD_WIDTH, PRINTF_MAX_FIELD_WIDTH);
}

// From after the percent sign, up to the letter.
static Conversion parse_conversion(const char **cursor, Arguments *arguments) {
  Conversion conversion = {.precision = -1, .bits = 32};
  for (; **cursor && strchr("-+ #0", **cursor); ++*cursor)
    if (!strchr(conversion.flags, **cursor))
      conversion.flags[strlen(conversion.flags)] = **cursor;
  conversion.width = parse_field(cursor, arguments);
  if (**cursor == '.') {
    ++*cursor;
    conversion.precision = parse_field(cursor, arguments);
  }
  for (; **cursor && strchr("hlzjt", **cursor); ++*cursor)
    conversion.bits = **cursor == 'h' ? MAX(conversion.bits / 2, 8) : 64;
  conversion.letter = **cursor;
  return conversion;
}

// Takes the width, the precision and one value of the type that `length` and `letter` say.
static void append_converted(GString *output, const char *flags, const char *length, int letter,
                             ...) {
  g_autofree char *format = g_strdup_printf("%%%s*.*%s%c", flags, length, letter);
  va_list values;
  va_start(values, letter);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  g_string_append_vprintf(output, format, values);
#pragma GCC diagnostic pop
  va_end(values);
}

static void append_padded(GString *output, const Conversion *conversion, const GString *text) {
  int width = strchr(conversion->flags, '-') ? -ABS(conversion->width) : conversion->width;
  int padding = MAX(ABS(width) - (int)text->len, 0);
  g_string_append_printf(output, "%*s", width > 0 ? padding : 0, "");
  g_string_append_len(output, text->str, (gssize)text->len);
  g_string_append_printf(output, "%*s", width < 0 ? padding : 0, "");
}

static void append_text(GString *output, const Conversion *conversion, Arguments *arguments) {
  g_autoptr(GString) text = g_string_new(nullptr);
  uint64_t value = next_argument(arguments, conversion->letter == 'c' ? 4 : 8);
  if (conversion->letter == 'c')
    g_string_append_c(text, (char)value);
  else if (value == 0)
    g_string_append(text, conversion->letter == 'p' ? "(nil)" : "(null)");
  else if (conversion->letter == 'p')
    g_string_printf(text, "0x%llx", (unsigned long long)value);
  else if (!device_string_append(text, value, arguments->read, arguments->context))
    arguments->failed = true;
  if (conversion->letter == 's' && conversion->precision >= 0)
    g_string_truncate(text, (size_t)conversion->precision);
  append_padded(output, conversion, text);
}

// Returns false for a letter that is no conversion.
static bool append_conversion(GString *output, const Conversion *conversion, Arguments *arguments) {
  char letter = conversion->letter;
  if (letter == '\0')
    return false;
  if (letter == '%') {
    g_string_append_c(output, '%');
  } else if (strchr("csp", letter)) {
    append_text(output, conversion, arguments);
  } else if (strchr("diouxX", letter)) {
    uint64_t value = next_argument(arguments, conversion->bits == 64 ? 8 : 4);
    value = strchr("di", letter) ? (uint64_t)sign_extend(value, conversion->bits)
                                 : low_bits(value, conversion->bits);
    append_converted(output, conversion->flags, "ll", letter, conversion->width,
                     conversion->precision, (unsigned long long)value);
  } else if (strchr("aAeEfFgG", letter)) {
    append_converted(output, conversion->flags, "", letter, conversion->width,
                     conversion->precision,
                     float_decode(PTX_TYPE_F64, next_argument(arguments, 8)));
  } else {
    return false;
  }
  return true;
}

int device_printf(GString *output, uint64_t format, uint64_t arguments, PrintfRead *read,
                  void *context) {
  g_autoptr(GString) text = g_string_new(nullptr);
  if (!device_string_append(text, format, read, context))
    return -1;
  Arguments block = {read, context, .block = arguments};
  for (const char *cursor = text->str; *cursor && !block.failed;) {
    const char *start = cursor++;
    if (*start == '%') {
      Conversion conversion = parse_conversion(&cursor, &block);
      if (append_conversion(output, &conversion, &block)) {
        cursor++;
        continue;
      }
    }
    g_string_append_len(output, start, cursor - start);
  }
  return block.failed ? -1 : block.used;
}
