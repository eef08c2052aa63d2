#include "run/fuzz/campaign.h"

#include "base/cores.h"
#include "base/error.h"
#include "base/files.h"
#include "base/shell.h"
#include "compile/binary_tools.h"
#include "mutate/faults.h"

// A missing order shows only in some executions.
constexpr unsigned INJECTION_COPY_COUNT = 48;

static bool open_toolkits(Campaign *campaign, GError **error) {
  const char *const *roots = campaign->options->configuration.toolkits;
  for (unsigned i = 0; i == 0 || roots[i]; i++) {
    Toolkit *toolkit = open_toolkit(roots[i], error);
    if (!toolkit)
      return false;
    g_ptr_array_add(campaign->toolkits, toolkit);
    if (!toolkit->ptxas)
      return fail(error, "%s has no bin/ptxas, which generated programs need", toolkit->root);
  }
  return true;
}

static void list_drivers(Campaign *campaign) {
  const char *const *drivers = campaign->options->configuration.drivers;
  for (unsigned i = 0; i == 0 || drivers[i]; i++) {
    bool is_installed = !drivers[i] || strcmp(drivers[i], INSTALLED_DRIVER) == 0;
    g_ptr_array_add(campaign->driver_directories,
                    is_installed ? nullptr : resolve_path(drivers[i]));
  }
}

bool campaign_has_build(const Campaign *campaign, Build build) {
  const char *const *builds = campaign->options->configuration.builds;
  bool is_given = !builds[0] && build == BUILD_RELEASE;
  for (; *builds; builds++)
    is_given |= g_ascii_strcasecmp(*builds, build_names[build]) == 0;
  return is_given;
}

static void add_variants(Campaign *campaign, const Toolkit *toolkit, Build build) {
  for (unsigned i = 0; i < campaign->driver_directories->len; i++) {
    const char *words[7] = {"--build", build_names[build]}, **next = words + 2;
    if (toolkit && campaign->options->configuration.toolkit) {
      *next++ = "--toolkit";
      *next++ = toolkit->root;
    }
    if (campaign->driver_directories->pdata[i]) {
      *next++ = "--driver";
      *next = campaign->driver_directories->pdata[i];
    }
    Variant variant = {toolkit, build, i, shell_join(words)};
    g_array_append_val(campaign->variants, variant);
  }
}

// A toolkit that lacks the target or its PTX version would reject every program.
static bool check_assembler(const Toolkit *toolkit, const Target *target, GError **error) {
  g_autoptr(GString) header = g_string_new(nullptr);
  program_append_header(header, target);
  g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(options, g_strconcat("-arch=", target->name, nullptr));
  g_autoptr(CompiledModule) module =
      ptxas_assemble(toolkit->ptxas, "header.ptx", header->str, options, &(ToolLimits){}, error);
  return module &&
         (!module->rejected || fail(error, "the toolkit %s can't assemble programs for %s: %s",
                                    toolkit->root, target->name, g_strchomp(module->log)));
}

static bool check_backend(const Campaign *campaign, GError **error) {
  const Configuration *configuration = campaign->configuration;
  if (campaign_is_external(campaign) && campaign->options->fault_patterns)
    return fail(error, "--external does not go with --inject");
  if (!configuration->gpu && campaign_has_build(campaign, BUILD_JIT))
    return fail(error, "--build jit needs a GPU, whose driver is the assembler");
  if (!configuration->gpu && campaign->driver_directories->len > 1)
    return fail(error, "several values of --driver need a GPU");
  if (configuration->gpu && configuration->gpu->exclusive && campaign->driver_directories->len > 1)
    return fail(error,
                "the GPU is in exclusive mode, so it can't have a context for each --driver");
  return configuration_check_gpu_fits(configuration, error) &&
         generator_check_target(configuration->target, error);
}

