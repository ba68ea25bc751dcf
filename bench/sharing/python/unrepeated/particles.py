"""Methods and operators of objects that change."""


class Vector:
    """A point of the plane."""

    def __init__(self, x: float, y: float) -> None:
        self.x, self.y = x, y

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y)

    def scaled(self, factor: float) -> "Vector":
        """A new vector."""
        return Vector(self.x * factor, self.y * factor)


class Particle:
    """It hangs on a spring."""

    def __init__(self, start: float) -> None:
        self.place, self.speed = Vector(start, 0), Vector(0, 1)

    def move(self) -> None:
        """By one step of time."""
        self.speed = self.speed + self.place.scaled(-0.01)
        self.place = self.place + self.speed.scaled(0.01)


particles = [Particle(start) for start in range(100)]
for _ in range(12_000):
    for particle in particles:
        particle.move()
print(particles[-1].place.x)
