"""Each comment's group and priority: its text's verdict, moved by learning, trust and its earlier versions."""

import sqlite3
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from tactful.core.queues import FLAGGED_GROUPS, GRAVE_GROUPS, HARM_GROUPS, Decision, Group, Placement
from tactful.store.database import as_damage
from tactful.store.queue import read_setting
from tactful.store.queue_facts import (
    COMMENT_FACTS,
    LEARNED_FACTS,
    LINK_FACTS,
    LISTED_BIT,
    NONE,
    STEPS,
    TEXT_FACTS,
    Ids,
    Records,
    ids_from,
)
from tactful.store.queue_settings import Trustee

Mask = NDArray[np.bool_]
Priorities = NDArray[np.float32]

# The priorities over which each group's urgency is spread. Those of the harms lie between 1 and 2.
_BANDS = {
    **{
        group: (1.01 + place / len(HARM_GROUPS), 1 + (place + 1) / len(HARM_GROUPS))
        for place, group in enumerate(reversed(HARM_GROUPS.values()))
    },
    Group.HATE: (0.951, 0.99),
    Group.INSULT: (0.7, 0.95),
    Group.RUDE: (0.5, 0.69),
    Group.NOT_CHECKED: (0.49, 0.49),
    Group.CLEAN: (0.005, 0.48),
}
_LOWEST, _HIGHEST = np.array([_BANDS.get(Group(number), (0, 0)) for number in range(len(Group))], np.float32).T
# Takes any priority but a grave one below that of every flagged comment.
_TRUST = np.float32(0.45)
# A smaller shift, in log odds, is not worth explaining.
NOTABLE_SHIFT = 0.3


def is_among(groups: NDArray[Any], wanted: tuple[int, ...]) -> Mask:
    """For small numbers, such as groups and decisions."""
    table = np.zeros(256, np.bool_)
    table[list(wanted)] = True
    return table.take(groups)


def verdict_priorities(texts: Records) -> Priorities:
    """Of each text, before anything was learned."""
    groups = np.ascontiguousarray(texts["group"])
    return np.asarray(_LOWEST.take(groups) + ((_HIGHEST - _LOWEST) / STEPS).take(groups) * texts["urgency"], np.float32)


def is_learnable(texts: Records) -> Mask:
    """Whether learning may move each text. Harms, the community's terms and what is not scored yet stay put."""
    is_unlisted: Mask = texts["harms"] & LISTED_BIT == 0
    return is_unlisted & is_among(
        texts["group"], (Group.HATE, Group.INSULT, Group.RUDE, Group.NOT_CHECKED, Group.CLEAN)
    )


@dataclass(frozen=True)
class Snapshot:
    """A whole queue's facts at one moment."""

    comments: Records
    links: Records
    texts: Records
    learned: Records
    # For each comment: its text, its group and its priority.
    text_of: Ids
    groups: NDArray[np.uint8]
    priorities: Priorities
    # Pairs of an edited comment and an earlier text of it.
    versions: Ids
    trusted: dict[str, Ids]
    conflicts: Ids

    @property
    def flagged(self) -> Mask:
        return is_among(self.groups, FLAGGED_GROUPS)

    def placement(self, comment: int) -> Placement:
        plain = Placement(Group(self.groups[comment]), round(float(self.priorities[comment]), 6))
        text = self.text_of[comment]
        shift, flag, kept, removed = self.learned[text].item()
        is_notable = flag or abs(shift) >= NOTABLE_SHIFT
        if not is_notable or self.comments["decision"][comment] or not is_learnable(self.texts[[text]])[0]:
            return plain
        return plain._replace(moved=1, like_removed=removed) if shift > 0 else plain._replace(moved=-1, like_kept=kept)

    def is_trusted(self, trustee: Trustee, comment: int) -> bool:
        return bool(self.links[trustee][comment] in self.trusted[trustee])


def read_snapshot(connection: sqlite3.Connection) -> Snapshot:
    """Call this inside a transaction."""
    comments, texts = COMMENT_FACTS.read(connection), TEXT_FACTS.read(connection)
    links = LINK_FACTS.read(connection, len(comments))
    is_learning = read_setting(connection, "is_learning", True) and LEARNED_FACTS.count(connection)
    learned = LEARNED_FACTS.read(connection, len(texts)) if is_learning else np.zeros(len(texts), LEARNED_FACTS.layout)
    versions = np.array(connection.execute("SELECT comment, text FROM versions").fetchall(), np.int64).reshape(-1, 2)
    conflicts = np.unique(ids_from(connection, "SELECT comment AS id FROM opinions WHERE settled_by IS NULL"))
    with as_damage():
        text_of, by_verdict = comments["text"].astype(np.intp), verdict_priorities(texts)
        groups, priorities = np.ascontiguousarray(texts["group"]).take(text_of), by_verdict.take(text_of)
        is_open = comments["decision"] == Decision.UNDECIDED.value
        if is_learning:
            moved_groups, moved = _after_learning(texts, learned, by_verdict)
            np.copyto(groups, moved_groups.take(text_of), where=is_open)
            np.copyto(priorities, moved.take(text_of), where=is_open)
        # An author cannot hide what they wrote by editing it away.
        for comment, text in versions[is_among(texts["group"][versions[:, 1]], FLAGGED_GROUPS)].tolist():
            if by_verdict[text] > priorities[comment]:
                groups[comment], priorities[comment] = texts["group"][text], by_verdict[text]
        trusted, is_trusted = {}, np.zeros(len(comments), np.bool_)
        for trustee in get_args(Trustee):
            numbers = links[trustee][read_setting(connection, f"trusted_{trustee}", [])].astype(np.int64)
            trusted[trustee] = numbers[numbers != NONE]
            if len(trusted[trustee]):
                is_trusted |= np.isin(links[trustee], trusted[trustee], kind="table")
    lowered = np.flatnonzero(is_trusted & is_open)
    lowered = lowered[~is_among(groups[lowered], GRAVE_GROUPS)]
    priorities[lowered] *= _TRUST
    groups[lowered[is_among(groups[lowered], FLAGGED_GROUPS)]] = Group.TRUSTED
    return Snapshot(comments, links, texts, learned, text_of, groups, priorities, versions, trusted, conflicts)


def _after_learning(texts: Records, learned: Records, priorities: Priorities) -> tuple[NDArray[np.uint8], Priorities]:
    may_move, groups = is_learnable(texts), texts["group"].copy()
    odds = priorities * np.exp(learned["shift"] * may_move)
    moved = np.where(may_move, odds / (odds + np.abs(1 - priorities) + np.float32(1e-9)), priorities)
    changed = np.flatnonzero(may_move & (learned["flag"] != 0))
    is_raised, is_flagged = learned["flag"][changed] > 0, is_among(groups[changed], FLAGGED_GROUPS)
    groups[changed[is_raised & ~is_flagged]] = Group.LIKE_REMOVED
    groups[changed[~is_raised & is_flagged]] = Group.LIKE_KEPT
    return groups, moved
