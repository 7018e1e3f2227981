#include "command_line.h"

#include <getopt.h>
#include <string.h>

const char *command_line_help(void)
{
    return "Usage: [mpirun -n RANKS] lbm3d CASE.cfg [options]\n"
           "       [mpirun -n RANKS] lbm3d --bench [--size N] [--json FILE] [--device ...]\n"
           "\n"
           "Simulates the flow that a case file describes, on a GPU or on the CPU.\n"
           "\n"
           "  --set KEY=VALUE        override or add one setting, as in --set time.steps=100\n"
           "  --output DIR           output folder (default: output.directory, else CASE.out)\n"
           "  --device auto|gpu|cpu  where to run (default: a GPU if one is usable)\n"
           "  --check                validate the case, print its plan, and take no step\n"
           "  --overwrite            replace an earlier run's output\n"
           "  --restart FILE         continue from this checkpoint\n"
           "  --resume               continue from the newest sound checkpoint in the output "
           "folder\n"
           "  --quiet                print only warnings and errors\n"
           "  --bench                measure this machine's memory, and each scheme's speed on it\n"
           "  --size N               cells along each side of the benchmark's box\n"
           "  --json FILE            also write the benchmark's results there\n"
           "  --settings             list the settings of a case file\n"
           "  --help, --version\n"
           "\n"
           "Exit status: 0 finished or steady, 1 the machine failed (disk, memory, device),\n"
           "2 bad input, 3 the flow diverged, 4 stopped early with a checkpoint,\n"
           "5 the pressure step or a permeability did not converge.";
}

enum {
    POSITIONAL = 1,
    SET,
    OUTPUT,
    DEVICE,
    CHECK,
    OVERWRITE,
    QUIET,
    RESTART,
    RESUME,
    BENCH,
    SIZE,
    JSON,
    SETTINGS,
    VERSION,
    HELP = 'h'
};

enum { MIN_SIZE = 16, MAX_SIZE = 100000 };

static const struct option OPTIONS[] = {
    {"set", required_argument, NULL, SET},
    {"output", required_argument, NULL, OUTPUT},
    {"device", required_argument, NULL, DEVICE},
    {"check", no_argument, NULL, CHECK},
    {"overwrite", no_argument, NULL, OVERWRITE},
    {"quiet", no_argument, NULL, QUIET},
    {"restart", required_argument, NULL, RESTART},
    {"resume", no_argument, NULL, RESUME},
    {"bench", no_argument, NULL, BENCH},
    {"size", required_argument, NULL, SIZE},
    {"json", required_argument, NULL, JSON},
    {"settings", no_argument, NULL, SETTINGS},
    {"version", no_argument, NULL, VERSION},
    {"help", no_argument, NULL, HELP},
    {0},
};

static Error *choose_device(const char *name, DeviceChoice *choice)
{
    static const char *const names[] = {
        [DEVICE_AUTO] = "auto", [DEVICE_GPU] = "gpu", [DEVICE_CPU] = "cpu"};
    for (*choice = DEVICE_AUTO; *choice <= DEVICE_CPU; (*choice)++)
        if (g_ascii_strcasecmp(name, names[*choice]) == 0)
            return NULL;
    return error_new(STATUS_INPUT, "--device takes auto, gpu or cpu, not \"%s\"", name);
}

static Error *take_size(const char *text, int *size)
{
    gint64 value = 0;
    if (!g_ascii_string_to_signed(text, 10, MIN_SIZE, MAX_SIZE, &value, NULL))
        return error_new(STATUS_INPUT, "--size takes a whole number from %d to %d, not \"%s\"",
                         MIN_SIZE, MAX_SIZE, text);
    *size = (int)value;
    return NULL;
}

static Error *take_case_path(const char *path, CommandLine *command)
{
    if (command->case_path)
        return error_new(STATUS_INPUT,
                         "one case file at a time, but both %s and %s were given; "
                         "a --set value with spaces needs quotes round it",
                         command->case_path, path);
    command->case_path = path;
    return NULL;
}

static Error *take_option(int option, const char *value, CommandLine *command)
{
    switch (option) {
    case POSITIONAL:
        return take_case_path(value, command);
    case DEVICE:
        return choose_device(value, &command->device);
    case SIZE:
        return take_size(value, &command->size);
    case JSON:
        command->json = value;
        break;
    case BENCH:
        command->action = MAX(command->action, ACTION_BENCH);
        break;
    case SET:
        command->overrides[g_strv_length((char **)command->overrides)] = value;
        break;
    case OUTPUT:
        command->output = value;
        break;
    case OVERWRITE:
        command->overwrite = true;
        break;
    case RESTART:
        command->restart = value;
        break;
    case RESUME:
        command->resume = true;
        break;
    case QUIET:
        command->quiet = true;
        break;
    case CHECK:
        command->action = MAX(command->action, ACTION_CHECK);
        break;
    case SETTINGS:
        command->action = ACTION_SETTINGS;
        break;
    case VERSION:
        command->action = ACTION_VERSION;
        break;
    default:
        command->action = ACTION_HELP;
    }
    return NULL;
}

/* Abbreviations are refused, because a later option could make one ambiguous. */
static Error *check_option(int option, int index, const char *typed, const char *value)
{
    if (option == '?' || (index >= 0 && strcspn(typed + 2, "=") != strlen(OPTIONS[index].name)))
        return error_new(STATUS_INPUT, "unknown option %s; see lbm3d --help", typed);
    const bool takes_value = index >= 0 && OPTIONS[index].has_arg;
    if (option == ':' || (takes_value && (!*value || g_str_has_prefix(value, "--"))))
        return error_new(STATUS_INPUT, "%s needs a value; see lbm3d --help", typed);
    return NULL;
}

static Error *check_bench(const CommandLine *command, bool checks)
{
    if (command->action < ACTION_BENCH && (command->size || command->json))
        return error_new(STATUS_INPUT, "%s belongs to --bench; see lbm3d --help",
                         command->size ? "--size" : "--json");
    if (command->action == ACTION_BENCH &&
        (checks || command->case_path || *command->overrides || command->output ||
         command->restart || command->resume || command->overwrite))
        return error_new(
            STATUS_INPUT,
            "--bench runs cases of its own, and takes only --size, --json, --device and --quiet");
    return NULL;
}

Error *command_line_parse(int argc, char **argv, CommandLine *command)
{
    *command = (CommandLine){.overrides = g_new0(const char *, argc + 1)};
    bool checks = false;
    for (;;) {
        const char *typed = argv[optind];
        int index = -1;
        const int option = getopt_long(argc, argv, "-:h", OPTIONS, &index);
        if (option < 0)
            break;
        TRY(check_option(option, index, typed, optarg));
        TRY(take_option(option, optarg, command));
        checks |= option == CHECK;
    }
    for (int i = optind; i < argc; i++) /* after "--" */
        TRY(take_case_path(argv[i], command));
    TRY(check_bench(command, checks));
    if (command->restart && command->resume)
        return error_new(STATUS_INPUT,
                         "--restart and --resume each choose the checkpoint; give one of them");
    if (command->action <= ACTION_CHECK && !command->case_path)
        return error_new(STATUS_INPUT,
                         "no case file; try lbm3d inputs/cavity.cfg, or lbm3d --help");
    return NULL;
}

void command_line_clear(CommandLine *command)
{
    g_free(command->overrides);
}
