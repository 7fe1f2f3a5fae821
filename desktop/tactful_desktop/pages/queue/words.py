"""How the page words a queue's data."""

import html
from dataclasses import replace

from PySide6.QtCore import QObject

from tactful.core.queues import GRAVE_GROUPS, Decision, Entry, Group, Placement, Ruling, Step, Verdict
from tactful.files import dates
from tactful.moderation.browsing import Mode
from tactful.moderation.masking import masked
from tactful.store.queue_view import View
from tactful_desktop.widgets import plain, theme

_LEAD = 24
_SHOWN_WHOLE = 20_000
_AROUND_MARK = 200
_MOST_MARKS = 500


class Words(QObject):
    def group(self, group: Group) -> str:
        return {
            Group.SELF_HARM: self.tr("Self-harm"), Group.THREAT: self.tr("Threat"),
            Group.CHILD_SAFETY: self.tr("Child at risk"), Group.URGING_SELF_HARM: self.tr("Urging self-harm"),
            Group.SEXUAL_HARASSMENT: self.tr("Sexual harassment"), Group.PERSONAL_DATA: self.tr("Personal data"),
            Group.SCAM: self.tr("Scam"), Group.HATE: self.tr("Hate"), Group.INSULT: self.tr("Insult"),
            Group.RUDE: self.tr("Rude"), Group.LIKE_REMOVED: self.tr("Like removed"),
            Group.NOT_CHECKED: self.tr("Not checked"), Group.LIKE_KEPT: self.tr("Like kept"),
            Group.TRUSTED: self.tr("Trusted"), Group.CLEAN: self.tr("Nothing found"),
            Group.WAITING: self.tr("Not scored yet"),
        }[group]  # fmt: skip

    def decision(self, decision: Decision) -> str:
        return (self.tr("Undecided"), self.tr("Keep"), self.tr("Remove"), self.tr("Escalate"), self.tr("Skip"))[
            decision
        ]

    def comments(self, count: int) -> str:
        return self.tr("1 comment") if count == 1 else self.tr("{0} comments").format(f"{count:,}")

    def sanction(self, sanction: str) -> str:
        return {"warn": self.tr("Warn"), "mute": self.tr("Mute"), "ban": self.tr("Ban")}.get(sanction, "")

    def cited(self, decision: Decision, rule: str, sanction: str) -> str:
        return ", ".join(filter(None, (self.decision(decision), plain.shortened(rule, 40), self.sanction(sanction))))

    def ruling(self, ruling: Ruling) -> str:
        return self._by(self.cited(ruling.decision, ruling.rule, ruling.sanction), ruling.moderator)

    def step(self, step: Step) -> str:
        if step.kind == "merge":
            what = self.tr("Merge of {0}").format(plain.shortened(step.note or "", 40))
        elif step.kind == "edit":
            what = self.tr("Edited, and reopened")
        else:
            what = self.tr("Note") if step.decision is None else self.cited(step.decision, step.rule, step.sanction)
        return f"{what}: {self.comments(step.comments)}"

    def past_step(self, step: Step) -> str:
        text = f"{when(step.time)}   {self._by(self.step(step), step.moderator)}"
        if step.note and step.kind == "decision":
            text += f" “{plain.shortened(step.note)}”"
        return self.tr("{0} (undone)").format(text) if step.is_undone else text

    def why_moved(self, placement: Placement) -> str:
        if placement.like_removed:
            return self.tr("Moved up: like {0} that you removed.").format(placement.like_removed)
        if placement.like_kept:
            return self.tr("Moved down: like {0} that you kept.").format(placement.like_kept)
        up = self.tr("Moved up: its words or tone lean towards what you removed.")
        return ("", up, self.tr("Moved down: its words or tone lean towards what you kept."))[placement.moved]

    def why_empty(self, view: View, mode: Mode) -> str:
        if not view.standing.comments:
            return self.tr("This queue has no comments yet.")
        if view.standing.decided == view.standing.comments and mode != "people":
            return self.tr("Every comment has a decision. Export them to take them back to the platform.")
        return {
            "comments": self.tr("No comment passes these filters."),
            "people": self.tr("No author to show. Authors are found when an import ends, if the export names them."),
            "threads": self.tr("No thread to show. They are found when an import ends, from its replies and times."),
        }[mode]

    def _by(self, text: str, moderator: str) -> str:
        return self.tr("{0}, by {1}").format(text, plain.shortened(moderator, 30)) if moderator else text


def when(seconds: int | None, is_estimated: bool = False) -> str:
    return dates.shown(seconds, is_estimated)


def group_color(group: Group) -> str:
    colors = theme.colors()
    if group in GRAVE_GROUPS:
        return colors.danger
    named = {Group.INSULT: colors.warning, Group.NOT_CHECKED: colors.accent}
    return named.get(group, colors.text if group.is_flagged else colors.muted)


def earlier(entry: Entry, text: str, verdict: Verdict) -> Entry:
    """A comment as it was before an edit."""
    return replace(entry, comment=entry.comment._replace(text=text), verdict=verdict)


def line(entry: Entry, is_revealed: bool, most: int = 200, *, from_start: bool = False) -> str:
    """One line of a comment. Unless `from_start`, it begins just before the first marked word."""
    if not entry.comment.text:
        return f"[{plain.shortened(entry.comment.attachments, most)}]"
    text = entry.comment.text if is_revealed else masked(entry.comment.text, entry.verdict)
    first = entry.verdict.marks[0].start if entry.verdict.marks and not from_start else 0
    start = (text.find(" ", first - _LEAD, first) + 1 or first) if first > 1.5 * _LEAD else 0
    return ("…" if start else "") + plain.shortened(text[start : start + 4 * most], most)


def markup(text: str, verdict: Verdict, is_revealed: bool) -> str:
    """Escaped, with the marks highlighted. Far into a very long text, only what surrounds the marks is shown."""
    text = text if is_revealed else masked(text, verdict)
    colors = theme.colors()

    def between(start: int, end: int) -> str:
        kept = max(_SHOWN_WHOLE, start + _AROUND_MARK)
        if end - kept <= _AROUND_MARK:
            return html.escape(text[start:end])
        gap = f'<i style="color: {colors.muted}"> [… {end - _AROUND_MARK - kept:,} characters, in the export …] </i>'
        return html.escape(text[start:kept]) + gap + html.escape(text[end - _AROUND_MARK : end])

    pieces, done = [], 0
    for start, end, is_masked, _ in verdict.marks[:_MOST_MARKS]:
        start = max(start, done)
        if start < end:
            shade = colors.danger_soft if is_masked else colors.warning_soft
            pieces += [between(done, start), f'<span style="background: {shade}">{html.escape(text[start:end])}</span>']
            done = end
    return f'<p style="white-space: pre-wrap">{"".join(pieces)}{between(done, len(text))}</p>'
