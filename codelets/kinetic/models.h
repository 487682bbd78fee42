/* The list of models. Each function takes a variant, which is a constant wherever speed matters. */
#ifndef SFX_CODELETS_KINETIC_MODELS_H
#define SFX_CODELETS_KINETIC_MODELS_H

#include "codelets/kinetic/models/euler.h"
#include "codelets/kinetic/models/maxwell.h"
#include "codelets/kinetic/models/mhd.h"
#include "codelets/kinetic/models/navier_stokes.h"

/* X(constant, the name of its shape, that of its other functions, ...) */
#define SFX_KINETIC_MODELS(X, ...)                                                                 \
    X(SFX_EULER, euler, euler, __VA_ARGS__)                                                        \
    X(SFX_NAVIER_STOKES, navier_stokes, navier_stokes, __VA_ARGS__)                                \
    X(SFX_MHD, mhd, mhd, __VA_ARGS__)                                                              \
    X(SFX_KINETIC_MAXWELL, maxwell, maxwell, __VA_ARGS__)                                          \
    X(SFX_ISOTHERMAL, isothermal, euler, __VA_ARGS__)

#define SFX_MODEL_CONSTANT(constant, ...) constant,
enum sfx_kinetic_model {
    SFX_KINETIC_MODELS(SFX_MODEL_CONSTANT, ) SFX_KINETIC_MODEL_COUNT
};

struct sfx_variant {
    enum sfx_kinetic_model model;
    int dimension;
};

#define SFX_MODEL_SHAPE(constant, shape, name, v)                                                  \
    (v).model == (constant) ? sfx_##shape##_shape((v).dimension):

SFX_INLINE struct sfx_kinetic_shape sfx_model_shape(struct sfx_variant v)
{
    return SFX_KINETIC_MODELS(SFX_MODEL_SHAPE, v) sfx_euler_shape(v.dimension);
}

/* SFX_MODEL(variant, flux, physics, w, flux) calls that function of the variant's model. */
#define SFX_MODEL_CALL(constant, shape, name, v, function, ...)                                    \
    (v).model == (constant) ? sfx_##name##_##function(sfx_model_shape(v), __VA_ARGS__):
#define SFX_MODEL(v, function, ...)                                                                \
    (SFX_KINETIC_MODELS(SFX_MODEL_CALL, v, function, __VA_ARGS__)                                  \
         sfx_euler_##function(sfx_model_shape(v), __VA_ARGS__))

/* Runs CALL(model, dimension) with the variant's two as constants. */
#define SFX_MODEL_CASE(constant, shape, name, v, CALL)                                             \
    if ((v).model == (constant) && (v).dimension == 2)                                             \
        CALL(constant, 2);                                                                         \
    if ((v).model == (constant) && (v).dimension == 3)                                             \
        CALL(constant, 3);
#define SFX_WITH_VARIANT(v, CALL)                                                                  \
    do {                                                                                           \
        SFX_KINETIC_MODELS(SFX_MODEL_CASE, v, CALL)                                                \
    } while (0)

#endif
