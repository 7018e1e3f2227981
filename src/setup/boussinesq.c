#include "lbm3d/setup/boussinesq.h"
#include "lbm3d/setup/heat_survey.h"

/* Gray and Giorgini (1976) allow the density to change by a tenth. */
static const double MAX_DENSITY_CHANGE = 0.1;

/* In degrees. Water's expansion grows by half from 20 to 30 C. */
static const double MAX_SPAN_IN_WATER = 10;

static bool changes_density(const FlowOptions *options, Span temperatures)
{
    return fabs(options->fluid.expansion) * span_width(temperatures) > MAX_DENSITY_CHANGE;
}

bool heat_range_is_wide(const FlowOptions *options, Span temperatures)
{
    const bool is_water = options->fluid.has_name && options->fluid.name != FLUID_AIR;
    return heat_buoyancy(options) > 0 &&
           (changes_density(options, temperatures) ||
            (is_water && span_width(temperatures) > MAX_SPAN_IN_WATER));
}

void heat_warn_of_range(const FlowOptions *options, Span temperatures, Log *log)
{
    g_autofree char *cause =
        changes_density(options, temperatures)
            ? g_strdup_printf("changes the density by %.0f%%",
                              100 * fabs(options->fluid.expansion) * span_width(temperatures))
            : g_strdup("changes water's expansion by half or more");
    log_warning(log,
                "the range of temperature, %.4g to %.4g, %s, which is too wide for Boussinesq's "
                "approximation; give the fluid's properties at the middle of it, and take the "
                "result as an estimate",
                temperatures.lowest, temperatures.highest, cause);
}
