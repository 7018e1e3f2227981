/* The population scheme's step on a CPU, a cache line of cells at a time. Fields are padded to
 * whole lines, and the surplus cells are dropped. */
#pragma once

#include "kernels/cpu/simd.h"
#include "kernels/lbm/pull.h"

enum { PULL_WIDTH = 1024, PULL_HEIGHT = 16 };

/* What all cells of a row have in common, apart from the two at its ends. */
typedef struct {
    ptrdiff_t offsets[POPULATIONS]; /* from a cell to the source of each arriving population */
    unsigned walls, blocked;        /* the walls beside the row, and the links through them */
} Row;

/* The cells of one cache line, from `first` on. */
typedef struct {
    _Alignas(CACHE_LINE) real f[POPULATIONS][LINE_REALS];
    const real *own;
    const uint32_t *cuts;
    Cell first;
    int count;
} Line;

/* The links that are cut in any of the line's cells, and CUT_SOLID if all of them are solid. */
KERNEL_INLINE uint32_t line_cuts(const Line *line)
{
    uint32_t any = 0, fluid = 0;
    FOR_LINE (x) {
        any |= line->cuts[x];
        fluid |= ~line->cuts[x] & (x < line->count ? CUT_SOLID : 0);
    }
    return fluid ? any & ~(uint32_t)CUT_SOLID : CUT_SOLID;
}

/* Streams the arriving populations into line->f, with half-way bounce-back on cut links if
 * `with_cuts`. */
KERNEL_INLINE void line_pull(Line *line, const Row *row, int stride, bool with_cuts)
{
    FOR_LINE (x) {
        line->f[REST][x] = line->own[REST * stride + x];
        UNROLL
        for (int link = 0; link < LINKS; link++) {
            const real pulled = line->own[row->offsets[link_opposite(link)] + x];
            const real returned = with_cuts ? line->own[link * stride + x] : 0;
            line->f[link_opposite(link)][x] =
                with_cuts && line->cuts[x] & 1U << link ? returned : pulled;
        }
    }
}

/* Corrects the populations that enter a row through its X_MIN or X_MAX end, if that end is a wall
 * or wraps. line_pull has already taken those from a ghost cell. */
KERNEL_INLINE void line_pull_end(const Step *step, const Row *row, Line *line, int face)
{
    const int x = face == X_MIN ? 0 : line->count - 1, stride = step->from.component_stride;
    const bool wall = step->walls.faces & 1U << face;
    if (!wall && !step->from.wraps[0])
        return;
    const unsigned blocked = wall ? ~0U : row->blocked | line->cuts[x];
    const int around = -face_sign(face) * step->from.cells[0];
    UNROLL
    for (int link = 0; link < LINKS; link++)
        if (link_faces(link) & 1U << face)
            line->f[link_opposite(link)][x] =
                line->own[x + (blocked & 1U << link ? link * stride
                                                    : row->offsets[link_opposite(link)] + around)];
}

/* Adds the momentum of moving walls to the line's bounced-back populations. */
static void line_push(const Step *step, const Row *row, Line *line)
{
    for (int x = 0; x < line->count; x++) {
        const unsigned touched = row->walls | step_walls_at(step, 0, line->first.at[0] + x);
        if (touched & step->walls.sliding)
            pull_push(&step->walls, touched, line->cuts[x], &line->f[0][x], LINE_REALS);
    }
}

/* Applies the faces of the box to a line's streamed populations: row ends and moving walls. */
KERNEL_INLINE void line_meet_faces(const Step *step, const Row *row, Line *line)
{
    const int left = line->first.at[0];
    const unsigned ends =
        view_faces_at(&step->from, 0, left) | view_faces_at(&step->from, 0, left + line->count - 1);
    if (ends & 1U << X_MIN)
        line_pull_end(step, row, line, X_MIN);
    if (ends & 1U << X_MAX)
        line_pull_end(step, row, line, X_MAX);
    if ((row->walls | ends) & step->walls.sliding)
        line_push(step, row, line);
}

