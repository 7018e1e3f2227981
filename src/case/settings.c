#include "settings.h"

#include <math.h>

#include "lbm3d/grid/nesting.h"

#define AT(Struct, member) offsetof(Struct, member)
#define FLAG(Struct, member) .flag = (offsetof(Struct, member) + 1)
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const Range POSITIVE = {0, INFINITY, true}, NOT_NEGATIVE = {0, INFINITY, false};
static const Range SIDE = {1, DOMAIN_MAX_SIDE, false}, LEVEL = {1, MAX_LEVEL, false};
static const Range STEPS = {0, SCHEDULE_MAX_STEPS, false},
                   SOME_STEPS = {1, SCHEDULE_MAX_STEPS, false};

// clang-format off
static const Setting domain[] = {
    {"size", SETTING_NUMBER, AT(DomainOptions, size), .vector = true, .range = &POSITIVE,
     .help = "Lengths of the box. Give any two of `size`, `cells` and `spacing`"},
    {"cells", SETTING_INTEGER, AT(DomainOptions, cells), .vector = true, .range = &SIDE,
     .help = "Cells along each axis. They are cubes"},
    {"spacing", SETTING_NUMBER, AT(DomainOptions, spacing), .range = &POSITIVE,
     .help = "Side of a cell. Given alone, it fits the box round the inverted bodies. An image may state it"},
    {"origin", SETTING_NUMBER, AT(DomainOptions, origin), .vector = true, .fallback = "[0, 0, 0]",
     .help = "Lowest corner of the box"},
    {"ranks", SETTING_INTEGER, AT(DomainOptions, ranks), .vector = true, .range = &SIDE,
     .help = "MPI ranks along each axis. Without it they are chosen for speed"},
    {"fluid_at", SETTING_NUMBER, AT(DomainOptions, fluid_at), .vector = true,
     FLAG(DomainOptions, has_fluid_at),
     .help = "A point in the fluid. All that is not connected to it becomes solid"},
    {0}};

static const Setting rheology[] = {
    {"model", SETTING_CHOICE, AT(RheologyOptions, model), .required = true,
     .choices = WORDS("carreau", "power_law"),
     .help = "Makes the viscosity depend on the shear rate. With `\"carreau\"`, `fluid.viscosity` is that "
             "at high shear; a power law needs none"},
    {"viscosity_zero", SETTING_NUMBER, AT(RheologyOptions, viscosity_zero), .range = &POSITIVE,
     .for_types = WORDS("carreau"), .required = true, .help = "Kinematic viscosity without shear"},
    {"relaxation_time", SETTING_NUMBER, AT(RheologyOptions, relaxation_time), .range = &POSITIVE,
     .for_types = WORDS("carreau"), .required = true,
     .help = "The inverse of the shear rate at which the viscosity starts to change"},
    {"yasuda", SETTING_NUMBER, AT(RheologyOptions, yasuda), .range = &(const Range){0, 100, true},
     .for_types = WORDS("carreau"), .fallback = "2", .help = "Yasuda's exponent; 2 gives Carreau's law"},
    {"consistency", SETTING_NUMBER, AT(RheologyOptions, consistency), .range = &POSITIVE,
     .for_types = WORDS("power_law"), .required = true,
     .help = "Kinematic viscosity at a shear rate of one"},
    {"index", SETTING_NUMBER, AT(RheologyOptions, index), .range = &(const Range){0, 4, true},
     .required = true, .help = "The power n of the shear rate in the stress; below 1 the fluid thins"},
    {0}};

static const Setting fluid[] = {
    {"name", SETTING_CHOICE, AT(FluidOptions, name), FLAG(FluidOptions, has_name),
     .choices = WORDS("air", "water", "blood"),
     .help = "Supplies the fluid's properties in SI units: of air or water at 20 °C and 1 atm, "
             "or of blood at high shear"},
    {"viscosity", SETTING_NUMBER, AT(FluidOptions, viscosity), .range = &POSITIVE, .required = true,
     .help = "Kinematic viscosity"},
    {"density", SETTING_NUMBER, AT(FluidOptions, density), .range = &POSITIVE, .fallback = "1",
     .help = "Density"},
    {"acceleration", SETTING_NUMBER, AT(FluidOptions, acceleration), .vector = true,
     .fallback = "[0, 0, 0]",
     .help = "Body force per unit mass"},
    {"rheology", SETTING_GROUP, AT(FluidOptions, rheology), FLAG(FluidOptions, rheology.given),
     .members = rheology, .type_member = "model"},
    {"conductivity", SETTING_NUMBER, AT(FluidOptions, conductivity), .range = &POSITIVE,
     .help = "Thermal conductivity, which `heat` needs"},
    {"specific_heat", SETTING_NUMBER, AT(FluidOptions, specific_heat), .range = &POSITIVE,
     .help = "Heat capacity per mass, which `heat` needs"},
    {"expansion", SETTING_NUMBER, AT(FluidOptions, expansion), FLAG(FluidOptions, has_expansion),
     .help = "Relative growth of the volume per degree, which `heat.gravity` needs"},
    {0}};

