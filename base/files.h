/* Files and folders. Failures are SFX_FAILED, with the path and the system's reason. */
#ifndef SFX_BASE_FILES_H
#define SFX_BASE_FILES_H

#include <stdbool.h>

#include "base/error.h"

/* Sets the message "cannot ACTION PATH: what errno says". */
#define sfx_fail_file(action, path) (sfx_error_set_file(action, path), SFX_FAILED)
void sfx_error_set_file(const char *action, const char *path);

bool sfx_exists(const char *path);
/* Like mkdir -p. */
int sfx_make_folders(const char *path);
/* Like rm -rf; symbolic links are removed, not followed. */
void sfx_remove_tree(const char *path);

/* Replaces `to`. A failure may leave part of it. */
int sfx_copy_file(const char *from, const char *to);

/* Waits until what was written to a file or folder is on the disk. */
int sfx_sync_file(const char *path);

/* A file is written beside its old self, under the name that sfx_draft_path gives, and then
 * renamed, so that a reader or a crash sees one or the other whole. The caller frees the name. */
char *sfx_draft_path(const char *path);
/* Renames the draft if `status` is SFX_OK, and else removes it and passes the status on. */
int sfx_draft_finish(const char *path, int status);
/* Writes a text file in that way. */
int sfx_write_text(const char *path, const char *text);

#endif
