"""Any mix of entries, corrections and undos, against a plain count that shares no code with the ledger."""

import json
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime

from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from scorer.ledger import Game
from scorer.ledger.archive import read_archive, write_archive
from scorer.ledger.settling import fewest_transfers
from scorer.ledger.terms import read_setup
from scorer.problems import Refusal
from tests.ledger.playing import no_winner, won

NOW = datetime(2026, 2, 17, 20, tzinfo=UTC)
NAMES = "ABCDEFGH"
KINDS = ["round"] * 5 + ["dokbak"] * 2
KINDS += ["opening-ppeok", "gwang-sale", "transfer", "buy-in", "join", "leave", "terms"]


def brute_force_minimum(amounts):
    """Hand the first open balance to each other person in turn."""
    open_balances = [amount for amount in amounts if amount]
    if not open_balances:
        return 0
    first, *rest = open_balances
    return 1 + min(
        brute_force_minimum([*rest[:i], rest[i] + first, *rest[i + 1 :]]) for i in range(len(rest))
    )


def assert_settles_with_fewest(totals, transfers):
    left = dict(totals)
    for transfer in transfers:
        assert transfer.chips > 0 > totals[transfer.payer] and totals[transfer.payee] > 0
        left[transfer.payer] += transfer.chips
        left[transfer.payee] -= transfer.chips
    assert not any(left.values())
    assert len(transfers) == brute_force_minimum(totals.values())


@settings(max_examples=200)
@given(st.lists(st.integers(-9, 9), max_size=6))
@example([6, 5, -3, -3])  # paying the largest claim first takes one transfer more
def test_transfers_are_the_fewest(amounts):
    totals = dict(zip(NAMES, [*amounts, -sum(amounts)], strict=False))
    assert_settles_with_fewest(totals, fewest_transfers(totals))


def plain_count(players, buy_in, entries):
    """`entries` are dicts as they were sent, each with the stake and last-chip rule of its first making."""
    totals, bought, nagari = Counter(), Counter(dict.fromkeys(players, buy_in)), 0
    live = {number: entry for number, entry in enumerate(entries, 1) if not entry["undone"]}
    dokbak = {e["sent"]["entry"]: e["sent"]["player"] for e in live.values() if e["sent"]["kind"] == "dokbak"}
    for number, entry in live.items():
        sent, payee, points = entry["sent"], entry["sent"].get("player"), {}
        if sent["kind"] in ("buy-in", "join"):
            bought[payee] += sent["chips"]
        elif sent["kind"] == "transfer":
            totals.update({payee: -sent["chips"], sent["to"]: sent["chips"]})
        elif sent["kind"] == "opening-ppeok":
            points = {
                name: 7 if len(sent["players"]) == 2 else 3 for name in sent["players"] if name != payee
            }
        elif sent["kind"] == "gwang-sale":
            points = {name: sent["gwang"] for name in sent["players"] if name != sent["dealer"]}
        elif sent["kind"] == "round" and (payee := sent["round"].get("winner")):
            seats = {seat["name"]: seat for seat in sent["round"]["players"]}
            share = (seats.pop(payee)["counts"]["tti"] - 4) * min(2**nagari, 8)
            covered = len(seats) == 2 and dokbak.get(number) in seats
            points, nagari = {dokbak[number]: 2 * share} if covered else dict.fromkeys(seats, share), 0
        elif sent["kind"] == "round":
            nagari += sent["round"]["ending"] == "nagari"
        for payer, owed in points.items():
            chips = owed * entry["stake"]
            if entry["stops"] and bought[payer]:
                chips = max(0, min(chips, bought[payer] + totals[payer]))
            totals.update({payer: -chips, payee: chips})
    return totals, bought


