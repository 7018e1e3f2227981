/* The settings as they were written: a tree that knows where each came from. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>

typedef enum { NODE_GROUP, NODE_LIST, NODE_NUMBER, NODE_STRING, NODE_BOOLEAN } NodeKind;

/* A later source prevails over an earlier one. */
typedef enum { FROM_DEFAULT, FROM_FILE, FROM_COMMAND_LINE } Provenance;

typedef struct Node {
    NodeKind kind;
    char *name;    /* NULL in a list */
    double number; /* 1 or 0 for a boolean */
    char *string;
    GPtrArray *children;
    void *elements; /* of a list: its structs or integers */

    Provenance provenance;
    bool unrecorded;     /* left out of case.cfg */
    char *where;         /* for messages, such as "cavity.cfg:7" */
    char *source;        /* the path of its file; NULL outside one */
    bool typed_relative; /* of a path, which `string` then holds as an absolute one */
} Node;

Node *node_new(NodeKind kind, Provenance provenance, const char *where);
void node_free(Node *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_free)

static inline Node *node_at(const Node *parent, unsigned index)
{
    return g_ptr_array_index(parent->children, index);
}

/* NULL if there is none. In a list, the name reads "[2]". */
Node *node_member(const Node *group, const char *name);

/* Takes `member` into the group under `name`, in place of any other of that name. */
void node_put(Node *group, const char *name, Node *member);

/* Appends a value that is not a group, as a case file would have it. */
void node_write(const Node *node, GString *text);

/* The key of a group's member: "fluid" and "density" give "fluid.density". The root's key is "". */
char *key_join(const char *group_key, const char *name);

/* "geometry" and 2 give "geometry.[2]". */
char *key_of_element(const char *list_key, unsigned index);

/* Returns where `path` leads when it is written in the file `source`, which is NULL outside a
 * file. The caller frees the result. */
char *path_beside(const char *source, const char *path);
