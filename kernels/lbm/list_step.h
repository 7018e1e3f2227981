/* The bulk update in sparse storage: a cell gathers from its neighbours' slots, and collides. Its
 * arithmetic is that of the dense pull or march, in the same order, so both give the same bits. */
#pragma once

#include "kernels/lbm/column.h"
#include "kernels/lbm/pull.h"

/* A fluid cell of the list, and what bounds it. */
typedef struct {
    Cell cell;
    uint32_t slot;
    unsigned cuts;    /* the mask of the links that bodies cut */
    unsigned touched; /* that of the bounce-back faces beside it */
} ListSite;

KERNEL_INLINE ListSite list_site(const Step *step, uint32_t slot, ListedCell listed)
{
    const Cell cell = listed_cell(listed);
    const ListSite site = {cell, slot, ((const uint32_t *)step->cuts.data)[slot],
                           step->walls.faces & view_faces_of(&step->from, cell)};
    return site;
}

/* The mask of the links that bounce back. */
KERNEL_INLINE unsigned list_blocked(const ListSite *site)
{
    return site->touched ? site->cuts | faces_links(site->touched) : site->cuts;
}

/* Gives the slot at the far end of each link that nothing blocks. Rows start alike within a word of
 * the map, and neighbours along x have neighbouring slots, so one word serves each row. */
KERNEL_INLINE void list_neighbours(const FieldView *view, const ListSite *site,
                                   uint32_t slots[LINKS])
{
    const Surround surround = surround_of(view, site->cell);
    const ptrdiff_t place = view_place(view, site->cell);
    const size_t index = (size_t)(view->list.origin + place);
    const uint32_t bit = 1U << index % MAP_WORD_CELLS;
    const MapWord *own = view->list.map + index / MAP_WORD_CELLS;
    ptrdiff_t words[FACES];
    UNROLL
    for (int face = Y_MIN; face < FACES; face++)
        words[face] = surround.behind[face] / MAP_WORD_CELLS;
    slots[XP] = site->slot + 1;
    slots[XM] = site->slot - 1;
    UNROLL
    for (int link = YP; link < LINKS; link++) {
        const MapWord word = own[(link_velocity(link, 1) ? words[link_face(link, 1)] : 0) +
                                 (link_velocity(link, 2) ? words[link_face(link, 2)] : 0)];
        const int along = link_velocity(link, 0);
        slots[link] = map_rank(word, bit) - (along < 0) + (along > 0 && word.stored & bit);
    }
    const unsigned wrapped = view->wraps[0] ? view_faces_at(view, 0, site->cell.at[0]) : 0;
    if (!wrapped)
        return;
    UNROLL
    for (int link = 0; link < LINKS; link++)
        if (link_faces(link) & wrapped)
            slots[link] = list_slot(&view->list, place + pull_offset(&surround, 0, link));
}

/* The stored words of a slot before the step. */
KERNEL_INLINE const Word *list_source(const Step *step, uint32_t slot)
{
    const size_t block = slot / SLOT_BLOCK;
    return (const Word *)step->from.data + (block * STATE_WORDS * SLOT_BLOCK + slot % SLOT_BLOCK);
}

#ifdef STORE_POPULATIONS

/* Gives the populations that arrive in a cell, with half-way bounce-back from resting walls. */
KERNEL_INLINE void list_gather(const Step *step, const ListSite *site, real f[POPULATIONS])
{
    uint32_t slots[LINKS];
    list_neighbours(&step->from, site, slots);
    const unsigned blocked = list_blocked(site);
    const Word *own = list_source(step, site->slot);
    f[REST] = own[REST * SLOT_BLOCK];
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        const Word *sender = list_source(step, slots[link]);
        f[link_opposite(link)] =
            *(blocked & 1U << link ? own + link * SLOT_BLOCK
                                   : sender + link_opposite(link) * SLOT_BLOCK);
    }
}

/* The bounce-back faces for which list_collide needs to know the site. */
KERNEL_INLINE unsigned list_special_faces(const Step *step)
{
    return step->walls.sliding;
}

