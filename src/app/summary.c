#include "summary.h"

#include "lbm3d/base/text.h"
#include "lbm3d/flow/pressure_step.h"
#include "lbm3d/flow/surface_integrals.h"
#include "lbm3d/io/files.h"
#include "lbm3d/io/json.h"

#include <math.h>
#include <string.h>

double summary_mlups(const Summary *summary, const Job *job)
{
    if (summary->steps_taken == 0)
        return NAN;
    return plan_cell_count(&job->plan) * (double)summary->steps_taken / summary->stepping_seconds /
           1e6;
}

static void add_vector(cJSON *object, const char *name, const double vector[3], double scale)
{
    const double x = scale * vector[0], y = scale * vector[1], z = scale * vector[2];
    g_autofree char *text =
        g_strdup_printf("[%s, %s, %s]", text_exact(x).text, text_exact(y).text, text_exact(z).text);
    cJSON_AddRawToObject(object, name, isfinite(x + y + z) ? text : "null");
}

static Error *describe_bodies(const Plan *plan, Simulation *simulation, cJSON *bodies)
{
    const double scale = simulation ? 1 : NAN,
                 mean_scale = simulation && simulation->averages.means.samples ? 1 : NAN;
    const double to_coefficient = plan_coefficient_scale(plan);
    g_autofree Load *loads = g_new0(Load, plan->solids.scene.count);
    if (simulation)
        TRY(integrate_body_loads(simulation, loads));
    for (int i = 0; i < plan->solids.scene.count; i++) {
        const double *now = loads[i].of,
                     *mean = simulation ? simulation->averages.loads[i].of : now;
        cJSON *body = cJSON_AddObjectToObject(bodies, plan->options->geometry.bodies[i].name);
        json_add_number(body, "solid_cells", plan->solids.solid_cells[i]);
        add_vector(body, "force", now + LOAD_FORCE, scale);
        add_vector(body, "torque", now + LOAD_TORQUE, scale);
        add_vector(body, "coefficients", now + LOAD_FORCE, scale * to_coefficient);
        if (!plan->options->averages.given)
            continue;
        add_vector(body, "mean_force", mean + LOAD_FORCE, mean_scale);
        add_vector(body, "mean_torque", mean + LOAD_TORQUE, mean_scale);
        add_vector(body, "mean_coefficients", mean + LOAD_FORCE, mean_scale * to_coefficient);
    }
    return NULL;
}

static Error *describe_faces(const Plan *plan, Simulation *simulation, cJSON *faces)
{
    for (int index = 0; index < FACES; index++) {
        if (plan->split.periodic[index / 2])
            continue;
        FaceIntegrals reading = {NAN, NAN, {NAN}};
        if (simulation)
            TRY(integrate_face(simulation, index, &reading));
        cJSON *face = cJSON_AddObjectToObject(faces, face_name(index));
        json_add_number(face, "flow_rate", reading.flow_rate);
        json_add_number(face, "mean_pressure", reading.mean_pressure);
        if (plan->options->faces[index].type == FACE_WALL)
            add_vector(face, "force", reading.force, 1);
    }
    return NULL;
}

static void describe_pressure_step(const PressureReport *report, cJSON *json)
{
    const double known = report->solves ? 1 : NAN;
    json_add_number(json, "solves", (double)report->solves);
    cJSON_AddItemToObject(json, "reason",
                          report->solves ? cJSON_CreateString(poisson_reason_name(report->reason))
                                         : cJSON_CreateNull());
    json_add_number(json, "iterations", known * report->iterations);
    json_add_number(json, "residual", known * report->residual);
    json_add_number(json, "divergence_before", known * report->divergence_before);
    json_add_number(json, "divergence_after", known * report->divergence_after);
    json_add_number(json, "seconds", known * report->seconds);
}

static const char *const AXIS_KEYS[3] = {"x", "y", "z"};

/* Adds `name`.x, or .y or .z. */
static void add_along(cJSON *json, const char *name, int axis, double value)
{
    cJSON *axes = cJSON_GetObjectItem(json, name);
    json_add_number(axes ? axes : cJSON_AddObjectToObject(json, name), AXIS_KEYS[axis], value);
}

static void describe_measurement(const Plan *plan, const AxisResult results[3], cJSON *json)
{
    json_add_number(json, "porosity", plan_porosity(plan));
    json_add_code(json, "sample_checksum", permeability_sample_checksum(plan));
    cJSON *flows = cJSON_CreateObject();
    for (int axis = 0; axis < 3; axis++) {
        const AxisResult *result = &results[axis];
        if (!(plan->options->permeability.axes & 1U << axis))
            continue;
        add_along(json, "permeability", axis, result->permeability);
        add_along(json, "permeability_millidarcy", axis, result->permeability / MILLIDARCY);
        add_along(json, "connected_porosity", axis, result->connected_porosity);
        add_along(json, "formation_factor", axis, result->formation_factor);
        add_along(json, "tortuosity", axis, result->tortuosity);
        cJSON *simulation = cJSON_AddObjectToObject(flows, AXIS_KEYS[axis]);
        json_add_number(simulation, "estimate", result->estimate);
        json_add_number(simulation, "error", result->error);
        json_add_number(simulation, "reynolds", result->reynolds);
        json_add_number(simulation, "acceleration", result->acceleration);
        json_add_number(simulation, "steps", result->steps);
        json_add_number(simulation, "last_step", result->last_step);
    }
    cJSON_AddItemToObject(json, "permeability_flow", flows);
}

