"""Rank conversations by their heat, point out many people turning on one, and lay a conversation out as a tree."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from tactful.core.queues import GRAVE_GROUPS, Decision, Entry, Group
from tactful.moderation.hostility import Hostility
from tactful.moderation.pile_ons import PileOns
from tactful.store.queue import Queue
from tactful.store.queue_facts import NONE, Ids
from tactful.store.queue_priority import Snapshot, is_among
from tactful.store.queue_view import View

# What has been dealt with leaves a conversation cooler, but not cold.
_DECIDED = 0.3


@dataclass(frozen=True)
class Thread:
    first: Entry
    comments: int
    people: int
    flagged: int
    gravest: Group
    # 1 if it is heating up, -1 if cooling down.
    trend: int
    # In a pile-on, the name of the one who is turned on and a comment of theirs, and by how many.
    target: str = ""
    target_comment: int | None = None
    attackers: int = 0
    # Whether the attackers do not say whom they mean.
    is_guessed: bool = False

    @property
    def comment(self) -> int:
        return self.first.id


def rank_threads(queue: Queue, view: View, including: int | None = None) -> list[Thread]:
    """The conversations that hold the view's comments, hottest first. That of `including` is always among them."""
    snapshot, hostility = view.snapshot, Hostility(view, "conversation")
    totals = hostility.totals(hostility.weights * np.where(snapshot.comments["decision"][hostility.ids], _DECIDED, 1))
    pile_ons = PileOns(snapshot, hostility)
    ranked = hostility.rank(hostility.excess(totals) * np.maximum(pile_ons.attackers - 1, 1), including, fewest=2)
    flagged, persons = snapshot.flagged, snapshot.links["person"]
    threads = []
    for row, first in zip(ranked, queue.entries([int(row.ids[0]) for row in ranked]), strict=True):
        people = len({*persons[row.ids].tolist()} - {NONE})
        thread = Thread(first, len(row.ids), people, int(flagged[row.ids].sum()), row.gravest, row.trend)
        if found := pile_ons.find(row.owner, row.ids):
            name = queue.entries([found.target])[0].comment.author
            thread = replace(
                thread, target=name, target_comment=found.target, attackers=found.attackers, is_guessed=found.is_guessed
            )
        threads.append(thread)
    return threads


def tree_of(snapshot: Snapshot, comment: int) -> dict[int, int]:
    """Each comment of this one's conversation with its depth, replies under what they answer, oldest first."""
    conversations = snapshot.links["conversation"]
    if conversations[comment] == NONE:
        return {comment: 0}
    ids = np.flatnonzero(conversations == conversations[comment])
    ids = ids[np.argsort(snapshot.comments["time"][ids], kind="stable")]
    replies = defaultdict[int, list[int]](list)
    for reply, parent in zip(ids.tolist(), snapshot.links["parent"][ids].tolist(), strict=True):
        replies[parent].append(reply)
    depths: dict[int, int] = {}
    # Comments that answer each other in a circle have no top, and are reached last.
    waiting = [(top, 0) for top in reversed([*replies[NONE], *ids.tolist()])]
    while waiting:
        current, depth = waiting.pop()
        if current not in depths:
            depths[current] = depth
            waiting += [(reply, depth + 1) for reply in reversed(replies.get(current, ()))]
    return depths


def wholesale(snapshot: Snapshot, ids: Ids, decision: Decision, target: int | None = None) -> Ids:
    """Which of an author's or a thread's comments one decision may cover.

    Keeping or skipping them all must not bury a grave harm, and removing them all must not silence a cry for help.
    Nor may it punish the one whom a pile-on is aimed at: `target` is a comment of theirs.
    """
    if decision == Decision.ESCALATE:
        return ids
    spared = (Group.SELF_HARM,) if decision == Decision.REMOVE else GRAVE_GROUPS
    covered: Ids = ids[~is_among(snapshot.groups[ids], spared)]
    if decision == Decision.REMOVE and target is not None:
        persons = snapshot.links["person"]
        covered = covered[(persons[covered] != persons[target]) | snapshot.flagged[covered]]
    return covered