static const Setting heat[] = {
    {"initial", SETTING_FORMULA, AT(HeatOptions, initial),
     .help = "Starting temperature. The group turns [heat](heat.md) on. The default is the middle of "
             "the temperatures that fluid enters with, or else of all those given"},
    {"gravity", SETTING_NUMBER, AT(HeatOptions, gravity), .vector = true, .fallback = "[0, 0, 0]",
     .help = "The fluid accelerates by -`fluid.expansion` × (T - `reference`) × `gravity`"},
    {"reference", SETTING_NUMBER, AT(HeatOptions, reference), FLAG(HeatOptions, has_reference),
     .help = "Temperature without buoyancy. The default is the middle of the temperatures given, or "
             "that of the surroundings where the box is open at several heights"},
    {0}};

static const Setting scalar[] = {
    {"name", SETTING_NAME, AT(ScalarOptions, name), .required = true,
     .help = "Names one of up to four passive scalars in the output. It has up to 20 letters, digits "
             "and underscores"},
    {"diffusivity", SETTING_NUMBER, AT(ScalarOptions, diffusivity), .range = &NOT_NEGATIVE,
     .required = true, .help = "Molecular diffusivity, as area per time"},
    {"initial", SETTING_FORMULA, AT(ScalarOptions, initial), .fallback = "0",
     .help = "Starting value"},
    {"source", SETTING_FORMULA, AT(ScalarOptions, source),
     .help = "Rate at which the value grows in the fluid. 1 gives the fluid's age"},
    {0}};

#define CONDITIONS(Struct, ...) \
    {"temperature", SETTING_FORMULA, AT(Struct, conditions.temperature), __VA_ARGS__, \
     .help = "Fixed temperature. An inlet must have one, and a wall without it or `heat_flux` is " \
             "insulated"}, \
    {"heat_flux", SETTING_FORMULA, AT(Struct, conditions.heat_flux), __VA_ARGS__, \
     .help = "Instead of `temperature`: power per area into the fluid"}, \
    {"scalars", SETTING_FORMULAS, AT(Struct, conditions.scalars), __VA_ARGS__, \
     .help = "Fixed values of passive scalars. Otherwise an inlet brings 0, and a wall is tight"}

static const Setting reference[] = {
    {"velocity", SETTING_NUMBER, AT(ReferenceOptions, velocity), .range = &POSITIVE,
     .help = "The flow's typical speed. The time step follows the larger of this and the fastest "
             "speed of a face or of the starting field"},
    {"length", SETTING_NUMBER, AT(ReferenceOptions, length), .range = &POSITIVE,
     .help = "Length for the Reynolds number in the plan"},
    {"area", SETTING_NUMBER, AT(ReferenceOptions, area), .range = &POSITIVE,
     .help = "Area for force coefficients, which need `velocity` too"},
    {"point", SETTING_NUMBER, AT(ReferenceOptions, point), .vector = true, .fallback = "[0, 0, 0]",
     .help = "Centre for torques on bodies without spin"},
    {0}};

static const Setting solver[] = {
    {"lattice_velocity", SETTING_NUMBER, AT(SolverOptions, lattice_velocity),
     .range = &(const Range){0, 0.577, true},
     .help = "Fixes the time step by the typical speed in cells a step. Give at most one of "
             "`lattice_velocity`, `tau` and `time_step`"},
    {"tau", SETTING_NUMBER, AT(SolverOptions, tau), .range = &(const Range){0.5, INFINITY, true},
     .help = "Fixes the time step by the relaxation time"},
    {"time_step", SETTING_NUMBER, AT(SolverOptions, time_step), .range = &POSITIVE,
     .help = "The time step itself"},
    {"storage", SETTING_CHOICE, AT(SolverOptions, storage), FLAG(SolverOptions, has_storage),
     .choices = WORDS("dense", "sparse"),
     .help = "Of all the box's cells, or of the fluid's alone; both give the same result. The "
             "default is [whichever suits](sparse-storage.md)"},
    {"copies", SETTING_INTEGER, AT(SolverOptions, copies), .range = &(const Range){1, 2, false},
     .help = "Of the lattice in memory; both give the same result. The default is 2, or "
             "[1 where two do not fit](memory.md#one-copy)"},
    {"precision", SETTING_CHOICE, AT(SolverOptions, precision), .fallback = "\"fp32\"",
     .choices = WORDS("fp32", "fp64", "q16"),
     .help = "Of the lattice, the arithmetic and the fields written. The default is `\"fp64\"` where "
             "fp32 would stall. `\"q16\"` stores the lattice in 16 bits, "
             "for the cumulant collision, and does the rest in fp32"},
    {"headroom", SETTING_NUMBER, AT(SolverOptions, headroom), .range = &(const Range){1, INFINITY, false},
     .help = "How many times the typical speed q16 must hold, and likewise for pressure and stress. "
             "Its noise grows in step. Without it, q16 starts with 3 and widens its ranges as the flow needs"},
    {"collision", SETTING_CHOICE, AT(SolverOptions, collision), .fallback = "\"cumulant\"",
     .choices = WORDS("cumulant", "trt", "bgk"),
     .help = "Collision model. TRT and BGK take twice the memory and time"},
    {"magic", SETTING_NUMBER, AT(SolverOptions, magic), .range = &(const Range){0, 100, true},
     .for_types = WORDS("trt"), .fallback = "0.1875",
     .help = "(τ - 1/2)(τ⁻ - 1/2). 3/16 puts a flat wall exactly half-way between cells. The default "
             "is less where that would diverge"},
    {"smagorinsky", SETTING_NUMBER, AT(SolverOptions, smagorinsky),
     .range = &(const Range){0, 1, false}, .fallback = "0",
     .help = "Constant of the large-eddy model, usually 0.1 to 0.17; 0 turns it off. The default is "
             "0.12 where the grid cannot resolve the flow"},
    {"resolved_level", SETTING_INTEGER, AT(SolverOptions, resolved_level), .range = &LEVEL,
     .help = "This level of `refine` and all finer ones have no LES. Where the plan chooses LES, the "
             "default is the first level that resolves the flow"},
    {"wall_model", SETTING_BOOLEAN, AT(SolverOptions, wall_model), .fallback = "false",
     .help = "Give walls the friction of a turbulent boundary layer that is thinner than the cells, "
             "and no slip where it is resolved. The default is true in LES or with a `roughness`, if the collision is the cumulant one"},
    {0}};

