#include "src/case/document.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

/* A key and its value are two nodes, and lists hold some more. */
enum {
    MAX_NODES = 4 * SFX_CASE_MAX_ENTRIES
};

struct loader {
    struct sfx_node_pool *pool;
    const char *text;
    size_t size;
    const char *label;
    bool has_lines; /* that are worth naming in a message */
    yaml_parser_t parser;
    yaml_event_t event;
    int node_count; /* aliases included */
};

#define refuse(loader, line, ...) (sfx_error_set(__VA_ARGS__), blame(loader, line), SFX_BAD_INPUT)

static void blame(const struct loader *loader, int line)
{
    if (loader->has_lines)
        sfx_error_set("%s:%d: %s", loader->label, line, sfx_error_message());
    else
        sfx_error_set("%s: %s", loader->label, sfx_error_message());
}

static int event_line(const struct loader *loader)
{
    return (int)loader->event.start_mark.line + 1;
}

static int line_at_offset(const struct loader *loader, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < SFX_MIN(offset, loader->size); i++)
        line += loader->text[i] == '\n';
    return line;
}

/* The caller frees it. */
static char *source_line(const struct loader *loader, int line)
{
    const char *start = loader->text;
    for (; line > 1 && *start; start++)
        line -= *start == '\n';
    return sfx_format("%.*s", (int)strcspn(start, "\r\n"), start);
}

static const char *syntax_remedy(const char *source)
{
    const char *question = strchr(source, '?');
    if (memchr(source, '\t', strspn(source, " \t")))
        return "indent with spaces, not tabs";
    if (question && strchr(question, ':'))
        return "a formula with ? and : needs quotes, as in \"x < 1 ? 0 : 1\"";
    return "expected 'key: value', evenly indented, with brackets and quotes closed";
}

/* Text pasted from a page has them. After a colon, one derails only the line below. */
static int check_no_break_spaces(const struct loader *loader, int problem_line)
{
    for (int line = SFX_MAX(problem_line - 1, 1); line <= problem_line; line++) {
        char *source = source_line(loader, line);
        source[strcspn(source, "#")] = '\0';
        bool found = strstr(source, "\u00a0");
        free(source);
        if (found)
            return refuse(loader, line, "this line has a no-break space; expected plain spaces");
    }
    return SFX_OK;
}

static int refuse_syntax(const struct loader *loader)
{
    const yaml_parser_t *parser = &loader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        sfx_fatal("out of memory");
    if (parser->error == YAML_READER_ERROR)
        return refuse(loader, line_at_offset(loader, parser->problem_offset),
                      "this is not text (%s); expected YAML in UTF-8 or UTF-16", parser->problem);

    int line = (int)parser->problem_mark.line + 1;
    SFX_TRY(check_no_break_spaces(loader, line));
    int context_line = (int)parser->context_mark.line + 1;
    char *source = source_line(loader, line);
    char *problem = sfx_format("%s", parser->problem);
    if (parser->context && context_line != line)
        sfx_append(&problem, " %s from line %d", parser->context, context_line);
    const char *shown = source + strspn(source, " \t");
    if (*shown)
        sfx_append(&problem, " in '%s'", sfx_excerpt(shown).text);
    int status = refuse(loader, line, "not valid YAML: %s; %s", problem, syntax_remedy(source));
    free(problem);
    free(source);
    return status;
}

static int advance(struct loader *loader)
{
    yaml_event_delete(&loader->event);
    return yaml_parser_parse(&loader->parser, &loader->event) ? SFX_OK : refuse_syntax(loader);
}

static struct sfx_node *new_node(struct loader *loader, enum sfx_node_kind kind, const char *text)
{
    struct sfx_node *node = sfx_alloc(1, sizeof *node);
    node->kind = kind;
    node->text = sfx_format("%s", text);
    node->line = event_line(loader);
    node->older = loader->pool->newest;
    loader->pool->newest = node;
    return node;
}

static char *copy_anchor(const yaml_char_t *anchor)
{
    return anchor ? sfx_format("%s", (const char *)anchor) : NULL;
}

/* An alias inside its own anchor makes a cycle, which the limits end when the tree is walked. */
static int load_alias(const struct loader *loader, const struct sfx_node **result)
{
    const char *name = (const char *)loader->event.data.alias.anchor;
    for (const struct sfx_node *node = loader->pool->newest; node; node = node->older) {
        if (node->anchor && strcmp(node->anchor, name) == 0) {
            *result = node;
            return SFX_OK;
        }
    }
    return refuse(loader, event_line(loader), "the alias *%s has no anchor; expected &%s before it",
                  sfx_excerpt(name).text, sfx_excerpt(name).text);
}

static bool has_open_parenthesis(const char *text)
{
    int open = 0;
    for (; *text; text++)
        open += (*text == '(') - (*text == ')');
    return open > 0;
}

static int load_scalar(struct loader *loader, const struct sfx_node **result)
{
    const yaml_event_t *event = &loader->event;
    const char *text = (const char *)event->data.scalar.value;
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && *tag == '!')
        return refuse(loader, event_line(loader),
                      "'%s' is a YAML tag, which cases do not use; write (a) == 0 for 'not a'",
                      sfx_excerpt(tag).text);
    if (strlen(text) != event->data.scalar.length)
        return refuse(loader, event_line(loader), "'%s' holds a null character; expected text",
                      sfx_excerpt(text).text);
    bool bare = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    bool null = bare && (!*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0);
    struct sfx_node *node = new_node(loader, null ? SFX_NODE_NULL : SFX_NODE_SCALAR, text);
    node->bare = bare;
    node->unclosed = has_open_parenthesis(text);
    node->anchor = copy_anchor(event->data.scalar.anchor);
    *result = node;
    return SFX_OK;
}

