#include "opening_shares.h"

#include <math.h>

/* The sums over one opening's links. */
typedef struct {
    double flow, axial_flow, weights;
} ShareTotals;

/* The flow that a link carries at a speed of one along the normal, 6 w c.n, times an inlet's
 * profile at the link's middle. It is rounded so that any split of the links gives the same sum,
 * and is never zero, so that the least opening has a flow. */
static double link_flow(const Lattice *lattice, const CutCell *cut, const OpeningSpec *spec,
                        int link)
{
    const Layout *layout = &lattice->options.layout;
    double middle[3], along = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int stored = layout->orientation.storage_axis[axis];
        middle[axis] =
            layout->patch.first[axis] + cut->cell[stored] + link_velocity(link, stored) / 2.0;
        along += link_velocity(link, stored) * spec->cap->normal[axis];
    }
    const double speed =
        spec->circuit.is_inlet ? pow(cap_profile_at(spec->cap, middle), spec->exponent) : 1;
    return fmax(round(6 * link_weight(link) * along * speed * 0x1p30), 1) * 0x1p-30;
}

static OpeningCell cell_of(const Lattice *lattice, const CutCell *cut, const OpeningSpec *spec,
                           ShareTotals *totals)
{
    OpeningCell cell = {.opening = cut->opening, .links = cut->opening_links};
    const Layout *layout = &lattice->options.layout;
    double place[3];
    for (int axis = 0; axis < 3; axis++) {
        const int stored = layout->orientation.storage_axis[axis];
        cell.normal[stored] = (float)spec->cap->normal[axis];
        place[axis] = layout->patch.first[axis] + cut->cell[stored];
    }
    cell.developed = (float)(pow(cap_profile_at(spec->cap, place), spec->exponent) / spec->flow);
    FOR_LINKS (link, cell.links) {
        totals->flow += cell.share[link] = link_flow(lattice, cut, spec, link);
        totals->axial_flow += link < XP_YP ? cell.share[link] : 0;
        totals->weights += round(36 * link_weight(link));
    }
    return cell;
}

static void normalise(OpeningCell *cell, bool is_inlet, const ShareTotals *totals)
{
    FOR_LINKS (link, cell->links & ALL_LINKS) {
        if (link < XP_YP)
            cell->flux[link] = (float)(cell->share[link] / totals->axial_flow);
        cell->share[link] = is_inlet ? cell->share[link] / totals->flow : 2 * link_weight(link);
        cell->speed =
            is_inlet ? fmaxf(cell->speed, (float)(cell->share[link] / (6 * link_weight(link)))) : 0;
    }
}

GArray *opening_shares_find(const Lattice *lattice, const GArray *cuts, const OpeningSpec *specs,
                            int count, OpeningCircuit *circuits)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(OpeningCell));
    g_autofree ShareTotals *totals = g_new0(ShareTotals, count);
    for (guint i = 0; i < cuts->len; i++) {
        const CutCell *cut = &g_array_index(cuts, CutCell, i);
        if (!cut->opening_links)
            continue;
        OpeningCell cell = cell_of(lattice, cut, &specs[cut->opening], &totals[cut->opening]);
        cell.wall_cell = (int)i;
        g_array_append_val(cells, cell);
    }
    world_sum(lattice->options.layout.world, (double *)totals,
              count * (int)(sizeof *totals / sizeof totals->flow));
    for (guint i = 0; i < cells->len; i++) {
        OpeningCell *cell = &g_array_index(cells, OpeningCell, i);
        normalise(cell, specs[cell->opening].circuit.is_inlet, &totals[cell->opening]);
    }
    for (int i = 0; i < count; i++) {
        circuits[i] = specs[i].circuit;
        circuits[i].conductance = totals[i].weights / 18;
    }
    return cells;
}
