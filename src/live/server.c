#include "src/live/server.h"

#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"

enum {
    MOST_CONNECTIONS = 64,
    IDLE_SECONDS = 20
};

static const char *const headers[][2] = {
    {"Cache-Control", "no-store"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"},
    {"Content-Security-Policy", "default-src 'none'; script-src 'unsafe-inline'; style-src "
                                "'unsafe-inline'; connect-src 'self'; img-src data:"},
};

static int make_token(struct sfx_server *server)
{
    unsigned char bytes[sizeof server->token / 2];
    if (getentropy(bytes, sizeof bytes) != 0)
        return sfx_fail(SFX_FAILED, "--live: no random token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(server->token + 2 * i, 3, "%02x", bytes[i]);
    return SFX_OK;
}

/* The socket is not left to libmicrohttpd, which would not say why it failed. */
int sfx_server_listen(struct sfx_server *server, int port)
{
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    server->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (server->socket < 0 ||
        setsockopt(server->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(server->socket, (struct sockaddr *)&address, size) != 0 ||
        listen(server->socket, MOST_CONNECTIONS) != 0 ||
        getsockname(server->socket, (struct sockaddr *)&address, &size) != 0)
        return sfx_fail(SFX_BAD_INPUT,
                        "--live: cannot listen on port %d: %s; name another, or 0 for any free one",
                        port, strerror(errno));
    server->port = ntohs(address.sin_port);
    return make_token(server);
}

const char *sfx_request_value(const struct sfx_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

struct sfx_reply sfx_reply_text(unsigned status, const char *type, char *text)
{
    return (struct sfx_reply){status, type, {text, strlen(text)}};
}

struct sfx_reply sfx_reply_refusal(unsigned status, const char *sentence)
{
    return sfx_reply_text(status, "text/plain", sfx_format("%s\n", sentence));
}

/* Takes the same time wherever the first wrong letter is. */
static bool has_token(const struct sfx_server *server, const struct sfx_request *request)
{
    const char *given = sfx_request_value(request, "token");
    if (!given || strlen(given) != sizeof server->token - 1)
        return false;
    int difference = 0;
    for (size_t i = 0; i < sizeof server->token; i++)
        difference |= given[i] ^ server->token[i];
    return difference == 0;
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, struct sfx_reply reply)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(reply.body.size, reply.body.data, MHD_RESPMEM_MUST_FREE);
    if (!response)
        sfx_fatal("out of memory");
    if (reply.type)
        MHD_add_response_header(response, "Content-Type", reply.type);
    for (int i = 0; i < SFX_COUNT(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result result = MHD_queue_response(connection, reply.status, response);
    MHD_destroy_response(response);
    return result;
}

/* Called for the headers, for each piece of a body, and at the end. An answer before the end closes
 * the connection. */
static enum MHD_Result handle(void *argument, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **begun)
{
    (void)version;
    (void)body;
    struct sfx_server *server = argument;
    const struct sfx_request request = {method, path, connection};
    if (!has_token(server, &request))
        return send_reply(
            connection, sfx_reply_refusal(MHD_HTTP_FORBIDDEN,
                                          "Use the address that the run printed, with its token."));
    if (*begun && *body_size == 0)
        return send_reply(connection, server->answer(server->context, &request));
    *begun = server;
    *body_size = 0;
    return MHD_YES;
}

void sfx_server_start(struct sfx_server *server)
{
    server->daemon = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION,
                                      0, NULL, NULL, handle, server, MHD_OPTION_LISTEN_SOCKET,
                                      server->socket, MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS,
                                      MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
    if (!server->daemon)
        sfx_fatal("--live: the server did not start");
}

void sfx_server_stop(struct sfx_server *server)
{
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    else if (server->socket >= 0)
        close(server->socket);
}
