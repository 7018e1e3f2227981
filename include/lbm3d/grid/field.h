/* A few numbers for each cell of a box, in one flat, padded array on the device.
 *
 * The array is [z][y][component][x]. Every row's first cell is aligned to DEVICE_ALIGNMENT, and an
 * axis that does not wrap has a layer of ghost cells at each end. */
#pragma once

#include "lbm3d/device/device.h"

typedef struct {
    int cells[3];
    bool wraps[3];
    int components;
    Precision precision;
    int first[3]; /* where in the domain its first cell lies */
} FieldShape;

typedef struct {
    FieldShape shape;
    Buffer buffer;
    FieldView view;
} Field;

/* A double, so that it can be asked of a shape too large for any machine. */
double field_bytes(const FieldShape *shape);

/* The field starts as zeros. */
Error *field_create(const Device *device, const FieldShape *shape, Field *field);
void field_destroy(Field *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Field, field_destroy)

static inline Items field_items(const Field *field)
{
    return (Items){field->view.data, field->view.component_stride};
}
