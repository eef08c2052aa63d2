// The exact footprint of an operand of wgmma, tcgen05.mma or tcgen05.cp.
#include "model/instructions/matrix/shared_lines.h"

#include "model/instructions/matrix/swizzle.h"
#include "model/memory/poison_marks.h"
#include "model/state/report.h"
#include "model/state/vector_target.h"

#include <inttypes.h>
#include <string.h>

static_assert(SWIZZLE_CHUNK_BYTES == CHUNK_BYTES);

// The chunks of 8 lines at a time, in a loop that is vectorized.
ALWAYS_INLINE void list_k_major_chunks(SharedLines *restrict lines, const LineRequest *request) {
  static_assert(MAX_SHARED_LINES % ATOM_ROWS == 0);
  SharedMatrix matrix = request->matrix;
  matrix.mn_major = false;
  unsigned line_chunks = request->line_bytes / CHUNK_BYTES;
  lines->chunk_count = request->count * line_chunks;
  for (unsigned first = 0; first < request->count; first += ATOM_ROWS) {
    for (unsigned chunk = 0; chunk < line_chunks; chunk++) {
      uint32_t addresses[ATOM_ROWS];
      for (unsigned i = 0; i < ATOM_ROWS; i++)
        addresses[i] =
            shared_matrix_address(&matrix, 1, request->first + first + i, chunk * CHUNK_BYTES);
      for (unsigned i = 0; i < ATOM_ROWS; i++)
        lines->chunks[(first + i) * line_chunks + chunk] = addresses[i];
    }
  }
}

ALWAYS_INLINE void find_chunks(SharedLines *restrict lines, const LineRequest *request) {
  if (!request->matrix.mn_major) {
    list_k_major_chunks(lines, request);
    return;
  }
  unsigned width = request->element_bytes, depth = request->line_bytes / width, count = 0;
  for (unsigned line = 0; line < request->count; line += CHUNK_BYTES / width)
    for (unsigned k = 0; k < depth; k++)
      lines->chunks[count++] =
          shared_matrix_address(&request->matrix, width, request->first + line, k);
  lines->chunk_count = count;
}

static void list_chunks(SharedLines *lines, const LineRequest *request);
DEFINE_VECTORISED(list_chunks, find_chunks, (SharedLines * lines, const LineRequest *request),
                  (lines, request))

static bool check_bounds(const SharedLines *lines, const Actor *actor, const Region *shared,
                         const char *name) {
  for (unsigned i = 0; i < lines->chunk_count; i++) {
    uint32_t address = lines->chunks[i];
    if (G_UNLIKELY(address < shared->first || address + CHUNK_BYTES > shared->size)) {
      report_undefined(actor, "memory.out-of-bounds",
                       "gives a descriptor that puts %s at offset %" PRId64
                       " of shared memory, which has %" PRIu64 " bytes",
                       name, (int64_t)(address - shared->first), shared->size - shared->first);
      return false;
    }
  }
  return true;
}

// A chunk holds one element of each of several lines.
static inline void scatter_chunk(uint8_t *first, size_t line_bytes, const uint8_t *chunk,
                                 size_t element_bytes) {
  for (size_t i = 0; i < CHUNK_BYTES / element_bytes; i++)
    memcpy(first + i * line_bytes, chunk + i * element_bytes, element_bytes);
}

static void find_line_marks(SharedLines *lines, const Actor *actor, const Region *shared,
                            const LineRequest *request) {
  const PoisonMark *marks = region_get_marks(shared);
  memset(lines->marks, 0, request->count);
  unsigned width = request->element_bytes;
  unsigned used_bytes = request->padded_bits ? 2 * request->padded_bits : CHUNK_BYTES;
  for (unsigned i = 0; marks && i < lines->chunk_count; i++) {
    uint32_t offset = lines->chunks[i];
    uint64_t words[CHUNK_BYTES / sizeof(uint64_t)];
    memcpy(words, marks + offset, CHUNK_BYTES);
    for (unsigned byte = 0; (words[0] | words[1]) && byte < used_bytes; byte++) {
      unsigned line = request->matrix.mn_major
                          ? i / (request->line_bytes / width) * (CHUNK_BYTES / width) +
                                byte * CHUNK_BYTES / used_bytes / width
                          : i / (request->line_bytes / CHUNK_BYTES);
      Location location = {(Region *)shared, offset + byte, shared->bytes + offset + byte};
      if (line < request->count && !lines->marks[line])
        lines->marks[line] = poison_resolve_source(actor, location, marks[offset + byte]);
    }
  }
}

static inline void unpack_chunk(uint8_t *chunk, const LineRequest *request) {
  if (request->padded_bits)
    matrix_unpack_chunk(chunk, request->padded_bits, 6 - request->padded_bits);
}

// For lines that consist of whole chunks.
static void copy_chunks(SharedLines *lines, const Region *shared, const LineRequest *request) {
  const uint8_t *source = shared->bytes;
  size_t count = lines->chunk_count;
  for (size_t i = 0; i < count; i++)
    memcpy(lines->bytes + i * CHUNK_BYTES, source + lines->chunks[i], CHUNK_BYTES);
  for (size_t i = 0; request->padded_bits && i < count; i++)
    unpack_chunk(lines->bytes + i * CHUNK_BYTES, request);
}

// For lines of which each chunk holds one element.
static void transpose_chunks(SharedLines *lines, const Region *shared, const LineRequest *request) {
  size_t width = request->element_bytes, line_bytes = request->line_bytes;
  const uint32_t *offset = lines->chunks;
  for (size_t line = 0; line < request->count; line += CHUNK_BYTES / width) {
    for (size_t byte = 0; byte < line_bytes; byte += width) {
      uint8_t chunk[CHUNK_BYTES], *target = &lines->bytes[line * line_bytes + byte];
      memcpy(chunk, shared->bytes + *offset++, CHUNK_BYTES);
      unpack_chunk(chunk, request);
      // A copy of constant size needs no call.
      if (width == sizeof(uint16_t))
        scatter_chunk(target, line_bytes, chunk, sizeof(uint16_t));
      else
        scatter_chunk(target, line_bytes, chunk, width);
    }
  }
}

bool shared_lines_gather(SharedLines *lines, const Actor *actor, const Region *shared,
                         LineRequest request) {
  list_chunks(lines, &request);
  lines->writes.count = 0;
  lines->writes.is_complete = false;
  if (!check_bounds(lines, actor, shared, request.name))
    return false;
  (request.matrix.mn_major ? transpose_chunks : copy_chunks)(lines, shared, &request);
  find_line_marks(lines, actor, shared, &request);
  return true;
}

bool shared_lines_access(SharedLines *lines, Actor *actor, Region *shared) {
  return memory_read_chunks(actor, shared, lines->chunks, lines->chunk_count, &lines->writes);
}
