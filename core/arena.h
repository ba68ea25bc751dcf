// Memory that is freed all at once: syntax trees and rules, which the collector then never has to scan.
#pragma once
#include <glib.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

void *arena_allocate(Arena *arena, size_t bytes); // zeroed
void *arena_copy(Arena *arena, const void *data, size_t bytes);
char *arena_string(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))
