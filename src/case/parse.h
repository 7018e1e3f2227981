/* Parses the text of a case into a tree of nodes, through libconfig. The caller frees each tree. */
#pragma once

#include "node.h"

/* Parses a case file and the files that it includes, and adds a copy of each path to `files`. */
Error *parse_file(const char *path, GPtrArray *files, Node **root);

/* Parses a recorded case, as case_text returns it. */
Error *parse_text(const char *text, Node **root);

/* Parses the value of the setting `key`, from the command line or from the table of defaults. */
Error *parse_value(Provenance provenance, const char *key, const char *value, Node **node);

/* How messages name the command line as a place. */
#define COMMAND_LINE_LABEL "--set"
