"""What a moderator's queue holds."""

from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Literal, NamedTuple

from tactful.core.checks import Scores
from tactful.core.labels import HARMS


class Group(IntEnum):
    """Where a comment stands in the queue. Listed gravest first; the numbers are stored."""

    SELF_HARM = 6
    THREAT = 7
    CHILD_SAFETY = 8
    URGING_SELF_HARM = 9
    SEXUAL_HARASSMENT = 10
    PERSONAL_DATA = 11
    SCAM = 12
    HATE = 0
    INSULT = 1
    RUDE = 2
    LIKE_REMOVED = 13
    NOT_CHECKED = 3
    LIKE_KEPT = 14
    TRUSTED = 15
    CLEAN = 4
    WAITING = 5

    @property
    def words(self) -> str:
        return _GROUP_WORDS[self]

    @property
    def is_flagged(self) -> bool:
        return self in FLAGGED_GROUPS


_GROUP_WORDS = {
    Group.SELF_HARM: "Self-harm", Group.THREAT: "Threat", Group.CHILD_SAFETY: "Child at risk",
    Group.URGING_SELF_HARM: "Urging self-harm", Group.SEXUAL_HARASSMENT: "Sexual harassment",
    Group.PERSONAL_DATA: "Personal data", Group.SCAM: "Scam", Group.HATE: "Hate", Group.INSULT: "Insult",
    Group.RUDE: "Swearing or rudeness", Group.LIKE_REMOVED: "Like removed", Group.NOT_CHECKED: "Not checked",
    Group.LIKE_KEPT: "Like kept", Group.TRUSTED: "Trusted", Group.CLEAN: "Nothing found",
    Group.WAITING: "Not scored yet",
}  # fmt: skip
# The group of each of HARMS.
HARM_GROUPS = {group.name.lower(): group for group in Group if group.name.lower() in HARMS}
# Trust never lowers these, and learning lowers only hate that is like what was kept, such as reclaimed words.
GRAVE_GROUPS = (*HARM_GROUPS.values(), Group.HATE)
# Those that a community's own term can be put in.
TERM_GROUPS = (*GRAVE_GROUPS, Group.INSULT, Group.RUDE)
FLAGGED_GROUPS = (*TERM_GROUPS, Group.LIKE_REMOVED)


class Decision(IntEnum):
    """The numbers are stored."""

    UNDECIDED = 0
    KEEP = 1
    REMOVE = 2
    ESCALATE = 3
    SKIP = 4


# What a decision asks to have done to the author, on the platform.
SANCTIONS = ("warn", "mute", "ban")


class Ruling(NamedTuple):
    """A comment's decision, and all that goes with it."""

    decision: Decision = Decision.UNDECIDED
    note: str = ""
    time: int | None = None
    # The name of the rule that it cites, and one of SANCTIONS. Either may be empty.
    rule: str = ""
    sanction: str = ""
    moderator: str = ""


class Comment(NamedTuple):
    """One message of an export. A field that the export lacks is empty."""

    # Empty only for a message that holds nothing but attachments.
    text: str
    # The platform's id of this comment, and of the one that it answers.
    source_id: str = ""
    parent_id: str = ""
    # The id of the chat, video, post or topic within which ids are unique.
    thread: str = ""
    # The display name, and the id that outlasts a rename.
    author: str = ""
    author_id: str = ""
    # Seconds since 1970, in UTC.
    time: int | None = None
    # The name of the channel, subreddit, list or blog, after its server's if it has one: "Cats / chat".
    community: str = ""
    link: str = ""
    file: str = ""
    thread_title: str = ""
    # True where the exporter worked the time out from words such as "2 days ago".
    is_time_estimated: bool = False
    # The names or kinds of its pictures, files and stickers, with commas between. They are never checked.
    attachments: str = ""


class Marked(NamedTuple):
    start: int
    end: int
    # Whether it is hidden until the moderator asks.
    is_masked: bool
    reason: str


@dataclass(frozen=True)
class Verdict:
    """What the policy made of a text's scores."""

    group: Group = Group.WAITING
    # The mean of toxicity and the highest label, or 1 for a text that holds one of the community's terms.
    score: float = 0.0
    scores: Scores = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    marks: tuple[Marked, ...] = ()
    notices: tuple[str, ...] = ()
    # Orders the comments of one group, from 0 to 1.
    urgency: float = 0.0
    # Of HARMS, gravest first.
    harms: tuple[str, ...] = ()
    is_listed: bool = False

    @property
    def flagged(self) -> bool:
        return self.group.is_flagged


class Placement(NamedTuple):
    """Where a comment stands once learning, trust and its earlier versions are counted."""

    group: Group
    # High comes first. It is above 1 for a harm.
    priority: float
    # 1 if learning moved it up and -1 if down, and how many kept or removed comments it is like.
    moved: int = 0
    like_kept: int = 0
    like_removed: int = 0


@dataclass(frozen=True)
class Entry:
    id: int
    comment: Comment
    verdict: Verdict
    ruling: Ruling


class Step(NamedTuple):
    """One step of the history. None stands for what it left as it was."""

    id: int
    time: int
    # "merge" has its file's name as the note. "edit" is an import that reopened the decisions on edited comments.
    kind: Literal["decision", "merge", "edit"]
    decision: Decision | None
    note: str | None
    rule: str
    sanction: str
    moderator: str
    comments: int
    first_comment: int
    is_undone: bool


class Standing(NamedTuple):
    """How far a whole queue's review has come."""

    comments: int
    decided: int
    flagged_undecided: int
    # Colleagues' decisions that differ from ours, and wait to be settled.
    conflicts: int


DECIDED = tuple(decision for decision in Decision if decision)

Order = Literal["severity", "score", "decision", "author", "time", "copies"]


@dataclass(frozen=True, kw_only=True)
class Filter:
    search: str = ""
    author: str = ""
    label: str | None = None
    groups: tuple[Group, ...] = ()
    decisions: tuple[Decision, ...] = ()
    # Only comments on which a colleague decided otherwise.
    only_conflicts: bool = False
    # Of the label if there is one, or else of the verdict.
    least_score: float = 0.0
    since: int | None = None
    before: int | None = None
    order: Order = "severity"
    reverse: bool = False
    group_duplicates: bool = False


@dataclass(frozen=True, kw_only=True)
class ImportRequest:
    path: Path
    # The user's changes to the columns chosen, by the name of a `Comment` field. "" is no column.
    columns: dict[str, str] = field(default_factory=dict)
    encoding: str | None = None
    # How to read 01/02/2024. None lets the file's other dates decide.
    day_first: bool | None = None
    communities: tuple[str, ...] = ()
    since: int | None = None
    before: int | None = None
