/* The step in sparse storage on a CPU, a cache line of slots at a time. The few cells that need
 * more than a line gives them are then updated again, alone. */
#pragma once

#include "kernels/cpu/list_line.h"

enum { LIST_CHUNK = 16 * SLOT_BLOCK }; /* of slots that a thread takes at a time */

/* How many slots ahead memory is asked for, since the processor does not foresee so many streams.
 */
enum { LIST_PREFETCH = 8 * LINE_REALS };

KERNEL_INLINE void list_prefetch(const Step *step, uint32_t slot, int component)
{
    line_prefetch((const Word *)step->from.data +
                  (list_line_offset(slot + LIST_PREFETCH) + component * SLOT_BLOCK));
}

#ifdef STORE_POPULATIONS

/* The populations that leave upwards bounce back before the plane above has read them. */
KERNEL_INLINE void list_line_gather(const Step *step, ListLine *line)
{
    const Word *from = (const Word *)step->from.data;
    const Word *own = from + list_line_offset(line->first);
    uint32_t offsets[LINKS][LINE_REALS];
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        FOR_LINE (x) {
            const uint32_t streamed = list_line_offset(list_line_neighbour(line, link, x)) +
                                      link_opposite(link) * SLOT_BLOCK;
            offsets[link][x] = line->blocked[x] & 1U << link
                                   ? (uint32_t)(own - from) + x + link * SLOT_BLOCK
                                   : streamed;
        }
        list_prefetch(step, list_line_neighbour(line, link, 0), link_opposite(link));
        if (link_velocity(link, 2) > 0)
            list_prefetch(step, line->first, link);
    }
    list_prefetch(step, line->first, REST);
    memcpy(line->f[REST], own + REST * SLOT_BLOCK, CACHE_LINE);
    /* Loads into the lanes of a vector are quicker than the compiler's own gather. */
    typedef real Quad __attribute__((vector_size(4 * sizeof(real))));
    for (int link = 0; link < LINKS; link++) {
        UNROLL
        for (int x = 0; x < LINE_REALS; x += 4) {
            const uint32_t *at = OPAQUE(&offsets[link][x]);
            const Quad quad = {from[at[0]], from[at[1]], from[at[2]], from[at[3]]};
            memcpy(&line->f[link_opposite(link)][x], &quad, sizeof quad);
        }
    }
}

#else

/* Gives the stored words of some slots side by side, `*stride` apart: in place if they follow one
 * another, and otherwise as a copy in the line. */
KERNEL_INLINE const Word *list_line_words(const Step *step, const uint32_t offsets[LINE_REALS],
                                          ListLine *line, int *stride)
{
    const Word *from = (const Word *)step->from.data;
    unsigned apart = 0;
    FOR_LINE (x)
        apart |= offsets[x] - offsets[0] - x;
    *stride = apart ? LINE_REALS : SLOT_BLOCK;
    if (!apart)
        return from + offsets[0];
    _Pragma("GCC unroll 1") for (int x = 0; x < LINE_REALS; x++)
        words_copy(from + offsets[x], SLOT_BLOCK, &line->words[0][x], LINE_REALS, STATE_WORDS);
    return line->words[0];
}

/* A cell with a blocked link is special or gets a boundary rule, so it is spoiled here. */
KERNEL_INLINE void list_line_gather(const Step *step, ListLine *line)
{
    UNROLL
    for (int k = 0; k < STATE_WORDS; k++)
        list_prefetch(step, line->ranks[ZP][0], k);
    UNROLL
    for (int link = 0; link < POPULATIONS; link++) {
        uint32_t offsets[LINE_REALS];
        FOR_LINE (x)
            offsets[x] = list_line_offset(list_line_neighbour(line, link, x));
        int stride = 0;
        const Word *words = list_line_words(step, offsets, line, &stride);
        FOR_LINE (x)
            line->f[link_arriving(link)][x] = list_sent(step, words + x, stride, link);
    }
    FOR_LINE (x)
        line->f[REST][x] = line->blocked[x] ? (real)NAN : line->f[REST][x];
}

#endif

KERNEL_INLINE void list_line_collide(const Step *step, ViscosityKind viscosity, ListLine *line)
{
    FOR_LINE (x) {
        real f[POPULATIONS], state[STATE_NUMBERS];
        UNROLL
        for (int link = 0; link < POPULATIONS; link++)
            f[link] = line->f[link][x];
        line->is_special[x] += list_collide(step, viscosity, NULL, f, state) ? REAL(1) : 0;
        state_store_dithered(&step->quantiser, line->seeds[x], &line->words[0][x], LINE_REALS,
                             state);
    }
}

/* Updates one slot alone. A slot without a cell gets zeros, as a ghost cell behind a wall has. */
static __attribute__((noinline)) void list_update_slot(const Step *step, uint32_t slot,
                                                       Word *target, int stride)
{
    static const Word zero = 0;
    const ListedCell listed = step->from.list.cells[slot];
    const ListSite site = list_site(step, slot, listed);
    if (listed == NOT_LISTED)
        words_copy(&zero, 0, target, stride, STATE_WORDS);
    else
        list_update(step, &site, target, stride);
}

/* Takes one step in the slots from `first` up to `end`. */
VECTOR_CLONES static void list_step_slots(const Step *shared, uint32_t first, uint32_t end)
{
    const Step step = *shared;
    const ViscosityKind viscosity = collision_viscosity(&step.collision);
    ListLine line = {.row = {.key = NOT_LISTED}};
    for (int link = 0; link < LINKS; link++)
        FOR_LINE (x)
            line.ranks[link][x] = FIRST_SLOT;
    for (; first < end; first += LINE_REALS) {
        list_line_enter(&step, first, &line);
        list_line_gather(&step, &line);
        if (viscosity == VISCOSITY_CONSTANT)
            list_line_collide(&step, VISCOSITY_CONSTANT, &line);
        else if (viscosity == VISCOSITY_OF_EDDIES || !STATE_DISCARDS)
            list_line_collide(&step, VISCOSITY_OF_EDDIES, &line);
        else
            list_line_collide(&step, VISCOSITY_OF_RHEOLOGY, &line);
        for (int x = 0; x < LINE_REALS; x++)
            if (line.is_special[x] != 0)
                list_update_slot(shared, first + x, &line.words[0][x], LINE_REALS);
    }
    list_line_store(&line, 0, 1);
}

/* Takes one step in all the fluid cells, sharing them among the OpenMP threads. */
static void list_step(const StepArgs *args, Stream stream)
{
    (void)stream;
    const Step step = step_from(args);
    const int slots = step.from.list.slots - SPARE_SLOTS;
#pragma omp parallel
    {
        const unsigned mode = simd_begin();
#pragma omp for schedule(guided) nowait
        for (int chunk = 0; chunk < pieces(slots, LIST_CHUNK); chunk++) {
            const uint32_t first = chunk ? (uint32_t)chunk * LIST_CHUNK : FIRST_SLOT;
            const uint32_t end =
                (uint32_t)chunk * LIST_CHUNK + int_min(slots - chunk * LIST_CHUNK, LIST_CHUNK);
            if (list_suits_lines(&step))
                list_step_slots(&step, first, end);
            else
                for (uint32_t slot = first; slot < end; slot++)
                    list_update_slot(&step, slot, step_target(&step, list_source(&step, slot)),
                                     SLOT_BLOCK);
        }
        simd_end(mode);
    }
}
