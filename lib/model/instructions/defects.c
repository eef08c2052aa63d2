#include "model/instructions/defects.h"

#include "model/state/report.h"
#include "ptx/defects/scan.h"

static const char PEER_ATOMIC_RULE[] = "defect.peer-atomic-loses-updates";
static const char TENSOR_STORE_RULE[] = "defect.tensor-store-overruns-row";

bool model_has_warning(const char *rule) {
  return strcmp(rule, PEER_ATOMIC_RULE) == 0 || strcmp(rule, TENSOR_STORE_RULE) == 0 ||
         ptx_is_defect_rule(rule);
}

static void report_defects(const PtxFunction *function, const GridShape *shape,
                           const FindingPolicy *policy, ModelReport *report) {
  g_autoptr(GArray) defects = ptx_find_defects(function);
  for (unsigned i = 0; i < defects->len; i++) {
    const PtxDefect *defect = &g_array_index(defects, PtxDefect, i);
    Finding *finding = finding_new(OUTCOME_PASS, defect->rule, defect->message);
    finding->severity = SEVERITY_WARNING;
    finding->ends_execution = false;
    finding_add_instruction(finding, shape, (Origin){.instruction = defect->instruction});
    finding_policy_apply(policy, finding);
    report_insert(report, finding);
  }
}

// An indirect call may reach any function of the module that is no kernel.
static void add_callees(const PtxModule *module, const PtxCall *call, GHashTable *reached,
                        GPtrArray *functions) {
  for (unsigned i = 0; i < (call->callee ? 1 : module->functions->len); i++) {
    const PtxFunction *callee = call->callee ? call->callee : module->functions->pdata[i];
    if (callee->defined && !callee->is_kernel && g_hash_table_add(reached, (void *)callee))
      g_ptr_array_add(functions, (void *)callee);
  }
}

void defects_scan_kernel(const GridShape *shape, const FindingPolicy *policy, ModelReport *report) {
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  g_autoptr(GHashTable) reached = g_hash_table_new(nullptr, nullptr);
  g_ptr_array_add(functions, (void *)shape->kernel);
  for (unsigned index = 0; index < functions->len; index++) {
    const PtxFunction *function = functions->pdata[index];
    report_defects(function, shape, policy, report);
    for (uint32_t i = 0; i < function->code_count; i++)
      if (function->code[i].opcode == PTX_OP_CALL)
        add_callees(shape->module->ptx, function->code[i].call, reached, functions);
  }
}

void defects_check_atomic(const Actor *actor, Location location) {
  const PtxModifiers *modifiers = &actor->origin.instruction->modifiers;
  const Cta *owner = location_cta(location);
  if (!owner || owner == actor->cta || ptx_type_bits(modifiers->types[0]) != 64)
    return;
  PtxOperation operation = modifiers->operation;
  if (operation == PTX_OPERATION_MIN || operation == PTX_OPERATION_MAX ||
      operation == PTX_OPERATION_AND || operation == PTX_OPERATION_OR ||
      operation == PTX_OPERATION_XOR)
    report_warning(
        actor, PEER_ATOMIC_RULE,
        "applies a 64-bit min, max, and, or or xor to another CTA's shared memory\n"
        "  on an H100 such atomics lose updates; let the CTA that owns the word apply them");
}

void defects_check_tensor_store(const Actor *actor, uint32_t row_end) {
  constexpr uint32_t CLIP_BYTES = 16;
  if (row_end % CLIP_BYTES)
    report_warning(actor, TENSOR_STORE_RULE,
                   "stores a box across the end of a row that does not end on 16 bytes\n"
                   "  an H100 also writes the %u bytes after the row",
                   CLIP_BYTES - row_end % CLIP_BYTES);
}
