#include "lbm3d/run/body_report.h"

#include <inttypes.h>

static void report_mesh(const MeshFlaws *flaws, bool list_holes, Log *log)
{
    if (flaws->ceilings)
        log_line(log, "               a height map spans the box above domain.fluid_at, so what "
                      "lies over it is solid");
    if (flaws->height_maps > flaws->ceilings)
        log_line(log, "               a height map spans the box, so what lies under it is solid");
    if (flaws->obstacles)
        log_line(log, "               obstacles, from closed shells within it: %d",
                 flaws->obstacles);
    for (guint i = 0; list_holes && flaws->holes && i < flaws->holes->len; i++) {
        const Hole *hole = &g_array_index(flaws->holes, Hole, i);
        if (!hole->is_rim)
            log_line(log, "               closed a hole %.3g cells across at [%.6g, %.6g, %.6g]",
                     hole->width, hole->center[0], hole->center[1], hole->center[2]);
    }
}

static void report_image(const BodyOptions *body, Log *log)
{
    const ImageOptions *image = &body->image;
    g_autoptr(GString) values = g_string_new(NULL);
    for (int i = 0; i < image->fluid.count; i++)
        g_string_append_printf(values, "%s%" PRId64, i ? ", " : "of the value ",
                               image->fluid.values[i]);
    if (image->has_threshold)
        g_string_printf(values, "below %g", image->threshold);
    log_line(log, "               the voxels %s are %s", values->str,
             body->invert ? "solid" : "fluid");
}

static void report_motion(const MovingBody *moving, Log *log)
{
    const BodyOptions *body = moving->kinematics.options;
    log_line(log, "               %s",
             !moving->sweeps      ? "spins in place, since it is round about its axis"
             : body->is_displaced ? "sweeps through the cells, since it is displaced"
             : body->wrap         ? "sweeps through the cells, since it wraps"
                          : "sweeps through the cells, since it is not round about its axis");
    const double thin = moving->sweeps ? moving_shape_thin_share(&moving->shape) : 0;
    if (thin > 0.005)
        log_line(log, "               %.0f%% of its surface is of parts under %g cells thick",
                 100 * thin, MIN_SWEPT_THICKNESS);
}

void body_report(const Job *job, Log *log)
{
    const Plan *plan = &job->plan;
    const Solids *solids = &plan->solids;
    if (!plan->lattice.voxels)
        return;
    for (int i = 0; i < solids->scene.count; i++) {
        const Body *body = &solids->scene.bodies[i];
        g_autofree char *mesh =
            body->triangles ? g_strdup_printf(", from %" PRId64 " triangles", body->triangles)
                            : g_strdup("");
        g_autofree char *cells =
            body->sweeps ? g_strdup("no solid cells")
                         : g_strdup_printf("%.0f solid cells and %.0f beside it",
                                           solids->solid_cells[i], solids->wall_cells[i]);
        log_line(log, "  %-10s %s: %s%s", i ? "" : "bodies", body->options->name, cells, mesh);
        if (body_moves(body->options))
            report_motion(moving_body_find(&plan->moving, i), log);
        if (body->image)
            report_image(body->options, log);
        report_mesh(&body->flaws, job->request->check_only, log);
    }
    if (solids->filled_cells > 0)
        log_line(log, "  filled     %.0f cells that %s", solids->filled_cells,
                 plan->options->domain.has_fluid_at   ? "are not connected to domain.fluid_at"
                 : openings_are_open(&plan->openings) ? "lead to no outlet"
                                                      : "open surfaces shut off from the fluid");
}