static void describe_run(const Job *job, const Summary *summary, cJSON *json)
{
    const Plan *plan = &job->plan;
    cJSON_AddStringToObject(json, "status", summary->status);
    json_add_number(json, "steps", (double)summary->step);
    json_add_number(json, "time", plan_time(plan, summary->step));
    cJSON_AddItemToObject(json, "cells", cJSON_CreateIntArray(plan->domain.cells, 3));
    json_add_number(json, "fluid_cells", plan->solids.fluid_cells);
    json_add_number(json, "spacing", plan->domain.spacing);
    json_add_number(json, "time_step", plan->units.time_step);
    json_add_number(json, "tau", plan->units.tau);
    json_add_number(json, "mach", plan->units.speed > 0 ? units_mach(&plan->units) : NAN);
    json_add_number(json, "reynolds", plan_reynolds(plan));
    cJSON_AddStringToObject(json, "device", job->device.is_gpu ? "gpu" : "cpu");
    cJSON_AddStringToObject(json, "device_name", job->device.name);
    cJSON_AddStringToObject(json, "device_model", job->device.model);
    json_add_number(json, "ranks", job->world.size);
    json_add_number(json, "bytes_per_cell", job_bytes_per_cell(job));
    cJSON *seconds = cJSON_AddObjectToObject(json, "seconds");
    json_add_number(seconds, "setup", summary->setup_seconds);
    json_add_number(seconds, "stepping", summary->stepping_seconds);
    json_add_number(seconds, "output", summary->output_seconds);
    json_add_number(json, "mlups", summary_mlups(summary, job));
}

static Error *describe_simulation(const Plan *plan, const Summary *summary, Simulation *simulation,
                                  cJSON *json)
{
    const bool *periodic = plan->split.periodic;
    if (plan->options->averages.given)
        json_add_number(json, "average_samples",
                        simulation ? (double)simulation->averages.means.samples : NAN);
    if (pressure_step_at_start(plan->options) || plan->options->pressure_step.every_steps)
        describe_pressure_step(&summary->pressure_report,
                               cJSON_AddObjectToObject(json, "pressure_step"));
    if (plan->solids.scene.count)
        TRY(describe_bodies(plan, simulation, cJSON_AddObjectToObject(json, "bodies")));
    if (!periodic[0] || !periodic[1] || !periodic[2])
        TRY(describe_faces(plan, simulation, cJSON_AddObjectToObject(json, "faces")));
    return NULL;
}

static Error *write_file(const Folder *folder, const cJSON *json)
{
    g_autofree char *path = output_path(folder->path, FILE_SUMMARY, 0), *text = json_text(json);
    TRY(file_write_partial(path, text, strlen(text)));
    return manifest_publish(folder->manifest, path, RECORD_CONTENT);
}

Error *summary_write(const Job *job, const Summary *summary, Simulation *simulation)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    describe_run(job, summary, json);
    if (job_measures(job))
        describe_measurement(&job->plan, summary->axes, json);
    else
        TRY(describe_simulation(&job->plan, summary, simulation, json));
    return ON_ROOT(job, write_file(&job->folder, json));
}

EarlierRun summary_read(const char *folder)
{
    g_autofree char *path = output_path(folder, FILE_SUMMARY, 0);
    g_autofree char *text = NULL;
    g_autoptr(cJSON) json = g_file_get_contents(path, &text, NULL, NULL) ? cJSON_Parse(text) : NULL;
    const char *status = cJSON_GetStringValue(cJSON_GetObjectItem(json, "status"));
    const double step = cJSON_GetNumberValue(cJSON_GetObjectItem(json, "steps"));
    if (!status || !cJSON_HasObjectItem(json, "mlups") ||
        !(step >= 0 && step <= SCHEDULE_MAX_STEPS))
        return (EarlierRun){0};
    EarlierRun earlier = {
        .ended = true,
        .finished = g_str_equal(status, "finished") || g_str_equal(status, "steady"),
        .steady = g_str_equal(status, "steady"),
        .stopped = g_str_equal(status, "stopped"),
        .step = (int64_t)step,
        .cells = cJSON_GetNumberValue(cJSON_GetObjectItem(json, "fluid_cells")),
        .time_step = cJSON_GetNumberValue(cJSON_GetObjectItem(json, "time_step")),
    };
    json_get_code(json, "sample_checksum", &earlier.sample_checksum);
    const cJSON *flows = cJSON_GetObjectItem(json, "permeability_flow");
    for (int axis = 0; axis < 3; axis++)
        earlier.permeability_error[axis] = cJSON_GetNumberValue(
            cJSON_GetObjectItem(cJSON_GetObjectItem(flows, AXIS_KEYS[axis]), "error"));
    return earlier;
}
