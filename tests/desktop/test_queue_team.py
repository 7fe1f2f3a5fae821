"""Rules, notices, people, merges and repair, by keyboard in the real page."""

import sqlite3

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tactful.core.progress import quiet
from tactful.core.queues import Comment, Decision, Group, Placement
from tactful.moderation.judging import judge_queue
from tactful.moderation.linking import link_comments
from tactful.store.queue import Queue, create_queue
from tactful.store.queue_intake import Arrival, add_comments
from tactful_desktop.pages.queue import QueuePage
from tactful_desktop.pages.queue.notice import NoticeDialog
from tactful_desktop.pages.queue.words import Words

SHIFT = Qt.KeyboardModifier.ShiftModifier
POSTS = [
    ("bob", "You are a stupid idiot."),
    ("bob", "You are a stupid idiot, Ann."),
    ("bob", "You are a stupid idiot, Cat."),
    ("ann", "The beans are up."),
]


@pytest.fixture
def page(bridge, show, scorer, wait):
    with Queue(create_queue("Club")) as queue:
        comments = [Comment(text, str(number), author=who, time=number) for number, (who, text) in enumerate(POSTS)]
        add_comments(queue, [Arrival(comment.source_id.encode(), comment) for comment in comments])
        link_comments(queue, quiet)
        judge_queue(queue, scorer, quiet)
    page = show(QueuePage(bridge))
    wait(lambda: page.workspace.review.entry and page.workspace.review.table.hasFocus())
    return page


@pytest.fixture
def press(qtbot):
    return lambda *key: qtbot.keyClick(QApplication.focusWidget(), *key)


def rulings(page):
    return [entry.ruling for entry in page.queue.reader.entries(range(4))]


def test_a_rule_an_action_and_the_notice(page, press, wait):
    dialog = page.workspace.edit_community()
    dialog.rules.add_button.click()
    dialog.rules.name.setText("Be kind")
    dialog.moderator.setText("Sam")
    dialog.save.click()
    page.activateWindow()
    wait(page.workspace.review.table.hasFocus)
    removed = page.workspace.review.entry
    for key in "m1c":
        press(key)
    wait(lambda: page.findChild(NoticeDialog))
    notice = page.findChild(NoticeDialog)
    assert rulings(page)[removed.id][3:] == ("Be kind", "mute", "Sam")
    assert f"> {removed.comment.text}" in notice.text.toPlainText()
    wait(lambda: "Nothing found" in notice.tone.text())
    notice.text.appendPlainText("You are a moron.")
    wait(lambda: "moron" in notice.tone.text())
    notice.copy_button.click()
    assert "Be kind" in QApplication.clipboard().text()


def test_saved_is_said_only_when_nothing_waits_and_the_queue_then_learns(page, press, wait, qtbot):
    status, said = page.workspace.review.footer.status, []
    page.queue.saved.connect(lambda _: said.append(status.text()))
    importer = sqlite3.connect(page.queue.path)
    importer.execute("BEGIN IMMEDIATE")
    press("k")
    press("k")
    assert status.text() == "Saving…"
    importer.close()
    wait(lambda: len(said) == 2)
    assert said == ["Saving…", "Saved. Keep: 1 comment"]
    wait(lambda: "like 2 that you kept" in page.workspace.review.detail.why.text())


def test_a_whole_author_a_merge_and_its_conflict(page, press, wait, tmp_path):
    review = page.workspace.review
    press("a", SHIFT)
    wait(lambda: review.overview.isVisible() and review.table.rows.rowCount() == 3)
    press("r", SHIFT)
    wait(lambda: review.overview.ranking.item(0, 4).text() == "3")
    (tmp_path / "jo.csv").write_text("id,decision,moderator\n0,keep,Jo\n3,keep,Jo\n")
    page.receive(tmp_path / "jo.csv")
    for offer in ("Merge", "Settle"):
        wait(lambda offer=offer: page.banner.isVisible() and page.banner.offer_button.text() == offer)
        page.banner.offer_button.click()
    wait(lambda: "Keep, by Jo" in review.detail.caution.text() and review.table.rows.rowCount() == 1)
    press("o")
    wait(lambda: not review.entry)
    assert [ruling.decision for ruling in rulings(page)] == [1, 2, 2, 1]


def test_a_damaged_queue_is_repaired_and_scored_again(page, press, wait):
    press("r")
    wait(lambda: Decision.REMOVE in [ruling.decision for ruling in rulings(page)])
    before = rulings(page)
    with page.queue.reader.database.writing() as connection:
        connection.execute("UPDATE assessments SET verdict = substr(verdict, 9)")
    page.queue.refresh()
    wait(lambda: "has been repaired" in page.banner.text())
    wait(lambda: page.workspace.review.entry and page.workspace.review.entry.verdict.group == Group.INSULT)
    assert rulings(page) == before


def test_every_move_by_learning_has_a_reason(page):
    words, still = Words(page), Placement(Group.CLEAN, 0.1)
    moves = ({}, {"moved": 1}, {"moved": -1}, {"moved": 1, "like_removed": 3})
    nothing, up, down, alike = (words.why_moved(still._replace(**move)) for move in moves)
    assert (nothing, alike) == ("", "Moved up: like 3 that you removed.")
    assert up.startswith("Moved up") and down.startswith("Moved down")
