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

bool checkpoint_steady_applies(const CheckpointHeader *header, const FlowPlan *plan)
{
    const StepPhysics *then = &header->physics, *now = &plan->lattice.physics;
    bool same = then->tau == now->tau && header->wall_faces == now->wall_faces;
    for (int axis = 0; axis < 3; axis++) {
        same &= then->acceleration[axis] == now->acceleration[axis];
        for (int face = 0; face < FACES; face++)
            same &= then->wall_velocity[face][axis] == now->wall_velocity[face][axis];
    }
    return same && header->steady_step >= 0;
}
