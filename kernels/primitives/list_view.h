/* Sparse storage, as kernels see it: only the fluid cells of a box and their ghosts have slots.
 *
 * A cell's place is its index in a dense array of the box and its ghost cells, x fastest. Slots are
 * in the order of the places, and a map with a bit for each place leads from one to the other. A
 * field is stored [block of slots][component][slot in the block]. */
#pragma once

#include "kernels/primitives/portable.h"

enum { MAP_WORD_CELLS = 32, SLOT_BLOCK = 256 };

/* Every place without a slot reads SOLID_SLOT, which is solid in a lattice and otherwise zero.
 * ZERO_SLOT always holds zeros. The last SPARE_SLOTS have no cells, and a step only reads them. */
enum { SOLID_SLOT, ZERO_SLOT, FIRST_SLOT = 32, SPARE_SLOTS = 32 };

typedef struct __attribute__((aligned(8))) {
    uint32_t stored; /* a bit for each of MAP_WORD_CELLS places that has a slot */
    uint32_t first;  /* the slot of the first of them */
} MapWord;

/* The cell in a slot, with LISTED_BITS for each index, x lowest. NOT_LISTED stands for a ghost
 * cell, or for none. */
typedef int64_t ListedCell;
enum { LISTED_BITS = 18, LIST_MAX_SIDE = 1 << LISTED_BITS, NOT_LISTED = -1 };

typedef struct {
    const MapWord *map;      /* NULL in dense storage */
    const ListedCell *cells; /* of each slot; NULL unless the view is of the whole box, as stored */
    ptrdiff_t origin;        /* the place of the view's first cell */
    int slots;               /* a multiple of SLOT_BLOCK */
    int block_stride;        /* in numbers */
} ListView;

/* The slot of a word's place with this bit; if that has none, the slot of the next that has. */
KERNEL_INLINE uint32_t map_rank(MapWord word, uint32_t bit)
{
    return word.first + (uint32_t)bit_count(word.stored & (bit - 1));
}

/* The slot of a place, counted from the view's first cell. */
KERNEL_INLINE uint32_t list_slot(const ListView *list, ptrdiff_t place)
{
    const size_t index = (size_t)(list->origin + place);
    const MapWord word = list->map[index / MAP_WORD_CELLS];
    const uint32_t bit = 1U << index % MAP_WORD_CELLS;
    return word.stored & bit ? map_rank(word, bit) : (uint32_t)SOLID_SLOT;
}

/* The offset of a slot's first component, in numbers. */
KERNEL_INLINE ptrdiff_t list_offset(const ListView *list, uint32_t slot)
{
    return (ptrdiff_t)(slot / SLOT_BLOCK) * list->block_stride + slot % SLOT_BLOCK;
}

/* One index of a listed cell. */
KERNEL_INLINE int listed_index(ListedCell cell, int axis)
{
    return (int)(cell >> axis * LISTED_BITS & (LIST_MAX_SIDE - 1));
}
