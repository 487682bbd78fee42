/* StarPU's performance models. It rewrites their files in place, crashes where it cannot, and
 * trusts whatever a kill or a full disk left of them. So it works on a private copy, and the user's
 * cache gets only whole files, if it takes any. */
#ifndef SFX_GRAPHS_RUNTIME_MODELS_H
#define SFX_GRAPHS_RUNTIME_MODELS_H

/* Points StarPU at the copy. Where this host has yet to be calibrated, other processes wait here
 * until sfx_models_calibrated. */
int sfx_models_open(int gpus);
void sfx_models_calibrated(void);
void sfx_models_close(void);

#endif
