#include "lbm3d/setup/scalar_scales.h"
#include "lbm3d/setup/heat_survey.h"

/* The largest diffusivities that keep a step bounded, in cells squared a step. Six faces allow 1/6,
 * and the fluid leaves half of that to its motion. */
static const double MAX_FLUID_DIFFUSIVITY = 1.0 / 12, MAX_SOLID_DIFFUSIVITY = 1.0 / 8;

/* The plan shortens the time step beyond the first of these, and refuses one beyond the second. */
enum { USUAL_SUBSTEPS = 9, MAX_SUBSTEPS = 999 };

/* The fastest speed of a heated layer is about Deardorff's scale, and that of a plume five times
 * it. The run halves its time step if this proves too little. */
static const double PLUME_FACTOR = 2.5;

/* The box's extent along gravity, which must not be zero. A plane case has none across its plane.
 */
static double box_height(const Plan *plan)
{
    const double *gravity = plan->options->heat.gravity;
    double height = 0;
    for (int axis = 0; axis < 3; axis++)
        height += fabs(gravity[axis]) * domain_side(&plan->domain, axis);
    return height / vector_length(gravity);
}

/* The free-fall speed of the temperatures given, or Deardorff's (1970) for the heating. */
static double buoyant_speed(const Plan *plan)
{
    const FlowOptions *options = plan->options;
    if (heat_buoyancy(options) == 0)
        return 0;
    Span temperatures = plan->heat.all;
    span_include(&temperatures, options->heat.reference);
    const double height = box_height(plan);
    const double floor_area =
        box_volume(&plan->lattice.layout.whole) * pow(plan->domain.spacing, 3) / height;
    const double flux = plan->heat.heating / heat_fluid_capacity(options) / floor_area;
    return fmax(sqrt(heat_buoyancy(options) * span_width(temperatures) * height),
                PLUME_FACTOR * cbrt(heat_buoyancy(options) * flux * height));
}

/* The longest time step of level 0 that needs no substeps. */
static double diffusion_step(const Plan *plan)
{
    const FlowOptions *options = plan->options;
    double rate = 0;
    for (int scalar = 0; scalar < scalars_count(options); scalar++)
        rate = fmax(rate, scalar_diffusivity(options, scalar) / MAX_FLUID_DIFFUSIVITY);
    for (int body = 0; body < options->geometry.count && !plan->hastens_conductors; body++) {
        const ConductorOptions *solid = &options->geometry.bodies[body].conductor;
        if (solid->conductivity > 0)
            rate = fmax(rate, solid->conductivity / (solid->density * solid->specific_heat) /
                                  MAX_SOLID_DIFFUSIVITY);
    }
    return ldexp(pow(plan->domain.spacing, 2) / rate, -plan_depth(plan));
}

/* A level takes in its child's exchange once a step, so levels cannot have substeps. */
void scalar_scales_measure(const Plan *plan, FlowScales *scales)
{
    const FlowOptions *options = plan->options;
    const double length = domain_side(&plan->domain, longest_axis(plan->domain.cells));
    scales->buoyant_speed = buoyant_speed(plan);
    scales->diffusion_step = diffusion_step(plan) * (plan_depth(plan) ? 1 : USUAL_SUBSTEPS);
    scales->diffusion_speed = 0;
    for (int scalar = 0; scalar < scalars_count(options); scalar++)
        scales->diffusion_speed = fmax(scales->diffusion_speed,
                                       G_PI * G_PI * scalar_diffusivity(options, scalar) / length);
}

static double substeps_needed(const Plan *plan)
{
    return plan_first_time_step(plan) / diffusion_step(plan) * (1 - 1e-9);
}

int scalar_substeps(const Plan *plan)
{
    return (int)ceil(substeps_needed(plan)) | 1;
}

Error *scalar_scales_check(const Plan *plan)
{
    const int most = plan_depth(plan) ? 1 : MAX_SUBSTEPS;
    if (substeps_needed(plan) <= most)
        return NULL;
    const char *reason = plan->units.step_reason;
    const bool is_stated = g_str_has_prefix(reason, "solver.");
    return error_in_setting(
        is_stated                   ? reason
        : plan->options->heat.given ? "heat"
                                    : "scalars",
        "the time step of %.4g is too long for the diffusion of heat or a scalar, which allows "
        "%.4g; %s",
        plan_first_time_step(plan), most * diffusion_step(plan),
        is_stated ? "leave the setting out" : "a restart keeps its time step, so start a new run");
}

double heat_rayleigh(const Plan *plan)
{
    const FlowOptions *options = plan->options;
    if (heat_buoyancy(options) == 0)
        return 0;
    return heat_buoyancy(options) * span_width(plan->heat.all) * pow(box_height(plan), 3) /
           (plan->scales.viscosity * scalar_diffusivity(options, 0));
}
