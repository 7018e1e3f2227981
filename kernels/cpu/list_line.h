/* Finding the neighbours of a cache line of slots, for the step in sparse storage on a CPU. It does
 * for a line what list_neighbours does for a cell, so that the rest can be done in vectors. */
#pragma once

#include "kernels/cpu/simd.h"
#include "kernels/lbm/list_step.h"

/* What the cells of one row of the box have in common. */
typedef struct {
    ListedCell key;              /* their indices along y and z */
    const MapWord *words[LINKS]; /* the map of the row at the end of each link across x */
    unsigned ghosts;             /* before the row */
} ListRow;

typedef struct {
    _Alignas(CACHE_LINE) real f[POPULATIONS][LINE_REALS];
    _Alignas(CACHE_LINE) Word words[STATE_WORDS][LINE_REALS];
    /* The slot at the end of each link across x, and not zero if the cell there has one. */
    uint32_t ranks[LINKS][LINE_REALS], stored[XP_YP][LINE_REALS];
    uint32_t blocked[LINE_REALS], seeds[LINE_REALS];
    real is_special[LINE_REALS]; /* not zero for a slot that must be updated again, alone */
    uint32_t first;
    const ListedCell *cells;
    Word *target; /* of `words`; NULL before the first slots */
    ListRow row;  /* of the last cell */
} ListLine;

static __attribute__((noinline)) void list_row_enter(const Step *step, ListedCell listed,
                                                     ListRow *row)
{
    Cell cell = listed_cell(listed);
    const FieldView *view = &step->from;
    const Surround surround = surround_of(view, cell);
    cell.at[0] = 0;
    const size_t start = (size_t)(view->list.origin + view_place(view, cell));
    UNROLL
    for (int link = 0; link < LINKS; link++)
        if (!link_velocity(link, 0))
            row->words[link] =
                view->list.map + (start + (size_t)pull_offset(&surround, 0, link)) / MAP_WORD_CELLS;
    row->key = listed >> LISTED_BITS;
    row->ghosts = !view->wraps[0];
}

/* Looks up the neighbours of one of a line's slots. A slot without a cell keeps an earlier one's.
 */
KERNEL_INLINE void list_line_look_up(const Step *step, ListLine *line, int x)
{
    const ListedCell listed = line->cells[x];
    ListRow *row = &line->row;
    if (listed == NOT_LISTED)
        return;
    if (row->key != listed >> LISTED_BITS)
        list_row_enter(step, listed, row);
    const unsigned index = (unsigned)listed_index(listed, 0) + row->ghosts,
                   bit = 1U << index % MAP_WORD_CELLS;
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        if (link_velocity(link, 0))
            continue;
        const MapWord *word = &row->words[link][index / MAP_WORD_CELLS];
        line->ranks[link][x] = map_rank(*word, bit);
        if (link < XP_YP)
            line->stored[link][x] = word->stored & bit;
    }
}

/* Finds the blocked links of a line's slots, and which are special: those without a cell, at the
 * end of a row that wraps, or on a special face. */
KERNEL_INLINE void list_line_bound(const Step *step, ListLine *line)
{
    const uint32_t *cuts = (const uint32_t *)step->cuts.data + line->first;
    const unsigned special =
        list_special_faces(step) | (step->from.wraps[0] ? 1U << X_MIN | 1U << X_MAX : 0);
    FOR_LINE (x) {
        const Cell cell = listed_cell(line->cells[x]);
        const unsigned faces = view_faces_of(&step->from, cell);
        line->blocked[x] = cuts[x] | faces_links(faces & step->walls.faces);
        line->seeds[x] = dither_seed(step->seed, cell);
        line->is_special[x] =
            (faces & special) | (unsigned)((uint64_t)line->cells[x] >> 63) ? REAL(1) : 0;
    }
}

/* Writes every `every`-th row of a line's words from row `k` on to line->target, if it has one. */
KERNEL_INLINE void list_line_store(const ListLine *line, int k, int every)
{
    for (; k < STATE_WORDS && line->target; k += every)
        line_stream(line->target + k * SLOT_BLOCK, line->words[k]);
}

/* Makes a line that of the slots from `first` on. Its last words go to memory meanwhile, since
 * stores in a row would wait for one another. */
KERNEL_INLINE void list_line_enter(const Step *step, uint32_t first, ListLine *line)
{
    line->first = first;
    line->cells = step->from.list.cells + first;
    for (int x = 0; x < LINE_REALS; x++) {
        list_line_look_up(step, line, x);
        list_line_store(line, x, LINE_REALS);
    }
    line->target = step_target(step, list_source(step, first));
    list_line_bound(step, line);
}

/* The slot at the far end of a link of one of a line's slots; that slot itself for REST. */
KERNEL_INLINE uint32_t list_line_neighbour(const ListLine *line, int link, int x)
{
    const int along = link_velocity(link, 0);
    if (link == REST || link <= XM)
        return line->first + x + along;
    if (!along)
        return line->ranks[link][x];
    const int across = link_along(link, link_velocity(link, 1) ? 1 : 2);
    return line->ranks[across][x] + (along > 0 ? line->stored[across][x] != 0 : -1);
}

/* Lines serve a list whose offsets fit in 32 bits. */
KERNEL_INLINE bool list_suits_lines(const Step *step)
{
    return (uint32_t)step->from.list.slots < UINT32_MAX / STATE_WORDS - SLOT_BLOCK;
}

/* The offset of a slot's first word in such a list. */
KERNEL_INLINE uint32_t list_line_offset(uint32_t slot)
{
    return slot + slot / SLOT_BLOCK * (STATE_WORDS - 1) * SLOT_BLOCK;
}
