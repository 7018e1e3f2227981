/* From text to a tree of nodes, through libconfig. */
#pragma once

#include "node.h"

/* Adds the path of every file read to `files`. */
Error *parse_file(const char *path, GPtrArray *files, Node **root);

/* The settings of a text of case_text, which includes no other file. */
Error *parse_text(const char *typed, Node **root);

/* The value of the setting `key`, from the command line or from the table of defaults. */
Error *parse_value(Provenance provenance, const char *key, const char *value, Node **node);

/* How messages name the command line as a place. */
#define COMMAND_LINE_LABEL "--set"
