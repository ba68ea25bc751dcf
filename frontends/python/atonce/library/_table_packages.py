"""What some packages from PyPI do. `_entries` explains the words."""

_QUIETLY = "reads shares grows outputs via=arrays.quietly bound"
_DRAWS = "changes reads grows shares outputs via=arrays.quietly bound"
_REDUCTIONS = "all any argmax argmin argsort clip cumsum dot max mean min nonzero prod ravel reshape round std sum var"

TABLE: dict[str, dict[str, str]] = {
    "click.termui": {"reads": "style unstyle", "use=output.echo": "secho", "use=wrappers.ProgressBar": "progressbar"},
    "click.utils": {"use=output.echo": "echo"},
    "jinja2.environment": {"type value": "Environment Template", "reads via=formats.template bound": "Template"},
    "jinja2.environment:Environment": {
        "reads via=formats.template_in bound": "from_string",
        "use=formats.load_template": "get_template",
    },
    "jinja2.environment:Template": {"reads via=formats.render": "render"},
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
    "pandas.core.arrays.base:ExtensionArray": {"twin=pandas.of_array": "__iter__"},
    "pandas.core.indexes.range:RangeIndex": {"passes": "__iter__"},
    "pandas:DataFrame": {"twin=pandas.of_rows": "iterrows", "use=pandas.resume_apply bound resumes": "apply"},
    "pandas:Series": {"use=pandas.resume_apply bound resumes": "apply map"},
    "pydantic.main:BaseModel": {
        "reads shares via=records.on_plain_model bound": "model_json_schema model_validate model_validate_json",
        "reads shares": "model_copy",
        "reads": "model_dump model_dump_json",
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
