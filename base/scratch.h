/* Temporary folders. A process that is killed or crashes cannot remove its own, so each holds a
 * lock on it, and whoever makes the next one there removes those that nobody holds. */
#ifndef SFX_BASE_SCRATCH_H
#define SFX_BASE_SCRATCH_H

struct sfx_scratch {
    char *path; /* NULL while there is no folder */
    int lock;
};

/* TMPDIR, or /tmp. */
const char *sfx_scratch_parent(void);
int sfx_scratch_make(const char *parent, struct sfx_scratch *scratch);
/* With its contents, if it was made. */
void sfx_scratch_remove(struct sfx_scratch *scratch);

#endif