static const Setting initial[] = {
    {"velocity", SETTING_FORMULA, AT(InitialOptions, velocity), .vector = true,
     .fallback = "[0, 0, 0]", .word = "potential",
     .help = "Starting velocity. The word gives the potential flow that the velocity faces drive, and "
             "is the default where an inlet starts without a ramp"},
    {"pressure", SETTING_FORMULA, AT(InitialOptions, pressure), .fallback = "0",
     .help = "Starting pressure, as force per area. With pressure faces or outlets, the default is theirs"},
    {"noise", SETTING_NUMBER, AT(InitialOptions, noise), .range = &NOT_NEGATIVE, .fallback = "0",
     .help = "Amplitude of a random velocity added to each component"},
    {"seed", SETTING_INTEGER, AT(InitialOptions, seed), .range = &STEPS, .fallback = "1",
     .help = "Of that noise, and of a turbulent inlet's eddies"},
    {0}};

static const Setting pressure_step[] = {
    {"start", SETTING_BOOLEAN, AT(PressureStepOptions, start),
     .help = "Take the divergence out of the starting velocity, and solve for its pressure. If not "
             "given, it is true where the start has a velocity or a pressure difference, and "
             "`initial.pressure` is not given"},
    {"every_steps", SETTING_INTEGER, AT(PressureStepOptions, every_steps), .range = &STEPS,
     .fallback = "0",
     .help = "Steps between repeats of that during the run; 0 for never"},
    {"tolerance", SETTING_NUMBER, AT(PressureStepOptions, tolerance),
     .range = &(const Range){0, 1, true}, .fallback = "1e-6",
     .help = "Relative residual that each solve must reach"},
    {"smoother", SETTING_CHOICE, AT(PressureStepOptions, smoother), .fallback = "\"sweeps\"",
     .choices = WORDS("sweeps", "tiles"),
     .help = "Of the multigrid's finest level"},
    {0}};

static const Setting turbulence[] = {
    {"rms", SETTING_FORMULA, AT(TurbulenceOptions, rms), .vector = true, .required = true,
     .help = "For a velocity face: the size of the eddies' velocity along each axis. Zeros turn a "
             "wind's eddies off"},
    {"length", SETTING_NUMBER, AT(TurbulenceOptions, length), .range = &POSITIVE, .required = true,
     .help = "Their integral length"},
    {0}};

static const Setting wind[] = {
    {"speed", SETTING_NUMBER, AT(WindOptions, speed), .range = &POSITIVE, .required = true,
     .help = "Instead of a velocity face's `velocity`: a logarithmic profile with its turbulence, "
             "which has this speed at `height`"},
    {"height", SETTING_NUMBER, AT(WindOptions, height), .range = &POSITIVE, .required = true,
     .help = "Above z_min"},
    {"roughness", SETTING_NUMBER, AT(WindOptions, roughness), .range = &POSITIVE, .required = true,
     .help = "Roughness length z₀, which is also the default of a wall at z_min"},
    {"direction", SETTING_NUMBER, AT(WindOptions, direction), .fallback = "0",
     .help = "In which the wind blows, in degrees from +x towards +y"},
    {0}};

static const Setting waveform_table[] = {
    {"file", SETTING_PATH, AT(WaveformOptions, file), .required = true,
     .help = "Two columns of text: the time and the value"},
    {"period", SETTING_NUMBER, AT(WaveformOptions, period), .range = &POSITIVE,
     .help = "Time after which the table repeats. Without it, the table must cover the run"},
    {"scale", SETTING_NUMBER, AT(WaveformOptions, scale), .fallback = "1",
     .help = "Multiplies the values; 1e-6 turns mL/s into m³/s"},
    {"time_scale", SETTING_NUMBER, AT(WaveformOptions, time_scale), .range = &POSITIVE,
     .fallback = "1", .help = "Multiplies the file's times; 0.001 turns milliseconds into seconds"},
    {0}};

