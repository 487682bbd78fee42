/* The live page, and the requests that it makes. docs/live.md lists them. */
#ifndef SFX_LIVE_ROUTES_H
#define SFX_LIVE_ROUTES_H

#include "src/frame/scenes.h"
#include "src/live/server.h"

/* All that a request may touch. Only the board changes. */
struct sfx_subject {
    const char *name;
    const struct sfx_solver *solver;
    struct sfx_scene *scenes;
    int scene_count;
    struct sfx_board *board;
};

/* A server's `answer`, with a subject as its context. */
struct sfx_reply sfx_live_answer(void *context, const struct sfx_request *request);

/* The caller frees it. */
char *sfx_live_page(const struct sfx_subject *subject);

#endif
