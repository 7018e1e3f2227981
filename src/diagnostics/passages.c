#include "lbm3d/diagnostics/passages.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/setup/scalars.h"
#include "lbm3d/setup/sections.h"
#include "lbm3d/simulation/advance.h"

#include "kernels/boundary/wall_law.h"

Error *passages_read_network(Simulation *simulation, OpeningState *states, double *level)
{
    TRY(simulation_fill_ghosts(simulation));
    return world_agree(plan_world(simulation->plan),
                       opening_set_read(&simulation->blocks->boundary.openings, states, level));
}

Error *passages_read_openings(Simulation *simulation, PassageReading *readings)
{
    const Openings *openings = &simulation->plan->openings;
    g_autofree OpeningState *states = g_new0(OpeningState, openings->count);
    if (openings_are_open(openings))
        TRY(passages_read_network(simulation, states, &(double){0}));
    for (int i = 0; i < openings->count; i++)
        readings[i] =
            (PassageReading){.flow_rate = states[i].flow_rate,
                             openings->all[i].kind == OPENING_SHUT ? NAN : states[i].pressure};
    return NULL;
}

Error *passages_read_pressure_face(Simulation *simulation, int face, ExactFlow *flow)
{
    const Plan *plan = simulation->plan;
    TRY(simulation_fill_ghosts(simulation));
    *flow = (ExactFlow){0};
    for (int i = 0; i < plan->block_count; i++) {
        const double share = nesting_area_share(plan_nesting(plan->blocks[i]), face / 2);
        ExactFlow part;
        TRY(loads_exact_flow(&simulation->blocks[i].boundary, face, &part));
        flow->outflow += part.outflow * share;
        flow->inflow_squares += part.inflow_squares * share;
    }
    return NULL;
}

double passages_section_bytes(const Plan *plan)
{
    double cells = 0;
    for (guint i = 0; plan->sections && i < plan->sections->len; i++)
        cells += ((const GArray *)plan->sections->pdata[i])->len;
    return cells * cell_sampler_device_bytes(&plan->lattice, scalars_count(plan->options));
}

Error *passages_sample_section(const Simulation *simulation, int section, CellSampler *sampler)
{
    const GArray *places = simulation->plan->sections->pdata[section];
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    for (guint i = 0; i < places->len; i++)
        g_array_append_val(cells, g_array_index(places, SectionCell, i).cell);
    return cell_sampler_create(&simulation->blocks->lattice, cells, sampler);
}

/* The mass that passes one cell of a section. Fluid that slips has the cell's velocity up to the
 * wall. Without slip, the plain sum over the cells is right to second order. */
static double cell_flow(const Plan *plan, const SectionCell *place, const FluidCell *cell,
                        const double normal[3])
{
    const double slip =
        wall_law_share_at((float)vector_length(cell->velocity), plan->lattice.physics.tau);
    return place->area * (1 + slip * place->overhang) * (1 + cell->density_excess) *
           vector_dot(cell->velocity, normal);
}

static double mean_scalar(const Plan *plan, const GArray *places, const double normal[3],
                          const FluidCell *cells, const CellScalars *scalars, int scalar)
{
    double area = 0, flow = 0, by_area = 0, by_flow = 0;
    for (guint i = 0; i < places->len; i++) {
        const SectionCell *place = &g_array_index(places, SectionCell, i);
        const double own = place->area, passing = fabs(cell_flow(plan, place, &cells[i], normal));
        area += own;
        flow += passing;
        by_area += own * scalars[i].of[scalar];
        by_flow += passing * scalars[i].of[scalar];
    }
    return flow > 0 ? by_flow / flow : by_area / area;
}

/* As at the faces and the openings, the flow is that of mass over the reference density. */
Error *passages_read_section(const Plan *plan, int section, CellSampler *sampler,
                             PassageReading *reading)
{
    const GArray *places = plan->sections->pdata[section];
    g_autofree FluidCell *cells = g_new0(FluidCell, places->len);
    g_autofree CellScalars *scalars = g_new0(CellScalars, places->len);
    TRY(cell_sampler_read(sampler, cells, scalars));
    double normal[3], area = 0, flow = 0, excess = 0;
    section_normal(&plan->options->sections.sections[section], normal);
    for (guint i = 0; i < places->len; i++) {
        const SectionCell *place = &g_array_index(places, SectionCell, i);
        area += place->area;
        flow += cell_flow(plan, place, &cells[i], normal);
        excess += place->area * cells[i].density_excess;
    }
    *reading = (PassageReading){.flow_rate = flow * plan_unit_flow(plan),
                                plan->units.scale.pressure_offset +
                                    plan->units.scale.pressure * excess / area};
    for (int scalar = 0; scalar < scalars_count(plan->options); scalar++)
        reading->scalars[scalar] = scalar_offset(plan->options, scalar) +
                                   mean_scalar(plan, places, normal, cells, scalars, scalar);
    return NULL;
}
