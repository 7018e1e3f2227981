#include "lbm3d/boundary/stencil_set.h"
#include "cut_links.h"
#include "face_stencils.h"
#include "flux_areas.h"
#include "mixing_cells.h"
#include "sharp_edges.h"
#include "tap_weights.h"
#include "wall_foot.h"

#include "lbm3d/lbm/duct_walls.h"

#include "kernels/boundary/wall_law.h"

enum { TYPICAL_TAPS = 10 };

static bool is_sampled(const LatticeOptions *options, const CutCell *cut)
{
    bool sampled = options->physics.wall_model;
    FOR_LINKS (link, options->sampled_scene ? cut_cell_walls(cut) : 0)
        sampled |= !options->sampled_scene->bodies[cut->body[link] - 1].image;
    return sampled;
}

double stencil_set_bytes(const LatticeOptions *options)
{
    const bool modelled = options->physics.wall_model;
    const size_t modelled_bytes =
        sizeof(MixingCell) + (duct_walls_exist(options) ? sizeof(WallFluxAreas) : 0);
    double bytes = 0;
    for (guint i = 0; options->sampled_scene && i < options->voxels->cuts->len; i++)
        if (is_sampled(options, &g_array_index(options->voxels->cuts, CutCell, i)))
            bytes += (double)(sizeof(WallStencil) + TYPICAL_TAPS * sizeof(Tap) +
                              modelled * (sizeof(LinkNormals) + modelled_bytes));
    return bytes + (modelled ? face_stencils_count(options) *
                                   (double)(sizeof(WallStencil) + sizeof(Tap) + modelled_bytes)
                             : 0);
}

/* Whether walls hem a cell in on both sides along an axis. Such a gap has no room for a boundary
 * layer, and slip along walls that meet there would drive a flow through them. */
static bool is_pinched(const Lattice *lattice, const CutCell *cut)
{
    const Cell cell = {{cut->cell[0], cut->cell[1], cut->cell[2]}};
    const unsigned faces =
        view_faces_of(&lattice->now.view, cell) & lattice->stored_physics.wall_faces;
    const unsigned walls = cut_cell_walls(cut) | faces_axial_links(faces);
    return walls & walls >> 1 & (1U << XP | 1U << YP | 1U << ZP);
}

/* Adds the stencils of the wall cells, and with the wall model their links' normals. */
static void list_bodies(const Lattice *lattice, GArray *cuts, GArray *stencils, GArray *elements,
                        GArray *all_normals)
{
    const LatticeOptions *options = &lattice->options;
    for (guint i = 0; i < cuts->len; i++) {
        CutCell *cut = &g_array_index(cuts, CutCell, i);
        if (!is_sampled(options, cut))
            continue;
        const LinkNormals normals = normals_for_lattice(options, cut);
        const Scene *scene = options->sampled_scene;
        WallElement foot = wall_foot(cut, &normals);
        const bool is_laminar =
            foot.body < 0 ? cut->opening_links != 0
                          : scene->bodies[foot.body].options->boundary_layer == LAYER_LAMINAR;
        const MissedVolume missed = flux_areas_missed(scene, cut, &normals);
        if (options->walls_slip && !is_laminar) {
            wall_keep_clear(cut, &normals);
            foot = wall_foot(cut, &normals);
        }
        foot.missed = missed;
        const double roughness = foot.body < 0 ? 0 : scene->bodies[foot.body].options->roughness;
        const WallStencil stencil = {foot.cell,
                                     (int)i,
                                     foot.link,
                                     .normal = {foot.normal[0], foot.normal[1], foot.normal[2]},
                                     foot.distance,
                                     .roughness = (float)(roughness / scene->domain.spacing),
                                     .is_laminar = is_laminar || is_pinched(lattice, cut),
                                     .slip_height = SLIP_HEIGHT,
                                     .mixing_length = MAX(foot.distance, 0.5F),
                                     .edge = {.link = NO_EDGE}};
        g_array_append_val(stencils, stencil);
        g_array_append_val(elements, foot);
        g_array_append_vals(all_normals, &normals, options->physics.wall_model);
    }
}

static TapCandidates candidates_of(const Vicinity *around, const WallStencil *stencil)
{
    Cell lowest, highest;
    vicinity_reach(around, stencil->cell, &lowest, &highest);
    return tap_candidates(stencil, stencil->wall_cell >= 0, lowest, highest);
}

static void add_taps(const Vicinity *around, WallStencil *stencil, GArray *all)
{
    TapCandidates candidates = candidates_of(around, stencil);
    for (TapCandidate *one = candidates.all; one < candidates.all + candidates.count; one++)
        one->is_hidden = vicinity_hide(around, stencil->cell, one->offset);
    Tap taps[MAX_TAPS];
    Cell offsets[MAX_TAPS];
    tap_weights(&candidates, stencil, taps, offsets);
    for (int i = 0; i < stencil->taps; i++)
        vicinity_locate(around, stencil->cell, offsets[i], &taps[i]);
    stencil->first_tap = (int)all->len;
    g_array_append_vals(all, taps, (guint)stencil->taps);
}

