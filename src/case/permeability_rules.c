#include "permeability_rules.h"
#include "supplied_defaults.h"

typedef struct {
    const char *group, *name; /* without a name, the whole group */
} Key;

static const Key SIMULATION_ONLY[] = {{"fluid", "acceleration"},
                                      {"reference", NULL},
                                      {"solver", "lattice_velocity"},
                                      {"solver", "time_step"},
                                      {"solver", "smagorinsky"},
                                      {"initial", NULL},
                                      {"pressure_step", NULL},
                                      {"boundaries", NULL},
                                      {"time", "end"},
                                      {"time", "steps"},
                                      {"time", "steady"},
                                      {"output", "every"},
                                      {"averages", NULL},
                                      {"checkpoint", "every"},
                                      {"solver", "wall_model"},
                                      {"output", "surfaces"},
                                      {"tunnel", NULL},
                                      {"refine", NULL},
                                      {"solver", "resolved_level"},
                                      {"openings", NULL},
                                      {"sections", NULL},
                                      {"heat", NULL},
                                      {"scalars", NULL},
                                      {"fluid", "rheology"}};

static Node *parent_of(Node *tree, Key key)
{
    return key.name ? node_member(tree, key.group) : tree;
}

static Node *find(Node *tree, Key key)
{
    const Node *parent = parent_of(tree, key);
    return parent ? node_member(parent, key.name ? key.name : key.group) : NULL;
}

/* Refuses the setting `key` if it is given. If the setting comes from the file and the measurement
 * from the command line, removes the setting instead. */
static Error *exclude(Node *tree, Key key, const char *remedy)
{
    Node *node = find(tree, key);
    g_autofree char *setting = g_strjoin(".", key.group, key.name, NULL);
    if (node && node->provenance >= node_member(tree, "permeability")->provenance)
        return error_locate(
            error_in_setting(
                setting, "does not apply to a measurement of permeability; remove it%s", remedy),
            node->where, NULL);
    if (node)
        g_ptr_array_remove(parent_of(tree, key)->children, node);
    return NULL;
}

Error *permeability_rules_prepare(Node *tree)
{
    if (!node_member(tree, "permeability"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(SIMULATION_ONLY); i++) {
        const char *group = SIMULATION_ONLY[i].group;
        TRY(exclude(tree, SIMULATION_ONLY[i],
                    g_str_equal(group, "time") ? ", and see permeability.tolerance and .max_steps"
                    : g_str_equal(group, "boundaries") ? ", and see permeability.sides"
                                                       : ""));
    }
    const Key collision = {"solver", "collision"};
    const Node *model = find(tree, collision);
    if (model && model->kind == NODE_STRING && g_ascii_strcasecmp(model->string, "trt") != 0)
        TRY(exclude(tree, collision, ", or make it \"trt\""));
    TRY(supply_default(tree, "solver.collision", "\"trt\""));
    TRY(supply_default(tree, "fluid.viscosity", "1"));
    return supply_default(tree, "time.steps", "0");
}

void permeability_rules_complete(Node *tree, FlowOptions *options)
{
    if (!options->permeability.given)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(SIMULATION_ONLY); i++)
        if (find(tree, SIMULATION_ONLY[i]))
            find(tree, SIMULATION_ONLY[i])->unrecorded = true;
    for (int face = 0; face < FACES && options->permeability.sides == SIDES_SEALED; face++)
        options->faces[face] = (FaceOptions){.type = FACE_WALL, .velocity = {"0", "0", "0"}};
}
