/* From the user's entries to complete settings. */
#ifndef SFX_CASE_VALIDATE_H
#define SFX_CASE_VALIDATE_H

#include "src/case/entries.h"

/* Fills new settings from the entries and from the defaults. */
int sfx_case_validate(const struct sfx_entries *entries, struct sfx_settings *settings);

#endif
