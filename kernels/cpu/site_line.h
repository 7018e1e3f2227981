/* The moment scheme's gather_step.h on a CPU, a cache line of sites at a time. The populations are
 * rebuilt and collided in vectors, and only the rules of the links between are for each site alone.
 */
#pragma once

#include "kernels/boundary/gather_step.h"
#include "kernels/cpu/launch.h"
#include "kernels/cpu/simd.h"

/* Lanes beyond `count` keep what they held, and their results are dropped. */
typedef struct {
    _Alignas(CACHE_LINE) Word words[POPULATIONS][STATE_WORDS][LINE_REALS]; /* at each link's end */
    real leaving[POPULATIONS][LINE_REALS], returning[LINKS][LINE_REALS];
    real f[POPULATIONS][LINE_REALS], keep[LINE_REALS], tau[LINE_REALS], potential[LINE_REALS];
    real filtered[LINE_REALS], has_potential[LINE_REALS], faulty[LINE_REALS]; /* zero for false */
    Word next[STATE_WORDS][LINE_REALS];
    uint32_t open[LINE_REALS], seeds[LINE_REALS];
    Gathering of[LINE_REALS];
    int count;
} SiteLine;

/* Whether the sites fill the line and lie side by side in memory, and so do their neighbours. */
KERNEL_INLINE bool site_line_is_run(const SiteLine *line)
{
    const Site *first = &line->of->site, *last = &line->of[line->count - 1].site;
    const FieldView *from = &first->args->step.from;
    const unsigned ends = (first->faces | last->faces) & (1U << X_MIN | 1U << X_MAX);
    bool is_run = line->count == LINE_REALS && !view_is_sparse(from) && !(from->wraps[0] && ends);
    for (int x = 1; x < line->count && is_run; x++) {
        const int *at = line->of[x].site.cell.at;
        is_run = at[0] == first->cell.at[0] + x && at[1] == first->cell.at[1] &&
                 at[2] == first->cell.at[2];
    }
    return is_run;
}

/* Copies the stored words of the sites, and of the cells at the ends of their open links. */
KERNEL_INLINE void site_line_fetch(SiteLine *line)
{
    const int stride = line->of->site.args->step.from.component_stride;
    for (int x = 0; x < line->count; x++)
        line->open[x] = site_open_links(&line->of[x].site) | 1U << REST;
    if (site_line_is_run(line)) {
        for (int link = 0; link < POPULATIONS; link++) {
            const Word *cells = site_neighbour(&line->of->site, link);
            UNROLL
            for (int k = 0; k < STATE_WORDS; k++)
                memcpy(line->words[link][k], cells + (ptrdiff_t)k * stride, CACHE_LINE);
        }
        return;
    }
    for (int x = 0; x < line->count; x++) {
        const Word *cells[POPULATIONS];
        site_neighbours(&line->of[x].site, ALL_LINKS, cells);
        FOR_LINKS (link, line->open[x])
            words_copy(cells[link], stride, &line->words[link][0][x], LINE_REALS, STATE_WORDS);
    }
}

/* Does for a line what site_pull does for a site. */
VECTOR_CLONES static void site_line_pull(SiteLine *line)
{
    const Quantiser quantiser = line->of->site.args->step.quantiser;
    site_line_fetch(line);
    FOR_LINE (x) {
        real state[STATE_NUMBERS], f[POPULATIONS];
        state_load(&quantiser, &line->words[REST][0][x], LINE_REALS, state);
        state_populations(state, f);
        UNROLL
        for (int link = 0; link < POPULATIONS; link++)
            line->leaving[link][x] = f[link];
    }
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        FOR_LINE (x) {
            real state[STATE_NUMBERS], f[POPULATIONS];
            state_load(&quantiser, &line->words[link][0][x], LINE_REALS, state);
            state_populations(state, f);
            const real bounced = line->leaving[link][x];
            line->returning[link][x] =
                line->open[x] & 1U << link ? f[link_opposite(link)] : bounced;
        }
    }
}

static void site_line_arrive(SiteLine *line, int x)
{
    const Site *site = &line->of[x].site;
    LinkPopulations links;
    Arrivals arrivals;
    UNROLL
    for (int link = 0; link < POPULATIONS; link++)
        links.leaving[link] = line->leaving[link][x];
    UNROLL
    for (int link = 0; link < LINKS; link++)
        links.returning[link] = line->returning[link][x];
    if (line->of[x].stencil)
        site_arrive_modelled(site, line->of[x].stencil, &line->of[x].sample, &links, &arrivals);
    else
        site_arrive(site, &links, &arrivals);
    UNROLL
    for (int link = 0; link < POPULATIONS; link++)
        line->f[link][x] = arrivals.f[link];
    const Collision collision = collision_from(&site->args->step.physics, arrivals.tau);
    line->keep[x] = collision.keep;
    line->tau[x] = collision.tau;
    line->filtered[x] = arrivals.filtered;
    line->has_potential[x] = arrivals.has_potential;
    line->potential[x] = arrivals.potential;
    line->seeds[x] = dither_seed(site->args->step.seed, site->cell);
}

