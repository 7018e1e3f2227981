#include "checkpoint.h"

#include <string.h>

void checkpoint_attributes(CheckpointHeader *header, Attribute attributes[CHECKPOINT_ATTRIBUTES])
{
    const Attribute all[] = {
        {"format_version", ATTRIBUTE_INTEGER, &header->version, 1},
        {"step", ATTRIBUTE_INTEGER, &header->step, 1},
        {"time", ATTRIBUTE_NUMBER, &header->time, 1},
        {"origin", ATTRIBUTE_NUMBER, header->domain.origin, 3},
        {"spacing", ATTRIBUTE_NUMBER, &header->domain.spacing, 1},
        {"time_step", ATTRIBUTE_NUMBER, &header->units.time_step, 1},
        {"pressure_offset", ATTRIBUTE_NUMBER, &header->units.pressure_offset, 1},
        {"density", ATTRIBUTE_NUMBER, &header->density, 1},
        {"tau", ATTRIBUTE_NUMBER, &header->physics.tau, 1},
        {"acceleration", ATTRIBUTE_NUMBER, header->physics.acceleration, 3},
        {"wall_faces", ATTRIBUTE_INTEGER, &header->wall_faces, 1},
        {"wall_velocity", ATTRIBUTE_NUMBER, header->physics.wall_velocity, 3 * FACES},
        {"steady_step", ATTRIBUTE_INTEGER, &header->steady_step, 1},
        {"steady_change", ATTRIBUTE_NUMBER, &header->steady_change, 1},
        {"lineage", ATTRIBUTE_CODE, &header->lineage, 1},
        {"case", ATTRIBUTE_TEXT, &header->case_text, 1},
        {"case_checksum", ATTRIBUTE_CODE, &header->case_checksum, 1},
        {"checksums", ATTRIBUTE_CODE, header->checksums, STORED_ARRAYS},
    };
    _Static_assert(G_N_ELEMENTS(all) == CHECKPOINT_ATTRIBUTES, "every attribute is listed");
    memcpy(attributes, all, sizeof all);
}

int checkpoint_arrays(const CheckpointHeader *header, ArraySpec arrays[STORED_ARRAYS])
{
    arrays[STORED_MOMENTS] = (ArraySpec){"moments", MOMENTS, header->precision};
    arrays[STORED_STEADY] = (ArraySpec){"steady_velocity", 3, header->precision};
    return header->steady_step >= 0 ? STORED_ARRAYS : STORED_STEADY;
}

static bool same_vector(const double one[3], const double other[3])
{
    return one[0] == other[0] && one[1] == other[1] && one[2] == other[2];
}

const char *checkpoint_changed_setting(const CheckpointHeader *header, const FlowPlan *plan)
{
    const StepPhysics *then = &header->physics, *now = &plan->lattice.physics;
    for (int face = 0; face < FACES; face++)
        if (header->wall_faces != now->wall_faces ||
            !same_vector(then->wall_velocity[face], now->wall_velocity[face]))
            return "boundaries";
    if (!same_vector(then->acceleration, now->acceleration))
        return "fluid.acceleration";
    return header->density == plan->options->fluid.density ? NULL : "fluid.density";
}

bool checkpoint_steady_applies(const CheckpointHeader *header, const FlowPlan *plan)
{
    return header->steady_step >= 0 && header->physics.tau == plan->units.tau &&
           !checkpoint_changed_setting(header, plan);
}
