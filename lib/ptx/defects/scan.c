#include "ptx/defects/scan.h"

#include "ptx/defects/forms.h"

static const DefectForm *const FAMILIES[] = {
    bitwise_defect_forms, comparison_defect_forms, conversion_defect_forms, float_defect_forms,
    integer_defect_forms, memory_defect_forms,     video_defect_forms};

static PtxOpcode get_form_opcode(const PtxInstruction *instruction) {
  if (!ptx_has_property(instruction->opcode, PTX_PROPERTY_VIDEO) ||
      instruction->opcode == PTX_OP_VMAD)
    return instruction->opcode;
  return instruction->modifiers.vector > 1 ? SIMD_VIDEO : SCALAR_VIDEO;
}

static bool applies_to(const DefectForm *form, PtxOpcode opcode) {
  for (unsigned i = 0; i < form->opcode_count; i++)
    if (form->opcodes[i] == opcode)
      return true;
  return false;
}

GArray *ptx_find_defects(const PtxFunction *function) {
  // Bit N of an opcode's mask is set if family N has a form of it.
  uint8_t family_masks[PTX_OP_COUNT] = {};
  for (size_t family = 0; family < G_N_ELEMENTS(FAMILIES); family++)
    for (const DefectForm *form = FAMILIES[family]; form->rule; form++)
      for (unsigned i = 0; i < form->opcode_count; i++)
        family_masks[form->opcodes[i]] |= (uint8_t)(1U << family);
  GArray *defects = g_array_new(false, false, sizeof(PtxDefect));
  g_autoptr(ValueTable) values = value_table_new(function);
  for (Site site = {function->code, function->code, function->code + function->code_count, values};
       site.instruction < site.end; site.instruction++) {
    PtxOpcode opcode = get_form_opcode(site.instruction);
    for (unsigned mask = family_masks[opcode]; mask; mask &= mask - 1)
      for (const DefectForm *form = FAMILIES[__builtin_ctz(mask)]; form->rule; form++)
        if (applies_to(form, opcode) && form->matches(site))
          g_array_append_vals(defects, &(PtxDefect){site.instruction, form->rule, form->message},
                              1);
  }
  return defects;
}

bool ptx_is_defect_rule(const char *rule) {
  for (size_t family = 0; family < G_N_ELEMENTS(FAMILIES); family++)
    for (const DefectForm *form = FAMILIES[family]; form->rule; form++)
      if (strcmp(form->rule, rule) == 0)
        return true;
  return false;
}