KERNEL_INLINE void site_line_collide_as(SiteLine *line, const Collision *common,
                                        ViscosityKind viscosity)
{
    const Quantiser quantiser = line->of->site.args->step.quantiser;
    FOR_LINE (x) {
        real f[POPULATIONS], sums[MOMENTS], state[MOMENTS], last[MOMENTS], filtered[MOMENTS];
        Collision collision = *common;
        collision.keep = line->keep[x];
        collision.tau = line->tau[x];
        UNROLL
        for (int link = 0; link < POPULATIONS; link++)
            f[link] = line->f[link][x];
        sums_of(f, sums);
        cumulant_collide(&collision, viscosity, sums, state);
        cell_moments(&quantiser, &line->words[REST][0][x], LINE_REALS, last);
        moments_load(state, 1, filtered);
        filter_stress(last, filtered);
        UNROLL
        for (int k = M_XX; k < MOMENTS; k++)
            state[k] = line->filtered[x] != 0 ? filtered[k] : state[k];
        line->faulty[x] =
            state_finish(&quantiser, line->has_potential[x] != 0, line->potential[x], state)
                ? REAL(1)
                : 0;
        state_store_dithered(&quantiser, line->seeds[x], &line->next[0][x], LINE_REALS, state);
    }
}

/* Does for a line what site_collide does for a site, but stores into line->next. */
VECTOR_CLONES static void site_line_collide(SiteLine *line)
{
    const StepPhysics *physics = &line->of->site.args->step.physics;
    const Collision common = collision_from(physics, physics->tau);
    const ViscosityKind viscosity = collision_viscosity(&common);
    if (viscosity == VISCOSITY_CONSTANT)
        site_line_collide_as(line, &common, VISCOSITY_CONSTANT);
    else if (viscosity == VISCOSITY_OF_EDDIES)
        site_line_collide_as(line, &common, VISCOSITY_OF_EDDIES);
    else
        site_line_collide_as(line, &common, VISCOSITY_OF_RHEOLOGY);
}

/* Updates the line's sites, and empties it. The march has left their targets out of the cache, so
 * those are prefetched behind the arithmetic. */
static void site_line_update(SiteLine *line)
{
    if (line->count == 0)
        return;
    const StepArgs *step = &line->of->site.args->step;
    site_line_pull(line);
    for (int x = 0; x < line->count; x++) {
        cell_prefetch(site_target(&line->of[x].site), step->from.component_stride, STATE_WORDS);
        site_line_arrive(line, x);
    }
    site_line_collide(line);
    for (int x = 0; x < line->count; x++) {
        const Site *site = &line->of[x].site;
        words_copy(&line->next[0][x], LINE_REALS, site_target(site), step->from.component_stride,
                   STATE_WORDS);
        if (line->faulty[x] != 0)
            site_report_fault(site);
    }
    line->count = 0;
}

/* Updates the sites of a launch over a set, sharing them among the OpenMP threads. */
static void gather_set(const int cells[3], const BoundaryArgs *args, SiteSet set)
{
#pragma omp parallel
    {
        static _Thread_local SiteLine line;
        const unsigned mode = simd_begin();
#pragma omp for schedule(dynamic, 4) nowait
        for (int part = 0; part < LAUNCH_PARTS; part++)
            FOR_CELLS_OF_PART (place, cells, part) {
                if (find_or_filter_site(args, set, place, &line.of[line.count]) &&
                    ++line.count == LINE_REALS)
                    site_line_update(&line);
            }
        site_line_update(&line);
        simd_end(mode);
    }
}

#define OWN_GATHER_KERNELS

static void gather_step(const int cells[3], const BoundaryArgs *args, Stream stream)
{
    (void)stream;
    gather_set(cells, args, SITES_IN_RANGE);
}

static void gather_walls(const int cells[3], const BoundaryArgs *args, Stream stream)
{
    (void)stream;
    gather_set(cells, args, SITES_LISTED);
}

static void model_walls(const int cells[3], const BoundaryArgs *args, Stream stream)
{
    (void)stream;
    gather_set(cells, args, SITES_MODELLED);
}
