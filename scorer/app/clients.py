"""Tells clients apart, and shares a bounded number of places fairly between them."""

import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from scorer.problems import Problem, Refusal

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Client:
    """Whoever is asking. `browser` is a digest of a secret that only that browser holds."""

    browser: str
    address: str
    is_host: bool = False


HOST = Client("host", "host", is_host=True)  # the commands, and the one user of the phone build


def greediest(holders: Mapping[Key, Client], newcomer: Client) -> list[Key]:
    """Lists the keys of the client that should give way to `newcomer`, which may be `newcomer` itself.

    Another gives way only if it holds at least two more. Addresses are compared first, because a client can
    call itself any number of browsers. Among the browsers of a greedy address, a tie goes against the last.
    """
    address = _holding_most([holder.address for holder in holders.values()], newcomer.address)
    browsers = {key: holder.browser for key, holder in holders.items() if holder.address == address}
    browser = _holding_most(
        list(browsers.values()), newcomer.browser if address == newcomer.address else None
    )
    return [key for key in browsers if browsers[key] == browser]


def _holding_most(holders: list[str], newcomer: str | None) -> str | None:
    held = Counter(holders)
    most = max(reversed(held), key=held.__getitem__, default=None)
    return most if most is not None and (newcomer is None or held[most] > held[newcomer] + 1) else newcomer


@dataclass
class _Place(Generic[Value]):
    client: Client
    value: Value
    used: float


class Places(Generic[Value]):
    """Holds at most `most` values in memory, each until it has been idle for `kept_seconds`.

    When all places are taken, a value gives way if `is_spare` says so of it and its idle seconds. Failing
    that, the greediest client loses its idlest value. Failing that, the newcomer is refused with `full`.
    """

    def __init__(
        self, most: int, kept_seconds: float, is_spare: Callable[[Value, float], bool], full: Problem
    ) -> None:
        self._most, self._kept_seconds, self._is_spare, self._full = most, kept_seconds, is_spare, full
        self._places: dict[str, _Place[Value]] = {}
        self._lock = threading.Lock()

    def add(self, client: Client, value: Value) -> str:
        """Gives the value's id, which nobody can guess."""
        with self._lock:
            now = time.monotonic()
            self._places = {
                key: place for key, place in self._places.items() if now - place.used < self._kept_seconds
            }
            if len(self._places) >= self._most:
                del self._places[self._giving_way(client, now)]
            key = secrets.token_hex(16)
            self._places[key] = _Place(client, value, now)
            return key

    def get(self, key: str) -> Value | None:
        with self._lock:
            if place := self._places.get(key):
                place.used = time.monotonic()
            return place.value if place else None

    def remove(self, key: str) -> None:
        with self._lock:
            self._places.pop(key, None)

    def _giving_way(self, newcomer: Client, now: float) -> str:
        holders = {key: place.client for key, place in self._places.items()}
        spare = [key for key, place in self._places.items() if self._is_spare(place.value, now - place.used)]
        greedy = greediest(holders, newcomer)
        keys = [key for key in greedy if key in spare] or spare or greedy
        if not keys:
            raise Refusal(self._full)
        return min(keys, key=lambda key: self._places[key].used)
