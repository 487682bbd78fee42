#include "src/case/json_schema.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "base/settings_store.h"
#include "src/case/spelling.h"
#include "src/case/values.h"

/* YAML reads some words as numbers. */
static json_t *words_schema(const char *choices)
{
    struct sfx_names names = sfx_names_split(choices);
    json_t *words = json_array();
    for (int i = 0; i < names.count; i++) {
        json_array_append_new(words, json_string(names.items[i]));
        json_t *literal = json_loads(names.items[i], JSON_DECODE_ANY, NULL);
        if (literal)
            json_array_append_new(words, literal);
    }
    sfx_names_free(&names);
    return json_pack("{so}", "enum", words);
}

/* A string is a formula. */
static json_t *item_schema(const struct sfx_key *key)
{
    if (key->type == SFX_KEY_FLAG || key->type == SFX_KEY_CHOICE)
        return words_schema(key->type == SFX_KEY_FLAG ? sfx_flag_words : key->choices);
    const char *number = key->type == SFX_KEY_INTEGER ? "integer" : "number";
    json_t *schema = json_pack("{s[ss]}", "type", number, "string");
    struct sfx_range range = sfx_key_range(key);
    if (isfinite(range.min))
        json_object_set_new(schema, range.above ? "exclusiveMinimum" : "minimum",
                            json_real(range.min));
    if (isfinite(range.max))
        json_object_set_new(schema, range.below ? "exclusiveMaximum" : "maximum",
                            json_real(range.max));
    return schema;
}

static json_t *value_schema(const struct sfx_key *key)
{
    json_t *item = item_schema(key);
    if (key->length == 0)
        return item;
    int shortest = key->min_length > 0 ? key->min_length : key->length;
    json_t *list = json_pack("{ss so si si}", "type", "array", "items", item, "minItems", shortest,
                             "maxItems", key->length);
    return shortest == 1 ? json_pack("{s[Oo]}", "anyOf", item, list) : list;
}

static json_t *key_schema(const struct sfx_key *key)
{
    char *text = sfx_key_expectation(key);
    if (key->unit)
        sfx_append(&text, "; unit: %s", key->unit);
    if (key->fallback)
        sfx_append(&text, "; default: %s", key->fallback);
    json_t *schema = value_schema(key);
    json_object_set_new(schema, "description",
                        json_sprintf("%s (%s)", key->help ? key->help : "", text));
    free(text);
    return schema;
}

static json_t *reference(const struct sfx_schema *solver, const char *path)
{
    return json_pack("{so}", "$ref", json_sprintf("#/definitions/%s.%s", solver->solver, path));
}

static const char *path_below(const char *path, const char *section)
{
    return path + strlen(section) + (*section != '\0');
}

/* The names that a section's `*` stands for, as a regular expression. */
static void append_entries(char **pattern, const struct sfx_schema *solver, const char *section)
{
    struct sfx_names names = sfx_section_names(solver, section);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        sfx_append(pattern, "%s%s", i ? "|" : "(", strcmp(name, "*") == 0 ? "[^.]+" : name);
    }
    sfx_append(pattern, ")");
    sfx_names_free(&names);
}

static char *name_pattern(const struct sfx_schema *solver, const char *section, const char *path)
{
    char *pattern = sfx_format("^");
    for (const char *at = path_below(path, section); *at; at++) {
        if (*at == '*')
            append_entries(&pattern, solver, sfx_key_section(&(struct sfx_key){path}).text);
        else
            sfx_append(&pattern, "%s%c", *at == '.' ? "\\" : "", *at);
    }
    sfx_append(&pattern, "$");
    return pattern;
}

/* Editors offer the properties. A dotted name is only accepted. */
static void add_member(json_t *map, const struct sfx_schema *solver, const char *section,
                       const char *path)
{
    const char *name = path_below(path, section);
    bool plain = !strpbrk(name, ".*");
    char *pattern = name_pattern(solver, section, path);
    json_object_set_new(json_object_get(map, plain ? "properties" : "patternProperties"),
                        plain ? name : pattern, reference(solver, path));
    free(pattern);
}

/* Holds for a map that has this path, however it is split into dotted names and nested maps. */
static json_t *has_path(const char *path)
{
    json_t *ways = json_pack("[{s[s]}]", "required", path);
    for (const char *dot = strchr(path, '.'); dot; dot = strchr(dot + 1, '.')) {
        int length = (int)(dot - path);
        json_array_append_new(ways, json_pack("{s[s#] s{s#o}}", "required", path, length,
                                              "properties", path, length, has_path(dot + 1)));
    }
    return json_pack("{ss so}", "type", "object", "anyOf", ways);
}

