#include "src/case/values.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/key_paths.h"
#include "base/memory.h"

/* Beyond it, a double no longer holds every whole number. */
static const double largest_integer = 0x1p53;

const char sfx_flag_words[] = "false|true|no|yes|off|on";

struct reading {
    const struct sfx_settings *settings;
    const struct sfx_key *key;
    const char *label;
    bool overridden;
};

struct sfx_range sfx_key_range(const struct sfx_key *key)
{
    struct sfx_range range = {key->min, key->max, key->flags & SFX_KEY_ABOVE_MIN,
                              key->flags & SFX_KEY_BELOW_MAX};
    if (key->min == 0 && key->max == 0 && !range.above)
        range.min = -INFINITY;
    if (key->max == 0 && key->min >= 0 && !range.below)
        range.max = INFINITY;
    return range;
}

static bool in_range(struct sfx_range range, double value)
{
    return (range.above ? value > range.min : value >= range.min) &&
           (range.below ? value < range.max : value <= range.max);
}

static void append_range(char **text, struct sfx_range range)
{
    if (isfinite(range.min))
        sfx_append(text, " %s %s", range.above ? ">" : ">=", sfx_number_text(range.min).text);
    if (isfinite(range.max))
        sfx_append(text, "%s %s %s", isfinite(range.min) ? " and" : "",
                   range.below ? "<" : "<=", sfx_number_text(range.max).text);
}

static char *count_expectation(const struct sfx_key *key, const char *noun)
{
    if (key->length == 0)
        return sfx_format("a %s", noun);
    if (key->min_length == 1)
        return sfx_format("one or a list of up to %d %ss", key->length, noun);
    if (key->min_length > 0)
        return sfx_format("a list of %d to %d %ss", key->min_length, key->length, noun);
    return sfx_format("a list of %d %ss", key->length, noun);
}

static char *numeric_expectation(const struct sfx_key *key)
{
    char *text = count_expectation(key, key->type == SFX_KEY_INTEGER ? "whole number" : "number");
    append_range(&text, sfx_key_range(key));
    return text;
}

char *sfx_key_expectation(const struct sfx_key *key)
{
    if (key->type == SFX_KEY_FLAG)
        return sfx_format("true or false");
    if (key->type == SFX_KEY_FIELD)
        return count_expectation(key, "formula");
    if (key->type == SFX_KEY_FILE)
        return sfx_format("a file");
    if (key->type == SFX_KEY_TEXT)
        return sfx_format("text");
    if (key->type != SFX_KEY_CHOICE)
        return numeric_expectation(key);
    struct sfx_names choices = sfx_names_split(key->choices);
    char *text = sfx_names_join(&choices);
    sfx_names_free(&choices);
    return text;
}

static int refuse(const struct reading *reading, const struct sfx_node *node, const char *problem)
{
    char *expected = sfx_key_expectation(reading->key);
    sfx_error_set("%s: %s %s; expected %s", reading->label, sfx_node_description(node).text,
                  problem, expected);
    free(expected);
    return SFX_BAD_INPUT;
}

static int refuse_number(const struct reading *reading, const struct sfx_node *node, double value,
                         const char *problem)
{
    char *end = NULL;
    bool literal = strtod(node->text, &end) == value && !*end;
    char *complaint = literal ? sfx_format("%s", problem)
                              : sfx_format("is %s, which %s", sfx_number_text(value).text, problem);
    int status = refuse(reading, node, complaint);
    free(complaint);
    return status;
}

static int read_number(const struct reading *reading, const struct sfx_node *node, double *value)
{
    if (node->kind != SFX_NODE_SCALAR)
        return refuse(reading, node, "is not a number");
    SFX_TRY(sfx_formula_value(node->text, reading->label, &reading->settings->constants, value));
    if (!in_range(sfx_key_range(reading->key), *value))
        return refuse_number(reading, node, *value, "is out of range");
    if (reading->key->type == SFX_KEY_INTEGER && *value != rint(*value))
        return refuse_number(reading, node, *value, "is not whole");
    if (reading->key->type == SFX_KEY_INTEGER && fabs(*value) > largest_integer)
        return refuse_number(reading, node, *value, "is beyond the limit of 2^53");
    return SFX_OK;
}

static int read_formula(const struct reading *reading, const struct sfx_node *node,
                        struct sfx_formula **formula)
{
    if (node->kind != SFX_NODE_SCALAR)
        return refuse(reading, node, "is not a formula");
    unsigned variables = reading->key->variables ? reading->key->variables : SFX_USES_ALL;
    return sfx_formula_parse(node->text, reading->label, &reading->settings->constants, variables,
                             formula);
}

static int read_item(const struct reading *reading, const struct sfx_node *node,
                     struct sfx_setting *setting, int item)
{
    if (setting->formulas)
        return read_formula(reading, node, &setting->formulas[item]);
    return read_number(reading, node, &setting->numbers[item]);
}

static int read_list(const struct reading *reading, const struct sfx_node *node,
                     struct sfx_setting *setting)
{
    const struct sfx_key *key = reading->key;
    int shortest = key->min_length > 0 ? key->min_length : key->length;
    if (node->kind == SFX_NODE_SCALAR && shortest == 1)
        return read_item(reading, node, setting, 0);
    if (node->kind != SFX_NODE_LIST)
        return refuse(reading, node, "is not a list in [brackets]");
    if (node->count < shortest || node->count > key->length)
        return refuse(reading, node, "has the wrong length");
    setting->count = node->count;
    for (int i = 0; i < node->count; i++)
        SFX_TRY(read_item(reading, node->children[i], setting, i));
    return SFX_OK;
}

