#include "src/page/page.h"
#include "src/live/routes.h"
#include "src/page/assets.h"

static void add_scene(struct sfx_page *page, const struct sfx_scene *scene)
{
    char tag[128];
    snprintf(tag, sizeof tag, "option data-depth=%.17g data-vertical=%d%s%s", scene->depth,
             scene->view.cut.vertical, scene->movable ? " data-movable" : "",
             sfx_scene_has_flow(scene) ? " data-flow" : "");
    sfx_page_element(page, tag, scene->view.title);
}

static void begin_group(struct sfx_page *page, const struct sfx_scene *scene)
{
    fprintf(page->stream, "<optgroup label='from %s'>\n",
            scene->view.cut.vertical ? "the side" : "above");
}

static void add_scenes(struct sfx_page *page, const struct sfx_subject *subject)
{
    const struct sfx_scene *first = subject->scenes, *last = first + subject->scene_count - 1;
    fputs("<template id=scenes>\n", page->stream);
    if (first->view.cut.vertical != last->view.cut.vertical)
        begin_group(page, first);
    for (const struct sfx_scene *scene = first; scene <= last; scene++) {
        add_scene(page, scene);
        if (scene < last && scene[1].view.cut.vertical != scene->view.cut.vertical) {
            fputs("</optgroup>\n", page->stream);
            begin_group(page, scene + 1);
        }
    }
    fputs("</template>\n", page->stream);
}

char *sfx_live_page(const struct sfx_subject *subject)
{
    struct sfx_page page;
    sfx_page_begin(&page, subject->name);
    sfx_page_element(&page, subject->solver->type->draw ? "p id=about data-drawable" : "p id=about",
                     subject->solver->description);
    fputs(sfx_asset_live_html, page.stream);
    add_scenes(&page, subject);
    sfx_page_viewer_script(&page, sfx_asset_live_js);
    return sfx_page_finish(&page);
}
