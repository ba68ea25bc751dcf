#include "frontends/haskell/syntax/layout.h"

HsLayout hs_layout_new(HsLexer lexer)
{
    HsLayout layout = {.lexer = lexer};
    hs_lexer_next(&layout.lexer, &layout.token);
    return layout;
}

void hs_layout_advance(HsLayout *layout)
{
    layout->item_started = hs_layout_peek(layout) == HS_NEW_ITEM;
    if (!layout->item_started)
        hs_lexer_next(&layout->lexer, &layout->token);
}

HsLayoutBlock hs_layout_open(HsLayout *layout, bool may_align)
{
    HsLayoutBlock block = {.outer = layout->indentation, .has_braces = layout->token.kind == HS_OPEN_BRACE};
    if (block.has_braces) {
        layout->indentation = 0;
        hs_layout_advance(layout);
    } else if (layout->token.indentation + may_align > layout->indentation) {
        layout->indentation = layout->token.indentation;
        layout->item_started = true;
    } else {
        block.is_empty = true;
    }
    return block;
}

HsLayoutBlock hs_layout_open_guards(HsLayout *layout)
{
    HsLayoutBlock block = hs_layout_open(layout, true);
    if (!block.has_braces && !block.is_empty)
        layout->indentation--;
    return block;
}

void hs_layout_close(HsLayout *layout, HsLayoutBlock block)
{
    layout->indentation = block.outer;
}