#define WAVEFORM(Struct, member) #member, SETTING_WAVEFORM, AT(Struct, member), .members = waveform_table

static const Setting face[] = {
    {"type", SETTING_CHOICE, AT(FaceOptions, type), .required = true,
     .choices = WORDS("periodic", "wall", "slip", "velocity", "pressure"),
     .help = "A face that is not named is periodic, and so must its opposite be"},
    {"velocity", SETTING_FORMULA, AT(FaceOptions, velocity), .vector = true,
     .for_types = WORDS("wall", "velocity"), .fallback = "[0, 0, 0]", .required_for = "velocity",
     .help = "A wall slides in its own plane at a constant one. A velocity face must have one or "
             "`wind`, which it imposes as a mass flux"},
    {"wind", SETTING_GROUP, AT(FaceOptions, wind), FLAG(FaceOptions, wind.given),
     .for_types = WORDS("velocity"), .members = wind},
    {"turbulence", SETTING_GROUP, AT(FaceOptions, turbulence), FLAG(FaceOptions, turbulence.given),
     .for_types = WORDS("velocity"), .members = turbulence},
    {"roughness", SETTING_NUMBER, AT(FaceOptions, roughness), .range = &NOT_NEGATIVE,
     .for_types = WORDS("wall"),
     .help = "Roughness length z₀ for the wall model: about a thirtieth of a sand grain's size. "
             "Without it the wall is smooth"},
    {"ramp", SETTING_NUMBER, AT(FaceOptions, ramp), .range = &NOT_NEGATIVE,
     .for_types = WORDS("velocity"), .fallback = "0",
     .help = "Time in which the velocity rises from zero, along a half cosine"},
    {WAVEFORM(FaceOptions, factor), .for_types = WORDS("velocity"),
     .fallback = "1",
     .help = "Multiplies the velocity"},
    {WAVEFORM(FaceOptions, pressure), .in_space = true, .for_types = WORDS("pressure"),
     .fallback = "0",
     .help = "Pressure on the face. It must change with time by the same amount all over the face"},
    {"sponge", SETTING_NUMBER, AT(FaceOptions, sponge), .range = &NOT_NEGATIVE,
     .for_types = WORDS("pressure"), .fallback = "0",
     .help = "Thickness of a layer that absorbs sound and eddies"},
    {"guard", SETTING_BOOLEAN, AT(FaceOptions, guard), FLAG(FaceOptions, has_guard),
     .for_types = WORDS("pressure"),
     .help = "Resist backflow, by making `pressure` the total pressure of fluid that enters. "
             "If not given, it is true for outlets, and a turbulent supply is a plug flow"},
    {"absorb", SETTING_BOOLEAN, AT(FaceOptions, absorb), .for_types = WORDS("pressure"),
     .help = "Let the sound that rings between the box's ends leave. If not given, it is true unless "
             "a face has a sponge or turns this off"},
    CONDITIONS(FaceOptions, .for_types = WORDS("wall", "slip", "velocity", "pressure")),
    {0}};

#define FACE(name, index) \
    {name, SETTING_GROUP, (index) * sizeof(FaceOptions), .members = face, \
     .fallback = "{ type = \"periodic\"; }"}

static const Setting boundaries[] = {
    FACE("x_min", X_MIN), FACE("x_max", X_MAX), FACE("y_min", Y_MIN), FACE("y_max", Y_MAX),
    FACE("z_min", Z_MIN), FACE("z_max", Z_MAX),
    {0}};

#define POINT(Struct, member) #member, SETTING_NUMBER, AT(Struct, member), .vector = true

static const Setting crop[] = {
    {"from", SETTING_INTEGER, AT(CropOptions, from), .vector = true,
     .range = &(const Range){0, DOMAIN_MAX_SIDE, false}, .fallback = "[0, 0, 0]",
     .help = "For \"voxels\". The first voxel to keep, counted from 0"},
    {"cells", SETTING_INTEGER, AT(CropOptions, cells), .vector = true, .range = &SIDE,
     .help = "How many to keep. Without it, all the rest"},
    {0}};

static const Setting spin[] = {
    {POINT(SpinOptions, center), .required = true,
     .help = "A point on the axis of a body that spins. Its torque is about this point"},
    {POINT(SpinOptions, axis), .required = true, .help = "The axis's direction; the spin is right-handed"},
    {"rpm", SETTING_FORMULA, AT(SpinOptions, rpm), .in_time = true, .required = true,
     .help = "Turns in 60 units of time. A formula in t is followed exactly"},
    {"ramp", SETTING_NUMBER, AT(SpinOptions, ramp), FLAG(SpinOptions, has_ramp), .range = &NOT_NEGATIVE,
     .help = "The time in which a constant `rpm` is reached, along a half cosine. The default is that "
             "of a quarter of a turn"},
    {0}};

