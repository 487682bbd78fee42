/* Unknown keys, and what the user may have meant by them. */
#ifndef SFX_CASE_SPELLING_H
#define SFX_CASE_SPELLING_H

#include "src/case/entries.h"

/* Refuses a path that is neither a key nor a section of the schema. */
int sfx_check_spelling(const struct sfx_entries *entries, const struct sfx_place *place,
                       const struct sfx_schema *schema);

/* The names that a section accepts. One is `*` if it accepts any. */
struct sfx_names sfx_section_names(const struct sfx_schema *schema, const char *section);

#endif
