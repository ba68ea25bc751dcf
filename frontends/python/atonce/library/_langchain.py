"""Stand-ins for LangChain's steps that only compute. They leave out the callbacks around each, and follow the rest."""

import sys
from typing import Any

from atonce.library._primitives import is_known, unknown, unknown_code


def fill_prompt(template: Any, input: Any, config: Any = None, **options: Any) -> Any:
    if config is not None:
        return unknown_code(input, config)
    return template._format_prompt_with_error_handling(input) if is_known(input) else unknown(input)


def parse(parser: Any, input: Any, config: Any = None, **options: Any) -> Any:
    if config is not None:
        return unknown_code(input, config)
    if not is_known(input):
        return unknown(input)
    outputs = sys.modules["langchain_core.outputs.chat_generation"]
    if isinstance(input, outputs.BaseMessage):
        return parser.parse_result([outputs.ChatGeneration(message=input)])
    return parser.parse_result([outputs.Generation(text=input)])