#define SHAPES WORDS("sphere", "box", "cylinder", "stl")

static const Setting body[] = {
    {"name", SETTING_NAME, AT(BodyOptions, name), .required = true,
     .help = "Names the body in the output"},
    {"type", SETTING_CHOICE, AT(BodyOptions, type), .required = true,
     .choices = WORDS("sphere", "box", "cylinder", "stl", "voxels"),
     .help = "With `file` it may be left out. \"stl\" is any mesh. Where bodies overlap, the first "
             "listed has the cell"},
    {POINT(BodyOptions, center), .for_types = WORDS("sphere"), .required = true, .help = "Centre"},
    {"radius", SETTING_NUMBER, AT(BodyOptions, radius), .range = &POSITIVE,
     .for_types = WORDS("sphere", "cylinder"), .required = true, .help = "Radius"},
    {POINT(BodyOptions, min), .for_types = WORDS("box"), .required = true, .help = "Lowest corner"},
    {POINT(BodyOptions, max), .for_types = WORDS("box"), .required = true, .help = "Highest corner"},
    {POINT(BodyOptions, from), .for_types = WORDS("cylinder"), .required = true,
     .help = "One end of the axis"},
    {POINT(BodyOptions, to), .for_types = WORDS("cylinder"), .required = true,
     .help = "The other end"},
    {"file", SETTING_PATH, AT(BodyOptions, file), .for_types = WORDS("stl", "voxels"),
     .required = true,
     .help = "An STL or OBJ mesh or a raw image, plain or gzipped; a MetaImage, NRRD or NumPy file; a "
             "TIFF stack or a folder of TIFF slices"},
    {"scale", SETTING_NUMBER, AT(BodyOptions, scale), .range = &POSITIVE,
     .for_types = WORDS("stl"), .fallback = "1",
     .help = "Applied first; 0.001 turns millimetres into metres"},
    {POINT(BodyOptions, rotate), .for_types = WORDS("stl"), .fallback = "[0, 0, 0]",
     .help = "Then degrees about the x, y and z axes, in that order"},
    {POINT(BodyOptions, translate), .for_types = WORDS("stl"), .fallback = "[0, 0, 0]",
     .help = "Applied last"},
    {"cells", SETTING_INTEGER, AT(BodyOptions, image.cells), .vector = true, .range = &SIDE,
     .for_types = WORDS("voxels"),
     .help = "Voxels along each axis, x fastest. A raw file needs it"},
    {"bits", SETTING_INTEGER, AT(BodyOptions, image.bits), .for_types = WORDS("voxels"),
     .range = &(const Range){8, 16, false}, .fallback = "8",
     .help = "Of a raw file's voxel: 8 or 16"},
    {"offset", SETTING_INTEGER, AT(BodyOptions, image.offset), .range = &(const Range){0, 1e15, false},
     .for_types = WORDS("voxels"), .help = "Bytes of header before a raw file's voxels"},
    {"big_endian", SETTING_BOOLEAN, AT(BodyOptions, image.big_endian),
     .for_types = WORDS("voxels"), .fallback = "false",
     .help = "A raw file has each high byte first"},
    {"fluid", SETTING_INTEGERS, AT(BodyOptions, image.fluid), .for_types = WORDS("voxels"),
     .range = &(const Range){0, UINT16_MAX, false}, .fallback = "[0]",
     .help = "The values that are pore. An image of over 16 values needs this or `threshold`"},
    {"threshold", SETTING_NUMBER, AT(BodyOptions, image.threshold),
     FLAG(BodyOptions, image.has_threshold), .for_types = WORDS("voxels"),
     .help = "Instead of `fluid`: values below it are pore"},
    {"crop", SETTING_GROUP, AT(BodyOptions, image.crop), .for_types = WORDS("voxels"),
     .members = crop},
    {"invert", SETTING_BOOLEAN, AT(BodyOptions, invert), .fallback = "false",
     .help = "Put the fluid inside. The insides of all inverted bodies unite, and a closed shell "
             "within an inverted mesh is an obstacle. For an image, swap pore and solid"},
    {"roughness", SETTING_NUMBER, AT(BodyOptions, roughness), .range = &NOT_NEGATIVE,
     .help = "Roughness length z₀, as of a wall face"},
    {"boundary_layer", SETTING_CHOICE, AT(BodyOptions, boundary_layer),
     .choices = WORDS("turbulent", "laminar"),
     .help = "The wall model leaves a laminar one with no slip. The default is laminar on a smooth "
             "body in a stream, below a Reynolds number of 300,000"},
    {"wrap", SETTING_BOOLEAN, AT(BodyOptions, wrap), .fallback = "false",
     .help = "Continue the body through periodic faces, instead of clipping it to the box"},
    {"spin", SETTING_GROUP, AT(BodyOptions, spin), FLAG(BodyOptions, spin.given), .for_types = SHAPES,
     .members = spin},
    {"displacement", SETTING_FORMULA, AT(BodyOptions, displacement), .vector = true, .in_time = true,
     FLAG(BodyOptions, is_displaced), .for_types = SHAPES,
     .help = "Of the body and the centre of its spin, from where the case puts them. It is followed exactly"},
    CONDITIONS(BodyOptions, .for_types = NULL),
    {"conductivity", SETTING_NUMBER, AT(BodyOptions, conductor.conductivity), .range = &POSITIVE,
     .help = "Makes the body conduct heat. It then needs `density` and `specific_heat`"},
    {"density", SETTING_NUMBER, AT(BodyOptions, conductor.density), .range = &POSITIVE,
     .help = "Of a body that conducts"},
    {"specific_heat", SETTING_NUMBER, AT(BodyOptions, conductor.specific_heat), .range = &POSITIVE,
     .help = "Of a body that conducts, per mass"},
    {"power", SETTING_NUMBER, AT(BodyOptions, conductor.power),
     .help = "Heat per time that a body which conducts gives off in all, evenly through its volume"},
    {0}};

