#include "src/study/options.h"

#include <ctype.h>
#include <getopt.h>
#include <starpu.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "graphs/runtime/machine.h"
#include "src/cli/usage.h"

enum option_code {
    OUTPUT = 'o',
    QUIET = 'q',
    HELP = 'h',
    SET = SFX_OPTION_FIRST_CODE,
    STEPS,
    REPEATS,
    SCHED,
    DEVICE,
    TILES,
    WORKERS,
    RANKS,
    LAUNCHER,
    SLURM,
    SBATCH,
    TIMEOUT,
    TOLERANCE,
    RESTART,
    OVERWRITE
};

static const struct sfx_verb kinds[] = {
    {"schedulers", "CASE -o DIR", "compare StarPU's policies"},
    {"strong", "CASE -o DIR", "the same case on more --workers or --ranks"},
    {"weak", "CASE -o DIR", "a case that grows with them"},
    {"collect", "DIR", "report on the runs that have ended"},
    {"job", "DIR --ranks N", "do the runs on N ranks, as a Slurm script does"},
    {NULL},
};

static const struct sfx_option known_options[] = {
    {"output", OUTPUT, "DIR", "the study's folder"},
    {"set", SET, "KEY=VALUE", "override a key of the case"},
    {"steps", STEPS, "N", "per run; by default time.steps, or 100 for a case with time.end"},
    {"repeats", REPEATS, "N", "timed runs of each layout; by default 3"},
    {"sched", SCHED, "A,B", "policies, or all; `default` is the run's own choice"},
    {"device", DEVICE, "A,B", "auto, cpu, cuda or all"},
    {"tiles", TILES, "N,M", "tiles over all ranks, or auto"},
    {"workers", WORKERS, "N,M", "CPU workers per rank"},
    {"ranks", RANKS, "N,M", "MPI ranks"},
    {"launcher", LAUNCHER, "COMMAND", "in place of mpirun, as in 'srun -n {ranks} -c {workers}'"},
    {"slurm", SLURM, NULL, "write job scripts, and run nothing"},
    {"sbatch", SBATCH, "OPTION", "add an #SBATCH line to them, as in --sbatch=--time=30"},
    {"timeout", TIMEOUT, "SECONDS",
     "after which a run counts as hung; by default from the first run"},
    {"tolerance", TOLERANCE, "X", "relative, between answers that may differ; by default 0.001"},
    {"restart", RESTART, NULL, "go on with the study in DIR, also towards more repeats"},
    {"overwrite", OVERWRITE, NULL, "replace the study in DIR"},
    {"quiet", QUIET, NULL, "print only warnings and errors"},
    {"help", HELP, NULL, "list the studies and their options"},
    {NULL},
};

const struct sfx_usage sfx_study_usage = {
    "starflux study", "Runs one case many times, and writes study.csv, study.json and study.html.",
    kinds, known_options,
    "0 finished, 1 failed or the answers differ, 2 bad input, 3 interrupted."};

typedef int item_parser(const char *text, json_t *list);

static void add_once(json_t *list, json_t *value)
{
    bool present = false;
    SFX_EACH (item, list)
        present |= json_equal(item, value);
    if (!present)
        json_array_append(list, value);
    json_decref(value);
}

/* Adds the name as `choices` spells it. */
static int add_choice(const char *what, const char *text, const char *choices, json_t *list)
{
    struct sfx_names names = sfx_names_split(choices);
    int index = sfx_names_find(&names, text);
    if (index >= 0) {
        add_once(list, json_string(names.items[index]));
    } else {
        char *advice = sfx_names_advice(&names, text);
        sfx_error_set("unknown %s '%s'; %s", what, sfx_excerpt(text).text, advice);
        free(advice);
    }
    sfx_names_free(&names);
    return index >= 0 ? SFX_OK : SFX_BAD_INPUT;
}

static int add_scheduler(const char *text, json_t *list)
{
    bool all = sfx_same_name(text, "all");
    char *choices = sfx_format("default");
    for (struct starpu_sched_policy **at = starpu_sched_get_predefined_policies(); *at; at++) {
        sfx_append(&choices, "|%s", (*at)->policy_name);
        if (all)
            add_once(list, json_string((*at)->policy_name));
    }
    int status = all ? SFX_OK : add_choice("scheduler", text, choices, list);
    free(choices);
    return status;
}