static void want_cells(Vicinity *around, const WallStencil *stencil)
{
    const TapCandidates candidates = candidates_of(around, stencil);
    for (int i = 0; i < candidates.count; i++)
        vicinity_want(around, stencil->cell, candidates.all[i].offset);
    if (stencil->wall_cell >= 0 && around->lattice->stored_physics.wall_model)
        sharp_edge_want(around, stencil->cell);
    if (duct_walls_exist(&around->lattice->options))
        flux_areas_want(around, stencil->cell);
}

/* Walls that slip lie half-way at an edge, since the wake would otherwise follow the edge's place
 * within its cell. A cell that grazes an edge samples itself, and stands for no piece of wall. */
static void mark_edges(const Vicinity *around, GArray *stencils, GArray *normals)
{
    const bool walls_slip = around->lattice->options.walls_slip;
#pragma omp parallel for
    for (guint i = 0; i < normals->len; i++) {
        WallStencil *stencil = &g_array_index(stencils, WallStencil, i);
        stencil->edge =
            stencil->is_laminar ? stencil->edge : sharp_edge_near(around, stencil->cell);
        CutCell *cut = &g_array_index(around->cuts, CutCell, i);
        FOR_LINKS (link, walls_slip && stencil->edge.link != NO_EDGE ? cut_cell_walls(cut) : 0)
            cut->fraction[link] = 0.5F;
        if (stencil->edge.link != GRAZES_EDGE)
            continue;
        *stencil = (WallStencil){stencil->cell, stencil->wall_cell, stencil->wall,
                                 .distance = WALL_SAMPLE_HEIGHT, .edge = stencil->edge};
        g_array_index(normals, LinkNormals, i) = (LinkNormals){0};
        g_array_index(around->elements, WallElement, i).area = 0;
    }
}

static Error *upload_flux_areas(const Vicinity *around, const GArray *stencils, Buffer *buffer)
{
    const LatticeOptions *options = &around->lattice->options;
    if (!duct_walls_exist(options))
        return NULL;
    g_autoptr(GArray) areas =
        g_array_set_size(g_array_new(FALSE, FALSE, sizeof(WallFluxAreas)), stencils->len);
#pragma omp parallel for
    for (guint i = 0; i < stencils->len; i++)
        g_array_index(areas, WallFluxAreas, i) =
            flux_areas_at(around, g_array_index(stencils, WallStencil, i).cell);
    return buffer_upload_array(options->device, areas, buffer);
}

Error *stencil_set_create(const Lattice *lattice, GArray *cuts, StencilSet *set)
{
    const LatticeOptions *options = &lattice->options;
    if (!options->sampled_scene && !options->physics.wall_model)
        return NULL;
    g_autoptr(GArray) stencils = g_array_new(FALSE, FALSE, sizeof(WallStencil));
    g_autoptr(GArray) normals = g_array_new(FALSE, FALSE, sizeof(LinkNormals));
    g_autoptr(GArray) taps = g_array_new(FALSE, FALSE, sizeof(Tap));
    *set = (StencilSet){.elements = g_array_new(FALSE, FALSE, sizeof(WallElement))};
    if (options->sampled_scene)
        list_bodies(lattice, cuts, stencils, set->elements, normals);
    if (options->physics.wall_model)
        face_stencils_append(lattice, cuts, stencils);

    g_auto(Vicinity) around = vicinity_new(lattice, cuts, set->elements);
    for (guint i = 0; options->layout.world->size > 1 && i < stencils->len; i++)
        want_cells(&around, &g_array_index(stencils, WallStencil, i));
    vicinity_exchange(&around);
    mark_edges(&around, stencils, normals);
    for (guint i = 0; i < stencils->len; i++) {
        WallStencil *stencil = &g_array_index(stencils, WallStencil, i);
        add_taps(&around, stencil, taps);
        plane_index_add(stencil->wall_cell < 0 ? &set->face_planes : &set->body_planes,
                        stencil->cell.at[2], (int)i);
    }
    g_autoptr(GArray) mixing = options->physics.wall_model
                                   ? mixing_cells_find(&around, stencils, &set->mixing_planes)
                                   : g_array_new(FALSE, FALSE, sizeof(MixingCell));

    TRY(remote_cells_create(lattice, around.wanted, around.requests, &set->remote));
    TRY(buffer_upload_array(options->device, stencils, &set->stencils));
    TRY(buffer_upload_array(options->device, taps, &set->taps));
    TRY(buffer_upload_array(options->device, normals, &set->normals));
    TRY(buffer_upload_array(options->device, mixing, &set->mixing));
    TRY(upload_flux_areas(&around, stencils, &set->flux_areas));
    set->on_device =
        (WallStencils){set->stencils.data,      (int)stencils->len,   set->taps.data,
                       set->remote.copies.data, set->normals.data,    set->mixing.data,
                       (int)mixing->len,        set->flux_areas.data, duct_fixed_slip(options)};
    return NULL;
}

void stencil_set_destroy(StencilSet *set)
{
    g_clear_pointer(&set->elements, g_array_unref);
    remote_cells_destroy(&set->remote);
    buffer_destroy(&set->stencils);
    buffer_destroy(&set->taps);
    buffer_destroy(&set->normals);
    buffer_destroy(&set->mixing);
    buffer_destroy(&set->flux_areas);
    plane_index_clear(&set->body_planes);
    plane_index_clear(&set->face_planes);
    plane_index_clear(&set->mixing_planes);
}
