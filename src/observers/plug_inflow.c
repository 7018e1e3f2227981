/* Pressure faces that supply a turbulent flow. At a uniform static pressure, a face hands the flow
 * its own profile back, but no eddies. The profile then grows as peaked as a laminar one, and the
 * flow far too large. Such a face is therefore guarded: its total pressure is uniform, so the fluid
 * enters as a plug flow. This observer adds the inflow's mean dynamic pressure to the face, so that
 * the mean static pressure is still the given one. */
#include "lbm3d/diagnostics/passages.h"
#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"

#include <math.h>

/* The pressure lags by half of this, which adds the inertia of less than a cell of fluid. */
enum { UPDATE_STEPS = 16 };

typedef struct {
    double rise[FACES]; /* each face's mean dynamic pressure, as a density in lattice units */
    bool known;
} PlugInflow;

static bool applies(const Job *job)
{
    bool any = false;
    for (int face = 0; face < FACES; face++)
        any |= job->plan.faces[face].plug;
    return any;
}

static Attribute saved_state(PlugInflow *plug)
{
    return (Attribute){"plug_inflow", ATTRIBUTE_NUMBER, plug->rise, FACES};
}

static void apply(const PlugInflow *plug, Simulation *simulation)
{
    for (int face = 0; face < FACES; face++)
        simulation->plug_rise[face] = simulation->plan->faces[face].plug ? plug->rise[face] : 0;
    simulation_mark_changed(simulation);
}

static Error *measure(PlugInflow *plug, Run *run)
{
    for (int face = 0; face < FACES; face++) {
        const Face *own = &run->job->plan.faces[face];
        ExactFlow flow = {0};
        if (own->plug)
            TRY(passages_read_pressure_face(&run->simulation, face, &flow));
        plug->rise[face] = own->fluid_cells > 0 ? 1.5 * flow.inflow_squares / own->fluid_cells : 0;
    }
    plug->known = true;
    apply(plug, &run->simulation);
    return NULL;
}

static Error *load(void *self, Run *run, const Restart *restart)
{
    PlugInflow *plug = self;
    const Attribute state = saved_state(plug);
    plug->rise[0] = NAN;
    TRY(checkpoint_read_optional_attributes(&run->job->world, restart->path, &state, 1));
    plug->known = !isnan(plug->rise[0]);
    if (plug->known)
        apply(plug, &run->simulation);
    return NULL;
}

static void save(void *self, G_GNUC_UNUSED const Run *run, CheckpointDraft *draft)
{
    const Attribute state = saved_state(self);
    g_array_append_val(draft->attributes, state);
}

static int64_t next_step(G_GNUC_UNUSED const void *self, const Run *run)
{
    return recurrence_next(recurrence_of_steps(UPDATE_STEPS), run->simulation.step);
}

static Error *update(void *self, Run *run)
{
    PlugInflow *plug = self;
    const bool due = run->just_stepped &&
                     recurrence_due(recurrence_of_steps(UPDATE_STEPS), run->simulation.step);
    return due || !plug->known ? measure(plug, run) : NULL;
}

static Error *time_step_halved(void *self, Run *run)
{
    PlugInflow *plug = self;
    for (int face = 0; face < FACES; face++)
        plug->rise[face] /= 4;
    apply(plug, &run->simulation);
    return NULL;
}

const ObserverType PLUG_INFLOW_OBSERVER = {.state_bytes = sizeof(PlugInflow),
                                           .applies = applies,
                                           .load = load,
                                           .next_step = next_step,
                                           .run = update,
                                           .time_step_halved = time_step_halved,
                                           .save = save};
