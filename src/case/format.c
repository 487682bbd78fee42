#include "src/case/case.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "src/case/values.h"

struct writer {
    const struct sfx_settings *settings;
    yaml_emitter_t emitter;
    yaml_event_t event;
};

static void emit(struct writer *writer, int initialized)
{
    if (!initialized || !yaml_emitter_emit(&writer->emitter, &writer->event))
        sfx_fatal("could not format the case: out of memory");
}

static int make_scalar(struct writer *writer, char *text, yaml_scalar_style_t style)
{
    return yaml_scalar_event_initialize(&writer->event, NULL, NULL, (yaml_char_t *)text, -1, true,
                                        true, style);
}

/* YAML cannot hold a path that is not UTF-8. Marking its odd bytes beats failing the run. */
static void emit_scalar(struct writer *writer, const char *text, yaml_scalar_style_t style)
{
    char *copy = sfx_format("%s", text);
    int initialized = make_scalar(writer, copy, style);
    if (!initialized) {
        for (char *letter = copy; *letter; letter++)
            if ((unsigned char)*letter > 127)
                *letter = '?';
        initialized = make_scalar(writer, copy, style);
    }
    emit(writer, initialized);
    free(copy);
}

static void emit_word(struct writer *writer, const char *word)
{
    emit_scalar(writer, word, YAML_ANY_SCALAR_STYLE);
}

static void begin_map(struct writer *writer)
{
    emit(writer, yaml_mapping_start_event_initialize(&writer->event, NULL, NULL, true,
                                                     YAML_BLOCK_MAPPING_STYLE));
}

static void end_map(struct writer *writer)
{
    emit(writer, yaml_mapping_end_event_initialize(&writer->event));
}

static void emit_item(struct writer *writer, const struct sfx_setting *setting, int item)
{
    char *text = sfx_value_text(setting, item);
    bool quoted =
        setting->file || setting->text || (setting->formulas && text[strspn(text, "0123456789.-")]);
    emit_scalar(writer, text, quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
    free(text);
}

static void emit_value(struct writer *writer, const struct sfx_setting *setting)
{
    if (setting->key->length == 0 || setting->count == 1) {
        emit_item(writer, setting, 0);
        return;
    }
    emit(writer, yaml_sequence_start_event_initialize(&writer->event, NULL, NULL, true,
                                                      YAML_FLOW_SEQUENCE_STYLE));
    for (int i = 0; i < setting->count; i++)
        emit_item(writer, setting, i);
    emit(writer, yaml_sequence_end_event_initialize(&writer->event));
}

/* Two keys that exclude each other would not read back; the one left out is filled in again. */
static bool yields_to_rival(const struct sfx_settings *settings, const struct sfx_setting *setting)
{
    for (int i = 0; i < settings->count; i++)
        if (settings->items[i].source >= setting->source &&
            sfx_keys_exclude(settings->schema.keys, setting->path.text,
                             settings->items[i].path.text))
            return true;
    return false;
}

/* Writing a default would make such a section present: switched on, or a boundary with no type. */
static bool in_absent_section(const struct sfx_settings *settings, const char *path)
{
    for (struct sfx_path section = sfx_path_parent(path); *section.text;
         section = sfx_path_parent(section.text)) {
        const struct sfx_key *key = sfx_key_shorthand(settings->schema.keys, section.text);
        if (key && !sfx_section_given(settings, section.text) &&
            !sfx_has(settings, sfx_path_join(section.text, sfx_path_name(key->path)).text))
            return true;
    }
    return false;
}

static bool is_written(const struct sfx_settings *settings, const struct sfx_setting *setting)
{
    return setting->source == SFX_SOURCE_USER || (!yields_to_rival(settings, setting) &&
                                                  !in_absent_section(settings, setting->path.text));
}

static bool has_written_value(const struct sfx_settings *settings, const char *path)
{
    for (int i = 0; i < settings->count; i++)
        if (sfx_path_within(settings->items[i].path.text, path) &&
            is_written(settings, &settings->items[i]))
            return true;
    return false;
}

static struct sfx_names section_names(const struct sfx_settings *settings, const char *section)
{
    struct sfx_names names = sfx_key_children(settings->schema.keys, section);
    if (sfx_names_find(&names, "*") < 0)
        return names;
    sfx_names_free(&names);
    names = sfx_entries_of(settings, section);
    sfx_names_add(&names, "all", (int)strlen("all"));
    return names;
}

static void emit_section(struct writer *writer, const char *section)
{
    struct sfx_names names = section_names(writer->settings, section);
    for (int i = 0; i < names.count; i++) {
        struct sfx_path path = sfx_path_join(section, names.items[i]);
        if (!has_written_value(writer->settings, path.text))
            continue;
        emit_word(writer, names.items[i]);
        const struct sfx_setting *setting = sfx_settings_find(writer->settings, path.text);
        if (setting) {
            emit_value(writer, setting);
        } else {
            begin_map(writer);
            emit_section(writer, path.text);
            end_map(writer);
        }
    }
    sfx_names_free(&names);
}

static void emit_constants(struct writer *writer, const struct sfx_constants *constants)
{
    if (constants->count == 0)
        return;
    emit_word(writer, "constants");
    begin_map(writer);
    for (int i = 0; i < constants->count; i++) {
        emit_word(writer, constants->items[i].name);
        emit_word(writer, sfx_number_text(constants->items[i].value).text);
    }
    end_map(writer);
}

static void emit_case(struct writer *writer)
{
    emit(writer, yaml_stream_start_event_initialize(&writer->event, YAML_UTF8_ENCODING));
    emit(writer, yaml_document_start_event_initialize(&writer->event, NULL, NULL, NULL, true));
    begin_map(writer);
    emit_word(writer, "solver");
    emit_word(writer, writer->settings->schema.solver);
    emit_constants(writer, &writer->settings->constants);
    emit_section(writer, "");
    end_map(writer);
    emit(writer, yaml_document_end_event_initialize(&writer->event, true));
    emit(writer, yaml_stream_end_event_initialize(&writer->event));
}

static int append_output(void *text, unsigned char *bytes, size_t size)
{
    sfx_append(text, "%.*s", (int)size, (const char *)bytes);
    return true;
}

char *sfx_case_format(const struct sfx_settings *settings)
{
    char *text = NULL;
    struct writer writer = {.settings = settings};
    if (!yaml_emitter_initialize(&writer.emitter))
        sfx_fatal("out of memory");
    yaml_emitter_set_output(&writer.emitter, append_output, &text);
    yaml_emitter_set_unicode(&writer.emitter, true);
    yaml_emitter_set_width(&writer.emitter, -1);
    emit_case(&writer);
    yaml_emitter_delete(&writer.emitter);
    return text;
}
