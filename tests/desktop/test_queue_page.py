import csv
import json
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from tactful.core.queues import Decision, Group
from tactful.store.queue import queue_paths
from tactful_desktop.pages.queue import QueuePage
from tactful_desktop.pages.queue.dialogs import History
from tactful_desktop.pages.queue.importer import Importer
from tactful_desktop.pages.queue.notes import NoteSaver
from tactful_desktop.pages.queue.table import COMMENT

Key = Qt.Key
CIVIL, INSULT, THREAT = "Thanks for the <b>tips</b>.", "You are a stupid idiot.", "I will find you and I will kill you."
ROWS = [
    ["id", "author", "date", "parent", "text"],
    ["1", "ann", "2026-01-01", "", CIVIL],
    ["2", "bob", "2026-01-02", "1", INSULT],
    ["3", "bob", "2026-01-03", "2", THREAT],
    ["4", "cat", "2026-01-04", "", INSULT],
    ["5", "dan", "2026-01-05", "", ""],
]


@pytest.fixture
def export(tmp_path):
    with (tmp_path / "January.csv").open("w", newline="") as file:
        csv.writer(file).writerows(ROWS)
    return tmp_path / "January.csv"


@pytest.fixture
def press(qtbot):
    """Keys go to whatever has the focus, as a keyboard's do."""

    def press(*keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            qtbot.keyClick(QApplication.focusWidget(), key, modifier)

    return press


@pytest.fixture
def page(bridge, show, export, wait):
    page = show(QueuePage(bridge))
    page.import_path(export).go.click()
    wait(lambda: texts(page) == [THREAT, INSULT, CIVIL])
    page.activateWindow()
    wait(page.workspace.review.table.hasFocus)
    return page


def entries(page):
    model = page.workspace.review.table.rows
    return [model.entry(place) for place in range(model.rowCount())]


def texts(page):
    return [entry.comment.text for entry in entries(page)]


def decisions(page):
    return [entry.ruling.decision.name for entry in page.queue.reader.entries(range(4))]


def test_triage_by_keyboard_from_import_to_export(page, press, wait, tmp_path, monkeypatch):
    assert page.banner.text() == "Added 4 comments. One row was skipped because it has no text (line 6)."
    press("n", *"risk", Key.Key_Return, "e", "r", "k")
    wait(lambda: not texts(page))
    assert decisions(page) == ["KEEP", "REMOVE", "ESCALATE", "REMOVE"]
    assert "Every comment has a decision" in page.workspace.review.detail.text.toPlainText()
    press("u")
    wait(lambda: texts(page) == [CIVIL])
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), "JSON Lines (*.jsonl)"))
    press("e", modifier=Qt.KeyboardModifier.ControlModifier)
    wait(lambda: "Exported 3 comments" in page.banner.text())
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [(row["id"], row["decision"], row["note"]) for row in rows] == [
        ("3", "escalate", "risk"), ("2", "remove", ""), ("4", "remove", ""),
    ]  # fmt: skip


def test_words_stay_masked_until_revealed_and_markup_stays_text(page, press):
    detail, model = page.workspace.review.detail, page.workspace.review.table.rows
    press(Key.Key_Down)
    shown = [detail.text.toPlainText(), detail.tabs.panes[0].toPlainText(), model.data(model.index(1, COMMENT))]
    assert all("i•••t" in text and "idiot" not in text for text in shown)
    assert CIVIL in shown[1]
    press("v")
    assert detail.text.toPlainText() == INSULT
    press("a")
    assert "2 comments: 2 flagged" in detail.tabs.panes[1].toPlainText()
    press(Key.Key_Down)
    assert detail.text.toPlainText() == CIVIL
    press(Key.Key_Up)
    assert "idiot" not in detail.text.toPlainText()


def test_typing_in_a_filter_decides_nothing_and_bulk_covers_what_is_shown(page, press, wait):
    page.workspace.filters.decision.setFocus()
    press("s")
    page.workspace.filters.decision.setCurrentIndex(0)
    press(Key.Key_Escape, "/", *"stupid are", Key.Key_Return)
    wait(lambda: texts(page) == [INSULT])
    page.workspace.filters.grouping.setChecked(False)
    wait(lambda: texts(page) == [INSULT, INSULT])
    press("a", modifier=Qt.KeyboardModifier.ControlModifier)
    press("r")
    wait(lambda: not texts(page))
    assert decisions(page) == ["UNDECIDED", "REMOVE", "UNDECIDED", "REMOVE"]
    wait(lambda: page.summary.text().startswith("1 flagged to go"))


