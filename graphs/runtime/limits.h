/* What a container, a batch system or the shell allows this process; infinity for no limit. */
#ifndef SFX_GRAPHS_RUNTIME_LIMITS_H
#define SFX_GRAPHS_RUNTIME_LIMITS_H

/* A container may be given less processor time than it sees cores. */
double sfx_core_quota(void);

/* The lowest limit, in bytes, of the control groups that the file `membership` lists and of their
 * ancestors, in version 1 or 2. `root` is where they are mounted. */
double sfx_group_memory(const char *membership, const char *root);

/* The bytes that `ulimit -v` and `ulimit -d` have left. */
double sfx_process_memory(void);

#endif
