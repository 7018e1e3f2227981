#pragma once

#include "lbm3d/device/device.h"

/* The most cells of an array that is one row. */
enum { ARRAY_MAX_LENGTH = 2000000000 };

/* An array with some numbers for each cell of a grid. Its shape is (nz, ny, nx), followed by the
 * number of components if that is more than one. */
typedef struct {
    const char *name;
    int components;
    Precision precision;
    bool is_mask;    /* a byte for each cell, whatever the precision */
    int cells[3];    /* if it has a grid of its own; otherwise zeros */
    bool is_table;   /* its shape is (cells[0]) or (cells[0], components) */
    bool is_integer; /* 32 bits each; the precision must be fp32 */
} ArraySpec;

/* The bytes that an array has for each cell. */
static inline size_t array_cell_bytes(const ArraySpec *array)
{
    return array->is_mask ? 1 : (size_t)array->components * precision_bytes(array->precision);
}

typedef enum { ATTRIBUTE_INTEGER, ATTRIBUTE_CODE, ATTRIBUTE_NUMBER, ATTRIBUTE_TEXT } AttributeType;

/* An attribute of a file's root, or of a group if its name is "group/name". `value` points at
 * `count` of int64_t, uint64_t or double, or at one `char *`; reading text allocates it. */
typedef struct {
    const char *name;
    AttributeType type;
    void *value;
    int count;
} Attribute;
