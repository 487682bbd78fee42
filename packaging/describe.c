/* starflux-describe TEMPLATE FILE: copies a template, with each line that holds a marker replaced
 * by what the program's tables say. It needs no MPI, which a build host may not let it start. */
#include <starpu.h>
#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "base/text.h"
#include "graphs/solver.h"
#include "src/cli/commands.h"
#include "src/cli/usage.h"
#include "src/run/keys.h"

/* One line of text, after a request such as ".B ". */
static void print_roff(FILE *out, const char *request, const char *text)
{
    fprintf(out, "%s\\&", request);
    for (; *text; text++) {
        const char *special = "-'`\n", *found = strchr(special, *text);
        const char *const spelt[] = {"\\-", "\\(aq", "\\(ga", " "};
        if (found)
            fputs(spelt[found - special], out);
        else
            fputc(*text, out);
    }
    fputc('\n', out);
}

static void print_item(FILE *out, char *term, const char *value, const char *help)
{
    if (value)
        sfx_append(&term, " \\fI%s", value);
    print_roff(out, ".TP\n.B ", term);
    print_roff(out, "", help);
    free(term);
}

static void print_manual(FILE *out, const struct sfx_usage *usage)
{
    for (const struct sfx_verb *verb = usage->verbs; verb->name; verb++)
        if (verb->help)
            print_item(out, sfx_format("%s %s", usage->command, verb->name), verb->operands,
                       verb->help);
    fputs(".SS Options\n", out);
    for (const struct sfx_option *option = usage->options; option->name; option++)
        print_item(out, sfx_option_spellings(option), option->value, option->help);
    print_roff(out, ".SS Exit status\n", usage->statuses);
}

static void print_title(FILE *out)
{
    fprintf(out, ".TH STARFLUX 1 \"\" \"Starflux %s\"\n", SFX_VERSION);
}

static void print_commands(FILE *out)
{
    print_manual(out, &sfx_program_usage);
}

static void print_studies(FILE *out)
{
    print_roff(out, "", sfx_study_usage.purpose);
    print_manual(out, &sfx_study_usage);
}

static void print_usage_arrays(FILE *out, const char *prefix, const struct sfx_usage *usage)
{
    fprintf(out, "    local %scommands=(", prefix);
    for (const struct sfx_verb *verb = usage->verbs; verb->name; verb++)
        fprintf(out, " %s", verb->name);
    fprintf(out, " )\n    local %soptions=(", prefix);
    for (const struct sfx_option *option = usage->options; option->name; option++)
        fprintf(out, " --%s", option->name);
    fprintf(out, " )\n    local %svalued=(", prefix);
    for (const struct sfx_option *option = usage->options; option->name; option++) {
        if (option->value)
            fprintf(out, " --%s", option->name);
        if (option->value && option->code < SFX_OPTION_FIRST_CODE)
            fprintf(out, " -%c", option->code);
    }
    fputs(" )\n", out);
}

/* Frees the names. */
static void print_array(FILE *out, const char *name, struct sfx_names names)
{
    fprintf(out, "    local %s=(", name);
    for (int i = 0; i < names.count; i++)
        fprintf(out, " %s", names.items[i]);
    fputs(" )\n", out);
    sfx_names_free(&names);
}

static void add_paths(struct sfx_names *names, const struct sfx_key *keys)
{
    for (const struct sfx_key *key = keys; key->path; key++)
        if (!sfx_key_has_entries(key))
            sfx_names_add(names, key->path, (int)strlen(key->path));
}

static void print_arrays(FILE *out)
{
    struct sfx_names schedulers = {0}, keys = {0};
    for (struct starpu_sched_policy **at = starpu_sched_get_predefined_policies(); *at; at++)
        sfx_names_add(&schedulers, (*at)->policy_name, (int)strlen((*at)->policy_name));
    add_paths(&keys, sfx_common_keys);
    for (int i = 0; i < sfx_solver_type_count; i++)
        add_paths(&keys, sfx_solver_types[i]->schema.keys);
    print_usage_arrays(out, "", &sfx_program_usage);
    print_usage_arrays(out, "study_", &sfx_study_usage);
    print_array(out, "devices", sfx_names_split(SFX_DEVICE_NAMES));
    print_array(out, "schedulers", schedulers);
    print_array(out, "keys", keys);
}

static void print_line(FILE *out, const char *line)
{
    static const struct {
        const char *marker;
        void (*print)(FILE *out);
    } parts[] = {
        {"@TITLE@", print_title},   {"@COMMANDS@", print_commands}, {"@STUDIES@", print_studies},
        {"@TABLES@", print_arrays}, {"@SCHEMA@", sfx_schema_print},
    };
    for (int i = 0; i < SFX_COUNT(parts); i++) {
        if (strstr(line, parts[i].marker)) {
            parts[i].print(out);
            return;
        }
    }
    fputs(line, out);
}

int main(int argc, char **argv)
{
    FILE *in = argc == 3 ? fopen(argv[1], "re") : NULL;
    FILE *out = in ? fopen(argv[2], "we") : NULL;
    for (char line[256]; out && fgets(line, sizeof line, in);)
        print_line(out, line);
    bool written = out && fclose(out) == 0;
    if (!written)
        perror("starflux-describe TEMPLATE FILE");
    if (in)
        fclose(in);
    return !written;
}
