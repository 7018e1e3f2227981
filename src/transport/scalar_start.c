#include "lbm3d/transport/scalar_start.h"
#include "places.h"

#include "lbm3d/lbm/transfer.h"
#include "lbm3d/setup/formula.h"
#include "lbm3d/setup/scalars.h"

/* Some of a block's cells on their way to or from a field. */
typedef struct {
    const ScalarTransport *transport;
    const Field *field;
    Box cells;
    void *values;
    uint8_t *kept; /* how many of the scalars' first components each cell has */
} Chunk;

static void chunk_put(const Chunk *chunk, int64_t cell, int component, double value)
{
    const FieldShape *shape = &chunk->field->shape;
    precision_write(shape->precision, chunk->values, cell * shape->components + component, value);
}

/* Fluid has all components, and a conductor those up to the temperature. */
static void find_kept(const Chunk *chunk)
{
    const Plan *block = chunk->transport->block;
    const bool is_plain =
        !block->lattice.voxels && !plan_nesting(block)->level && !plan_nesting(block)->children;
    for (int64_t i = 0; i < (int64_t)box_volume(&chunk->cells); i++) {
        chunk->kept[i] = UINT8_MAX;
        if (is_plain)
            continue;
        int cell[3];
        box_cell(&chunk->cells, i, cell);
        const int body = place_body(block, cell);
        if (!nesting_owns(&block->split, cell) || body_contrast(block->options, body) == 0)
            chunk->kept[i] = 0;
        else if (body)
            chunk->kept[i] = FIRST_SCALAR + 1;
    }
}

static void blank_lacking(const Chunk *chunk)
{
    for (int64_t i = 0; i < (int64_t)box_volume(&chunk->cells); i++)
        for (int k = chunk->kept[i]; k < chunk->field->shape.components; k++)
            chunk_put(chunk, i, k, NAN);
}

/* Fills in a chunk's values, which start as zeros. */
typedef Error *ChunkFiller(const Chunk *chunk, const void *context);

static Error *fill_field(const ScalarTransport *transport, const Field *field, ChunkFiller *fill,
                         const void *context)
{
    Lattice *lattice = transport->boundary->lattice;
    const Box *patch = &lattice->options.layout.patch;
    for (int64_t index = 0; index < box_chunk_count(patch, FLUID_CHUNK_CELLS); index++) {
        const Box cells = box_chunk(patch, FLUID_CHUNK_CELLS, index);
        const size_t count = (size_t)box_volume(&cells);
        g_autofree void *values = g_malloc0_n(count * (size_t)field->shape.components,
                                              precision_bytes(field->shape.precision));
        g_autofree uint8_t *kept = g_malloc0(count);
        const Chunk chunk = {transport, field, cells, values, kept};
        find_kept(&chunk);
        TRY(fill(&chunk, context));
        TRY(transfer_from_host(lattice, field, &cells, values));
    }
    return NULL;
}

/* Puts a formula's values less `offset` into one component, in the cells that have `scalar`. */
static Error *sample(const Chunk *chunk, int scalar, const char *member, const char *text,
                     double offset, int component)
{
    const Plan *block = chunk->transport->block;
    const int64_t count = (int64_t)box_volume(&chunk->cells);
    g_autoptr(Formula) formula = formula_new(text);
    g_autofree double *values = g_new0(double, count);
    formula_sample(formula, &block->domain, &chunk->cells, values);
    for (int64_t i = 0; i < count; i++) {
        if (chunk->kept[i] <= FIRST_SCALAR + scalar)
            continue;
        if (!(fabs(values[i]) <= MAX_SCALAR_SIZE)) {
            int cell[3];
            box_cell(&chunk->cells, i, cell);
            g_autofree char *key = scalar_key(block->options, scalar, member);
            g_autofree char *place = domain_describe_cell(&block->domain, cell);
            return error_in_setting(
                key,
                "the formula \"%.200s\" is not finite, or is beyond 1e30, in %s; " FORMULA_HINT,
                text, place);
        }
        chunk_put(chunk, i, component, values[i] - offset);
    }
    return NULL;
}

static Error *fill_start(const Chunk *chunk, G_GNUC_UNUSED const void *context)
{
    const FlowOptions *options = chunk->transport->flow->options;
    for (int scalar = 0; scalar < scalars_count(options); scalar++) {
        const ScalarOptions *passive = scalar_passive(options, scalar);
        TRY(sample(chunk, scalar, "initial", passive ? passive->initial : options->heat.initial,
                   scalar_offset(options, scalar), FIRST_SCALAR + scalar));
    }
    blank_lacking(chunk);
    return NULL;
}

static Error *fill_sources(const Chunk *chunk, G_GNUC_UNUSED const void *context)
{
    const FlowOptions *options = chunk->transport->flow->options;
    for (int scalar = options->heat.given, source = 0; scalar < scalars_count(options); scalar++)
        if (scalar_passive(options, scalar)->source)
            TRY(sample(chunk, scalar, "source", scalar_passive(options, scalar)->source, 0,
                       source++));
    return NULL;
}

Error *scalar_start_set(ScalarTransport *transport)
{
    TRY(fill_field(transport, scalar_transport_field(transport), fill_start, NULL));
    return transport->sources
               ? fill_field(transport, &transport->sources->field, fill_sources, NULL)
               : NULL;
}

void scalar_start_take_density(const ScalarTransport *transport)
{
    const Lattice *lattice = transport->boundary->lattice;
    const ScalarArgs args = {field_component(scalar_transport_field(transport), CARRIER).view,
                             .states = lattice->now.view, lattice->quantiser};
    transport->kernels->take_density(view_launch(&args.values).at, &args, NULL);
}

static Error *fill_mended(const Chunk *chunk, const void *context)
{
    const double warming = *(const double *)context;
    const FieldShape *shape = &chunk->field->shape;
    TRY(transfer_to_host(chunk->transport->boundary->lattice, chunk->field, &chunk->cells,
                         chunk->values));
    for (int64_t i = 0; warming != 0 && i < (int64_t)box_volume(&chunk->cells); i++)
        chunk_put(
            chunk, i, FIRST_SCALAR,
            precision_read(shape->precision, chunk->values, i * shape->components + FIRST_SCALAR) +
                warming);
    blank_lacking(chunk);
    return NULL;
}

Error *scalar_start_mend(ScalarTransport *transport, double warming)
{
    return fill_field(transport, scalar_transport_field(transport), fill_mended, &warming);
}
