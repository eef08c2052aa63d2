#include "compile/compile.h"

#include "base/digest.h"
#include "base/error.h"
#include "compile/binary_tools.h"
#include "compile/cache.h"
#include "compile/nvrtc_compiler.h"

#define DEVICE_MOUNT "/@device"

// ptxas's memory grows with the square of a kernel's branches. Real kernels need a fraction of this.
constexpr unsigned CHECK_MEMORY_MIB = 512;

const char *const build_names[] = {"release", "debug", "jit", nullptr};

// Everything that decides what a compile yields. Only `compiler` and `view` hold local paths.
typedef struct {
  SourceKind kind;
  const char *compiler;
  const char *name; // of the source, in `view`
  const char *text;
  const GPtrArray *options;
  FileView *view;
  ToolLimits limits; // for ptxas
  GBytes *cubin;     // for nvdisasm; `text` is then its digest
} Job;

// One source on its way through the compilers.
typedef struct {
  const Source *source;
  const CompileSettings *settings;
  FileView *view;
  const char *name;                 // of the source, in `view`
  const GPtrArray *include_options; // -I for each mount point
} Compilation;

static void add_texts(GChecksum *checksum, const GPtrArray *texts) {
  for (unsigned i = 0; i < texts->len; i++)
    digest_add_text(checksum, texts->pdata[i]);
}

static GChecksum *begin_key(const char *name, const char *text) {
  GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(checksum, &(guchar){DIGEST_VERSION}, 1);
  digest_add_text(checksum, name);
  digest_add_text(checksum, text);
  return checksum;
}

static char *compute_job_key(const Job *job) {
  // The compiler is known by its file: asking for its version would load 100 MB on every hit.
  g_autofree char *identity = file_stamp(job->compiler);
  g_autoptr(GChecksum) checksum = begin_key(job->name, job->text);
  digest_add_text(checksum, identity ? identity : "");
  add_texts(checksum, job->options);
  return g_strdup(g_checksum_get_string(checksum));
}

// A cubin's job is to disassemble it, and gives the listing as its log.
static CompiledModule *run_job(Job *job, GError **error) {
  if (job->kind == SOURCE_CUDA)
    return nvrtc_compile(
        &(NvrtcRequest){job->compiler, job->name, job->text, job->options, job->view}, error);
  if (job->kind == SOURCE_PTX)
    return ptxas_assemble(job->compiler, job->name, job->text, job->options, &job->limits, error);
  g_autofree char *sass = nvdisasm_disassemble(job->compiler, job->cubin, error);
  return sass ? compiled_module_new(false, sass, "", nullptr) : nullptr;
}

static CompiledModule *run_cached(Job *job, const char *cache_directory, GError **error) {
  g_autofree char *key = compute_job_key(job);
  CompiledModule *module = cache_load(cache_directory, key, job->view);
  if (!module && (module = run_job(job, error)))
    cache_store(cache_directory, key, module, nullptr); // a full or read-only cache only costs time
  return module;
}

static char *format_arch_option(const char *arch, bool is_virtual) {
  return g_strconcat(is_virtual ? "-arch=compute" : "-arch=sm", strchr(arch, '_'), nullptr);
}

static CompiledModule *compile_cuda(const Compilation *compilation, GError **error) {
  const CompileSettings *settings = compilation->settings;
  g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(options, format_arch_option(settings->arch, settings->leave_to_driver));
  g_ptr_array_add(options, g_strdup("-std=c++17"));
  // Otherwise the host functions that <cuda.h> declares beside CUtensorMap are errors.
  g_ptr_array_add(options, g_strdup("-default-device"));
  g_ptr_array_add(options, g_strdup(settings->build == BUILD_DEBUG ? "-G" : "-lineinfo"));
  for (unsigned i = 0; i < settings->defines->len; i++)
    g_ptr_array_add(options, g_strconcat("-D", settings->defines->pdata[i], nullptr));
  for (unsigned i = 0; i < compilation->include_options->len; i++)
    g_ptr_array_add(options, g_strdup(compilation->include_options->pdata[i]));
  Job job = {.kind = SOURCE_CUDA,
             .compiler = settings->toolkit->nvrtc,
             .name = compilation->name,
             .text = g_bytes_get_data(compilation->source->content, nullptr),
             .options = options,
             .view = compilation->view};
  return run_cached(&job, settings->cache_directory, error);
}

