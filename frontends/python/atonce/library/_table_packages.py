"""What some packages from PyPI do. `_entries` explains the words."""

_QUIETLY = "reads shares grows outputs via=arrays.quietly bound"
_DRAWS = "changes reads grows shares outputs via=arrays.quietly bound"
_REDUCTIONS = "all any argmax argmin argsort clip cumsum dot max mean min nonzero prod ravel reshape round std sum var"

TABLE: dict[str, dict[str, str]] = {
    "click.termui": {"reads": "style unstyle", "use=output.echo": "secho", "use=wrappers.ProgressBar": "progressbar"},
    "click.utils": {"use=output.echo": "echo"},
    "datasets.arrow_dataset:Column": {
        "use=rows.read_dataset bound": "__getitem__ __len__",
        "use=rows.column_values twin=rows.of_column": "__iter__",
    },
    "datasets.arrow_dataset:Dataset": {
        "use=rows.read_dataset bound": "__getitem__ __len__ column_names num_rows shape",
        "use=rows.examples twin=rows.of_examples": "__iter__",
        "use=rows.mapped resumes": "map",
    },
    "datasets.dataset_dict": {"type dict": "DatasetDict"},
    "dspy.dsp.utils.settings:Settings": {"stops": "configure"},
    "httpx._models:Response": {"use=text.text_of_reply": "text"},
    "httpx2._models:Response": {"use=text.text_of_reply": "text"},
    "jinja2.environment": {"type value": "Environment Template", "reads via=formats.template bound": "Template"},
    "jinja2.environment:Environment": {
        "reads via=formats.template_in bound": "from_string",
        "use=formats.load_template": "get_template",
    },
    "jinja2.environment:Template": {"reads via=formats.render": "render"},
    "langchain_core.output_parsers.base:BaseOutputParser": {"use=langchain.parse": "invoke"},
    "langchain_core.prompts.base:BasePromptTemplate": {"use=langchain.fill_prompt": "invoke"},
    "loguru._logger:Logger": {
        "use=loggers.log_with_loguru": "critical debug error exception info log success trace warning"
    },
    "numpy": {
        "type array family": "generic",
        "type array": "ndarray",
        "reads": "bool_ float32 float64 int32 int64",
        _QUIETLY: f"""{_REDUCTIONS} abs add arange argpartition array array_split asarray average ceil concatenate
            count_nonzero diag divide exp expand_dims flip floor full hstack inner isnan linspace log log2 matmul
            maximum median minimum multiply ones outer percentile power quantile sort sqrt square squeeze stack subtract
            transpose unique vstack where zeros zeros_like""",
    },
    "numpy:ndarray": {
        _QUIETLY: f"{_REDUCTIONS} astype copy flatten squeeze transpose",
        "reads shares": "item tolist",
        "use=arrays.change_array bound": "__iadd__ __imul__ __isub__ __itruediv__",
    },
    "numpy:generic": {_QUIETLY: "astype item round tolist"},
    "numpy.linalg": {_QUIETLY: "norm"},
    "numpy.random": {"type state": "Generator RandomState", "reads via=records.seeded_by bound": "default_rng"},
    "numpy.random:Generator": {_DRAWS: "choice integers normal permutation random uniform"},
    "numpy.random:RandomState": {_DRAWS: "choice normal permutation rand randint random uniform"},
    "pandas": {
        "type twin=pandas.Table": "DataFrame Series",
        "type twin=pandas.Table family": "Index",
        "reads": "isna notna",
    },
    "pandas.core.arrays.arrow.array:ArrowExtensionArray": {"twin=pandas.of_arrow_array": "__iter__"},
    "pandas.core.arrays.base:ExtensionArray": {"twin=pandas.of_array": "__iter__"},
    "pandas.core.indexes.range:RangeIndex": {"passes": "__iter__"},
    "pandas:DataFrame": {"twin=pandas.of_rows": "iterrows", "use=pandas.resume_apply bound resumes": "apply"},
    "pandas:Series": {"use=pandas.resume_apply bound resumes": "apply map"},
    "polars.dataframe.frame:DataFrame": {
        "use=rows.read_polars bound": """__contains__ __getitem__ __len__ columns get_column head height item row rows
            shape slice tail to_dicts width""",
        "use=rows.polars_rows twin=rows.of_polars_rows": "iter_rows",
    },
    "polars.series.series:Series": {
        "use=rows.read_polars bound": "__getitem__ __len__ head item len name slice tail to_list",
        "use=rows.polars_items twin=rows.of_polars_items": "__iter__",
    },
    "pydantic.main:BaseModel": {
        "reads shares via=records.on_plain_model bound": "model_json_schema model_validate model_validate_json",
        "reads shares": "model_copy",
        "reads": "model_dump model_dump_json",
        "use=records.get_hidden": "__getattr__",
        "primitive=set_plainly": "__setattr__",
    },
    "pydantic.type_adapter": {"type value": "TypeAdapter"},
    "pydantic.type_adapter:TypeAdapter": {
        "reads shares via=records.on_plain_adapter bound": "dump_json dump_python validate_json validate_python"
    },
    "rich": {"output": "print print_json"},
    "rich.console:Console": {"use=output.log_to_console": "log print print_json rule"},
    "rich.progress": {"use=wrappers.tracked passes": "track"},
    "rich.progress:Progress": {"use=wrappers.tracked_by passes": "track", "use=wrappers.nothing": "advance update"},
    "sqlalchemy.engine.row": {"type twin=rows.Row": "Row RowMapping"},
    "sqlalchemy.orm.attributes:InstrumentedAttribute": {
        "use=rows.get_mapped": "__get__",
        "use=rows.set_mapped": "__set__",
    },
    "structlog._base": {"type twin=loggers.Structured family": "BoundLoggerBase"},
    "structlog._config": {
        "type twin=loggers.Structured": "BoundLoggerLazyProxy",
        "use=loggers.new_logger": "get_logger",
    },
    "tiktoken.core": {"type value": "Encoding"},
    "tiktoken.core:Encoding": {"reads": "decode encode encode_ordinary"},
    "tqdm.std": {
        "type twin=wrappers.of_progress_bar family": "tqdm",
        "use=wrappers.ProgressBar family": "tqdm",
        "use=wrappers.progress_range": "trange",
    },
    "tqdm.std:tqdm": {"output": "write"},
    "tqdm.auto": {"use=wrappers.progress_range": "trange"},
    "yaml": {"use=formats.load_yaml": "safe_load", "use=formats.dump_yaml bound": "dump safe_dump"},
}

