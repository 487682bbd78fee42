#include "src/cli/arguments.h"

#include <getopt.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "src/cli/commands.h"
#include "src/run/graph.h"
#include "src/run/print.h"
#include "src/run/run.h"

enum option_code {
    OUTPUT = 'o',
    QUIET = 'q',
    HELP = 'h',
    SET = SFX_OPTION_FIRST_CODE,
    RESTART,
    OVERWRITE,
    DEVICE,
    WORKERS,
    TILES,
    SCHED,
    WALL_LIMIT,
    TRACE,
    LIVE,
    PAUSED,
    VERSION
};

static const struct sfx_option known_options[] = {
    {"output", OUTPUT, "DIR",
     "the results folder; by default a new one under results/;\n"
     "for check, a folder or FILE.nc for the prepared terrain"},
    {"set", SET, "KEY=VALUE", "override a key of the case, as in --set time.steps=100"},
    {"restart", RESTART, NULL, "go on from the checkpoint in DIR"},
    {"overwrite", OVERWRITE, NULL, "replace the results in DIR, or the graph's FILE"},
    {"device", DEVICE, "NAME", "auto, cpu, cuda, or all for cores and GPUs together"},
    {"workers", WORKERS, "N", "CPU workers per rank"},
    {"tiles", TILES, "N", "tiles over all ranks"},
    {"sched", SCHED, "NAME", "the StarPU scheduling policy"},
    {"wall-limit", WALL_LIMIT, "MINUTES", "stop at a checkpoint in time; by default Slurm's limit"},
    {"trace", TRACE, NULL, "write a timeline for Perfetto, and StarPU's FxT trace"},
    {"live", LIVE, "PORT", "serve a page that shows the run; 0 takes any free port"},
    {"paused", PAUSED, NULL, "with --live: wait before the first step until the page resumes"},
    {"quiet", QUIET, NULL, "print only warnings and errors"},
    {"help", HELP, NULL, "list the commands and options"},
    {"version", VERSION, NULL, "print the version"},
    {NULL},
};

static int print_usage(const struct sfx_options *options)
{
    (void)options;
    char *text = sfx_usage_text(&sfx_program_usage);
    sfx_say("%s", text);
    free(text);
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

static const struct sfx_verb commands[] = {
    {"run", "CASE [OPTIONS]", "run a case; under mpirun or srun, on all ranks", sfx_run, 1, 1},
    {"check", "CASE [OPTIONS]", "validate; print size, memory and task layout", sfx_check, 1, 1},
    {"graph", "CASE -o FILE", "draw one step's task graph, as .dot or .svg", sfx_graph, 1, 1},
    {"study", "KIND CASE -o DIR", "compare schedulers, or scale; see study --help",
     refuse_late_study, 0, 2},
    {"examples", "[NAME]", "list the shipped cases, or copy one here", sfx_examples, 0, 1},
    {"keys", "[SOLVER]", "list the keys of a case file", sfx_keys, 0, 1},
    {"schema", "", "print them as a JSON Schema, for editors", sfx_schema, 0, 0},
    {"info", "", "cores, GPUs, ranks and build features", sfx_info, 0, 0},
    {"help", "", NULL, print_usage, 0, 1},
    {NULL},
};

const struct sfx_usage sfx_program_usage = {
    "starflux", "Flow and wave solvers as StarPU task graphs, on cores, GPUs and MPI ranks.",
    commands, known_options, "0 finished, 1 failed, 2 bad input, 3 stopped early at a checkpoint."};

static int parse_device(const char *text, enum sfx_device *device)
{
    struct sfx_names names = sfx_names_split(SFX_DEVICE_NAMES);
    int index = sfx_names_find(&names, text);
    sfx_names_free(&names);
    if (index < 0)
        return sfx_fail(SFX_BAD_INPUT, "--device: '%s' is not one of auto, cpu, cuda and all",
                        text);
    *device = index;
    return SFX_OK;
}

static int parse_minutes(const char *text, double *seconds)
{
    double minutes;
    if (sfx_option_positive("--wall-limit", text, &minutes) != SFX_OK)
        return sfx_fail(SFX_BAD_INPUT, "%s of minutes", sfx_error_message());
    *seconds = 60 * minutes;
    return SFX_OK;
}

static int parse_port(const char *text, int *port)
{
    *port = 0;
    if (strcmp(text, "0") == 0 || sfx_option_count("--live", text, UINT16_MAX, port) == SFX_OK)
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT, "%s, or 0 for any free port", sfx_error_message());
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
        return sfx_option_count("--workers", value, SFX_MOST_CORES, &options->layout.workers);
    case TILES:
        return sfx_option_count("--tiles", value, 1 << 20, &options->layout.tiles);
    case SCHED:
        options->layout.scheduler = value;
        return SFX_OK;
    case WALL_LIMIT:
        return parse_minutes(value, &options->wall_limit);
    case LIVE:
        options->live = true;
        return parse_port(value, &options->live_port);
    default:
        options->restart |= code == RESTART;
        options->overwrite |= code == OVERWRITE;
        options->trace |= code == TRACE;
        options->paused |= code == PAUSED;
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

static int check_combination(const struct sfx_verb *command, int operands,
                             const struct sfx_options *options)
{
    if (operands < command->least_operands)
        return sfx_fail(SFX_BAD_INPUT, "%s needs a case file; `starflux examples` lists some",
                        command->name);
    if (operands > command->most_operands)
        return sfx_fail(
            SFX_BAD_INPUT, "%s: unexpected argument '%s'%s", command->name, options->operand,
            command->least_operands > 0 ? "; it takes one case, and keys as --set KEY=VALUE" : "");
    if (options->live && command->function != sfx_run)
        return sfx_fail(SFX_BAD_INPUT, "%s: --live is for a run", command->name);
    if (options->paused && !options->live)
        return sfx_fail(SFX_BAD_INPUT, "--paused needs --live PORT, whose page resumes the run");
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
    const struct sfx_verb *command = NULL;
    int operands = 0;
    options->overrides = sfx_alloc(argc, sizeof(char *));
    while (true) {
        int code;
        SFX_TRY(sfx_usage_next(&sfx_program_usage, argc, argv, &code));
        if (code == SFX_OPTION_END)
            break;
        if (code == HELP || code == VERSION) {
            *function = code == HELP ? print_usage : print_version;
            return SFX_OK;
        }
        if (code != SFX_OPTION_OPERAND) {
            SFX_TRY(apply_option(code, optarg, options));
        } else if (!command && sfx_exists(optarg) && strchr(optarg, '.')) {
            return sfx_fail(SFX_BAD_INPUT, "no command was given; try starflux run %s", optarg);
        } else if (!command) {
            SFX_TRY(sfx_usage_find_verb(&sfx_program_usage, optarg, &command));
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
