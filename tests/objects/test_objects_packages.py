"""Arrays, data frames, schemas and clients."""

import pytest

from atonce._objects import CHANGED, LIBRARY, State, digest


def test_arrays_count_by_type_shape_and_contents():
    numpy = pytest.importorskip("numpy")
    numbers = numpy.arange(6000).reshape(2, -1)
    middle = numbers.copy()
    middle[1, 0] = 0
    arrays = [numbers, middle, numbers.T, numbers.view(float), numbers.astype(object), numbers[:0], numbers[0, 0]]
    arrays += [
        numpy.float64(0),
        0.0,
        numpy.ma.array(numbers, mask=numbers > 1),
        numpy.ma.array(numbers, mask=numbers > 2),
    ]
    assert len(set(map(digest, arrays))) == len(arrays)
    assert digest(numbers) == digest(numpy.asfortranarray(numbers))


def test_a_write_through_a_view_changes_the_array():
    numpy = pytest.importorskip("numpy")
    numbers = numpy.zeros((4, 4))
    whole, first, last = State(numbers), State(numbers[:, 0]), State(numbers[:, 3])
    numbers[2][3] = 1
    assert (whole.change(), first.change(), last.change()) == (CHANGED, 0, CHANGED)
    assert whole.digest() == digest(numpy.zeros((4, 4)))


def table(pandas):
    columns = {
        "count": [1, 2],
        "text": ["a", "b"],
        "tags": [["x"], ["y"]],
        "day": pandas.to_datetime(["2020-01-01", "2020-01-02"], utc=True),
        "class": pandas.Categorical(["a", "b"]),
        "maybe": pandas.array([1, None]),
    }
    return pandas.DataFrame(columns)


@pytest.mark.parametrize("column", ["count", "text", "day", "class", "maybe"])
def test_a_write_to_any_column_changes_a_frame(column):
    frame = table(pytest.importorskip("pandas"))
    state = State(frame)
    frame.to_string(), frame["count"].sum()
    assert state.change() == 0
    frame.loc[1, column] = frame.loc[0, column]
    assert state.change() == CHANGED
    assert state.digest() != digest(frame)


def test_frames_and_rows_count_by_labels_and_cells():
    pandas = pytest.importorskip("pandas")
    frame = table(pandas)
    values = [frame, frame.rename(columns=str.upper), frame.set_index("text"), frame.set_index(["text", "count"])]
    values += [frame[::-1], frame.iloc[0], frame.iloc[1], frame.iloc[0].rename(5), *frame.itertuples(), frame["text"]]
    assert len(set(map(digest, values))) == len(values)
    assert (digest(frame), digest(frame.iloc[0])) == (digest(table(pandas)), digest(table(pandas).iloc[0]))
    state = State(frame)
    frame["tags"][0].append("z")
    assert state.change() == CHANGED


def test_every_edit_of_a_schema_changes_its_digest():
    pydantic = pytest.importorskip("pydantic")

    def schema(kind=str, inner=int, doc="", config=None, check=str.strip, **field):
        class Inner(pydantic.BaseModel):
            number: inner

        class Out(pydantic.BaseModel):
            __doc__ = doc
            model_config = config or {}
            value: kind = pydantic.Field(**field)
            parts: list[Inner] = []

            @pydantic.field_validator("value")
            @classmethod
            def tidy(cls, value):
                return check(value)

        return Out

    edits = [{}, {"kind": str | int}, {"inner": str}, {"doc": "a"}, {"config": {"extra": "forbid"}}, {"alias": "a"}]
    edits += [{"check": str.lower}, {"description": "a"}, {"max_length": 1}, {"max_length": 2}, {"examples": ["a"]}]
    edits += [{"json_schema_extra": {"enum": [name]}} for name in "ab"]
    assert len({digest(schema(**edit)) for edit in edits}) == len(edits)
    used = schema()
    state = State(used)
    used.model_json_schema(), used(value="a").model_copy(), setattr(used(value="a"), "value", "b")
    assert (state.change(), digest(used)) == (0, digest(schema()))


def test_a_client_counts_by_its_settings_and_not_by_its_key_or_its_use(provider):
    openai = pytest.importorskip("openai")
    client = openai.OpenAI()
    state, fresh = State(client), digest(client)
    client.chat.completions.create(model="small", messages=[{"role": "user", "content": "hello"}])
    assert (state.change(), digest(client)) == (0, fresh)
    assert digest(openai.OpenAI(api_key="another")) == fresh != digest(openai.OpenAI(default_headers={"mode": "b"}))
    client.base_url = f"{provider.url}/other"
    assert state.change() == LIBRARY
    assert digest(client) != fresh