BY_NAME = {
    "_pytest.assertion.rewrite.": "varies",
    "_pytest._io.saferepr.": "varies",
    "anthropic._streaming.": "primitive=unknown_code",
    "openai._streaming.": "primitive=unknown_code",
    "dspy.utils.usage_tracker.track_usage.": "stops",
    "loguru._logger.Logger.catch.<locals>.Catcher.__call__.<locals>.": "use=wrappers.call_retried bound resumes passes",
    "structlog.contextvars.": "stops",
    "click._termui_impl.ProgressBar.generator.": "passes",
    "tqdm.std.tqdm.pandas.<locals>.inner_generator.<locals>.inner.": "use=pandas.resume_with_progress resumes",
    "tqdm.std.tqdm.__iter__.": "passes",
    "tqdm.notebook.tqdm_notebook.__iter__.": "passes",
    "tenacity.BaseRetrying.wraps.": "use=wrappers.call_retried bound resumes passes",
    "tenacity.asyncio.AsyncRetrying.wraps.": "use=wrappers.await_retried bound passes",
    "tenacity.": "passes",
    "backoff._sync.retry_exception.": "use=wrappers.call_retried bound resumes passes",
    "backoff._async.retry_exception.": "use=wrappers.await_retried bound passes",
}

# Packages that no trial enters. Their work is done in C, so parsing their source would gain nothing.
UNREAD = tuple(
    f"{name}."
    for name in """_pytest datasets jinja2 matplotlib numpy pandas polars pyarrow rich scipy sklearn sqlalchemy
        tensorflow torch tqdm""".split()  # noqa: SIM905
)

# Pydantic models for messages, prompts and replies. Their constructors and validators only compute.
MESSAGE_MODELS = (
    "anthropic.types.",
    "google.genai.types.",
    "langchain_core.documents.",
    "langchain_core.messages.",
    "langchain_core.outputs.",
    "langchain_core.prompt_values.",
    "langchain_core.prompts.",
    "litellm.types.utils.",
    "llama_index.core.base.llms.types.",
    "ollama._types.",
    "openai.types.",
)
