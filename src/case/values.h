/* One key's value: from YAML to a setting, and from a setting to text. */
#ifndef SFX_CASE_VALUES_H
#define SFX_CASE_VALUES_H

#include "src/case/entries.h"

struct sfx_range {
    double min, max;
    bool above, below; /* the bound itself is refused */
};

struct sfx_range sfx_key_range(const struct sfx_key *key);

/* "false|true|no|yes": the two alternate. */
extern const char sfx_flag_words[];

/* On success the caller owns `setting`. */
int sfx_value_read(const struct sfx_settings *settings, const struct sfx_key *key,
                   const struct sfx_entry *entry, struct sfx_setting *setting);
/* The key's fallback, as the setting for `path`. */
int sfx_value_default(const struct sfx_settings *settings, const struct sfx_key *key,
                      const char *path, struct sfx_setting *setting);

/* The setting's value, or one item of its list, as a case file would give it. */
char *sfx_value_text(const struct sfx_setting *setting, int item);

/* What the key accepts, such as "a number > 0". The caller frees these two. */
char *sfx_key_expectation(const struct sfx_key *key);

#endif
