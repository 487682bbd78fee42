/* HTTP on the loopback address, for those who have the token. It knows no page and no file. */
#ifndef SFX_LIVE_SERVER_H
#define SFX_LIVE_SERVER_H

#include "src/live/board.h"

struct sfx_request {
    const char *method, *path;
    struct MHD_Connection *connection;
};

struct sfx_reply {
    unsigned status;
    const char *type;
    struct sfx_bytes body; /* the server frees it */
};

struct sfx_server {
    int socket, port;
    char token[33];
    struct MHD_Daemon *daemon;
    /* Runs on a thread for each connection. */
    struct sfx_reply (*answer)(void *context, const struct sfx_request *request);
    void *context;
};

/* Takes the port, or for 0 any free one. Requests wait until the server starts. */
int sfx_server_listen(struct sfx_server *server, int port);
/* For a server that has its `answer`. */
void sfx_server_start(struct sfx_server *server);
/* After sfx_server_listen, whatever came of it. */
void sfx_server_stop(struct sfx_server *server);

/* The value in the query, or NULL. */
const char *sfx_request_value(const struct sfx_request *request, const char *name);
/* Takes over the text. */
struct sfx_reply sfx_reply_text(unsigned status, const char *type, char *text);
struct sfx_reply sfx_reply_refusal(unsigned status, const char *sentence);

#endif
