/* The halo exchange, which fills a field's ghost cells across faces and edges from the ranks that
 * hold those cells. */
#pragma once

#include "lbm3d/grid/field.h"
#include "lbm3d/grid/layout.h"
#include "lbm3d/grid/orientation.h"
#include "lbm3d/parallel/gather_scatter.h"

/* The shape of a field over this rank's patch, along the storage axes. */
FieldShape halo_field_shape(const Layout *layout, int components, Precision precision);

/* The number of cells of the whole domain along a storage axis. */
int halo_whole_cells(const Layout *layout, int storage_axis);

/* The neighbouring rank in a direction of -1, 0 or 1 along each storage axis. Negative if
 * layout_neighbour finds none, or across an axis that wraps. */
int halo_neighbour(const Layout *layout, Cell direction);

/* The same across a face or an edge, where there are ghost cells to fill; otherwise negative. */
int halo_partner(const Layout *layout, Cell direction);

/* The mask of the patch's faces that take part in the halo exchange, along the storage axes. */
unsigned halo_faces(const Layout *layout);

/* The bytes of device memory that halo_create takes for a field of this shape. */
double halo_bytes(const Layout *layout, const FieldShape *shape);

/* Plans the halo exchange of every field of the same shape as `field`, without communicating. Free
 * the plan with gather_scatter_destroy, even after a failure. */
Error *halo_create(const Layout *layout, const Field *field, GatherScatter *plan);

/* Part of a halo. A cell sends through a face the components in that face's mask, and through an
 * edge those in both; but if it lies on one of `whole_faces`, it sends them all. */
typedef struct {
    unsigned components[FACES];
    unsigned whole_faces;
} HaloChoice;

/* An estimate of the bytes of device memory that halo_create_chosen takes. */
double halo_choice_bytes(const Layout *layout, const FieldShape *shape, const HaloChoice *choice);

/* Plans a halo exchange of the chosen components alone, or of all if `choice` is NULL. Free the
 * plan with gather_scatter_destroy, even after a failure. */
Error *halo_create_chosen(const Layout *layout, const Field *field, const HaloChoice *choice,
                          GatherScatter *plan);

/* Plans the exchange of a second layer of ghost cells across the faces, without communicating. It
 * reads a field whose own ghost cells are filled, and writes the ghost cells of another field of
 * the same shape. Free the plan with gather_scatter_destroy, even after a failure. */
Error *halo_create_second_layer(const Layout *layout, const Field *field, GatherScatter *plan);

/* Collective. Runs a halo, or any other plan whose sources and destinations lie in one field. */
static inline void halo_run(GatherScatter *plan, const Field *field)
{
    gather_scatter_run(plan, field_items(field), field_items(field));
}
