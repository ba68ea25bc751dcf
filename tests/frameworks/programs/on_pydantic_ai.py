from pydantic import BaseModel
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from scenarios import ITEMS, is_right, overlaps, stays_in_order


class City(BaseModel):
    name: str


model = OpenAIChatModel("gpt-4o-mini")
agent = Agent(model, output_type=City)


@overlaps(1)
def run_sync():
    return [agent.run_sync(f"{n}").output.name for n in ITEMS], agent.name


@is_right()
def connections_that_other_loops_have_opened():
    return [agent.run_sync(agent.run_sync(f"{n}").output.name).output.name for n in range(8)]


@stays_in_order("tool")
def tool_of_the_users():
    seen = []

    def note(text: str) -> int:
        seen.append(text)
        return len(seen)

    own = Agent(model, tools=[note])
    return [own.run_sync(f"{n}").output for n in ITEMS], seen