class AnEvening(RuleBasedStateMachine):
    @initialize(people=st.integers(2, 6), buy_in=st.integers(1, 30), stops=st.booleans())
    def sit_down(self, people, buy_in, stops):
        rules = {"preset": "korean", "stop_at_last_chip": stops}
        self.game = Game(
            "", NOW, read_setup({"players": list(NAMES[:people]), "rules": rules, "buy_in": buy_in})
        )
        self.entries, self.history = [], []

    def draw_entry(self, data, kind, table):
        order = data.draw(st.permutations(table.seated + [n for n in "AB" if n not in table.seated]))
        playing, small = tuple(order[: data.draw(st.sampled_from([3, 3, 2]))]), data.draw(st.integers(1, 5))
        if kind == "round":
            ending = data.draw(st.sampled_from(["stop", "stop", "nagari", "void"]))
            return {
                "round": won(order[0], small, playing) if ending == "stop" else no_winner(ending, playing)
            }
        if kind == "dokbak":
            numbers = [row.booking.number for row in table.played_rounds() if row.winner]
            return {"player": order[0], "entry": data.draw(st.sampled_from(numbers or [1]))}
        return {
            "opening-ppeok": {"player": order[0], "players": playing},
            "gwang-sale": {"player": order[-1], "players": order[:3], "dealer": order[0], "gwang": small - 1},
            "transfer": {"player": order[0], "to": order[1], "chips": small * 4},
            "buy-in": {"player": order[0], "chips": small},
            "join": {"player": next(n for n in NAMES if n not in table.seated), "chips": small - 1},
            "leave": {"player": order[0]},
            "terms": {"chips_per_point": small, "rules": {"stop_at_last_chip": small % 2 == 1}},
        }[kind]

    def take(self, step):
        assert step.change.totals_before == self.game.evening.totals
        self.game = step.game
        self.history.append(step.change)

    @rule(data=st.data(), kinds=st.lists(st.sampled_from(KINDS), min_size=1, max_size=3))
    def add(self, data, kinds):
        for kind in kinds:
            terms = self.game.evening.terms
            sent = {"kind": kind, **self.draw_entry(data, kind, self.game.evening)}
            with suppress(Refusal):
                self.take(self.game.add(sent, NOW))
                kept = {"stake": terms.chips_per_point, "stops": terms.rules.stop_at_last_chip}
                self.entries.append({"sent": sent, "undone": False, **kept})

    @precondition(lambda self: self.entries)
    @rule(data=st.data())
    def correct(self, data):
        number = data.draw(st.integers(1, len(self.entries)))
        entry, table = self.entries[number - 1], self.game.clerk(number).table
        if len(table.seated) < len(NAMES):
            sent = {"kind": entry["sent"]["kind"], **self.draw_entry(data, entry["sent"]["kind"], table)}
            with suppress(Refusal):
                self.take(self.game.correct(number, sent, NOW))
                entry["sent"] = sent

    @precondition(lambda self: self.entries)
    @rule(data=st.data())
    def undo_or_restore(self, data):
        number = data.draw(st.integers(1, len(self.entries)))
        entry, before = self.entries[number - 1], self.game.evening.totals
        try:
            self.take(self.game.set_undone(number, not entry["undone"], NOW))
        except Refusal as refusal:
            assert refusal.problems[0].code in ("table-full", "bad-dokbak", "player-absent")
            return
        entry["undone"] = not entry["undone"]
        assert self.game.set_undone(number, not entry["undone"], NOW).game.evening.totals == before

    @invariant()
    def chips_are_conserved_and_right(self):
        evening = self.game.evening
        totals, bought = plain_count(self.game.setup.players, self.game.setup.buy_in, self.entries)
        assert sum(evening.totals.values()) == 0
        assert sum(map(evening.chips, evening.totals)) == sum(bought.values())
        assert Counter(evening.totals) == totals
        assert_settles_with_fewest(evening.totals, self.game.transfers)

    def teardown(self):
        if hasattr(self, "game"):
            game, history = read_archive(json.loads(write_archive(self.game, self.history)))
            assert (game, list(history)) == (self.game, self.history)


TestAnEvening = AnEvening.TestCase
TestAnEvening.settings = settings(max_examples=40, stateful_step_count=25)
