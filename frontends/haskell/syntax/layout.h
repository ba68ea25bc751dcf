// The layout rule: tokens as the parser sees them, with indentation turned into the ends of items and blocks.
// The parser opens and closes the blocks, so an implicit block also ends at any token that cannot continue it.
#pragma once
#include "frontends/haskell/syntax/lexer.h"

typedef struct {
    HsLexer lexer;
    HsToken token;        // the next token that is written in the source
    bool item_started;    // `token` starts an item, and the parser has been told
    uint32_t indentation; // of the innermost block; 0 if that has braces, or there is none
} HsLayout;

HsLayout hs_layout_new(HsLexer lexer);

static inline HsTokenKind hs_layout_peek(const HsLayout *layout)
{
    const HsToken *token = &layout->token;
    if (token->kind == HS_END || layout->lexer.context->error)
        return HS_END;
    if (!token->starts_line || layout->item_started || token->indentation > layout->indentation)
        return token->kind;
    return token->indentation == layout->indentation ? HS_NEW_ITEM : HS_BLOCK_END;
}

// Consumes the token that `hs_layout_peek` gives.
void hs_layout_advance(HsLayout *layout);

typedef struct {
    uint32_t outer; // the indentation to return to
    bool has_braces;
    bool is_empty; // the next token is not indented far enough to be in it
} HsLayoutBlock;

// Opens a block at the next token, and passes that if it is a brace. With `may_align`, as for `do`, the block need not
// be indented further than the one around it.
HsLayoutBlock hs_layout_open(HsLayout *layout, bool may_align);

// Opens a block of guards, in which a line may start at the first guard's column without being a new item.
HsLayoutBlock hs_layout_open_guards(HsLayout *layout);

void hs_layout_close(HsLayout *layout, HsLayoutBlock block);