/* Collides the line's cells in place, and reports any that becomes unsound. */
KERNEL_INLINE void line_collide(const Step *step, bool with_eddies, Line *line)
{
    const Collision collision = step->collision;
    real unsound[LINE_REALS];
    FOR_LINE (x) {
        real f[POPULATIONS], fluid[FLUID_MOMENTS];
        words_copy(&line->f[0][x], LINE_REALS, f, 1, POPULATIONS);
        trt_collide(&collision, with_eddies, f, fluid);
        words_copy(f, 1, &line->f[0][x], LINE_REALS, POPULATIONS);
        unsound[x] = moments_are_unsound(fluid) ? REAL(1) : 0;
    }
    int any = 0;
    FOR_LINE (x)
        any |= unsound[x] != 0;
    for (int x = 0; any && x < line->count; x++)
        if (unsound[x] != 0)
            fault_report(step->fault, step_fault_code(step, line->first) + (uint64_t)x);
}

/* Writes the line's populations to step->to. */
KERNEL_INLINE void line_store(const Step *step, const Line *line)
{
    real *target = step_target(step, line->own);
    for (int k = 0; k < POPULATIONS; k++, target += step->from.component_stride)
        if (line->count == LINE_REALS)
            line_stream(target, line->f[k]);
        else
            memcpy(target, line->f[k], (size_t)line->count * sizeof(real));
}

/* The streaming offsets and the walls of the row that holds `cell`. */
KERNEL_INLINE Row row_at(const Step *step, Cell cell)
{
    const int stride = step->from.component_stride;
    Surround surround = surround_of(&step->from, cell);
    surround.behind[X_MIN] = -1;
    surround.behind[X_MAX] = 1;
    Row row;
    row.walls = step_walls_at(step, 1, cell.at[1]) | step_walls_at(step, 2, cell.at[2]);
    row.blocked = row.walls ? faces_links(row.walls) : 0;
    row.offsets[REST] = REST * stride;
    UNROLL
    for (int link = 0; link < LINKS; link++)
        row.offsets[link_opposite(link)] =
            row.blocked & 1U << link ? link * stride : pull_offset(&surround, stride, link);
    return row;
}

/* Takes one step in a cache line of cells: streams, collides and stores. */
KERNEL_INLINE void line_update(const Step *step, const Row *row, Line *line, bool has_cuts)
{
    const FieldView *from = &step->from;
    if (has_cuts)
        line_pull(line, row, from->component_stride, true);
    else
        line_pull(line, row, from->component_stride, false);
    line_meet_faces(step, row, line);
    /* Prefetches the next row, since the processor does not foresee so many short streams. */
    UNROLL
    for (int k = 0; k < POPULATIONS; k++)
        line_prefetch(line->own + row->offsets[k] + 1 + from->stride[1]);
    if (step->collision.eddy > 0)
        line_collide(step, true, line);
    else
        line_collide(step, false, line);
    line_store(step, line);
}

/* Takes one step in the cells of a row from `first` up to x = `end`, skipping solid lines. */
VECTOR_CLONES static void pull_row(const Step *step, Cell first, int end)
{
    static const uint32_t uncut[LINE_REALS];
    const Row row = row_at(step, first);
    Line line;
    for (line.first = first; line.first.at[0] < end; line.first.at[0] += LINE_REALS) {
        line.own = (const real *)step->from.data + view_place(&step->from, line.first);
        line.cuts = step->cuts.data ? pull_cuts(step, line.first) : uncut;
        line.count = int_min(end - line.first.at[0], LINE_REALS);
        const uint32_t cuts = step->cuts.data ? line_cuts(&line) : 0;
        if (!(cuts & CUT_SOLID))
            line_update(step, &row, &line, cuts);
    }
}

/* Takes one step in args->part, sharing its rows among the OpenMP threads. */
static void pull(const StepArgs *args, Stream stream)
{
    (void)stream;
    const Step step = step_from(args);
    const int *begin = step.part.begin, *end = step.part.end;
#pragma omp parallel
    {
        const unsigned mode = simd_begin();
#pragma omp for collapse(3) schedule(dynamic) nowait
        for (int z = begin[2]; z < end[2]; z++)
            for (int y = begin[1]; y < end[1]; y += PULL_HEIGHT)
                for (int x = begin[0]; x < end[0]; x += PULL_WIDTH)
                    for (int row = y; row < int_min(y + PULL_HEIGHT, end[1]); row++)
                        pull_row(&step, (Cell){{x, row, z}}, int_min(x + PULL_WIDTH, end[0]));
        simd_end(mode);
    }
}
