/* Host work outside the task graph, such as evaluating formulas, on all of a rank's cores. */
#ifndef SFX_BASE_PARALLEL_H
#define SFX_BASE_PARALLEL_H

/* Calls work(context, part, parts) for each part, each on a thread of its own. The status and the
 * message are those of the first part that failed. */
int sfx_parallel(int parts, int (*work)(void *context, int part, int parts), void *context);

#endif