// Assembles without optimising. If that exceeds the memory limit, ptxas only parses the file, which
// takes memory in proportion to its size. The log of a valid file is just a note of that, or empty.
static CompiledModule *check_ptx(Job *job, const CompileSettings *settings, GError **error) {
  job->limits =
      (ToolLimits){.cpu_seconds = settings->check_seconds, .memory_mib = CHECK_MEMORY_MIB};
  g_autoptr(GError) problem = nullptr;
  CompiledModule *module = run_cached(job, settings->cache_directory, &problem);
  g_autofree char *note = nullptr;
  if (job->limits.memory_exceeded) {
    note = g_strdup_printf("gpusem: note: ptxas needs more than %u MiB to assemble this file, or "
                           "crashes on it, so it has checked only the syntax and types\n",
                           CHECK_MEMORY_MIB);
    g_free(job->options->pdata[0]);
    job->options->pdata[0] = format_arch_option(settings->arch, true);
    module = run_cached(job, settings->cache_directory, error);
  } else if (problem) {
    g_propagate_error(error, g_steal_pointer(&problem));
  }
  if (module && !module->rejected)
    compiled_module_set_assembly(module, false, note ? note : "", nullptr);
  return module;
}

static CompiledModule *assemble_ptx(const Compilation *compilation, const char *text,
                                    GError **error) {
  const CompileSettings *settings = compilation->settings;
  if (settings->leave_to_driver)
    return compiled_module_new(false, "", text, nullptr);
  if (!settings->toolkit->ptxas) {
    fail(error, "%s has no bin/ptxas, which .ptx files need", settings->toolkit->root);
    return nullptr;
  }
  g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(options, format_arch_option(settings->arch, false));
  if (settings->check_seconds)
    g_ptr_array_add(options, g_strdup("-O0"));
  else if (settings->build == BUILD_DEBUG)
    g_ptr_array_add(options, g_strdup("--device-debug"));
  for (unsigned i = 0; i < settings->ptxas_options->len; i++)
    g_ptr_array_add(options, g_strdup(settings->ptxas_options->pdata[i]));
  if (settings->repeat_count)
    return ptxas_assemble_repeatedly(settings->toolkit->ptxas, compilation->name, text, options,
                                     settings->repeat_count, error);
  Job job = {.kind = SOURCE_PTX,
             .compiler = settings->toolkit->ptxas,
             .name = compilation->name,
             .text = text,
             .options = options,
             .view = compilation->view};
  return settings->check_seconds ? check_ptx(&job, settings, error)
                                 : run_cached(&job, settings->cache_directory, error);
}

static CompiledModule *run_compilers(const Compilation *compilation, GError **error) {
  const Source *source = compilation->source;
  if (source->kind == SOURCE_PTX)
    return assemble_ptx(compilation, g_bytes_get_data(source->content, nullptr), error);
  g_autoptr(CompiledModule) module = compile_cuda(compilation, error);
  if (!module || !*module->ptx || compilation->settings->ptxas_options->len == 0)
    return g_steal_pointer(&module);
  g_autoptr(CompiledModule) assembled = assemble_ptx(compilation, module->ptx, error);
  if (!assembled)
    return nullptr;
  compiled_module_set_assembly(module, assembled->rejected, assembled->log, assembled->cubin);
  return g_steal_pointer(&module);
}

// Holds nothing of the toolkit, which the machine that reads the pack lacks.
static char *compute_pack_key(const Compilation *compilation) {
  const CompileSettings *settings = compilation->settings;
  g_autoptr(GChecksum) checksum =
      begin_key(compilation->name, g_bytes_get_data(compilation->source->content, nullptr));
  g_autofree char *search_path = g_strdup_printf("-I %u", settings->include_directories->len);
  digest_add_text(checksum, settings->arch);
  digest_add_text(checksum, settings->build == BUILD_DEBUG ? "debug" : "optimised");
  add_texts(checksum, settings->defines);
  digest_add_text(checksum, search_path);
  add_texts(checksum, settings->ptxas_options);
  if (settings->repeat_count) {
    g_autofree char *repetition = g_strdup_printf("--repeat %u", settings->repeat_count);
    digest_add_text(checksum, repetition);
  }
  return g_strdup(g_checksum_get_string(checksum));
}

static bool store_in_pack(const Compilation *compilation, const CompiledModule *module,
                          GError **error) {
  g_autoptr(CompiledModule) portable =
      compiled_module_new(module->rejected, module->log, module->ptx, module->cubin);
  for (unsigned i = 0; i < module->inputs->len; i++)
    if (!g_str_has_prefix(((const InputFile *)module->inputs->pdata[i])->name, TOOLKIT_MOUNT))
      g_ptr_array_add(portable->inputs, module->inputs->pdata[i]);
  g_autofree char *key = compute_pack_key(compilation);
  return cache_store(compilation->settings->pack_directory, key, portable, error);
}

static CompiledModule *load_from_pack(const Compilation *compilation, GError **error) {
  const CompileSettings *settings = compilation->settings;
  g_autofree char *key = compute_pack_key(compilation);
  CompiledModule *module = cache_load(settings->toolkit->root, key, compilation->view);
  if (!module)
    fail(error,
         "the pack %s does not hold this version of %s with these options for %s %s; pack it again",
         settings->toolkit->root, compilation->source->path, settings->arch,
         build_names[settings->build]);
  return module;
}

