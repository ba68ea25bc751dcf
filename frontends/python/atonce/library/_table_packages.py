"""What some packages from PyPI do. `_entries` explains the words."""

_QUIETLY = "reads shares grows via=wrappers.quietly bound"
_REDUCTIONS = "all any argmax argmin argsort clip cumsum dot max mean min nonzero prod ravel reshape round std sum var"

TABLE: dict[str, dict[str, str]] = {
    "numpy": {
        "type array family": "generic",
        "type array": "ndarray",
        "type value family": "dtype",
        "reads": "bool_ float32 float64 int32 int64",
        _QUIETLY: f"""{_REDUCTIONS} abs add arange argpartition array array_split asarray average ceil concatenate
            divide
            exp floor full isnan linspace log log2 matmul maximum median minimum multiply ones outer percentile power
            quantile sort sqrt stack subtract transpose unique vstack where zeros zeros_like""",
    },
    "numpy:ndarray": {_QUIETLY: f"{_REDUCTIONS} astype copy flatten item squeeze tolist transpose"},
    "numpy:generic": {_QUIETLY: "astype item round tolist"},
    "numpy.linalg": {_QUIETLY: "norm"},
    "numpy.random": {"type state": "Generator RandomState", "reads via=records.seeded_by bound": "default_rng"},
    "numpy.random:Generator": {"changes reads grows shares": "choice integers normal permutation random uniform"},
    "numpy.random:RandomState": {"changes reads grows shares": "choice normal permutation rand randint random uniform"},
    "pydantic.main:BaseModel": {
        "reads shares via=records.on_plain_model bound": "model_json_schema model_validate model_validate_json",
        "reads shares": "model_copy",
        "reads": "model_dump model_dump_json",
        "primitive=set_plainly": "__setattr__",
    },
    "tqdm.std": {
        "type twin=wrappers.of_progress_bar family": "tqdm",
        "use=wrappers.ProgressBar family": "tqdm",
        "use=wrappers.progress_range": "trange",
    },
    "tqdm.std:tqdm": {"output": "write"},
    "tqdm.auto": {"use=wrappers.progress_range": "trange"},
}

BY_NAME = {
    "_pytest.assertion.rewrite.": "varies",
    "_pytest._io.saferepr.": "varies",
    "tqdm.std.tqdm.__iter__.": "passes",
    "tqdm.notebook.tqdm_notebook.__iter__.": "passes",
    "tenacity.BaseRetrying.wraps.": "use=wrappers.call_retried bound resumes passes",
    "tenacity.asyncio.AsyncRetrying.wraps.": "use=wrappers.await_retried bound passes",
    "tenacity.": "passes",
    "backoff._sync.retry_exception.": "use=wrappers.call_retried bound resumes passes",
    "backoff._async.retry_exception.": "use=wrappers.await_retried bound passes",
}
