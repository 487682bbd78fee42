#include "src/cli/arguments.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "src/cli/commands.h"
#include "src/run/graph.h"
#include "src/run/print.h"
#include "src/run/run.h"

static const char usage[] =
    "Flow and wave solvers as StarPU task graphs, on cores, GPUs and MPI ranks.\n"
    "\n"
    "  [mpirun -np N] starflux run CASE [OPTIONS]\n"
    "  starflux check CASE [OPTIONS]   validate; print size, memory and task layout\n"
    "  starflux graph CASE -o FILE     draw one step's task graph, as .dot or .svg\n"
    "  starflux study KIND CASE -o DIR compare schedulers, or scale; see study --help\n"
    "  starflux examples [NAME]        list the shipped cases, or copy one here\n"
    "  starflux keys                   list the keys of a case file\n"
    "  starflux info                   cores, GPUs, ranks and build features\n"
    "\n"
    "  -o, --output DIR      the results folder; by default a new one under results/\n"
    "                        for check, a folder or FILE.nc for the prepared terrain\n"
    "  --set KEY=VALUE       override a key of the case, as in --set time.steps=100\n"
    "  --restart             go on from the checkpoint in DIR\n"
    "  --overwrite           replace the results in DIR, or the graph's FILE\n"
    "  --device NAME         auto, cpu, cuda, or all for cores and GPUs together\n"
    "  --workers N           CPU workers per rank\n"
    "  --tiles N             tiles over all ranks\n"
    "  --sched NAME          the StarPU scheduling policy\n"
    "  --wall-limit MINUTES  stop at a checkpoint in time; by default Slurm's limit\n"
    "  --trace               write a timeline for Perfetto, and StarPU's FxT trace\n"
    "  -q, --quiet           print only warnings and errors\n"
    "\n"
    "Exit status: 0 finished, 1 failed, 2 bad input, 3 stopped early at a checkpoint.\n";

enum option_code {
    OUTPUT = 'o',
    QUIET = 'q',
    HELP = 'h',
    OPERAND = 1,
    SET = 256,
    RESTART,
    OVERWRITE,
    DEVICE,
    WORKERS,
    TILES,
    SCHED,
    WALL_LIMIT,
    TRACE,
    VERSION
};

static const struct option known_options[] = {
    {"output", required_argument, NULL, OUTPUT},
    {"set", required_argument, NULL, SET},
    {"restart", no_argument, NULL, RESTART},
    {"overwrite", no_argument, NULL, OVERWRITE},
    {"device", required_argument, NULL, DEVICE},
    {"workers", required_argument, NULL, WORKERS},
    {"tiles", required_argument, NULL, TILES},
    {"sched", required_argument, NULL, SCHED},
    {"wall-limit", required_argument, NULL, WALL_LIMIT},
    {"trace", no_argument, NULL, TRACE},
    {"quiet", no_argument, NULL, QUIET},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {NULL},
};

static int print_usage(const struct sfx_options *options)
{
    (void)options;
    sfx_say("%s", usage);
    return SFX_OK;
}

static int print_version(const struct sfx_options *options)
{
    (void)options;
    sfx_say("starflux %s\n", SFX_VERSION);
    return SFX_OK;
}

/* main takes a study away before it parses anything. */
static int refuse_late_study(const struct sfx_options *options)
{
    (void)options;
    return sfx_fail(SFX_BAD_INPUT, "study: its options go after it; see starflux study --help");
}

static const struct command {
    const char *name;
    sfx_command *function;
    int least_operands, most_operands;
} commands[] = {
    {"run", sfx_run, 1, 1},      {"check", sfx_check, 1, 1},
    {"graph", sfx_graph, 1, 1},  {"examples", sfx_examples, 0, 1},
    {"keys", sfx_keys, 0, 0},    {"info", sfx_info, 0, 0},
    {"help", print_usage, 0, 1}, {"study", refuse_late_study, 0, 2},
};

static int refuse_name(const char *kind, const char *name, const char *prefix,
                       const char *const *names, int count)
{
    const char *nearest = sfx_nearest_name(name + strspn(name, "-"), names, count);
    if (nearest)
        return sfx_fail(SFX_BAD_INPUT, "unknown %s '%s'; did you mean %s%s?", kind, name, prefix,
                        nearest);
    return sfx_fail(SFX_BAD_INPUT, "unknown %s '%s'; see starflux --help", kind, name);
}

static int refuse_option(const char *name)
{
    const char *names[SFX_COUNT(known_options)];
    for (int i = 0; i < SFX_COUNT(known_options); i++)
        names[i] = known_options[i].name;
    return refuse_name("option", name, "--", names, SFX_COUNT(names) - 1);
}