static const Setting opening[] = {
    {"name", SETTING_NAME, AT(OpeningOptions, name), .required = true,
     .help = "Names the opening in the output"},
    {"at", SETTING_NUMBER, AT(OpeningOptions, cap.at), .vector = true, FLAG(OpeningOptions, cap.has_at),
     .help = "Takes the open rim or flat end, of a mesh or a cylinder, whose centre is nearest. Give "
             "one of `at`, `solid` and `file`"},
    {"solid", SETTING_NAME, AT(OpeningOptions, cap.solid),
     .help = "Takes a named solid of an ASCII STL mesh, or a group or object of an OBJ mesh"},
    {"file", SETTING_PATH, AT(OpeningOptions, cap.file),
     .help = "Takes a cap's own mesh, which is scaled, rotated and translated as the vessel is"},
    {WAVEFORM(OpeningOptions, inflow), FLAG(OpeningOptions, has_inflow),
     .help = "Volume per time into the fluid. 0 shuts the opening"},
    {"profile", SETTING_CHOICE, AT(OpeningOptions, profile), FLAG(OpeningOptions, has_profile),
     .choices = WORDS("developed", "uniform"),
     .help = "Of an inflow. The default is that of a long duct with the opening's cross-section"},
    {WAVEFORM(OpeningOptions, pressure), .fallback = "0",
     .help = "Instead of `inflow`: the pressure at the opening, or behind its resistance or Windkessel"},
    {"resistance", SETTING_NUMBER, AT(OpeningOptions, resistance), FLAG(OpeningOptions, has_resistance),
     .range = &NOT_NEGATIVE, .help = "Pressure per volume flow out of the fluid"},
    {"windkessel", SETTING_NUMBER, AT(OpeningOptions, windkessel), .vector = true,
     FLAG(OpeningOptions, has_windkessel), .range = &NOT_NEGATIVE,
     .help = "Instead of `resistance`: the proximal resistance, the compliance and the distal "
             "resistance. It starts in balance with the mean inflow"},
    CONDITIONS(OpeningOptions, .for_types = NULL),
    {0}};

static const Setting section[] = {
    {"name", SETTING_NAME, AT(SectionOptions, name), .required = true,
     .help = "Names the section in the output"},
    {POINT(SectionOptions, at), .required = true,
     .help = "A point in the fluid. The section is the connected part of the plane through it"},
    {POINT(SectionOptions, normal), .required = true,
     .help = "Of that plane, in the direction in which the flow counts as positive"},
    {0}};

static const Setting refined_box[] = {
    {"level", SETTING_INTEGER, AT(RefineOptions, level), .range = &LEVEL, .required = true,
     .help = "Level n has `domain.spacing` / 2ⁿ. Boxes grow to fit their parents, and missing levels "
             "are filled in"},
    {POINT(RefineOptions, min), FLAG(RefineOptions, has_min), .help = "Lowest corner"},
    {POINT(RefineOptions, max), FLAG(RefineOptions, has_max), .help = "Highest corner"},
    {"around", SETTING_NAME, AT(RefineOptions, around),
     .help = "Instead of the corners, a body's name"},
    {"distance", SETTING_NUMBER, AT(RefineOptions, distance), FLAG(RefineOptions, has_distance),
     .range = &NOT_NEGATIVE,
     .help = "By which the box reaches beyond that body along each axis"},
    {0}};

static const Setting probe[] = {
    {"name", SETTING_NAME, AT(ProbeOptions, name), .required = true,
     .help = "Names the probe's file"},
    {POINT(ProbeOptions, at), FLAG(ProbeOptions, has_at),
     .help = "A point, which gets a row at each monitor interval"},
    {POINT(ProbeOptions, from), FLAG(ProbeOptions, has_from),
     .help = "Instead of `at`, the start of a line, which gets its rows at each snapshot"},
    {POINT(ProbeOptions, to), FLAG(ProbeOptions, has_to), .help = "The line's end"},
    {"points", SETTING_INTEGER, AT(ProbeOptions, points),
     .range = &(const Range){2, PROBE_MAX_POINTS, false},
     .help = "Evenly spaced along the line, with both ends"},
    {0}};

