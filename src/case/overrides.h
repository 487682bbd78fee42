/* --set KEY=VALUE. */
#ifndef SFX_CASE_OVERRIDES_H
#define SFX_CASE_OVERRIDES_H

#include "src/case/entries.h"

/* Fills the empty list `override`. */
int sfx_override_parse(struct sfx_node_pool *pool, const char *assignment,
                       struct sfx_entries *override);

/* Both lists have their shorthands expanded. */
int sfx_override_apply(struct sfx_entries *entries, const struct sfx_entries *override,
                       const struct sfx_schema *schema);

/* Refuses a --set of boundaries.all that leaves no side for it to govern. */
int sfx_override_check_all(const struct sfx_entries *entries, const struct sfx_settings *settings);

#endif
