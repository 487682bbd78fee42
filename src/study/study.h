/* `starflux study`: many runs of one case, each in a process of its own. */
#ifndef SFX_STUDY_STUDY_H
#define SFX_STUDY_STUDY_H

/* argv[0] is "study". Never initialises MPI. Prints its own errors and returns the exit status. */
int sfx_study_main(int argc, char **argv);

#endif
