/* The shapes of the font. A path is a string of commands with whole numbers, y pointing up:
 *   M x y                    move
 *   L x y                    line
 *   C x1 y1 x2 y2 x y        cubic Bezier curve
 *   O x y rx ry from to      arc of an ellipse, in degrees, with a move to its start */
#ifndef SFX_PICTURE_GLYPHS_H
#define SFX_PICTURE_GLYPHS_H

/* Small letters are 20 high and descend to -8. */
enum {
    SFX_GLYPH_HEIGHT = 28
};

struct sfx_glyph {
    int width;
    const char *path;
};

const struct sfx_glyph *sfx_glyph(unsigned char character);

#endif