static CompiledModule *build_module(const Compilation *compilation, GError **error) {
  const Source *source = compilation->source;
  const CompileSettings *settings = compilation->settings;
  if (source->kind == SOURCE_CUBIN)
    return compiled_module_new(false, "", "", source->content);
  g_autoptr(CompiledModule) module = settings->toolkit->nvrtc ? run_compilers(compilation, error)
                                                              : load_from_pack(compilation, error);
  if (module && settings->pack_directory && !store_in_pack(compilation, module, error))
    return nullptr;
  return g_steal_pointer(&module);
}

static bool check_options(const Source *source, const CompileSettings *settings, GError **error) {
  if (source->kind != SOURCE_CUDA && settings->defines->len > 0)
    return fail(error, "%s: -D applies only to .cu files", source->path);
  if (source->kind != SOURCE_PTX && settings->repeat_count)
    return fail(error, "%s: --repeat applies only to .ptx files", source->path);
  if (source->kind == SOURCE_CUBIN && settings->ptxas_options->len > 0)
    return fail(error, "--ptxas: %s is already assembled", source->path);
  if (source->kind == SOURCE_CUBIN && settings->build != BUILD_RELEASE)
    return fail(error, "%s: a cubin is already built, so --build %s can't apply", source->path,
                build_names[settings->build]);
  return true;
}

// Mounts each directory at `prefix` and its number, and adds an option that searches it.
static void mount_include_directories(FileView *view, const char *prefix,
                                      const GPtrArray *directories, GPtrArray *options) {
  for (unsigned i = 0; i < directories->len; i++) {
    g_autofree char *mount_point = g_strdup_printf("%s%u", prefix, i + 1);
    file_view_mount(view, mount_point, directories->pdata[i]);
    g_ptr_array_add(options, g_strconcat("-I", mount_point, nullptr));
  }
}

CompiledModule *compile_source(const Source *source, const CompileSettings *settings,
                               GError **error) {
  if (!check_options(source, settings, error))
    return nullptr;
  g_autoptr(FileView) view = file_view_new();
  g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *directory = g_path_get_dirname(source->path);
  g_autofree char *name = g_strconcat(SOURCE_MOUNT, strrchr(source->path, '/'), nullptr);
  file_view_mount(view, SOURCE_MOUNT, directory);
  file_view_mount(view, DEVICE_MOUNT, settings->device_library);
  mount_include_directories(view, "/@include", settings->include_directories, options);
  g_ptr_array_add(options, g_strdup("-I" DEVICE_MOUNT));
  g_ptr_array_add(options, g_strdup("-I" DEVICE_MOUNT "/std"));
  mount_include_directories(view, TOOLKIT_MOUNT, settings->toolkit->include_directories, options);

  CompiledModule *module =
      build_module(&(Compilation){source, settings, view, name, options}, error);
  if (!module)
    return nullptr;
  const InputFile *source_file = file_view_read_file(view, name);
  if (!g_ptr_array_find(module->inputs, source_file, nullptr))
    g_ptr_array_add(module->inputs, (void *)source_file);
  g_autoptr(GString) log = g_string_new(module->log);
  file_view_restore_paths(view, log, false);
  compiled_module_set_assembly(module, module->rejected, log->str, module->cubin);
  module->view = g_steal_pointer(&view);
  return module;
}

CompiledModule *compile_nothing(const Toolkit *toolkit, const char *cache_directory,
                                GError **error) {
  g_autoptr(GPtrArray) options = g_ptr_array_new();
  g_autoptr(FileView) view = file_view_new();
  Job job = {.kind = SOURCE_CUDA,
             .compiler = toolkit->nvrtc,
             .name = SOURCE_MOUNT "/empty.cu",
             .text = "",
             .options = options,
             .view = view};
  CompiledModule *module = run_cached(&job, cache_directory, error);
  if (module)
    module->view = g_steal_pointer(&view);
  return module;
}

char *disassemble_cached(const char *nvdisasm, GBytes *cubin, const char *cache_directory,
                         GError **error) {
  g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, cubin);
  g_autoptr(GPtrArray) options = g_ptr_array_new();
  g_autoptr(FileView) view = file_view_new();
  Job job = {.kind = SOURCE_CUBIN,
             .compiler = nvdisasm,
             .name = "",
             .text = digest,
             .options = options,
             .view = view,
             .cubin = cubin};
  g_autoptr(CompiledModule) listing = run_cached(&job, cache_directory, error);
  return listing ? g_strdup(listing->log) : nullptr;
}
