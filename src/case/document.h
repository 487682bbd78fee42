/* YAML text as a tree that remembers its lines, within limits that any real case meets. */
#ifndef SFX_CASE_DOCUMENT_H
#define SFX_CASE_DOCUMENT_H

#include <stdbool.h>

enum {
    SFX_CASE_MAX_BYTES = 1 << 20,
    SFX_CASE_MAX_DEPTH = 16,
    SFX_CASE_MAX_ENTRIES = 2000,
};

enum sfx_node_kind {
    SFX_NODE_NULL,
    SFX_NODE_SCALAR,
    SFX_NODE_LIST,
    SFX_NODE_MAP,
};

struct sfx_node {
    enum sfx_node_kind kind;
    char *text;                       /* as written; empty for a list or a map */
    const struct sfx_node **children; /* a map's keys and values alternate; aliases are shared */
    int count;
    int line;
    bool bare;     /* a scalar without quotes */
    bool inlined;  /* a list in brackets or a map in braces */
    bool unclosed; /* a scalar with more ( than ) */
    char *anchor;
    struct sfx_node *older;
};

/* Owns the nodes of any number of documents. All zero is an empty pool. */
struct sfx_node_pool {
    struct sfx_node *newest;
};

/* `*root` is a null node if the document is empty. */
int sfx_document_read(struct sfx_node_pool *pool, const char *path, const struct sfx_node **root);
/* `label` starts every message. */
int sfx_document_parse(struct sfx_node_pool *pool, const char *text, const char *label,
                       const struct sfx_node **root);
void sfx_node_pool_free(struct sfx_node_pool *pool);

#endif