static int add_device(const char *text, json_t *list)
{
    return add_choice("device", text, SFX_DEVICE_NAMES, list);
}

static int add_count(const char *option, const char *text, int most, json_t *list)
{
    int count;
    SFX_TRY(sfx_option_count(option, text, most, &count));
    size_t index = 0;
    while (index < json_array_size(list) && json_integer_value(json_array_get(list, index)) < count)
        index++;
    if (json_integer_value(json_array_get(list, index)) != count)
        json_array_insert_new(list, index, json_integer(count));
    return SFX_OK;
}

static int add_tiles(const char *text, json_t *list)
{
    if (!sfx_same_name(text, "auto"))
        return add_count("--tiles", text, 1 << 20, list);
    add_once(list, json_integer(0));
    return SFX_OK;
}

static int add_workers(const char *text, json_t *list)
{
    return add_count("--workers", text, SFX_MOST_CORES, list);
}

static int add_ranks(const char *text, json_t *list)
{
    return add_count("--ranks", text, 1 << 20, list);
}

static int parse_list(const char *text, item_parser *parse, json_t *list)
{
    char *copy = sfx_format("%s", text);
    int status = SFX_OK;
    for (char *rest = copy; rest && status == SFX_OK;)
        status = parse(strsep(&rest, ","), list);
    free(copy);
    return status;
}

/* Spaces part the words and quotes hold them together. Nothing is expanded. */
static int parse_launcher(const char *text, json_t *words)
{
    json_array_clear(words);
    char *word = NULL;
    char quote = '\0';
    for (const char *at = text; *at || (word && !quote); at += *at != '\0') {
        if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = (char)(quote ? '\0' : *at);
            sfx_append(&word, "%s", "");
        } else if (quote || (*at && !isspace((unsigned char)*at))) {
            sfx_append(&word, "%c", *at);
        } else if (word) {
            json_array_append_new(words, sfx_json_string(word));
            free(word);
            word = NULL;
        }
    }
    free(word);
    if (quote || json_array_size(words) == 0)
        return sfx_fail(SFX_BAD_INPUT, "--launcher: %s",
                        quote ? "a quote is not closed" : "the command is empty");
    return SFX_OK;
}

static int add_sbatch(const char *text, json_t *list)
{
    if (*text != '-' || strpbrk(text, "\r\n"))
        return sfx_fail(SFX_BAD_INPUT, "--sbatch: '%s' is not one line of options, as in --time=30",
                        sfx_excerpt(text).text);
    sfx_add_word(list, "%s", text);
    return SFX_OK;
}

static int add_operand(const char *text, struct sfx_study_options *options)
{
    if (options->operand)
        return sfx_fail(SFX_BAD_INPUT, "study: unexpected argument '%s'", text);
    if (options->kind) {
        options->operand = text;
        return SFX_OK;
    }
    const struct sfx_verb *kind;
    if (sfx_usage_find_verb(&sfx_study_usage, text, &kind) != SFX_OK)
        return sfx_fail(SFX_BAD_INPUT,
                        "unknown study '%s'; expected schedulers, strong, weak or collect", text);
    options->kind = kind->name;
    return SFX_OK;
}

static int apply_option(int code, const char *value, struct sfx_study_options *options)
{
    switch (code) {
    case SFX_OPTION_OPERAND:
        return add_operand(value, options);
    case OUTPUT:
        options->folder = value;
        return *value ? SFX_OK : sfx_fail(SFX_BAD_INPUT, "-o: the folder's name is empty");
    case SET:
        sfx_add_word(options->overrides, "%s", value);
        return SFX_OK;
    case STEPS:
        return sfx_option_count("--steps", value, 1 << 30, &options->steps);
    case REPEATS:
        return sfx_option_count("--repeats", value, 1000, &options->repeats);
    case SCHED:
        return parse_list(value, add_scheduler, options->schedulers);
    case DEVICE:
        return parse_list(value, add_device, options->devices);
    case TILES:
        return parse_list(value, add_tiles, options->tiles);
    case WORKERS:
        return parse_list(value, add_workers, options->workers);
    case RANKS:
        return parse_list(value, add_ranks, options->ranks);
    case LAUNCHER:
        return parse_launcher(value, options->launcher);
    case SBATCH:
        return add_sbatch(value, options->sbatch);
    case TIMEOUT:
        return sfx_option_positive("--timeout", value, &options->timeout);
    case TOLERANCE:
        return sfx_option_positive("--tolerance", value, &options->tolerance);
    default:
        options->slurm |= code == SLURM;
        options->restart |= code == RESTART;
        options->overwrite |= code == OVERWRITE;
        options->quiet |= code == QUIET;
        return SFX_OK;
    }
}

