#include "src/cli/usage.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

static void append_row(char **text, char *term, int width, const char *help)
{
    for (const char *left = term; *help; left = "") {
        int length = (int)strcspn(help, "\n");
        sfx_append(text, "  %-*s %.*s\n", width, left, length, help);
        help += length + (help[length] == '\n');
    }
    free(term);
}

char *sfx_option_spellings(const struct sfx_option *option)
{
    char *term = NULL;
    if (option->code < SFX_OPTION_FIRST_CODE)
        sfx_append(&term, "-%c, ", option->code);
    sfx_append(&term, "--%s", option->name);
    return term;
}

char *sfx_usage_text(const struct sfx_usage *usage)
{
    int width = 0;
    for (const struct sfx_verb *verb = usage->verbs; verb->name; verb++)
        width = SFX_MAX(width, (int)(strlen(verb->name) + strlen(verb->operands)));
    char *text = sfx_format("%s\n\n", usage->purpose);
    for (const struct sfx_verb *verb = usage->verbs; verb->name; verb++) {
        if (verb->help)
            append_row(&text, sfx_format("%s %s %s", usage->command, verb->name, verb->operands),
                       (int)strlen(usage->command) + width + 3, verb->help);
    }
    sfx_append(&text, "\n");
    for (const struct sfx_option *option = usage->options; option->name; option++) {
        char *term = sfx_option_spellings(option);
        sfx_append(&term, " %s", option->value ? option->value : "");
        append_row(&text, term, 21, option->help);
    }
    sfx_append(&text, "\nExit status: %s\n", usage->statuses);
    return text;
}

/* Frees the names. */
static int refuse_name(const struct sfx_usage *usage, const char *kind, const char *name,
                       const char *prefix, struct sfx_names *names)
{
    const char *nearest = sfx_names_nearest(names, name + strspn(name, "-"));
    if (nearest)
        sfx_error_set("unknown %s '%s'; did you mean %s%s?", kind, name, prefix, nearest);
    else
        sfx_error_set("unknown %s '%s'; see %s --help", kind, name, usage->command);
    sfx_names_free(names);
    return SFX_BAD_INPUT;
}

static int refuse_option(const struct sfx_usage *usage, const char *name)
{
    struct sfx_names names = {0};
    for (const struct sfx_option *option = usage->options; option->name; option++)
        sfx_names_add(&names, option->name, (int)strlen(option->name));
    return refuse_name(usage, "option", name, "--", &names);
}

static int next_code(const struct sfx_option *options, int argc, char **argv)
{
    int count = 0;
    while (options[count].name)
        count++;
    struct option *known = sfx_alloc((size_t)count + 1, sizeof *known);
    char *letters = sfx_format("-:");
    for (int i = 0; i < count; i++) {
        const struct sfx_option *option = &options[i];
        known[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, option->code};
        if (option->code < SFX_OPTION_FIRST_CODE)
            sfx_append(&letters, "%c%s", option->code, option->value ? ":" : "");
    }
    int code = getopt_long(argc, argv, letters, known, NULL);
    free(letters);
    free(known);
    return code;
}

int sfx_usage_next(const struct sfx_usage *usage, int argc, char **argv, int *code)
{
    const char *word = argv[optind]; /* afterwards, optind may or may not have passed it */
    *code = next_code(usage->options, argc, argv);
    if (*code == '?')
        return refuse_option(usage, word);
    if (*code == ':')
        return sfx_fail(SFX_BAD_INPUT, "%s needs a value", word);
    return SFX_OK;
}

int sfx_usage_find_verb(const struct sfx_usage *usage, const char *name,
                        const struct sfx_verb **verb)
{
    for (*verb = usage->verbs; (*verb)->name; ++*verb)
        if (sfx_same_name(name, (*verb)->name))
            return SFX_OK;
    struct sfx_names names = {0};
    for (const struct sfx_verb *other = usage->verbs; other->name; other++)
        sfx_names_add(&names, other->name, (int)strlen(other->name));
    return refuse_name(usage, "command", name, "", &names);
}

int sfx_option_count(const char *option, const char *text, int most, int *count)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > most)
        return sfx_fail(SFX_BAD_INPUT, "%s: '%s' is not a whole number from 1 to %d", option,
                        sfx_excerpt(text).text, most);
    *count = (int)value;
    return SFX_OK;
}

int sfx_option_positive(const char *option, const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    if (*end || !(*value > 0) || isinf(*value))
        return sfx_fail(SFX_BAD_INPUT, "%s: '%s' is not a positive number", option,
                        sfx_excerpt(text).text);
    return SFX_OK;
}