static int find_command(const char *name, const struct command **command)
{
    const char *names[SFX_COUNT(commands)];
    for (int i = 0; i < SFX_COUNT(commands); i++) {
        names[i] = commands[i].name;
        *command = &commands[i];
        if (strcmp(name, names[i]) == 0)
            return SFX_OK;
    }
    return refuse_name("command", name, "", names, SFX_COUNT(names));
}

static int parse_count(const char *option, const char *text, int most, int *count)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > most)
        return sfx_fail(SFX_BAD_INPUT, "%s: '%s' is not a whole number from 1 to %d", option, text,
                        most);
    *count = (int)value;
    return SFX_OK;
}

static int parse_device(const char *text, enum sfx_device *device)
{
    static const char *const names[] = {"auto", "cpu", "cuda", "all"};
    for (int i = 0; i < SFX_COUNT(names); i++) {
        *device = i;
        if (strcasecmp(text, names[i]) == 0)
            return SFX_OK;
    }
    return sfx_fail(SFX_BAD_INPUT, "--device: '%s' is not one of auto, cpu, cuda and all", text);
}

static int parse_minutes(const char *text, double *seconds)
{
    char *end;
    *seconds = 60 * strtod(text, &end);
    if (*end || !(*seconds > 0) || isinf(*seconds))
        return sfx_fail(SFX_BAD_INPUT, "--wall-limit: '%s' is not a positive number of minutes",
                        text);
    return SFX_OK;
}

static int apply_option(int code, char *value, struct sfx_options *options)
{
    switch (code) {
    case OUTPUT:
        options->folder = value;
        return *value ? SFX_OK : sfx_fail(SFX_BAD_INPUT, "-o: the folder's name is empty");
    case SET:
        options->overrides[options->override_count++] = value;
        return SFX_OK;
    case DEVICE:
        return parse_device(value, &options->layout.device);
    case WORKERS:
        return parse_count("--workers", value, SFX_MOST_CORES, &options->layout.workers);
    case TILES:
        return parse_count("--tiles", value, 1 << 20, &options->layout.tiles);
    case SCHED:
        options->layout.scheduler = value;
        return SFX_OK;
    case WALL_LIMIT:
        return parse_minutes(value, &options->wall_limit);
    default:
        options->restart |= code == RESTART;
        options->overwrite |= code == OVERWRITE;
        options->trace |= code == TRACE;
        options->quiet |= code == QUIET;
        return SFX_OK;
    }
}

static int check_graph_options(const struct sfx_options *options)
{
    if (!options->folder)
        return sfx_fail(SFX_BAD_INPUT, "graph needs -o FILE, ending in .dot or .svg");
    if (options->restart || options->trace || options->wall_limit > 0)
        return sfx_fail(SFX_BAD_INPUT, "graph: --restart, --trace and --wall-limit are for a run");
    return SFX_OK;
}

static int check_combination(const struct command *command, int operands,
                             const struct sfx_options *options)
{
    if (operands < command->least_operands)
        return sfx_fail(SFX_BAD_INPUT, "%s needs a case file; `starflux examples` lists some",
                        command->name);
    if (operands > command->most_operands)
        return sfx_fail(SFX_BAD_INPUT, "%s: unexpected argument '%s'", command->name,
                        options->operand);
    if (command->function == sfx_graph)
        return check_graph_options(options);
    if (options->restart && options->overwrite)
        return sfx_fail(SFX_BAD_INPUT, "--restart and --overwrite exclude each other");
    if (options->restart && !options->folder)
        return sfx_fail(SFX_BAD_INPUT, "--restart needs -o DIR, the folder with the checkpoint");
    return SFX_OK;
}

int sfx_arguments_parse(int argc, char **argv, sfx_command **function, struct sfx_options *options)
{
    const struct command *command = NULL;
    int operands = 0;
    options->overrides = sfx_alloc(argc, sizeof(char *));
    for (int code; (code = getopt_long(argc, argv, "-:o:qh", known_options, NULL)) != -1;) {
        if (code == HELP || code == VERSION) {
            *function = code == HELP ? print_usage : print_version;
            return SFX_OK;
        }
        if (code == '?')
            return refuse_option(argv[optind - 1]);
        if (code == ':')
            return sfx_fail(SFX_BAD_INPUT, "%s needs a value", argv[optind - 1]);
        if (code != OPERAND) {
            SFX_TRY(apply_option(code, optarg, options));
        } else if (!command) {
            SFX_TRY(find_command(optarg, &command));
        } else {
            options->operand = optarg;
            operands++;
        }
    }
    if (!command)
        return sfx_fail(SFX_BAD_INPUT, "no command was given; see starflux --help");
    SFX_TRY(check_combination(command, operands, options));
    *function = command->function;
    return SFX_OK;
}
