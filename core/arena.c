#include "core/arena.h"

#include <string.h>

enum { BLOCK_BYTES = 64 << 10, ALIGNMENT = 8 };

struct Arena {
    GPtrArray *blocks;
    char *next;
    size_t left;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

static void *new_block(Arena *arena, size_t bytes)
{
    void *block = g_malloc0(bytes);
    g_ptr_array_add(arena->blocks, block);
    return block;
}

void *arena_allocate(Arena *arena, size_t bytes)
{
    bytes = (MAX(bytes, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > BLOCK_BYTES / 4)
        return new_block(arena, bytes);
    if (bytes > arena->left) {
        arena->next = new_block(arena, BLOCK_BYTES);
        arena->left = BLOCK_BYTES;
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t bytes)
{
    void *copy = arena_allocate(arena, bytes);
    return bytes ? memcpy(copy, data, bytes) : copy;
}

char *arena_string(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_string(arena, text);
}
