"""Times how long something has gone on."""


class Spell:
    """An unbroken run of frames. It is measured in both ways, since a server may be fast or slow."""

    def __init__(self) -> None:
        self._frames = 0
        self._began = self.seconds = 0.0

    def extend(self, at: float) -> None:
        if not self._frames:
            self._began = at
        self._frames += 1
        self.seconds = at - self._began

    def end(self) -> None:
        self._frames, self.seconds = 0, 0.0

    def lasted(self, seconds: float, frames: int) -> bool:
        return self._frames >= frames and self.seconds >= seconds - 1e-6
