#include "lbm3d/simulation/opening_signals.h"
#include "lbm3d/setup/drives.h"
#include "lbm3d/setup/inflow_schedule.h"

double opening_signals_bytes(const Plan *plan)
{
    return opening_set_bytes(&plan->lattice,
                             openings_are_open(&plan->openings) ? plan->openings.count : 0);
}

Error *opening_signals_attach(const Plan *plan, Boundary *boundary)
{
    const Openings *openings = &plan->openings;
    if (!openings_are_open(openings))
        return NULL;
    g_autofree OpeningSpec *specs = g_new(OpeningSpec, openings->count);
    for (int i = 0; i < openings->count; i++) {
        const Opening *one = &openings->all[i];
        const double exponent = opening_profile_exponent(one);
        specs[i] = (OpeningSpec){&one->cap,
                                 exponent,
                                 one->cap.area * cap_profile_mean(&one->cap, exponent),
                                 {one->kind == OPENING_INLET, one->kind == OPENING_OUTLET,
                                  one->proximal, one->compliance, one->distal, 0},
                                 one->capacitor};
    }
    return opening_set_create(boundary->lattice, boundary->cuts, specs, openings->count,
                              &boundary->openings);
}

static Error *find_signals(const Plan *plan, double time, double *signals)
{
    const int count = plan->openings.count;
    double rises[FACES];
    for (int i = 0; i < count; i++)
        TRY(waveform_value(plan->openings.all[i].waveform, time, &signals[i]));
    TRY(inflow_pressure_rises(plan->faces, time, &signals[count + SIGNAL_LEVEL], rises));
    signals[count + SIGNAL_LEVEL] += plan->units.fixed_pressure;
    return drives_face_inflow(plan, time, &signals[count + SIGNAL_FACE_INFLOW]);
}

/* Populations meet an opening half-way through a step. The units change only with the lattice's
 * physics, which drops any CUDA graph that holds them. */
Error *opening_signals_prepare(const Plan *plan, Boundary *boundary, int64_t step, int *steps)
{
    OpeningSet *set = &boundary->openings;
    if (set->args.count == 0)
        return NULL;
    set->args.floats = plan_floats(plan);
    set->args.time_step = plan->units.time_step;
    set->args.unit_flow = plan_unit_flow(plan);
    set->args.unit_pressure = plan->units.scale.pressure;
    *steps = MIN(*steps, OPENING_MAX_STEPS);
    const size_t each = (size_t)opening_set_signals(set);
    g_autofree double *signals = g_new0(double, each *(size_t)*steps);
    for (int i = 0; i < *steps; i++)
        TRY(find_signals(plan, ((double)plan_tick(plan, step + i) + 0.5) * plan->units.time_step,
                         signals + (size_t)i * each));
    return world_agree(plan_world(plan), opening_set_upload(set, signals, *steps));
}
