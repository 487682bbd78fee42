#include "src/run/graph_dot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "graphs/runtime/ranks.h"
#include "src/run/print.h"

#define MESSAGE_COLOUR "#c0392b"

/* Light enough to write on. */
static const char *const palette[] = {
    "#77aadd", "#ee8866", "#eedd88", "#44bb99", "#ffaabb", "#99ddff", "#bbcc33", "#c2a5cf",
    "#fdb462", "#ccebc5", "#d9a066", "#e78ac3", "#8dd3c7", "#aaaa00", "#bebada", "#cccccc",
};

struct sheet {
    FILE *file;
    const struct sfx_task_graph *graph;
    struct sfx_names codelets;
};

int sfx_graph_count(const struct sfx_task_graph *graph, enum sfx_event_kind kind)
{
    int count = 0;
    for (int i = 0; i < graph->node_count; i++)
        count += graph->nodes[i].kind == kind;
    return count;
}

static const char *colour_of(const struct sheet *sheet, const char *codelet)
{
    return palette[sfx_names_find(&sheet->codelets, codelet) % SFX_COUNT(palette)];
}

static void write_html_text(FILE *file, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"", *text))
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text, file);
    }
}

static void write_legend_entry(const struct sheet *sheet, const char *codelet)
{
    int tasks = 0;
    for (int i = 0; i < sheet->graph->node_count; i++)
        tasks += strcmp(sheet->graph->nodes[i].name, codelet) == 0;
    fprintf(sheet->file, "<td bgcolor=\"%s\">%s &#215; %d</td>", colour_of(sheet, codelet), codelet,
            tasks);
}

/* The legend is the graph's label, so that every node is part of the step. */
static void write_legend(const struct sheet *sheet, const char *title)
{
    const int columns = 4;
    FILE *file = sheet->file;
    fprintf(file, "  label=<<table border=\"0\" cellpadding=\"4\">\n    <tr><td colspan=\"%d\"><b>",
            columns);
    write_html_text(file, title);
    fputs("</b></td>", file);
    for (int i = 0; i < sheet->codelets.count; i++) {
        fputs(i % columns == 0 ? "</tr>\n    <tr>" : "", file);
        write_legend_entry(sheet, sheet->codelets.items[i]);
    }
    int messages = sfx_graph_count(sheet->graph, SFX_EVENT_SEND);
    if (messages > 0)
        fprintf(file,
                "</tr>\n    <tr><td colspan=\"%d\"><font color=\"" MESSAGE_COLOUR
                "\">dashed: message &#215; %d</font></td>",
                columns, messages);
    fputs("</tr>\n  </table>>;\n", file);
}

static void write_node(const struct sheet *sheet, int index)
{
    const struct sfx_event *node = &sheet->graph->nodes[index];
    fprintf(sheet->file, "    n%d [label=\"%s\", ", index, node->name);
    if (node->kind == SFX_EVENT_TASK)
        fprintf(sheet->file, "fillcolor=\"%s\"];\n", colour_of(sheet, node->name));
    else if (node->kind == SFX_EVENT_DRIVER)
        fputs("shape=ellipse, fillcolor=white];\n", sheet->file);
    else
        fputs("shape=point, width=0.07, height=0.07, color=\"" MESSAGE_COLOUR "\"];\n",
              sheet->file);
}

static void write_nodes(const struct sheet *sheet)
{
    const struct sfx_task_graph *graph = sheet->graph;
    for (int i = 0; i < graph->node_count;) {
        int rank = graph->nodes[i].rank;
        if (sfx_rank_count() > 1)
            fprintf(sheet->file,
                    "  subgraph cluster_rank_%d {\n    label=\"rank %d\"; style=filled; "
                    "color=\"#f2f2f2\";\n",
                    rank, rank);
        for (; i < graph->node_count && graph->nodes[i].rank == rank; i++)
            write_node(sheet, i);
        if (sfx_rank_count() > 1)
            fputs("  }\n", sheet->file);
    }
}

static void write_edges(const struct sheet *sheet)
{
    const struct sfx_task_graph *graph = sheet->graph;
    for (int i = 0; i < graph->edge_count; i++)
        fprintf(sheet->file, "  n%d -> n%d;\n", graph->edges[i].before, graph->edges[i].after);
    int *partners = sfx_events_pair(graph->nodes, graph->node_count);
    for (int i = 0; i < graph->node_count; i++) {
        if (graph->nodes[i].kind == SFX_EVENT_SEND && partners[i] >= 0)
            fprintf(sheet->file,
                    "  n%d -> n%d [style=dashed, color=\"" MESSAGE_COLOUR "\", tooltip=\"%s\"];\n",
                    i, partners[i], sfx_bytes_text((double)graph->nodes[i].bytes).text);
    }
    free(partners);
}

char *sfx_graph_dot(const struct sfx_task_graph *graph, const char *title)
{
    char *text = NULL;
    size_t length;
    struct sheet sheet = {open_memstream(&text, &length), graph};
    if (!sheet.file)
        sfx_fatal("out of memory");
    for (const struct sfx_event *node = graph->nodes; node < graph->nodes + graph->node_count;
         node++) {
        if (node->kind == SFX_EVENT_TASK)
            sfx_names_add(&sheet.codelets, node->name, (int)strlen(node->name));
    }
    fputs("digraph step {\n"
          "  graph [fontname=Helvetica, fontsize=11, labelloc=t, nodesep=0.15, ranksep=0.3, "
          "newrank=true];\n"
          "  node [fontname=Helvetica, fontsize=10, shape=box, style=\"filled,rounded\", "
          "height=0.25, color=\"#555555\"];\n"
          "  edge [color=\"#777777\", arrowsize=0.5];\n",
          sheet.file);
    write_legend(&sheet, title);
    write_nodes(&sheet);
    write_edges(&sheet);
    fputs("}\n", sheet.file);
    if (fclose(sheet.file) != 0)
        sfx_fatal("out of memory");
    sfx_names_free(&sheet.codelets);
    return text;
}
