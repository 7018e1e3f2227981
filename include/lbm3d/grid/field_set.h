/* Named fields. Whoever needs a field declares it once, and the memory plan, the allocation and
 * the checkpoints all follow from that declaration. */
#pragma once

#include "lbm3d/grid/field.h"
#include "lbm3d/grid/layout.h"

enum { MAX_NAMED_FIELDS = 32, MAX_LABELS = 7, LABEL_BYTES = 21 };

/* How a number in lattice units follows a change of the time step. */
typedef enum {
    SCALES_NOT,
    SCALES_AS_VELOCITY,
    SCALES_AS_PRESSURE, /* as do the density excess and a product of two velocities */
    /* A stored velocity, which leads the fluid's by half a step of the force; by the user's axis.
     */
    SCALES_AS_STORED_X,
    SCALES_AS_STORED_Y,
    SCALES_AS_STORED_Z,
} Scaling;

typedef struct {
    char name[48]; /* unique; also the name of its array in a checkpoint */
    Box box; /* the cells of the whole domain that it covers; a field over them all may be sparse */
    int components;
    Precision precision;
    bool checkpointed;
    const Scaling *scalings; /* a static array with one for each component; NULL if none scales */
    /* A step reads the field and writes a second copy. Both cover the whole box, with ghost cells.
     */
    bool is_stepped;
    /* If the components have labels, a checkpoint has an array "<name>_<label>" for each, so that a
     * restart may add or drop some. */
    char labels[MAX_LABELS][LABEL_BYTES];
} FieldSpec;

/* The declared fields; none when zeroed. */
typedef struct {
    FieldSpec specs[MAX_NAMED_FIELDS];
    int count;
} FieldSpecs;

typedef struct {
    FieldSpec spec;
    Field field; /* this rank's part; it has no data if that part is empty */
    Field next;  /* of a stepped field */
    /* How many states of the flow have gone into the field, as its owner counts them. A checkpoint
     * stores and restores a field only while this is positive. */
    int64_t samples;
} NamedField;

typedef struct {
    NamedField fields[MAX_NAMED_FIELDS];
    int count;
} FieldSet;

/* A part of a named field that a checkpoint stores as one array. */
typedef struct {
    char name[sizeof(FieldSpec){0}.name];
    Field field; /* borrowed */
    int components;
} FieldPart;

/* How many parts a named field has. */
static inline int field_part_count(const NamedField *named)
{
    return *named->spec.labels[0] ? named->spec.components : 1;
}

/* One of those parts. */
FieldPart field_part(const NamedField *named, int index);

/* Adds a copy of `spec` to the declared fields. */
void field_declare(FieldSpecs *declared, const FieldSpec *spec);

/* The bytes of device memory that the declared fields take on this rank. */
double field_set_bytes(const FieldSpecs *declared, const Layout *layout);

/* Allocates this rank's part of the declared fields, as zeros. Free them with field_set_destroy,
 * even after a failure. */
Error *field_set_create(const FieldSpecs *declared, const Layout *layout, const Device *device,
                        FieldSet *set);

/* Frees every field of the set. */
void field_set_destroy(FieldSet *set);

/* The field of this name, which the set goes on owning; NULL if none was declared. */
NamedField *field_set_find(FieldSet *set, const char *name);
