// A line chart as SVG. The vertical axis is logarithmic, and so is the horizontal one if its values are far apart.
#pragma once
#include <glib.h>

#include "frontends/cli/compare/growth.h"

typedef struct {
    char *label;
    GArray *points; // of Point, in order of x; y is above 0
} Curve;

typedef struct {
    const char *title, *x_label, *y_label;
    GArray *curves; // of Curve
} Plot;

// The caller frees the document.
char *plot_to_svg(const Plot *plot);