/* A key's rules go with the entry that it is part of, or else with the whole case. */
static bool is_ruled_by(const struct sfx_key *key, const char *section)
{
    if (!sfx_key_has_entries(key))
        return !*section;
    return strcmp(sfx_path_join(sfx_key_section(key).text, "*").text, section) == 0;
}

static void add_rules(json_t *rules, const struct sfx_key *keys, const struct sfx_key *key,
                      const char *section)
{
    json_t *given = has_path(path_below(key->path, section));
    json_t *rivals = json_array();
    for (const struct sfx_key *other = keys; other->path; other++)
        if (is_ruled_by(other, section) && sfx_keys_exclude(keys, key->path, other->path))
            json_array_append_new(rivals, has_path(path_below(other->path, section)));
    if (key->excludes && json_array_size(rivals) > 0)
        json_array_append_new(rules,
                              json_pack("{s{s[O{sO}]}}", "not", "allOf", given, "anyOf", rivals));
    if (key->flags & SFX_KEY_REQUIRED) {
        json_t *ways = json_pack("[O]", given);
        json_array_extend(ways, rivals);
        json_array_append_new(rules, json_pack("{so}", "anyOf", ways));
    }
    json_decref(rivals);
    json_decref(given);
}

static json_t *map_schema(const struct sfx_schema *solver, const struct sfx_names *paths,
                          const char *section)
{
    json_t *map = json_pack("{s[ss] s{} s{} sb}", "type", "object", "null", "properties",
                            "patternProperties", "additionalProperties", false);
    for (int i = 0; i < paths->count; i++)
        if (sfx_path_within(paths->items[i], section) && strcmp(paths->items[i], section) != 0)
            add_member(map, solver, section, paths->items[i]);
    json_t *rules = json_array();
    for (const struct sfx_key *key = solver->keys; key->path; key++)
        if (is_ruled_by(key, section))
            add_rules(rules, solver->keys, key, section);
    if (json_array_size(rules) > 0)
        json_object_set(map, "allOf", rules);
    json_decref(rules);
    return map;
}

static json_t *path_schema(const struct sfx_schema *solver, const struct sfx_names *paths,
                           const char *path)
{
    static const struct sfx_key constant = {.help = "A constant for formulas."};
    if (strcmp(path, "solver") == 0)
        return json_true();
    const struct sfx_key *key =
        strcmp(path, "constants.*") == 0 ? &constant : sfx_key_find(solver->keys, path);
    if (key)
        return key_schema(key);
    json_t *map = map_schema(solver, paths, path);
    const struct sfx_key *shorthand = sfx_key_shorthand(solver->keys, path);
    if (!shorthand)
        return map;
    return json_pack("{s{s[ss]} so so}", "if", "type", "object", "null", "then", map, "else",
                     reference(solver, shorthand->path));
}

/* Of every key and section. */
static struct sfx_names list_paths(const struct sfx_key *keys)
{
    struct sfx_names paths = sfx_names_split("solver|constants|constants.*");
    for (const struct sfx_key *key = keys; key->path; key++)
        for (struct sfx_path path = sfx_path_join("", key->path); *path.text;
             path = sfx_path_parent(path.text))
            sfx_names_add(&paths, path.text, (int)strlen(path.text));
    return paths;
}

json_t *sfx_json_schema_create(void)
{
    return json_pack("{ss ss ss s[s] s{s{s[]}} s[] s{}}", "$schema",
                     "http://json-schema.org/draft-07/schema#", "title", "Starflux case", "type",
                     "object", "required", "solver", "properties", "solver", "enum", "allOf",
                     "definitions");
}

void sfx_json_schema_add(json_t *document, const struct sfx_schema *solver,
                         const struct sfx_key *common_keys)
{
    struct sfx_settings *settings = sfx_settings_create("", solver, common_keys);
    const struct sfx_schema *whole = &settings->schema;
    struct sfx_names paths = list_paths(whole->keys);
    json_t *names, *branches, *definitions;
    json_unpack(document, "{s{s{so}} so so}", "properties", "solver", "enum", &names, "allOf",
                &branches, "definitions", &definitions);
    json_array_append_new(names, json_string(solver->solver));
    json_array_append_new(branches, json_pack("{s{s[s] s{s{ss}}} so}", "if", "required", "solver",
                                              "properties", "solver", "const", solver->solver,
                                              "then", map_schema(whole, &paths, "")));
    for (int i = 0; i < paths.count; i++)
        json_object_set_new(definitions, sfx_path_join(solver->solver, paths.items[i]).text,
                            path_schema(whole, &paths, paths.items[i]));
    sfx_names_free(&paths);
    sfx_settings_destroy(settings);
}
