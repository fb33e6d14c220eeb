"""Finds the fewest transfers that settle everyone, and keeps to them while they are being paid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Transfer:
    payer: str
    payee: str
    chips: int


def transfers_left(unpaid: Mapping[str, int], handovers: Sequence[Transfer]) -> list[Transfer]:
    """Settle what is `unpaid` after these latest handovers.

    People count out money from the list in front of them, so paying one transfer leaves the others as they
    were. The list is worked out afresh only if a handover was not on it, or if a shorter one now exists.
    """
    balances = dict(unpaid)
    for handover in handovers:
        balances[handover.payer] -= handover.chips
        balances[handover.payee] += handover.chips
    transfers = fewest_transfers(balances)
    for handover in handovers:
        balances[handover.payer] += handover.chips
        balances[handover.payee] -= handover.chips
        left = {(each.payer, each.payee): each.chips for each in transfers}
        pair = handover.payer, handover.payee
        left[pair] = left.get(pair, 0) - handover.chips
        kept = [Transfer(*names, chips) for names, chips in left.items() if chips]
        fewest = fewest_transfers(balances)
        transfers = kept if left[pair] >= 0 and len(kept) == len(fewest) else fewest
    return transfers


def fewest_transfers(totals: Mapping[str, int]) -> list[Transfer]:
    """Settle totals that sum to zero.

    A group of n people whose totals cancel needs n - 1 transfers, so the most groups give the fewest.
    """
    if sum(totals.values()):
        raise ValueError("totals that do not sum to zero cannot be settled")
    unsettled = {name: total for name, total in totals.items() if total}
    transfers = [transfer for group in _most_groups(unsettled) for transfer in _settle(group)]
    return sorted(transfers, key=lambda transfer: -transfer.chips)


def _most_groups(totals: Mapping[str, int]) -> list[dict[str, int]]:
    """Split people into as many groups that cancel as there can be. A subset is a bit mask."""
    names, amounts = list(totals), list(totals.values())
    everyone = (1 << len(names)) - 1
    sums = [0] * (everyone + 1)
    groups_within = [0] * (everyone + 1)
    last_added = [0] * (everyone + 1)
    for subset in range(1, everyone + 1):
        members = (person for person in range(len(names)) if subset >> person & 1)
        groups, last = max((groups_within[subset ^ 1 << person], person) for person in members)
        sums[subset] = sums[subset ^ 1 << last] + amounts[last]
        groups_within[subset] = groups + (sums[subset] == 0)
        last_added[subset] = last

    found: list[dict[str, int]] = []
    subset = everyone
    while subset:
        if sums[subset] == 0:
            found.append({})
        last = last_added[subset]
        found[-1][names[last]] = amounts[last]
        subset ^= 1 << last
    return found


def _settle(group: dict[str, int]) -> list[Transfer]:
    """The largest debt goes to the largest claim first, so nobody both pays and is paid."""
    transfers = []
    while any(group.values()):
        payer, payee = min(group, key=group.__getitem__), max(group, key=group.__getitem__)
        chips = min(-group[payer], group[payee])
        transfers.append(Transfer(payer, payee, chips))
        group[payer] += chips
        group[payee] -= chips
    return transfers
