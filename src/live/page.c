#include "src/page/page.h"
#include "src/live/routes.h"
#include "src/page/assets.h"

static void add_scenes(struct sfx_page *page, const struct sfx_subject *subject)
{
    fputs("<template id=scenes>\n", page->stream);
    for (const struct sfx_scene *scene = subject->scenes;
         scene < subject->scenes + subject->scene_count; scene++) {
        char tag[128];
        snprintf(tag, sizeof tag, "option data-depth=%.17g data-vertical=%d%s%s", scene->depth,
                 scene->view.cut.vertical, scene->movable ? " data-movable" : "",
                 sfx_scene_has_flow(scene) ? " data-flow" : "");
        sfx_page_element(page, tag, scene->view.title);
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