static const Setting averages[] = {
    {"start", SETTING_NUMBER, AT(AverageOptions, start), .range = &NOT_NEGATIVE, .required = true,
     .help = "Time from which fields and forces are averaged. Without the group, nothing is. A "
             "tunnel finds it by itself"},
    {"every_steps", SETTING_INTEGER, AT(AverageOptions, every_steps), .range = &SOME_STEPS,
     .fallback = "1",
     .help = "Steps between samples of the fields and surfaces, of the first time step. Mean forces do not depend on it. The default is as often as the flow's smallest eddies need"},
    {0}};

static const Setting tunnel[] = {
    {"speed", SETTING_NUMBER, AT(TunnelOptions, speed), .range = &POSITIVE, .required = true,
     .help = "Of a stream along +x, with z up. The group supplies what is not given of `domain`, "
             "`refine`, `boundaries`, `reference`, `initial`, `time` and `averages`"},
    {"ground", SETTING_CHOICE, AT(TunnelOptions, ground), .choices = WORDS("none", "moving", "fixed"),
     .fallback = "\"none\"",
     .help = "At z = 0"},
    {"cells", SETTING_INTEGER, AT(TunnelOptions, cells), .range = &(const Range){1, TUNNEL_MAX_CELLS, false},
     .help = "Of the finest level, along the bodies' length. The default suits the device, and a restart keeps its "
             "checkpoint's"},
    {"tolerance", SETTING_NUMBER, AT(TunnelOptions, tolerance), .range = &(const Range){0, 1, true},
     .help = "End once the mean drag's 95% interval is within this share of it. The default is 0.01, "
             "unless `time` gives an end"},
    {0}};

static const Setting permeability[] = {
    {"axes", SETTING_AXES, AT(PermeabilityOptions, axes), .required = true,
     .help = "Measure the geometry's permeability along these, instead of simulating"},
    {"sides", SETTING_CHOICE, AT(PermeabilityOptions, sides), .fallback = "\"sealed\"",
     .choices = WORDS("sealed", "periodic"),
     .help = "Wall the sides and mirror the sample along the flow, or wrap all three axes"},
    {"tolerance", SETTING_NUMBER, AT(PermeabilityOptions, tolerance),
     .range = &(const Range){0, 1, true}, .fallback = "1e-4",
     .help = "Estimated remaining relative error at which to stop"},
    {"max_steps", SETTING_INTEGER, AT(PermeabilityOptions, max_steps), .range = &SOME_STEPS,
     .fallback = "1000000",
     .help = "Steps on one axis after which to give up"},
    {0}};

static const Setting output_box[] = {
    {POINT(OutputBox, min), .required = true,
     .help = "Lowest corner of the part that snapshots hold. It bounds the averages too. Without the group, they hold all"},
    {POINT(OutputBox, max), .required = true,
     .help = "Highest corner. Equal to `min` along an axis, it gives a slice"},
    {0}};

static const Setting time_span[] = {
    {"end", SETTING_NUMBER, AT(TimeOptions, end), .range = &NOT_NEGATIVE,
     .help = "Time at which to stop. Give one of `end` and `steps`"},
    {"steps", SETTING_INTEGER, AT(TimeOptions, steps), .range = &STEPS,
     .help = "Step at which to stop; 0 writes the starting state"},
    {"steady", SETTING_NUMBER, AT(TimeOptions, steady), .range = &POSITIVE,
     .help = "Stop early once the relative L2 change per flow time is below this: of the velocity, the "
             "temperature and each scalar"},
    {"wall_minutes", SETTING_NUMBER, AT(TimeOptions, wall_minutes), .range = &POSITIVE,
     .help = "Write a checkpoint and stop before this much wall-clock time has passed"},
    {0}};

static const Setting output[] = {
    {"every", SETTING_NUMBER, AT(OutputOptions, interval.every), .range = &POSITIVE,
     .help = "Time between snapshots. The first and the last state are always written"},
    {"every_steps", SETTING_INTEGER, AT(OutputOptions, interval.every_steps), .range = &SOME_STEPS,
     .help = "Steps between snapshots, instead of `every`"},
    {"fields", SETTING_CHOICES, AT(OutputOptions, fields), .fallback = "[\"velocity\", \"pressure\"]",
     .choices = WORDS("velocity", "pressure", "vorticity", "q_criterion", "viscosity"),
     .help = "What a snapshot holds, besides the temperature and the scalars; `[]` writes no field files"},
    {"box", SETTING_GROUP, AT(OutputOptions, box), FLAG(OutputOptions, box.given),
     .members = output_box},
    {"stride", SETTING_INTEGER, AT(OutputOptions, stride), .range = &SIDE, .fallback = "1",
     .help = "Snapshots hold every n-th cell along each axis"},
    {"pictures", SETTING_BOOLEAN, AT(OutputOptions, pictures), .fallback = "true",
     .help = "Write a PNG slice with each snapshot"},
    {"surfaces", SETTING_BOOLEAN, AT(OutputOptions, surfaces), .fallback = "true",
     .help = "Write the surfaces of bodies other than images with each snapshot. The default is false "
             "for over 1,000 bodies"},
    {"directory", SETTING_PATH, AT(OutputOptions, directory), .unrecorded = true,
     .help = "Output folder, unless `--output` names one"},
    {0}};