static int check_scaling(const struct sfx_study_options *options)
{
    if (json_array_size(options->ranks) + json_array_size(options->workers) == 0)
        return sfx_fail(SFX_BAD_INPUT, "study %s needs --workers or --ranks, as in --ranks 1,2,4",
                        options->kind);
    if (json_array_size(options->schedulers) > 1 || json_array_size(options->devices) > 1 ||
        json_array_size(options->tiles) > 1)
        return sfx_fail(SFX_BAD_INPUT,
                        "study %s takes one --sched, --device and --tiles; study schedulers "
                        "compares several",
                        options->kind);
    if (json_array_size(options->workers) > 1 && json_array_size(options->devices) == 1 &&
        strcmp(json_string_value(json_array_get(options->devices, 0)), "cuda") == 0)
        return sfx_fail(SFX_BAD_INPUT, "--device cuda has no CPU workers; scale over --ranks");
    return SFX_OK;
}

static int check_combination(struct sfx_study_options *options)
{
    if (!options->kind)
        return sfx_fail(SFX_BAD_INPUT, "study needs schedulers, strong or weak, and a case file; "
                                       "see starflux study --help");
    if (strcmp(options->kind, "collect") == 0 || strcmp(options->kind, "job") == 0) {
        if (options->operand)
            options->folder = options->operand;
        if (!options->folder)
            return sfx_fail(SFX_BAD_INPUT, "study %s needs the study's folder", options->kind);
        return SFX_OK;
    }
    if (!options->operand)
        return sfx_fail(SFX_BAD_INPUT, "study %s needs a case file; `starflux examples` lists some",
                        options->kind);
    if (!options->folder)
        return sfx_fail(SFX_BAD_INPUT, "study %s needs -o DIR, a folder for its results",
                        options->kind);
    if (options->restart && options->overwrite)
        return sfx_fail(SFX_BAD_INPUT, "--restart and --overwrite exclude each other");
    if (json_array_size(options->sbatch) > 0 && !options->slurm)
        return sfx_fail(SFX_BAD_INPUT, "--sbatch needs --slurm");
    if (strcmp(options->kind, "schedulers") != 0)
        return check_scaling(options);
    return json_array_size(options->schedulers) ? SFX_OK
                                                : add_scheduler("all", options->schedulers);
}

int sfx_study_options_parse(int argc, char **argv, struct sfx_study_options *options)
{
    *options = (struct sfx_study_options){.schedulers = json_array(),
                                          .devices = json_array(),
                                          .tiles = json_array(),
                                          .ranks = json_array(),
                                          .workers = json_array(),
                                          .overrides = json_array(),
                                          .launcher = json_array(),
                                          .sbatch = json_array(),
                                          .repeats = 3,
                                          .tolerance = 1e-3};
    while (true) {
        int code;
        SFX_TRY(sfx_usage_next(&sfx_study_usage, argc, argv, &code));
        if (code == SFX_OPTION_END)
            break;
        if (code == HELP) {
            options->kind = NULL;
            char *text = sfx_usage_text(&sfx_study_usage);
            fputs(text, stdout);
            free(text);
            return SFX_OK;
        }
        SFX_TRY(apply_option(code, optarg, options));
    }
    for (; optind < argc; optind++)
        SFX_TRY(add_operand(argv[optind], options));
    return check_combination(options);
}

void sfx_study_options_free(struct sfx_study_options *options)
{
    json_t *lists[] = {options->schedulers, options->devices,   options->tiles,    options->ranks,
                       options->workers,    options->overrides, options->launcher, options->sbatch};
    for (int i = 0; i < SFX_COUNT(lists); i++)
        json_decref(lists[i]);
}
