/* The folder in which StarPU keeps its performance models. */
#ifndef SFX_GRAPHS_RUNTIME_MODELS_H
#define SFX_GRAPHS_RUNTIME_MODELS_H

/* Points StarPU at a writable folder, a temporary one if need be. Where this host has yet to be
 * calibrated, other processes wait here until sfx_models_calibrated. */
int sfx_models_open(int gpus);
void sfx_models_calibrated(void);
void sfx_models_close(void);

#endif
