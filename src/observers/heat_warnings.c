#include "heat_warnings.h"

#include "lbm3d/setup/scalars.h"

/* The links that graze a well resolved body are a few percent. */
static const double MAX_THIN_SHARE = 0.2;

enum { THIN_LINKS, CONJUGATE_LINKS, LINK_COUNTS };

void heat_warn_of_thin_bodies(const Simulation *simulation, Log *log)
{
    const FlowOptions *options = simulation->plan->options;
    const int bodies = options->geometry.count;
    g_autofree double *counts = g_new0(double, LINK_COUNTS *(bodies + 1));
    for (int i = 0; i < simulation->plan->block_count; i++) {
        const Borders *borders = &simulation->blocks[i].scalars.borders;
        for (guint k = 0; k < borders->thin_bodies->len; k++)
            counts[LINK_COUNTS * g_array_index(borders->thin_bodies, int, k) + THIN_LINKS]++;
        for (guint k = 0; k < borders->places->len; k++) {
            const LinkPlace *place = &g_array_index(borders->places, LinkPlace, k);
            const int body = place->surface - surface_of_geometry(options, 0);
            if (place->is_internal && body >= 0)
                counts[LINK_COUNTS * body + CONJUGATE_LINKS]++;
        }
    }
    world_sum(plan_world(simulation->plan), counts, LINK_COUNTS * bodies);
    for (int body = 0; body < bodies; body++) {
        const double *own = counts + (ptrdiff_t)LINK_COUNTS * body;
        const double share = own[THIN_LINKS] / fmax(own[THIN_LINKS] + own[CONJUGATE_LINKS], 1);
        if (share > MAX_THIN_SHARE)
            log_warning(
                log,
                "%.0f%% of \"%s\" is thinner than a cell, and conducts there across itself but not "
                "along itself; for a fin, use smaller cells",
                100 * share, options->geometry.bodies[body].name);
    }
}