def test_the_threshold_dates_and_terms_change_the_list(page, press, wait):
    page.workspace.filters.histogram.setFocus()
    press(Key.Key_PageUp, Key.Key_PageUp)
    wait(lambda: texts(page) == [THREAT, INSULT])
    page.workspace.filters.clear()
    page.workspace.filters.dates.last.setFocus()
    press(*"2026-01-01", Key.Key_Return)
    wait(lambda: texts(page) == [CIVIL])
    dialog = page.workspace.edit_community()
    dialog.terms.group.setCurrentText("Scam")
    dialog.terms.flagged.setPlainText("TIPS\n")
    dialog.save.click()
    wait(lambda: entries(page)[0].verdict.group == Group.SCAM)
    assert "Do not open its links" in page.workspace.review.detail.tabs.currentWidget().toPlainText()


def test_a_note_being_typed_and_a_pause_outlast_a_restart(page, press, wait, bridge, show, tmp_path):
    press("n", *"half")
    (tmp_path / "more.txt").write_text("Brand new")
    background, resume = page.workspace.background, page.workspace.background.resume
    # One row is imported sooner than a poll could see it begin.
    background.resume = lambda: (resume(), background.pause())
    page.import_path(tmp_path / "more.txt").go.click()
    wait(background.resume_button.isVisible)
    page.shut_down()
    again = show(QueuePage(bridge))
    wait(lambda: texts(again))
    assert entries(again)[0].ruling.note == "half"
    assert not again.workspace.background.is_busy
    again.workspace.background.resume_button.click()
    wait(lambda: [entry for entry in entries(again) if entry.id == 4 and entry.verdict.group == Group.CLEAN])


def test_a_decision_that_cannot_be_saved_says_so_and_goes_back(page, press, wait):
    def read_only(queue):
        with queue.database.reading() as connection:
            connection.execute("PRAGMA query_only = ON")

    page.queue.store(read_only)
    press("r")
    wait(lambda: "Cannot use" in page.banner.text() and page.workspace.review.table.place == 0)
    assert page.workspace.review.entry.ruling.decision == Decision.UNDECIDED
    assert page.workspace.review.footer.status.text() == "Not saved"
    read_only(page.queue.reader)
    press("n", "x")
    assert "Cannot use" in str(page.findChild(NoteSaver).save_now())


def test_the_cursor_follows_the_worst_comment_until_the_moderator_acts(page, press, qtbot):
    def current_among(words):
        with qtbot.waitSignal(page.queue.listed):
            page.queue.filter = replace(page.queue.filter, search=words)
            page.queue.refresh()
        return page.workspace.review.entry.comment.text

    assert (current_among("idiot"), current_among("")) == (INSULT, THREAT)
    current_among("idiot")
    press("v")
    assert current_among("") == INSULT
    press("r")
    assert page.workspace.review.entry.comment.text == THREAT


def test_the_history_leads_back_to_a_decided_comment(page, press, wait):
    press("e", "r")
    wait(lambda: decisions(page).count("UNDECIDED") == 1)
    page.workspace.show_history()
    page.findChild(History).accept()
    wait(lambda: texts(page) == [THREAT, INSULT, CIVIL] and page.workspace.review.entry.comment.text == INSULT)


def test_turning_masking_off_is_remembered(page, press, bridge):
    press(Key.Key_Down)
    press("v", modifier=Qt.KeyboardModifier.ShiftModifier)
    bridge.wait_for_store()
    assert page.workspace.review.detail.text.toPlainText() == INSULT
    assert bridge.profile.setting("queue_masking") is False


def test_a_reply_is_asked_for_with_the_real_text(page, press, qtbot):
    with qtbot.waitSignal(page.reply_requested) as asked:
        press("d")
    assert asked.args == [THREAT, "bob", ""]


def test_a_dropped_file_is_previewed_and_its_columns_can_be_changed(bridge, show, wait, tmp_path):
    page, dropped = show(QueuePage(bridge)), QMimeData()
    (tmp_path / "a.csv").write_text("question,answer,email\nhow are you,not bad,ann@example.org\n")
    dropped.setUrls([QUrl.fromLocalFile(tmp_path / "a.csv")])
    no_button, no_key = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    page.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, no_button, no_key))
    dialog = page.findChild(Importer)
    wait(dialog.problem.text)
    assert not dialog.go.isEnabled()
    assert "email" in dialog.remarks.text()
    dialog.columns["text"].activated.emit(2)
    wait(dialog.sample.rowCount)
    dialog.go.click()
    wait(lambda: texts(page) == ["not bad"])
    page.erase_text()
    assert (queue_paths(), page.queue) == ([], None)
