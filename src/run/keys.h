/* The keys that every solver has. */
#ifndef SFX_RUN_KEYS_H
#define SFX_RUN_KEYS_H

#include "base/keys.h"

extern const struct sfx_key sfx_common_keys[];

#endif