/* Gives the next state from the arriving populations f, and returns whether it is faulty. `site`
 * may be NULL if it touches no special face. */
KERNEL_INLINE bool list_collide(const Step *step, ViscosityKind viscosity, const ListSite *site,
                                real f[POPULATIONS], real state[STATE_NUMBERS])
{
    real fluid[FLUID_MOMENTS];
    if (site && site->touched & step->walls.sliding)
        pull_push(&step->walls, site->touched, site->cuts, f, 1);
    trt_collide(&step->collision, viscosity != VISCOSITY_CONSTANT, f, fluid);
    words_copy(f, 1, state, 1, POPULATIONS);
    return moments_are_unsound(fluid);
}

#else

/* The link of the population that arrives from the far end of a link. */
KERNEL_INLINE int link_arriving(int link)
{
    return link == REST ? (int)REST : link_opposite(link);
}

/* The population that a stored cell at a link's far end sends back along it. */
KERNEL_INLINE real list_sent(const Step *step, const Word *sender, int component_stride, int link)
{
    real state[MOMENTS], f[POPULATIONS];
    state_load(&step->quantiser, sender, component_stride, state);
    state_populations(state, f);
    return f[link_arriving(link)];
}

/* Gives the populations that arrive in a cell from other cells. A wall of the box sends nothing. A
 * cut link spoils the cell, which a boundary rule then works out again. */
KERNEL_INLINE void list_gather(const Step *step, const ListSite *site, real f[POPULATIONS])
{
    uint32_t slots[POPULATIONS];
    list_neighbours(&step->from, site, slots);
    slots[REST] = site->cuts ? (uint32_t)SOLID_SLOT : site->slot;
    const unsigned blocked = list_blocked(site);
    UNROLL
    for (int link = 0; link < POPULATIONS; link++)
        f[link_arriving(link)] = list_sent(
            step, list_source(step, blocked & 1U << link ? (uint32_t)ZERO_SLOT : slots[link]),
            SLOT_BLOCK, link);
}

/* The bounce-back faces for which list_collide needs to know the site. */
KERNEL_INLINE unsigned list_special_faces(const Step *step)
{
    return step->walls.faces;
}

/* Adds to a cell's sums what the walls of the box bounce back. */
KERNEL_INLINE void list_reflect(const Step *step, const ListSite *site, real sums[MOMENTS])
{
    real state[MOMENTS], f[POPULATIONS];
    state_load(&step->quantiser, list_source(step, site->slot), SLOT_BLOCK, state);
    state_populations(state, f);
    UNROLL
    for (int face = 0; face < FACES; face++)
        if (site->touched & 1U << face) {
            const Reflection reflection = wall_reflection(&step->walls, face, site->touched);
            wall_reflect(&reflection, face, f, sums);
        }
}

/* Gives the next state from the arriving populations f, and returns whether it is faulty. `site`
 * may be NULL if it touches no special face. */
KERNEL_INLINE bool list_collide(const Step *step, ViscosityKind viscosity, const ListSite *site,
                                real f[POPULATIONS], real state[STATE_NUMBERS])
{
    Column column;
    real sums[MOMENTS];
    cross_sums(f[ZP], f[XP_ZP], f[XM_ZP], f[YP_ZP], f[YM_ZP], column.rising);
    column_advance(&column, f);
    if (site && site->touched)
        list_reflect(step, site, column.open);
    column_close(&column, f, sums);
    cumulant_collide(&step->collision, viscosity, sums, state);
    return state_is_faulty(&step->quantiser, state);
}

#endif

/* Takes one step in a fluid cell: streams, collides, and stores the words `stride` apart at
 * `target`. */
KERNEL_INLINE void list_update(const Step *step, const ListSite *site, Word *target, int stride)
{
    real f[POPULATIONS], state[STATE_NUMBERS];
    list_gather(step, site, f);
    const bool faulty = list_collide(step, collision_viscosity(&step->collision), site, f, state);
    state_store_dithered(&step->quantiser, dither_seed(step->seed, site->cell), target, stride,
                         state);
    if (faulty)
        fault_report(step->fault, step_fault_code(step, site->cell));
}
