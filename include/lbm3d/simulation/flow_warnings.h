#pragma once

#include "lbm3d/setup/warnings.h"
#include "lbm3d/simulation/simulation.h"

/* Warns if the running flow has become faster or more compressed than its plan foresaw, unless
 * `given` shows that the run has given that warning already. */
void warnings_on_totals(Warnings *given, const Plan *plan, int64_t step, const FlowTotals *totals,
                        Log *log);
