import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale, QMimeData, Qt
from PySide6.QtGui import QAccessible, QFont, QFontMetrics, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QListWidget,
    QTextEdit,
    QWidget,
)

import tactful_desktop
from tactful.core import folders
from tactful.core.checks import Span
from tactful.core.errors import BadInput, WorkerFailed
from tactful.core.generation import Example
from tactful.english.reasons import REASONS
from tactful.store import queue
from tactful_desktop.drafts.suggestions import Suggestion
from tactful_desktop.pages.write.lessons import lesson_for
from tactful_desktop.shell import hotkey
from tactful_desktop.shell.application import install_translations
from tactful_desktop.shell.dialogs import IgnoredDialog
from tactful_desktop.shell.erasing import erase_stored_text
from tactful_desktop.shell.pages import PAGES
from tactful_desktop.shell.shell import Shell
from tactful_desktop.widgets import reasons

RUDE = "Fix the fucking build today."


@pytest.fixture
def shell(bridge, qtbot):
    shell = Shell(bridge)
    shell.open("window")
    qtbot.waitUntil(shell.window.isActiveWindow)
    yield shell
    shell.shut_down()
    for part in filter(None, (shell.window, shell.popup)):
        part.hide()
        part.deleteLater()


@pytest.fixture
def summon(shell, qtbot):
    def summon(text):
        QApplication.clipboard().setText(text)
        shell.open("popup")
        qtbot.waitUntil(shell.popup.isActiveWindow)
        return shell.popup

    return summon


def test_the_window_opens_with_the_cursor_in_the_draft_and_builds_pages_on_demand(shell, qtbot):
    window = shell.window
    assert "Tactful" in window.windowTitle()
    assert list(window.pages) == ["write"]
    assert QApplication.focusWidget() is window.pages["write"].editor
    for number, entry in enumerate(PAGES, 1):
        qtbot.keySequence(window, QKeySequence(f"Ctrl+{number}"))
        assert window.pages[entry.name].isVisible()
    window.pages["queue"].reply_requested.emit("You are useless.", "", "")
    editors = window.pages["respond"].findChildren(QTextEdit)
    assert "You are useless." in [editor.toPlainText() for editor in editors if editor.isVisible()]


def test_every_control_has_a_name_and_takes_the_keyboard_and_no_label_guesses_at_html(shell, summon, wait):
    page = shell.window.pages["write"]
    page.editor.set_text(RUDE)
    page.toolbar.drafts.click()
    wait(lambda: page.review.current)
    page.margin.card.start_editing()
    for window in (shell.window, summon("Hello.")):
        for widget in window.findChildren(QWidget):
            if (
                isinstance(widget, QAbstractButton | QComboBox | QTextEdit | QLineEdit | QListWidget)
                and widget.isVisible()
            ):
                name = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
                assert any(map(str.isalpha, name)), widget
                assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus, name
            if isinstance(widget, QLabel):
                assert widget.textFormat() != Qt.TextFormat.AutoText, widget.text()


def test_the_popup_rewrites_the_clipboard_and_enter_copies_and_closes(ready_home, shell, qtbot, wait):
    shell.window.pages["write"].editor.set_text("My long letter.")
    rich = QMimeData()
    rich.setText(f"{RUDE}\nSee the log.")
    rich.setHtml(f'{RUDE}<br>See <a href="https://ci.example/7">the log</a>.')
    QApplication.clipboard().setMimeData(rich)
    shell.open("popup")
    popup = shell.popup
    qtbot.keyClick(popup.editor, Qt.Key.Key_Return)
    wait(lambda: not popup.isVisible())
    copied = QApplication.clipboard().text()
    assert "build" in copied and "fucking" not in copied
    assert copied.endswith("\nSee the log (https://ci.example/7).")
    assert 'href="https://ci.example/7"' in QApplication.clipboard().mimeData().html()
    assert shell.window.pages["write"].editor.text() == "My long letter."