static int read_word(const struct reading *reading, const struct sfx_node *node, double *value)
{
    bool flag = reading->key->type == SFX_KEY_FLAG;
    struct sfx_names words = sfx_names_split(flag ? sfx_flag_words : reading->key->choices);
    int index = sfx_names_find(&words, node->text);
    *value = flag ? index % 2 : index;
    int status = SFX_OK;
    if (index < 0) {
        status = refuse(reading, node, "is not accepted");
        const char *nearest = sfx_names_nearest(&words, node->text);
        if (nearest)
            sfx_error_set("%s; did you mean '%s'?", sfx_error_message(), nearest);
    }
    sfx_names_free(&words);
    return status;
}

static char *locate_file(const struct reading *reading, const char *name)
{
    const char *case_path = reading->settings->case_path;
    const char *slash = strrchr(case_path, '/');
    if (name[0] == '/' || !slash || (reading->overridden && access(name, F_OK) == 0))
        return sfx_format("%s", name);
    return sfx_format("%.*s/%s", (int)(slash - case_path), case_path, name);
}

static int read_file(const struct reading *reading, const struct sfx_node *node, char **file)
{
    char *path = locate_file(reading, node->text);
    struct stat info;
    int status = SFX_OK;
    *file = realpath(path, NULL);
    if (!*file || stat(*file, &info) != 0 || access(*file, R_OK) != 0)
        status = sfx_fail(SFX_BAD_INPUT,
                          "%s: cannot read '%s': %s; expected a file, relative to %sthe case file",
                          reading->label, path, strerror(errno),
                          reading->overridden ? "the current folder or " : "");
    else if (!S_ISREG(info.st_mode))
        status = refuse(reading, node, S_ISDIR(info.st_mode) ? "is a folder" : "is a special file");
    free(path);
    return status;
}

static int read_setting(const struct reading *reading, const struct sfx_node *node,
                        struct sfx_setting *setting)
{
    const struct sfx_key *key = reading->key;
    if (key->length == 0 && node->kind != SFX_NODE_SCALAR)
        return refuse(reading, node, "is not accepted");
    if (key->type == SFX_KEY_FILE)
        return read_file(reading, node, &setting->file);
    if (key->type == SFX_KEY_TEXT) {
        setting->text = sfx_format("%s", node->text);
        return *node->text ? SFX_OK : refuse(reading, node, "is not accepted");
    }

    if (key->type == SFX_KEY_FIELD)
        setting->formulas = sfx_alloc((size_t)key->length, sizeof(struct sfx_formula *));
    else
        setting->numbers = sfx_alloc((size_t)key->length, sizeof *setting->numbers);
    setting->count = 1;
    if (key->type == SFX_KEY_FLAG || key->type == SFX_KEY_CHOICE)
        return read_word(reading, node, &setting->numbers[0]);
    if (key->length > 0)
        return read_list(reading, node, setting);
    return read_item(reading, node, setting, 0);
}

int sfx_value_read(const struct sfx_settings *settings, const struct sfx_key *key,
                   const struct sfx_entry *entry, struct sfx_setting *setting)
{
    char *label = sfx_settings_label(settings, entry->place.path.text);
    struct reading reading = {settings, key, label, .overridden = entry->place.line == 0};
    *setting = (struct sfx_setting){entry->place.path, key, .source = SFX_SOURCE_USER};
    int status = read_setting(&reading, entry->value, setting);
    if (status != SFX_OK)
        sfx_setting_free(setting);
    free(label);
    return status;
}

int sfx_value_default(const struct sfx_settings *settings, const struct sfx_key *key,
                      const char *path, struct sfx_setting *setting)
{
    struct sfx_node_pool pool = {0};
    struct sfx_entry entry = {.place = {sfx_path_join("", path), .line = 1}};
    int status = sfx_document_parse(&pool, key->fallback, path, &entry.value);
    if (status == SFX_OK)
        status = sfx_value_read(settings, key, &entry, setting);
    setting->source = SFX_SOURCE_DEFAULT;
    sfx_node_pool_free(&pool);
    return status;
}

char *sfx_value_text(const struct sfx_setting *setting, int item)
{
    const struct sfx_key *key = setting->key;
    if (key->type == SFX_KEY_FILE)
        return sfx_format("%s", setting->file);
    if (key->type == SFX_KEY_TEXT)
        return sfx_format("%s", setting->text);
    if (key->type == SFX_KEY_FIELD)
        return sfx_format("%s", sfx_formula_text(setting->formulas[item]));
    if (key->type == SFX_KEY_FLAG)
        return sfx_format("%s", setting->numbers[0] != 0 ? "true" : "false");
    if (key->type != SFX_KEY_CHOICE)
        return sfx_format("%s", sfx_number_text(setting->numbers[item]).text);
    struct sfx_names choices = sfx_names_split(key->choices);
    char *text = sfx_format("%s", choices.items[(int)setting->numbers[0]]);
    sfx_names_free(&choices);
    return text;
}
