/* The key tables as a JSON Schema, draft 7, for editors. It knows the keys as the tables spell
 * them, and leaves formulas and what a solver asks beyond its table to `starflux check`. */
#ifndef SFX_CASE_JSON_SCHEMA_H
#define SFX_CASE_JSON_SCHEMA_H

#include <jansson.h>

#include "base/keys.h"

/* A schema that accepts no case, until solvers are added. */
json_t *sfx_json_schema_create(void);
void sfx_json_schema_add(json_t *document, const struct sfx_schema *solver,
                         const struct sfx_key *common_keys);

#endif
