/* Rows for the table in graphs/les/keys.c, each followed by a comma. */
#ifndef SFX_GRAPHS_LES_SITE_KEYS_H
#define SFX_GRAPHS_LES_SITE_KEYS_H

#define SFX_LES_SITE_KEYS

#endif
