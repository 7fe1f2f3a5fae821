"""Find many people turning on one: by whom they answer or, where they do not say, by who had just spoken."""

from typing import NamedTuple

import numpy as np

from tactful.moderation.hostility import Hostility
from tactful.store.queue_facts import NONE, Ids
from tactful.store.queue_priority import Snapshot

# This many people, each with a hostile word for the same person, are a pile-on.
PILE_ON = 3

# A weight below this is too slight to count as turning on someone.
_SHARP = 0.1
# A guess takes one more person, three flags, and at least half of this many comments in a row to be sharp.
_BURST = 8
_ID_BITS = 28


class PileOn(NamedTuple):
    # A comment by the one who is turned on.
    target: int
    attackers: int
    is_guessed: bool = False


class PileOns:
    def __init__(self, snapshot: Snapshot, hostility: Hostility) -> None:
        self._persons, self._parents = snapshot.links["person"], snapshot.links["parent"]
        self._is_flagged = snapshot.flagged
        self._is_sharp = np.zeros(len(self._persons), np.bool_)
        self._is_sharp[hostility.ids[hostility.weights >= _SHARP]] = True
        self.attackers, self._targets = _aimed_attacks(snapshot, hostility)

    def find(self, conversation: int, ids: Ids) -> PileOn | None:
        """`ids` are its comments, oldest first."""
        if self.attackers[conversation] >= PILE_ON:
            return PileOn(int(self._targets[conversation]), int(self.attackers[conversation]))
        is_sharp = self._is_sharp[ids]
        starts = np.flatnonzero(is_sharp[1:] & ~is_sharp[:-1]) + 1
        so_far = np.concatenate([[0], np.cumsum(is_sharp)])
        starts = starts[so_far[np.minimum(starts + _BURST, len(ids))] - so_far[starts] >= _BURST // 2]
        if not len(starts):
            return None
        target, burst = int(ids[starts[0] - 1]), ids[starts[0] : starts[0] + 2 * _BURST]
        person, sharp = self._persons[target], burst[self._is_sharp[burst]]
        is_at_them = (self._parents[sharp] == NONE) | (self._persons[self._parents[sharp]] == person)
        attackers = len({*self._persons[sharp[is_at_them]].tolist()} - {NONE})
        # Where they hit back, nothing says who is turning on whom.
        is_one_sided = person != NONE and person not in self._persons[sharp]
        is_clear = attackers > PILE_ON and self._is_flagged[sharp].sum() >= PILE_ON
        return PileOn(target, attackers, is_guessed=True) if is_one_sided and is_clear else None


def _aimed_attacks(snapshot: Snapshot, hostility: Hostility) -> tuple[Ids, Ids]:
    """For each conversation, the most people with a sharp reply to one person, and a comment by that person."""
    persons, parents, owners = snapshot.links["person"], snapshot.links["parent"], hostility.owners
    ids = hostility.ids[(hostility.weights >= _SHARP) & (parents[hostility.ids] != NONE)]
    ids = ids[np.bincount(owners[ids])[owners[ids]] >= PILE_ON]
    by, at = persons[ids], persons[parents[ids]]
    is_aimed = (by != NONE) & (at != NONE) & (by != at)
    ids, by, at = ids[is_aimed], by[is_aimed], at[is_aimed]
    _, first, pair_of = np.unique(owners[ids] << _ID_BITS | at, return_index=True, return_inverse=True)
    attacks = np.sort(pair_of << _ID_BITS | by)
    counts = np.bincount(attacks[np.diff(attacks, prepend=-1) > 0] >> _ID_BITS, minlength=len(first))
    # In rising order, so that the largest of a conversation is written last.
    rising = np.argsort(counts, kind="stable")
    attackers, targets = np.zeros((2, len(hostility.sizes)), np.int64)
    examples = ids[first[rising]]
    attackers[owners[examples]], targets[owners[examples]] = counts[rising], parents[examples]
    return attackers, targets
