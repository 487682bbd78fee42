/* The scripts, styles and markup under src/, which the build turns into strings. */
#ifndef SFX_PAGE_ASSETS_H
#define SFX_PAGE_ASSETS_H

extern const char sfx_asset_style_css[];
extern const char sfx_asset_viewer_js[], sfx_asset_animation_js[];
extern const char sfx_asset_live_html[], sfx_asset_live_js[];

#endif
