#include "frontends/cli/compare/plot.h"

#include <math.h>
#include <stdbool.h>

enum {
    LEFT = 80,
    RIGHT = 580,
    TOP = 50,
    BOTTOM = 390,
    WIDTH = 860,
    HEIGHT = 450,
    LEGEND_LEFT = 600,
    LEGEND_LINE = 20,
    MOST_DECADE_LINES = 10,
    LABEL_ROOM = 40, // between labels of the horizontal axis
    // The horizontal axis is logarithmic once the largest x is this many times the smallest.
    WIDE_RATIO = 16,
};

// Okabe and Ito's palette, which readers with any kind of colour vision can tell apart.
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};
static const char *const dashes[] = {"none", "7 4", "2 3"};

typedef struct {
    double low, high;
    bool logarithmic;
    double start, end; // in pixels
} Axis;

typedef struct {
    GString *svg;
    Axis x, y;
} Canvas;

static double place(const Axis *axis, double value)
{
    double part = axis->low == axis->high ? 0.5
                  : axis->logarithmic     ? log(value / axis->low) / log(axis->high / axis->low)
                                          : (value - axis->low) / (axis->high - axis->low);
    return axis->start + part * (axis->end - axis->start);
}

G_GNUC_PRINTF(2, 3) static void draw(Canvas *canvas, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(canvas->svg, markup);
}

static void draw_text(Canvas *canvas, double x, double y, const char *anchor, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    draw(canvas, "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y, anchor, valid);
}

static void draw_grid_line(Canvas *canvas, double x1, double y1, double x2, double y2)
{
    draw(canvas, "<line x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f' stroke='#ddd'/>\n", x1, y1, x2, y2);
}

static int by_x(const void *left, const void *right)
{
    double difference = ((const Point *)left)->x - ((const Point *)right)->x;
    return (difference > 0) - (difference < 0);
}

static GArray *all_points(const Plot *plot)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
    for (unsigned i = 0; i < plot->curves->len; i++) {
        const GArray *some = g_array_index(plot->curves, Curve, i).points;
        g_array_append_vals(points, some->data, some->len);
    }
    g_array_sort(points, by_x);
    return points;
}

static void fit_axes(Canvas *canvas, const Point *points, unsigned count)
{
    double least = points[0].y;
    double most = least;
    for (unsigned i = 0; i < count; i++) {
        least = MIN(least, points[i].y);
        most = MAX(most, points[i].y);
    }
    double first = points[0].x;
    double last = points[count - 1].x;
    canvas->x = (Axis){first, last, first > 0 && last >= first * WIDE_RATIO, LEFT, RIGHT};
    canvas->y = (Axis){pow(10, floor(log10(least))), pow(10, floor(log10(most)) + 1), true, BOTTOM, TOP};
}

// Draws a number in a short form, such as 0.01, 250, 10k or 1M.
static void draw_number(Canvas *canvas, double x, double y, const char *anchor, double number)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T"};
    size_t thousands = 0;
    for (; number >= 1000 && thousands + 1 < G_N_ELEMENTS(suffixes); thousands++)
        number /= 1000;
    g_autofree char *label = g_strdup_printf("%.4g%s", number, suffixes[thousands]);
    draw_text(canvas, x, y, anchor, label);
}

static void draw_axes(Canvas *canvas, const Point *points, unsigned count)
{
    long lowest = lround(log10(canvas->y.low));
    long highest = lround(log10(canvas->y.high));
    for (long power = lowest; power <= highest; power += 1 + (highest - lowest) / MOST_DECADE_LINES) {
        double value = pow(10, (double)power);
        double y = place(&canvas->y, value);
        draw_grid_line(canvas, LEFT, y, RIGHT, y);
        draw_number(canvas, LEFT - 8, y + 4, "end", value);
    }
    double free_from = 0;
    for (unsigned i = 0; i < count; i++) {
        double x = place(&canvas->x, points[i].x);
        if (x < free_from)
            continue;
        free_from = x + LABEL_ROOM;
        draw_grid_line(canvas, x, TOP, x, BOTTOM);
        draw_number(canvas, x, BOTTOM + 20, "middle", points[i].x);
    }
}

static void draw_curve(Canvas *canvas, const Curve *curve, unsigned number)
{
    const char *colour = colours[number % G_N_ELEMENTS(colours)];
    int legend_y = TOP + LEGEND_LINE * (int)number;
    g_autoptr(GString) path = g_string_new(NULL);
    g_string_printf(path, "M%d %dh28", LEGEND_LEFT, legend_y);
    for (unsigned i = 0; i < curve->points->len; i++) {
        Point point = g_array_index(curve->points, Point, i);
        double x = place(&canvas->x, point.x);
        double y = place(&canvas->y, point.y);
        g_string_append_printf(path, "%c%.1f %.1f", i == 0 ? 'M' : 'L', x, y);
        draw(canvas, "<circle cx='%.1f' cy='%.1f' r='3.5' fill='%s'><title>%g, %.10g</title></circle>\n", x, y, colour,
             point.x, point.y);
    }
    draw(canvas, "<path d='%s' fill='none' stroke='%s' stroke-width='2' stroke-dasharray='%s'/>\n", path->str, colour,
         dashes[number % G_N_ELEMENTS(dashes)]);
    draw_text(canvas, LEGEND_LEFT + 36, legend_y + 4, "start", curve->label);
}

char *plot_to_svg(const Plot *plot)
{
    Canvas canvas = {.svg = g_string_new(NULL)};
    int height = MAX(HEIGHT, TOP + LEGEND_LINE * (int)plot->curves->len);
    draw(&canvas,
         "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' font-family='sans-serif' "
         "font-size='13'>\n<rect width='%d' height='%d' fill='white'/>\n",
         WIDTH, height, WIDTH, height, WIDTH, height);
    draw_text(&canvas, LEFT, TOP - 25, "start", plot->title);
    draw_text(&canvas, (LEFT + RIGHT) / 2.0, BOTTOM + 45, "middle", plot->x_label);
    draw(&canvas, "<text transform='translate(20 %d) rotate(-90)' text-anchor='middle'>%s</text>\n", (TOP + BOTTOM) / 2,
         plot->y_label);

    g_autoptr(GArray) points = all_points(plot);
    if (points->len > 0) {
        fit_axes(&canvas, (const Point *)points->data, points->len);
        draw_axes(&canvas, (const Point *)points->data, points->len);
    }
    for (unsigned i = 0; i < plot->curves->len; i++)
        draw_curve(&canvas, &g_array_index(plot->curves, Curve, i), i);
    return g_string_free(g_string_append(canvas.svg, "</svg>\n"), FALSE);
}
