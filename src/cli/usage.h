/* What a command line may say, as tables. The parsers, --help, the manual page and the shell's
 * completion all come from them. */
#ifndef SFX_CLI_USAGE_H
#define SFX_CLI_USAGE_H

#include "src/run/options.h"

#define SFX_DEVICE_NAMES "auto|cpu|cuda|all"

typedef int sfx_command(const struct sfx_options *options);

struct sfx_verb {
    const char *name;
    const char *operands; /* as the help shows them */
    const char *help;     /* NULL leaves it out of the help */
    sfx_command *function;
    int least_operands, most_operands;
};

/* A code below these is the option's letter. */
enum {
    SFX_OPTION_END = -1,
    SFX_OPTION_OPERAND = 1,
    SFX_OPTION_FIRST_CODE = 256
};

struct sfx_option {
    const char *name;
    int code;
    const char *value; /* as the help shows it; NULL if the option takes none */
    const char *help;  /* may have several lines */
};

/* Both lists end with a NULL name. */
struct sfx_usage {
    const char *command, *purpose;
    const struct sfx_verb *verbs;
    const struct sfx_option *options;
    const char *statuses;
};

extern const struct sfx_usage sfx_program_usage, sfx_study_usage;

/* The text of --help, and "-o, --output". The caller frees them. */
char *sfx_usage_text(const struct sfx_usage *usage);
char *sfx_option_spellings(const struct sfx_option *option);

/* One call of getopt_long, which leaves a value or an operand in `optarg`. */
int sfx_usage_next(const struct sfx_usage *usage, int argc, char **argv, int *code);

int sfx_usage_find_verb(const struct sfx_usage *usage, const char *name,
                        const struct sfx_verb **verb);

int sfx_option_count(const char *option, const char *text, int most, int *count);
int sfx_option_positive(const char *option, const char *text, double *value);

#endif
