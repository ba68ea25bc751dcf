#include "frontends/haskell/syntax/layout.h"

HsLayout hs_layout_new(HsContext *context, const Source *source)
{
    HsLayout layout = {.lexer = hs_lexer_new(context, source)};
    layout.token = hs_lexer_next(&layout.lexer);
    return layout;
}

void hs_layout_advance(HsLayout *layout)
{
    layout->item_started = hs_layout_peek(layout) == HS_NEW_ITEM;
    if (!layout->item_started)
        layout->token = hs_lexer_next(&layout->lexer);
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

void hs_layout_close(HsLayout *layout, HsLayoutBlock block)
{
    layout->indentation = block.outer;
}
