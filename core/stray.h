// Old Haskell files have Latin-1 in their comments, which GHC passes over. In the source of a .hs or .lhs file, each
// byte that is not UTF-8 becomes this noncharacter, and the lexer refuses it outside comments.
#pragma once

enum { SOURCE_STRAY_BYTE = 0xFDD0 };
