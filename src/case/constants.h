/* The entries under `constants`, by name. */
#ifndef SFX_CASE_CONSTANTS_H
#define SFX_CASE_CONSTANTS_H

#include "base/text.h"
#include "src/case/entries.h"

bool sfx_entry_is_constant(const struct sfx_entry *entry);
/* The caller frees them. */
struct sfx_names sfx_constant_names(const struct sfx_entries *entries);

/* Refuses a constant that --set added to the file's, if nothing uses it: a misspelt name would
 * otherwise change nothing, without a word. */
int sfx_check_added_constants(const struct sfx_entries *entries, const struct sfx_names *in_file);

#endif
