#include "base/symbols.h"

#include "base/error.h"

#include <dlfcn.h>

bool bind_symbols(void *handle, const char *library, const Symbol *symbols, size_t count,
                  GError **error) {
  for (size_t i = 0; i < count; i++) {
    void *address = dlsym(handle, symbols[i].name);
    if (!address)
      return fail(error, "%s has no %s: it is too old or damaged", library, symbols[i].name);
    memcpy(symbols[i].pointer, &address, sizeof address);
  }
  return true;
}
