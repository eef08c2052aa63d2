#include "runtime/api/errors.h"

#include "runtime/context.h"

#include <cuda.h>

typedef struct {
  int code;
  const char *text;
} ErrorText;

#define ERROR(name) {name, #name},
static const ErrorText runtime_names[] = {
#include "runtime_errors.inc"
    {}};
static const ErrorText driver_names[] = {
#include "driver_errors.inc"
    {}};

// For the errors that this runtime returns. Programs print these, and scripts match them.
static const ErrorText descriptions[] = {
    {cudaSuccess, "no error"},
    {cudaErrorInvalidValue, "invalid argument"},
    {cudaErrorMemoryAllocation, "out of memory"},
    {cudaErrorInitializationError, "initialization error"},
    {cudaErrorInvalidConfiguration, "invalid configuration argument"},
    {cudaErrorInvalidPitchValue, "invalid pitch argument"},
    {cudaErrorInvalidSymbol, "invalid device symbol"},
    {cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
    {cudaErrorMissingConfiguration, "__global__ function call is not configured"},
    {cudaErrorInvalidDeviceFunction, "invalid device function"},
    {cudaErrorInvalidDevice, "invalid device ordinal"},
    {cudaErrorInvalidKernelImage, "device kernel image is invalid"},
    {cudaErrorDeviceUninitialized, "invalid device context"},
    {cudaErrorUnsupportedLimit, "limit is not supported on this architecture"},
    {cudaErrorFileNotFound, "file not found"},
    {cudaErrorInvalidResourceHandle, "invalid resource handle"},
    {cudaErrorIllegalState, "the operation cannot be performed in the present state"},
    {cudaErrorSymbolNotFound, "named symbol not found"},
    {cudaErrorNotReady, "device not ready"},
    {cudaErrorIllegalAddress, "an illegal memory access was encountered"},
    {cudaErrorLaunchOutOfResources, "too many resources requested for launch"},
    {cudaErrorAssert, "device-side assert triggered"},
    {cudaErrorHostMemoryAlreadyRegistered,
     "part or all of the requested memory range is already mapped"},
    {cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"},
    {cudaErrorIllegalInstruction, "an illegal instruction was encountered"},
    {cudaErrorMisalignedAddress, "misaligned address"},
    {cudaErrorInvalidAddressSpace, "operation not supported on global/shared address space"},
    {cudaErrorInvalidPc, "invalid program counter"},
    {cudaErrorLaunchFailure, "unspecified launch failure"},
    {cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"},
    {cudaErrorNotPermitted, "operation not permitted"},
    {cudaErrorNotSupported, "operation not supported"},
    {cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"},
    {cudaErrorStreamCaptureInvalidated, "operation failed due to a previous error during capture"},
    {cudaErrorStreamCaptureMerge,
     "operation would result in a merge of separate capture sequences"},
    {cudaErrorStreamCaptureUnmatched, "capture was not ended in the same stream as it began"},
    {cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"},
    {cudaErrorStreamCaptureIsolation, "dependency created on uncaptured work in another stream"},
    {cudaErrorStreamCaptureImplicit,
     "operation would make the legacy stream depend on a capturing blocking stream"},
    {cudaErrorCapturedEvent,
     "operation not permitted on an event last recorded in a capturing stream"},
    {cudaErrorStreamCaptureWrongThread,
     "attempt to terminate a thread-local capture sequence from another thread"},
    {cudaErrorGraphExecUpdateFailure,
     "the graph update was not performed because it included changes which violated constraints "
     "specific to instantiated graph update"},
    {cudaErrorInvalidClusterSize,
     "a kernel launch error has occurred due to cluster misconfiguration"},
    {cudaErrorUnknown, "unknown error"},
    {}};

static const char UNRECOGNIZED[] = "unrecognized error code";

static const char *find_text(const ErrorText *table, int code) {
  while (table->text && table->code != code)
    table++;
  return table->text;
}

// The two APIs number their common errors alike.
cudaError_t find_driver_error(const char *name) {
  for (const ErrorText *entry = driver_names; entry->text; entry++)
    if (g_strcmp0(entry->text, name) == 0)
      return (cudaError_t)entry->code;
  return cudaErrorLaunchFailure;
}

const char *cudaGetErrorName(cudaError_t error) {
  const char *name = find_text(runtime_names, (int)error);
  return name ? name : UNRECOGNIZED;
}

const char *cudaGetErrorString(cudaError_t error) {
  const char *description = find_text(descriptions, (int)error);
  return description ? description : cudaGetErrorName(error);
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  *name = find_text(driver_names, (int)error);
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **description) {
  *description = find_text(descriptions, (int)error);
  return *description ? CUDA_SUCCESS : cuGetErrorName(error, description);
}