Campaign *campaign_new(const FuzzOptions *options, GError **error) {
  g_autoptr(Campaign) campaign = g_new(Campaign, 1);
  *campaign =
      (Campaign){.options = options,
                 .toolkits = g_ptr_array_new_with_free_func((GDestroyNotify)toolkit_free),
                 .driver_directories = g_ptr_array_new_with_free_func(g_free),
                 .variants = g_array_new(false, false, sizeof(Variant)),
                 .job_count = options->job_count ? options->job_count : count_usable_cores(),
                 .copy_count = options->fault_patterns ? INJECTION_COPY_COUNT : 1};
  list_drivers(campaign);
  if (!(campaign->configuration = configuration_new(&options->configuration, nullptr, error)) ||
      !check_backend(campaign, error) || !open_toolkits(campaign, error) ||
      (options->fault_patterns &&
       !(campaign->faults = select_faults(options->fault_patterns, error))))
    return nullptr;
  if (options->copy_count || !campaign->configuration->gpu)
    campaign->copy_count = MAX(options->copy_count, 1);
  for (unsigned i = 0; i < campaign->toolkits->len; i++) {
    const Toolkit *toolkit = campaign->toolkits->pdata[i];
    for (Build build = BUILD_RELEASE; build < BUILD_JIT; build++)
      if (campaign_has_build(campaign, build))
        add_variants(campaign, toolkit, build);
    bool assembles =
        campaign->variants->len > 0 && (campaign->configuration->gpu || !campaign->faults);
    if (assembles && !check_assembler(toolkit, campaign->configuration->target, error))
      return nullptr;
  }
  if (campaign_has_build(campaign, BUILD_JIT))
    add_variants(campaign, nullptr, BUILD_JIT);
  campaign->generator =
      (GeneratorSettings){catalogue_new(campaign->configuration->target->capability),
                          campaign->configuration->target, options->seed};
  return g_steal_pointer(&campaign);
}

void campaign_free(Campaign *campaign) {
  for (unsigned i = 0; i < campaign->variants->len; i++)
    g_free(g_array_index(campaign->variants, Variant, i).options);
  g_array_unref(campaign->variants);
  g_ptr_array_unref(campaign->toolkits);
  g_ptr_array_unref(campaign->driver_directories);
  g_clear_pointer(&campaign->faults, g_ptr_array_unref);
  g_clear_pointer(&campaign->configuration, configuration_free);
  if (campaign->generator.catalogue)
    catalogue_free((Catalogue *)campaign->generator.catalogue);
  g_free(campaign);
}

json_t *campaign_describe(const Campaign *campaign) {
  const Configuration *configuration = campaign->configuration;
  g_autoptr(json_t) versions = json_array(), variants = json_array(), ids = json_array();
  for (unsigned i = 0; i < campaign->toolkits->len; i++) {
    g_autofree char *version =
        query_tool_version(((const Toolkit *)campaign->toolkits->pdata[i])->ptxas);
    json_array_append_new(versions, json_text(version));
  }
  for (unsigned i = 0; i < campaign->variants->len; i++)
    json_array_append_new(variants,
                          json_text(g_array_index(campaign->variants, Variant, i).options));
  for (unsigned i = 0; campaign->faults && i < campaign->faults->len; i++)
    json_array_append_new(ids, json_string(((const Fault *)campaign->faults->pdata[i])->id));
  const char *command = configuration->external.command;
  g_autofree char *driver = configuration->gpu ? gpu_driver_version(configuration->gpu) : nullptr;
  return json_pack("{s:s, s:I, s:I, s:s, s:s, s:o, s:o, s:O, s:O, s:i, s:b, s:O, s:o*, s:o*}",
                   "gpusem", GPUSEM_VERSION, "seed", (json_int_t)campaign->options->seed, "first",
                   (json_int_t)campaign->options->first_index, "backend",
                   backend_names[configuration->backend], "arch", configuration->target->name,
                   "gpu", json_text(configuration->gpu ? configuration->gpu->name : nullptr),
                   "driver", json_text(driver), "assemblers", versions, "variants", variants,
                   "copies", campaign->copy_count, "keep_all", campaign->options->keeps_all,
                   "inject", ids, "external", command ? json_text(command) : nullptr,
                   "external_directory",
                   command ? json_text(configuration->external.directory) : nullptr);
}