static const Setting monitor[] = {
    {"every_steps", SETTING_INTEGER, AT(IntervalOptions, every_steps), .range = &SOME_STEPS,
     .fallback = "100",
     .help = "Steps between the rows of the CSV files"},
    {0}};

static const Setting checkpoint[] = {
    {"every", SETTING_NUMBER, AT(CheckpointOptions, interval.every), .range = &POSITIVE,
     .help = "Time between checkpoints. Give at most one of the three intervals"},
    {"every_steps", SETTING_INTEGER, AT(CheckpointOptions, interval.every_steps),
     .range = &SOME_STEPS,
     .help = "Steps between checkpoints"},
    {"every_minutes", SETTING_NUMBER, AT(CheckpointOptions, every_minutes), .range = &POSITIVE,
     .fallback = "30",
     .help = "Wall-clock time between checkpoints"},
    {"at_end", SETTING_BOOLEAN, AT(CheckpointOptions, at_end), .fallback = "true",
     .help = "Write one when the run finishes"},
    {"keep", SETTING_INTEGER, AT(CheckpointOptions, keep), .range = &SOME_STEPS, .fallback = "2",
     .help = "How many of the newest to keep"},
    {0}};

#define GROUP(name, member, table) \
    name, SETTING_GROUP, AT(CaseOptions, member), .fallback = "{}", .members = (table)

static const Setting groups[] = {
    {GROUP("domain", flow.domain, domain),
     .rivals = &(const Rivals){{"cells", "spacing", "size"}, .most = 2, .excess_may_agree = true}},
    {GROUP("fluid", flow.fluid, fluid)},
    {GROUP("reference", flow.reference, reference)},
    {GROUP("solver", flow.solver, solver), .type_member = "collision",
     .rivals = &(const Rivals){{"lattice_velocity", "tau", "time_step"}, .most = 1}},
    {GROUP("initial", flow.initial, initial)},
    {GROUP("pressure_step", flow.pressure_step, pressure_step)},
    {GROUP("boundaries", flow.faces, boundaries)},
    {"geometry", SETTING_LIST, AT(CaseOptions, flow.geometry), .members = body,
     .element_bytes = sizeof(BodyOptions),
     .rivals = &(const Rivals){{"fluid", "threshold"}, .most = 1}},
    {"openings", SETTING_LIST, AT(CaseOptions, flow.openings), .members = opening,
     .element_bytes = sizeof(OpeningOptions),
     .rivals = &(const Rivals){{"inflow", "pressure"}, .most = 1}},
    {"sections", SETTING_LIST, AT(CaseOptions, flow.sections), .members = section,
     .element_bytes = sizeof(SectionOptions)},
    {"refine", SETTING_LIST, AT(CaseOptions, flow.refine), .members = refined_box,
     .element_bytes = sizeof(RefineOptions)},
    {"heat", SETTING_GROUP, AT(CaseOptions, flow.heat), FLAG(CaseOptions, flow.heat.given),
     .members = heat},
    {"scalars", SETTING_LIST, AT(CaseOptions, flow.scalars), .members = scalar,
     .element_bytes = sizeof(ScalarOptions)},
    {"tunnel", SETTING_GROUP, AT(CaseOptions, flow.tunnel), FLAG(CaseOptions, flow.tunnel.given),
     .members = tunnel},
    {"permeability", SETTING_GROUP, AT(CaseOptions, flow.permeability),
     FLAG(CaseOptions, flow.permeability.given), .members = permeability},
    {GROUP("time", time, time_span),
     .rivals = &(const Rivals){{"end", "steps"}, .most = 1, .required = true}},
    {GROUP("output", output, output),
     .rivals = &(const Rivals){{"every", "every_steps"}, .most = 1}},
    {GROUP("monitor", monitor, monitor)},
    {"probes", SETTING_LIST, AT(CaseOptions, probes), .members = probe,
     .element_bytes = sizeof(ProbeOptions)},
    {"averages", SETTING_GROUP, AT(CaseOptions, flow.averages), FLAG(CaseOptions, flow.averages.given),
     .members = averages},
    {GROUP("checkpoint", checkpoint, checkpoint),
     .rivals = &(const Rivals){{"every", "every_steps", "every_minutes"}, .most = 1}},
    {0}};
// clang-format on

const Setting *settings_root(void)
{
    static const Setting root = {"", SETTING_GROUP, 0, .members = groups};
    return &root;
}

const Setting *settings_waveform_table(void)
{
    static const Setting table = {"", SETTING_GROUP, 0, .members = waveform_table};
    return &table;
}

const Setting *settings_member(const Setting *group, const char *name)
{
    for (const Setting *member = group->members; member && member->name; member++)
        if (g_str_equal(member->name, name))
            return member;
    return NULL;
}
