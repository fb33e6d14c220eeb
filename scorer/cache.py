"""A cache that forgets what was used longest ago."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class BoundedCache(Generic[Key, Value]):
    """Its values weigh `most` at most, though the newest always stays. Threads may share it."""

    def __init__(self, most: int, weigh: Callable[[Value], int] = lambda _: 1) -> None:
        self._most, self._weigh = most, weigh
        self._held: OrderedDict[Key, tuple[Value, int]] = OrderedDict()
        self._weight = 0
        self._lock = threading.RLock()

    def get(self, key: Key) -> Value | None:
        with self._lock:
            if key not in self._held:
                return None
            self._held.move_to_end(key)
            return self._held[key][0]

    def put(self, key: Key, value: Value) -> None:
        with self._lock:
            self.pop(key)
            weight = self._weigh(value)
            self._held[key] = value, weight
            self._weight += weight
            while self._weight > self._most and len(self._held) > 1:
                self.pop(next(iter(self._held)))

    def pop(self, key: Key) -> Value | None:
        with self._lock:
            value, weight = self._held.pop(key, (None, 0))
            self._weight -= weight
            return value

    def clear(self) -> None:
        with self._lock:
            self._held.clear()
            self._weight = 0
