// The section on energy.
#include "analysis/explain/sections.h"
#include "base/number.h"

static void say_part(Explanation *explanation, const char *name, const char *phrase, double joules, double total) {
  if (joules > 0)
    explanation_say(explanation, name, joules, "  %s (%.1f%%) on %s", number_joules(joules).text, 100 * joules / total,
                    phrase);
}

void explain_energy(Explanation *explanation, const Subject *subject) {
  static const char *const NAMES[ENERGY_PARTS] = {[ENERGY_COMPUTATION] = "computation_joules",
                                                  [ENERGY_OFF_CHIP] = "off_chip_joules",
                                                  [ENERGY_ON_CHIP] = "on_chip_joules",
                                                  [ENERGY_COMMANDS] = "command_joules"};
  const Result *result = subject->result;
  const double total = result_energy(result);
  if (isnan(total)) return;
  explanation_say(explanation, "energy_joules", total, "The run spends %s%s", number_joules(total).text,
                  total > 0 ? ":" : ".");
  for (int part = 0; part < ENERGY_PARTS; part++)
    say_part(explanation, NAMES[part], energy_part_phrase((EnergyPart)part), result->dynamic_parts.joules[part], total);
  say_part(explanation, "static_joules", "static power", result_static_joules(result), total);
}