def test_the_popup_warns_before_it_closes_on_a_flagged_text(summon, qtbot, wait):
    popup = summon(RUDE)
    qtbot.keyClick(popup.editor, Qt.Key.Key_Return)
    wait(lambda: "still flagged" in popup.banner.text())
    assert popup.isVisible()
    wait(popup.download.isVisible)
    qtbot.keyClick(popup.editor, Qt.Key.Key_Return)
    wait(lambda: not popup.isVisible())


def test_the_popup_shows_another_rewrite_in_place_and_copies_the_original_after_undo(summon, offer, qtbot, wait):
    popup = summon(RUDE)
    wait(popup.download.isVisible)
    offer(popup.controller, "Fix the build today.")
    offer(popup.controller, "Please fix the build.")
    popup.summary.undo.click()
    wait(popup.summary.another.isVisible)
    assert popup.editor.text() == "Fix the build today." and RUDE in popup.summary.message.text()
    popup.summary.another.click()
    assert popup.editor.text() == "Please fix the build."
    popup.summary.undo.click()
    qtbot.keyClick(popup.editor, Qt.Key.Key_Return)
    assert QApplication.clipboard().text() == popup.editor.text() == RUDE
    wait(summon("Thank you for the review.").anyway.isVisible)
    popup.controller.live.failed.emit(WorkerFailed("It stopped."))
    assert popup.verdict.headline.text() == "Not checked"


def test_quitting_on_a_full_disk_asks_first_and_saves_once_there_is_room(shell, bridge, answer_dialog, qtbot):
    def allow_pages(count):
        with bridge.profile._database.reading() as connection:
            connection.execute(f"PRAGMA max_page_count = {count}")

    page, text = shell.window.pages["write"], "A long letter. " * 400
    allow_pages(1)
    page.editor.set_text(text)
    page.library.show()
    asked = answer_dialog("Cancel")
    with qtbot.assertNotEmitted(shell.finished):
        shell.window.close()
    assert "is full" in asked[0] and shell.window.isVisible()
    allow_pages(100_000)
    with qtbot.waitSignal(shell.finished):
        shell.quit()
    assert [draft.value["text"] for draft in bridge.profile.draft_list.all()] == [text]


def test_turning_the_history_off_deletes_it_and_keeps_no_more(shell, bridge):
    def copies():
        page.action_bar.copy.click()
        bridge.wait_for_store()
        return [draft.value["text"] for draft in bridge.profile.draft_list.all() if draft.is_copy]

    page = shell.window.pages["write"]
    page.editor.set_text("Thank you.")
    assert copies() == ["Thank you."]
    shell.keeps_history.toggle()
    assert copies() == []


def test_the_window_can_be_500_pixels_wide_and_the_sidebar_fits_its_labels_in_any_font(shell, qtbot):
    window = shell.window
    for entry in PAGES:
        window.show_page(entry.name)
        window.resize(500, 600)
        qtbot.wait(1)
        assert window.width() == 500
    for button in window.buttons.values():
        button.setFont(QFont("Serif", 15))
    window.resize(1300, 700)
    for entry in PAGES:
        window.show_page(entry.name)
        qtbot.wait(1)
        button = window.buttons[entry.name]
        label = QFontMetrics(QFont("Serif", 15, QFont.Weight.Bold)).horizontalAdvance(f" {entry.title}")
        assert button.width() >= label + button.iconSize().width() + 20


def test_the_popup_reads_only_when_summoned_and_stores_only_what_was_typed(summon, bridge, qtbot):
    def stored():
        popup.close()
        bridge.wait_for_store()
        return bridge.profile.draft("popup").get("text")

    popup = summon("hunter2")
    QApplication.clipboard().setText("Something else")
    assert (popup.editor.text(), stored()) == ("hunter2", None)
    qtbot.keyClicks(summon("Hello").editor, " there")
    assert stored() == "Hello there"
    assert "Hello" not in bridge.profile.draft("popup")["source"]
    assert summon("Hello").editor.text() == "Hello there"
    assert summon("Other").editor.text() == "Other"
    popup.editor.undo()
    assert popup.editor.text() == "Hello there"


