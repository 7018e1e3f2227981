/* The heat and the scalars at a run's end. */
#pragma once

#include "lbm3d/base/log.h"
#include "lbm3d/diagnostics/scalar_flows.h"
#include "lbm3d/diagnostics/scalar_totals.h"
#include "lbm3d/io/json.h"

/* Adds each scalar's spread to the summary, and each surface's flows to its object there. */
void scalar_summary_add(const FlowOptions *options, const ScalarSpread *spreads,
                        const SurfaceFlow *surfaces, cJSON *summary);

/* Adds the means of all scalars to a section's object. */
void scalar_summary_describe_means(const FlowOptions *options, const double *means, cJSON *json);

/* Prints the heat of each surface that has any, and the balance of them all. */
void scalar_summary_print_balance(const FlowOptions *options, const SurfaceFlow *surfaces,
                                  Log *log);
