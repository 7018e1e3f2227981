/* The plan that fills a field's ghost faces and edges from the ranks that hold those cells. */
#pragma once

#include "lbm3d/grid/field.h"
#include "lbm3d/grid/layout.h"
#include "lbm3d/grid/orientation.h"
#include "lbm3d/parallel/gather_scatter.h"

/* Of a field over this rank's cells, turned to the storage axes. */
FieldShape halo_field_shape(const Layout *layout, int components, Precision precision);

/* Of all ranks. */
int halo_whole_cells(const Layout *layout, int storage_axis);

/* As layout_neighbour, along the storage axes; negative too across an axis that wraps. */
int halo_neighbour(const Layout *layout, Cell direction);

/* The faces of this rank's fields that have another's cells behind them, along the storage axes. */
unsigned halo_faces(const Layout *layout);

double halo_bytes(const Layout *layout, const FieldShape *shape);

/* The plan serves every field of the same shape as `field`, as both source and destination. */
Error *halo_create(const Layout *layout, const Field *field, GatherScatter *plan);

/* Part of a halo. A cell sends through a face the components in that face's mask, and through an
 * edge those in both; but if it lies on one of `whole_faces`, it sends them all. */
typedef struct {
    unsigned components[FACES];
    unsigned whole_faces;
} HaloChoice;

double halo_choice_bytes(const Layout *layout, const FieldShape *shape, const HaloChoice *choice);
Error *halo_create_chosen(const Layout *layout, const Field *field, const HaloChoice *choice,
                          GatherScatter *plan);

/* Runs a halo, or any other plan whose sources and destinations lie in one field. */
static inline void halo_run(GatherScatter *plan, const Field *field)
{
    gather_scatter_run(plan, field_items(field), field_items(field));
}
