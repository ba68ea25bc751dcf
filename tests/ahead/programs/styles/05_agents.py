# rounds: 3, 3
# An agent loop with tools, for several tasks. Each task's steps are a chain.
from sdk import complete


class Agent:
    def __init__(self, task):
        self.task, self.transcript = task, [f"Task: {task}"]

    def tool_search(self, text):
        return f"found {len(text)}"

    def tool_count(self, text):
        return str(len(text.split()))

    def solve(self):
        for step in range(4):
            choices = ["search", "count"] if step == 0 else ["search", "count", "finish"]
            action = complete("\n".join(self.transcript), choices)
            if action == "finish":
                return step
            tool = getattr(self, f"tool_{action}", None)
            self.transcript.append(f"{action}: {tool(self.task) if tool else 'no such tool'}")
        return None


agents = [Agent(task) for task in ("find the mill", "count the locks", "date the fair")]
steps = {agent.task: agent.solve() for agent in agents}
print(steps, [agent.transcript for agent in agents])
