// Text in nested groups. A group goes on one line if it fits; otherwise each of its own breaks starts a line.
#pragma once
#include <glib.h>
#include <stdint.h>

typedef struct Layout Layout;

Layout *layout_new(void);

// Frees the layout and returns its text. With a `width` of 0 everything fits.
char *layout_finish(Layout *layout, uint32_t width);

void layout_open(Layout *layout, uint32_t indent); // its lines start `indent` further in than the enclosing group's
void layout_align(Layout *layout);                 // its lines start at the column where it does
void layout_close(Layout *layout);

void layout_text(Layout *layout, const char *text);
void layout_mark(Layout *layout, const char *text);    // text that takes no room
void layout_break(Layout *layout, const char *flat);   // a new line, or `flat`
void layout_fill(Layout *layout);                      // a space, or a new line if the next group would not fit
void layout_if_flat(Layout *layout, const char *flat); // nothing, or `flat`
void layout_never_fits(Layout *layout);                // keeps all the open groups from fitting on one line