static struct sfx_node *new_collection(struct loader *loader)
{
    const yaml_event_t *event = &loader->event;
    bool map = event->type == YAML_MAPPING_START_EVENT;
    struct sfx_node *node = new_node(loader, map ? SFX_NODE_MAP : SFX_NODE_LIST, "");
    node->inlined = map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                        : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    node->anchor =
        copy_anchor(map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor);
    return node;
}

static bool at_collection_end(const struct loader *loader)
{
    return loader->event.type == YAML_MAPPING_END_EVENT ||
           loader->event.type == YAML_SEQUENCE_END_EVENT;
}

/* Loads the node that starts at the present event, and stops at its last event. */
static int load_node(struct loader *loader, int depth, const struct sfx_node **result)
{
    if (++loader->node_count > MAX_NODES)
        return refuse(loader, event_line(loader), "there are too many entries; the limit is %d",
                      SFX_CASE_MAX_ENTRIES);
    if (loader->event.type == YAML_ALIAS_EVENT)
        return load_alias(loader, result);
    if (loader->event.type == YAML_SCALAR_EVENT)
        return load_scalar(loader, result);
    if (depth == SFX_CASE_MAX_DEPTH)
        return refuse(loader, event_line(loader), "entries nest too deeply; the limit is %d levels",
                      SFX_CASE_MAX_DEPTH);

    struct sfx_node *node = new_collection(loader);
    *result = node;
    SFX_TRY(advance(loader));
    while (!at_collection_end(loader)) {
        const struct sfx_node *child = NULL;
        SFX_TRY(load_node(loader, depth + 1, &child));
        node->children = sfx_resize(node->children, (size_t)node->count + 1, sizeof(void *));
        node->children[node->count++] = child;
        SFX_TRY(advance(loader));
    }
    return SFX_OK;
}

/* Empty documents, as a closing `---` leaves one, do not count. */
static int load_stream(struct loader *loader, const struct sfx_node **root)
{
    *root = new_node(loader, SFX_NODE_NULL, "");
    SFX_TRY(advance(loader));
    SFX_TRY(advance(loader));
    while (loader->event.type == YAML_DOCUMENT_START_EVENT) {
        int line = event_line(loader);
        const struct sfx_node *node = NULL;
        SFX_TRY(advance(loader));
        SFX_TRY(load_node(loader, 0, &node));
        if ((*root)->kind == SFX_NODE_NULL)
            *root = node;
        else if (node->kind != SFX_NODE_NULL)
            return refuse(loader, line, "a second YAML document starts here; expected one case");
        SFX_TRY(advance(loader));
        SFX_TRY(advance(loader));
    }
    return SFX_OK;
}

static int load(struct loader *loader, const struct sfx_node **root)
{
    if (!yaml_parser_initialize(&loader->parser))
        sfx_fatal("out of memory");
    yaml_parser_set_input_string(&loader->parser, (const unsigned char *)loader->text,
                                 loader->size);
    int status = load_stream(loader, root);
    yaml_event_delete(&loader->event);
    yaml_parser_delete(&loader->parser);
    return status;
}

int sfx_document_parse(struct sfx_node_pool *pool, const char *text, const char *label,
                       const struct sfx_node **root)
{
    struct loader loader = {pool, text, strlen(text), label, .has_lines = false};
    return load(&loader, root);
}

static int read_text(const char *path, char *text, size_t *size)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return sfx_fail(SFX_BAD_INPUT, "%s: cannot open the case file: %s%s", path, strerror(errno),
                        errno == ENOENT ? "; `starflux examples NAME` copies a shipped one here"
                                        : "");
    *size = fread(text, 1, SFX_CASE_MAX_BYTES + 1, stream);
    int error = ferror(stream) ? errno : 0;
    fclose(stream);
    if (error == EISDIR)
        return sfx_fail(SFX_BAD_INPUT, "%s: this is a folder; expected a YAML case file", path);
    if (error)
        return sfx_fail(SFX_BAD_INPUT, "%s: cannot read the case file: %s", path, strerror(error));
    if (*size > SFX_CASE_MAX_BYTES)
        return sfx_fail(SFX_BAD_INPUT, "%s: too large for a case file; the limit is %d MiB", path,
                        SFX_CASE_MAX_BYTES >> 20);
    return SFX_OK;
}

int sfx_document_read(struct sfx_node_pool *pool, const char *path, const struct sfx_node **root)
{
    char *text = sfx_alloc(SFX_CASE_MAX_BYTES + 1, 1);
    struct loader loader = {pool, text, .label = path, .has_lines = true};
    int status = read_text(path, text, &loader.size);
    if (status == SFX_OK)
        status = load(&loader, root);
    free(text);
    return status;
}

void sfx_node_pool_free(struct sfx_node_pool *pool)
{
    while (pool->newest) {
        struct sfx_node *node = pool->newest;
        pool->newest = node->older;
        free(node->anchor);
        free(node->children);
        free(node->text);
        free(node);
    }
}