def test_erasing_leaves_no_text_on_the_disk_or_in_the_window(shell, bridge, summon, home, answer_dialog, wait, qtbot):
    def holders():
        return [path for path in home.rglob("*") if path.is_file() and b"zebra" in path.read_bytes()]

    page = shell.window.pages["write"]
    page.editor.set_text("A zebra draft.")
    page.action_bar.copy.click()
    qtbot.keyClicks(summon("A").editor, " zebra popup")
    bridge.set_ignored("zebra")
    bridge.profile.change_examples([Example("zebra", "horse")])
    (home / "queues").mkdir(exist_ok=True)
    for path in (home / "queues" / "a.sqlite", folders.indexes() / "a.hnsw", home / "profile.sqlite.damaged-1"):
        path.write_text("zebra")
    wait(lambda: bridge.profile.draft_list.all() and bridge.profile.draft("popup"))
    answer_dialog("Cancel")
    shell.erase()
    assert page.editor.text() == "A zebra draft."
    answer_dialog("Erase")
    shell.erase()
    wait(lambda: "erased" in shell.window.banner.text())
    page.editor.undo()
    assert (page.editor.text(), shell.popup.editor.text(), bridge.policy.ignored) == ("", "", set())
    shell.shut_down()
    bridge.close()
    assert holders() == []


def test_erasing_finds_the_queues_wherever_the_store_keeps_them(bridge, monkeypatch):
    monkeypatch.setattr(queue, "FOLDER_NAME", "elsewhere")
    path = queue.create_queue("Zebra")
    erase_stored_text(bridge.profile)
    assert not path.exists()


def test_ignored_wording_can_be_flagged_again(bridge, show):
    bridge.set_ignored("<b>dumb</b>")
    dialog = show(IgnoredDialog(None, bridge))
    assert dialog.list.item(0).text() == "<b>dumb</b>"
    dialog.remove.click()
    bridge.wait_for_store()
    assert bridge.profile.ignored() == bridge.policy.ignored == set()


@pytest.mark.parametrize("shortcut", ["R", "Shift+R", "Ctrl+C", "Ctrl+Alt+Delete", "nonsense"])
def test_a_global_shortcut_that_would_swallow_typing_is_refused(themed, shortcut):
    with pytest.raises(BadInput, match="letter or a digit"):
        hotkey.register(shortcut, print)


def test_a_translation_made_with_qts_tools_reaches_the_window(bridge, qapp, tmp_path):
    def run(tool, *arguments):
        program = shutil.which(f"pyside6-{tool}", path=sysconfig.get_path("scripts"))
        subprocess.run([program, *arguments], check=True, capture_output=True)

    source, compiled = tmp_path / "tactful_de.ts", folders.data() / "translations" / "tactful_de.qm"
    run("lupdate", "-extensions", "py", Path(tactful_desktop.__file__).parent, "-ts", source)
    blank = '<translation type="unfinished"></translation>'
    source.write_text(source.read_text("utf-8").replace(blank, "<translation>DE</translation>"), "utf-8")
    compiled.parent.mkdir()
    run("lrelease", source, "-qm", compiled)
    translators = install_translations(qapp, QLocale("de_DE"))
    try:
        window = Shell(bridge).window
        texts = [part.text() for kind in (QLabel, QAbstractButton) for part in window.findChildren(kind)]
        assert {text.strip() for text in texts if any(map(str.isalpha, text))} == {"DE"}
        assert window.buttons["write"].accessibleName() == "DE"
        assert {reasons.translated(reason) for reason in REASONS.values()} == {"DE"}
        assert set(lesson_for(Suggestion(Span(0, 0), ""))) == {"DE"}
    finally:
        for translator in translators:
            qapp.removeTranslator(translator)
