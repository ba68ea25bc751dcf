// Pictures of one evaluation, step by step. It goes on to the normal form, from left to right, as printing would.
#pragma once
#include "frontends/options.h"

// Receives each picture, with the number of steps that had been made when it was drawn.
typedef bool PictureTaker(const Options *options, uint64_t steps, const char *dot, GError **error);

// Draws the options' expression, or their program, when each of `stops` (of uint64_t, ascending) is reached, and at the
// end if that comes first. The machine stops only before a call, so one picture may stand for several stops.
// Each picture has a run of its own, from the start, because stopping a sharing strategy changes what it does next.
bool steps_draw(const Options *options, const GArray *stops, size_t most, PictureTaker *take, GError **error);
