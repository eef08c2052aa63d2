// Host code that makes a launch and checks its result. It needs only the CUDA runtime.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <cuda.h>
#include <cuda_runtime.h>
#include <string>
#include <vector>

namespace reproducer {

#include "gpusem/mailbox.h"

// <unistd.h> would declare global names that a kernel may use, such as `sync` and `read`.
int duplicate_descriptor(int descriptor) __asm__("dup");
int replace_descriptor(int source, int destination) __asm__("dup2");

struct TensorMap {
  unsigned rank; // 0 if there is no map
  int type, swizzle, interleave;
  int wide_mode; // 0, or 1 + a CUtensorMapIm2ColWideMode
  bool fills_nan, is_im2col;
  cuuint64_t dims[5], strides[4];
  cuuint32_t box[5], element_strides[5];
  int lower[3], upper[3];
};

// The address of a buffer, or a tensor map of it, at `offset` in a value.
struct Address {
  size_t offset, buffer_index;
  long long buffer_offset; // added to the address
  bool is_alias;
  TensorMap map;
};

// `words` are 32-bit words in hexadecimal. WORD*COUNT repeats one, and WORD*COUNT+STEP adds STEP
// each time. The bytes after them are 0.
struct Value {
  size_t size;
  const char *words;
  std::vector<Address> addresses;
};

struct Buffer {
  Value initial;
  const char *expected_words; // nullptr if the contents are not checked
  bool is_aliased, is_mailbox;
};

struct Variable {
  const char *name;
  Value value;
};

struct Kernel {
  const char *name;
  dim3 grid, block, cluster; // a cluster of 0 is none
  unsigned shared_bytes, stream_index;
  bool is_cooperative, is_dependent;
  std::vector<Value> arguments;
};

struct Launch {
  std::vector<Buffer> buffers;
  std::vector<Variable> variables;
  std::vector<Kernel> kernels;
  std::string expected_outcome, expected_cause;
  const char *expected_lines; // sorted; nullptr if the printed lines are not checked
  bool may_hang;
  unsigned timeout_seconds;
};

// Either `ptx`, or the host addresses of the launch's kernels and variables.
struct Code {
  const char *ptx;
  std::vector<const void *> kernels, variables;
};

enum { EXIT_AS_EXPECTED, EXIT_UNEXPECTED, EXIT_NOT_EVALUATED };

inline void require(int status, const char *call) {
  if (status != 0) {
    std::fprintf(stderr, "error: %s returned %d\n", call, status);
    std::exit(EXIT_NOT_EVALUATED);
  }
}
#define REPRODUCER_REQUIRE(call) require(call, #call)

inline void *find_driver_function(const char *name) {
  void *function = nullptr;
  unsigned version = std::strcmp(name, "cuTensorMapEncodeIm2colWide") ? 12000 : 12080;
  REPRODUCER_REQUIRE(cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableDefault));
  require(function ? 0 : CUDA_ERROR_NOT_FOUND, name);
  return function;
}
#define REPRODUCER_DRIVER(name) reinterpret_cast<decltype(&name)>(find_driver_function(#name))
#define REPRODUCER_CALL(name, ...)                                                                 \
  require(reinterpret_cast<decltype(&name)>(find_driver_function(#name))(__VA_ARGS__), #name)

inline std::vector<unsigned> decode_words(const char *text, size_t size) {
  std::vector<unsigned> words;
  for (char *cursor = const_cast<char *>(text); *cursor;) {
    unsigned word = std::strtoul(cursor, &cursor, 16);
    size_t count = *cursor == '*' ? std::strtoul(cursor + 1, &cursor, 10) : 1;
    unsigned step = *cursor == '+' ? std::strtoul(cursor + 1, &cursor, 16) : 0;
    for (; count > 0; count--, word += step)
      words.push_back(word);
  }
  words.resize((size + 3) / 4);
  return words;
}

struct Allocation {
  CUdeviceptr address, alias;
};

inline Allocation allocate_twice_mapped(size_t size) {
  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  CUmemAccessDesc permissions = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t page_size = 0;
  REPRODUCER_CALL(cuMemGetAllocationGranularity, &page_size, &properties,
                  CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  size = (size + page_size - 1) / page_size * page_size;
  CUmemGenericAllocationHandle memory;
  CUdeviceptr address;
  REPRODUCER_CALL(cuMemCreate, &memory, size, &properties, 0);
  REPRODUCER_CALL(cuMemAddressReserve, &address, 2 * size, 0, 0, 0);
  REPRODUCER_CALL(cuMemMap, address, size, 0, memory, 0);
  REPRODUCER_CALL(cuMemMap, address + size, size, 0, memory, 0);
  REPRODUCER_CALL(cuMemSetAccess, address, 2 * size, &permissions, 1);
  return {address, address + size};
}

inline Allocation allocate_buffer(const Buffer &buffer) {
  if (buffer.is_aliased)
    return allocate_twice_mapped(buffer.initial.size);
  void *pointer = nullptr;
  if (buffer.is_mailbox)
    REPRODUCER_REQUIRE(cudaHostAlloc(&pointer, buffer.initial.size, cudaHostAllocMapped));
  else
    REPRODUCER_REQUIRE(cudaMalloc(&pointer, buffer.initial.size));
  return {reinterpret_cast<CUdeviceptr>(pointer), 0};
}

inline void encode_tensor_map(const TensorMap &map, CUdeviceptr address, void *destination) {
  CUtensorMap encoded;
  auto type = CUtensorMapDataType(map.type);
  auto swizzle = CUtensorMapSwizzle(map.swizzle);
  auto fill = CUtensorMapFloatOOBfill(map.fills_nan);
  void *tensor = reinterpret_cast<void *>(address);
  auto interleave = CUtensorMapInterleave(map.interleave);
#if CUDA_VERSION >= 12080
  if (map.wide_mode)
    REPRODUCER_CALL(cuTensorMapEncodeIm2colWide, &encoded, type, map.rank, tensor, map.dims,
                    map.strides, map.lower[0], map.upper[0], map.box[0], map.box[1],
                    map.element_strides, interleave, CUtensorMapIm2ColWideMode(map.wide_mode - 1),
                    swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE, fill);
#endif
  if (map.is_im2col && !map.wide_mode)
    REPRODUCER_CALL(cuTensorMapEncodeIm2col, &encoded, type, map.rank, tensor, map.dims,
                    map.strides, map.lower, map.upper, map.box[0], map.box[1], map.element_strides,
                    interleave, swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE, fill);
  if (!map.is_im2col)
    REPRODUCER_CALL(cuTensorMapEncodeTiled, &encoded, type, map.rank, tensor, map.dims, map.strides,
                    map.box, map.element_strides, interleave, swizzle,
                    CU_TENSOR_MAP_L2_PROMOTION_NONE, fill);
  std::memcpy(destination, &encoded, sizeof encoded);
}

inline std::vector<unsigned> encode_value(const Value &value,
                                          const std::vector<Allocation> &allocations) {
  std::vector<unsigned> words = decode_words(value.words, value.size);
  for (const Address &field : value.addresses) {
    const Allocation &allocation = allocations[field.buffer_index];
    CUdeviceptr address =
        (field.is_alias ? allocation.alias : allocation.address) + field.buffer_offset;
    char *destination = reinterpret_cast<char *>(words.data()) + field.offset;
    if (field.map.rank)
      encode_tensor_map(field.map, address, destination);
    else
      std::memcpy(destination, &address, sizeof address);
  }
  return words;
}

inline std::vector<Allocation> stage_memory(const Launch &launch, const Code &code,
                                            CUmodule module) {
  std::vector<Allocation> allocations;
  for (const Buffer &buffer : launch.buffers)
    allocations.push_back(allocate_buffer(buffer));
  for (size_t i = 0; i < allocations.size(); i++) {
    const Value &value = launch.buffers[i].initial;
    REPRODUCER_REQUIRE(cudaMemcpy(reinterpret_cast<void *>(allocations[i].address),
                                  encode_value(value, allocations).data(), value.size,
                                  cudaMemcpyDefault));
  }
  for (size_t i = 0; i < launch.variables.size(); i++) {
    const Variable &variable = launch.variables[i];
    CUdeviceptr address = 0;
    if (module)
      REPRODUCER_CALL(cuModuleGetGlobal, &address, nullptr, module, variable.name);
    else
      REPRODUCER_REQUIRE(
          cudaGetSymbolAddress(reinterpret_cast<void **>(&address), code.variables[i]));
    REPRODUCER_CALL(cuMemcpyHtoD, address, encode_value(variable.value, allocations).data(),
                    variable.value.size);
  }
  REPRODUCER_REQUIRE(cudaDeviceSynchronize());
  return allocations;
}

// Everything is prepared before the first kernel starts, so that kernels can overlap.
struct StagedKernel {
  CUfunction function;
  std::vector<CUlaunchAttribute> attributes;
  std::vector<std::vector<unsigned>> values;
  std::vector<void *> parameters;
};

inline void stage_kernel(const Kernel &kernel, const std::vector<Allocation> &allocations,
                         StagedKernel &staged) {
  for (const Value &argument : kernel.arguments)
    staged.values.push_back(encode_value(argument, allocations));
  for (std::vector<unsigned> &value : staged.values)
    staged.parameters.push_back(value.data());
  auto add_attribute = [&](CUlaunchAttributeID id) -> CUlaunchAttributeValue & {
    staged.attributes.emplace_back().id = id;
    return staged.attributes.back().value;
  };
  // If a limit can't be raised, the launch fails, and that is the result.
  auto set_attribute = REPRODUCER_DRIVER(cuFuncSetAttribute);
  if (kernel.shared_bytes)
    set_attribute(staged.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                  kernel.shared_bytes);
  if (kernel.cluster.x) {
    set_attribute(staged.function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    add_attribute(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim = {
        kernel.cluster.x, kernel.cluster.y, kernel.cluster.z};
  }
  if (kernel.is_dependent)
    add_attribute(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
        .programmaticStreamSerializationAllowed = 1;
  if (kernel.is_cooperative)
    add_attribute(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative = 1;
}

// Returns CUDA_ERROR_NOT_READY if a kernel still runs after the timeout.
inline CUresult run_kernels(const Launch &launch, std::vector<StagedKernel> &staged) {
  std::vector<CUstream> streams(launch.kernels.back().stream_index + 1);
  for (CUstream &stream : streams)
    REPRODUCER_CALL(cuStreamCreate, &stream, CU_STREAM_DEFAULT);
  auto launch_kernel = REPRODUCER_DRIVER(cuLaunchKernelEx);
  auto query_stream = REPRODUCER_DRIVER(cuStreamQuery);
  auto synchronize_stream = REPRODUCER_DRIVER(cuStreamSynchronize);
  CUresult launched = CUDA_SUCCESS, finished = CUDA_SUCCESS;
  for (size_t i = 0; i < staged.size() && launched == CUDA_SUCCESS; i++) {
    const Kernel &kernel = launch.kernels[i];
    CUlaunchConfig config = {kernel.grid.x,
                             kernel.grid.y,
                             kernel.grid.z,
                             kernel.block.x,
                             kernel.block.y,
                             kernel.block.z,
                             kernel.shared_bytes,
                             streams[kernel.stream_index],
                             staged[i].attributes.data(),
                             unsigned(staged[i].attributes.size())};
    launched = launch_kernel(&config, staged[i].function, staged[i].parameters.data(), nullptr);
  }
  std::time_t deadline = std::time(nullptr) + launch.timeout_seconds;
  for (size_t i = 0; i < streams.size() && finished == CUDA_SUCCESS; i++) {
    while ((finished = query_stream(streams[i])) == CUDA_ERROR_NOT_READY)
      if (std::time(nullptr) > deadline)
        return finished;
    // Only this call is sure to print what the kernels have printed.
    CUresult synchronized = synchronize_stream(streams[i]);
    finished = finished == CUDA_SUCCESS ? synchronized : finished;
  }
  return finished != CUDA_SUCCESS ? finished : launched;
}

// Prints what the kernels wrote to `file`, and returns the lines to compare, in order.
inline std::string replay_output(std::FILE *file) {
  std::vector<std::string> lines(1);
  std::rewind(file);
  for (int character; (character = std::fgetc(file)) != EOF; std::putchar(character)) {
    if (character == '\n')
      lines.emplace_back();
    else
      lines.back() += char(character);
  }
  std::sort(lines.begin(), lines.end());
  std::string text;
  for (const std::string &line : lines)
    if (!line.empty() && line.rfind("histogram: ", 0) != 0 && line.rfind("observed: ", 0) != 0)
      text += line + '\n';
  return text;
}

// Prints the first failed check or exhausted wait, and returns its outcome, or "" if there is none.
inline std::string read_mailbox(const gpusem_mailbox &mailbox) {
  for (const gpusem_report &report : mailbox.reports) {
    if (report.kind == GPUSEM_REPORT_UNWRITTEN)
      continue;
    bool is_wait = report.kind >= GPUSEM_REPORT_WAIT_CONDITION;
    std::fprintf(stderr, "%s:%u: CTA (%u,%u,%u) thread (%u,%u,%u): %s %s", report.file, report.line,
                 report.cta[0], report.cta[1], report.cta[2], report.thread[0], report.thread[1],
                 report.thread[2], is_wait ? "waits for" : "check failed:", report.text);
    if (!is_wait && report.kind != GPUSEM_REPORT_FALSE)
      std::fprintf(stderr, ": expected 0x%llx, actual 0x%llx", report.expected, report.actual);
    std::fputc('\n', stderr);
    return is_wait ? "deadlock" : "failure";
  }
  return "";
}

inline bool check_buffer(const Buffer &buffer, size_t index, CUdeviceptr address) {
  size_t size = buffer.initial.size;
  std::vector<unsigned> expected = decode_words(buffer.expected_words, size),
                        actual(expected.size());
  REPRODUCER_CALL(cuMemcpyDtoH, actual.data(), address, size);
  size_t word =
      std::mismatch(expected.begin(), expected.end(), actual.begin()).first - expected.begin();
  if (word < expected.size())
    std::fprintf(stderr, "buffer %zu differs at byte %zu: expected 0x%08x, actual 0x%08x\n", index,
                 4 * word, expected[word], actual[word]);
  return word == expected.size();
}

inline int evaluate_result(const Launch &launch, const std::vector<Allocation> &allocations,
                           CUresult status, const std::string &printed_lines) {
  std::string outcome;
  const char *cause = "";
  for (size_t i = 0; i < allocations.size(); i++)
    if (launch.buffers[i].is_mailbox)
      outcome = read_mailbox(*reinterpret_cast<const gpusem_mailbox *>(allocations[i].address));
  if (outcome.empty()) {
    outcome = status == CUDA_SUCCESS           ? "pass"
              : status == CUDA_ERROR_NOT_READY ? "timeout"
                                               : "failure";
    if (outcome == "failure")
      REPRODUCER_CALL(cuGetErrorName, status, &cause);
  }
  for (size_t i = 0; i < allocations.size() && outcome == "pass"; i++)
    if (launch.buffers[i].expected_words &&
        !check_buffer(launch.buffers[i], i, allocations[i].address))
      outcome = "failure";
  if (outcome == "pass" && launch.expected_lines && printed_lines != launch.expected_lines) {
    std::fprintf(stderr, "the printed lines differ; in any order, these were expected:\n%s",
                 launch.expected_lines);
    outcome = "failure";
  }
  const std::string &expected = launch.expected_outcome;
  bool is_unspecified = expected == "race" || expected == "undefined" ||
                        (launch.may_hang && outcome == "timeout" && expected != "pass");
  bool is_expected =
      outcome == expected && (launch.expected_cause.empty() || launch.expected_cause == cause);
  std::fprintf(stderr, "%s%s%s, %s %s%s%s\n", outcome.c_str(), *cause ? " " : "", cause,
               is_unspecified ? "only observed: a GPU can't show"
               : is_expected  ? "as expected:"
                              : "but expected",
               expected.c_str(), launch.expected_cause.empty() ? "" : " ",
               launch.expected_cause.c_str());
  return is_unspecified || is_expected ? EXIT_AS_EXPECTED
         : outcome == "timeout"        ? EXIT_NOT_EVALUATED
                                       : EXIT_UNEXPECTED;
}

inline int execute_launch(const Launch &launch, const Code &code, const char *cubin_path) {
  REPRODUCER_REQUIRE(cudaSetDevice(0));
  CUmodule module = nullptr;
  if (cubin_path)
    REPRODUCER_CALL(cuModuleLoad, &module, cubin_path);
  else if (code.ptx)
    REPRODUCER_CALL(cuModuleLoadData, &module, code.ptx);
  std::vector<Allocation> allocations = stage_memory(launch, code, module);
  std::vector<StagedKernel> staged(launch.kernels.size());
  for (size_t i = 0; i < staged.size(); i++) {
    if (module)
      REPRODUCER_CALL(cuModuleGetFunction, &staged[i].function, module, launch.kernels[i].name);
    else
      REPRODUCER_REQUIRE(cudaGetFuncBySymbol(&staged[i].function, code.kernels[i]));
    stage_kernel(launch.kernels[i], allocations, staged[i]);
  }
  std::FILE *output = std::tmpfile();
  int saved_stdout = duplicate_descriptor(fileno(stdout));
  require(!output || replace_descriptor(fileno(output), fileno(stdout)) < 0,
          "the redirection of stdout");
  CUresult status = run_kernels(launch, staged);
  std::fflush(stdout);
  replace_descriptor(saved_stdout, fileno(stdout));
  std::string printed_lines = replay_output(output);
  std::fflush(stdout);
  int exit_status = evaluate_result(launch, allocations, status, printed_lines);
  // The runtime's exit handlers would wait for a kernel that still runs.
  if (status == CUDA_ERROR_NOT_READY)
    std::_Exit(exit_status);
  return exit_status;
}

inline int run_main(int argc, char **argv, const Launch &launch, const Code &code) {
  const char *cubin_path = nullptr;
  bool allows_hangs = false;
  for (int i = 1; i < argc; i++) {
    if (code.ptx && std::strcmp(argv[i], "--print-ptx") == 0)
      return std::fputs(code.ptx, stdout) < 0 ? EXIT_NOT_EVALUATED : EXIT_AS_EXPECTED;
    if (std::strcmp(argv[i], "--allow-hangs") == 0) {
      allows_hangs = true;
    } else if (argv[i][0] != '-') {
      cubin_path = argv[i];
    } else {
      std::fprintf(stderr, "usage: %s [--allow-hangs] %s[CUBIN]\n", argv[0],
                   code.ptx ? "[--print-ptx] " : "");
      return EXIT_NOT_EVALUATED;
    }
  }
  if (launch.may_hang && !allows_hangs) {
    std::fputs("not run: no bounded wait would end it; on a dedicated GPU, pass --allow-hangs\n",
               stderr);
    return EXIT_NOT_EVALUATED;
  }
  return execute_launch(launch, code, cubin_path);
}

} // namespace reproducer
