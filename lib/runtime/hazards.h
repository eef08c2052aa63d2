// The checks across operations: races between streams, and reads of memory that nothing wrote.
//
// While an operation runs, the bytes that it accesses in each block are collected in a footprint.
// That is compared with the footprints of the earlier operations that it is not ordered after.
#pragma once

#include "runtime/operation.h"

typedef enum : uint8_t {
  USE_READ,
  USE_WRITE,
  USE_STRONG_READ, // volatile, atomic, or with a scope
  USE_STRONG_WRITE,
} MemoryUse;

// Adds an access by `instruction`, which is nullptr for a copy or a memset. The threads of the
// model may call it concurrently.
void hazards_record_access(Operation *operation, Block *block, size_t offset, size_t size,
                           MemoryUse use, const PtxInstruction *instruction);

// Notes any of the reads of `access_size` bytes in a range, which has just been recorded, that finds
// no initialized byte. A read that is partly initialized may be of a structure with padding.
void hazards_check_initialized(const Operation *operation, const Block *block, size_t offset,
                               size_t size, size_t access_size, const PtxInstruction *instruction);

// Gives a range the initialization state of `source`, or marks it as initialized for nullptr.
void hazards_copy_initialized(Block *destination, size_t destination_offset, const Block *source,
                              size_t source_offset, size_t size);

// Whether anything has written any byte of the range.
bool hazards_is_any_initialized(const Block *block, size_t offset, size_t size);

// Reports the findings of the operations since the last call. The model has checked those against
// each other. `host_timeline` covers what every later operation is ordered after.
void hazards_check(const Timeline *host_timeline);

// Frees what the checks keep of a block, which no operation in progress uses.
void hazards_clear_block(Block *block);
