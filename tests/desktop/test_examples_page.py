from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QPushButton

from file_server import sha256
from tactful.core.generation import Example
from tactful.examples.packs import PACKS
from tactful.files.pairs import read_pairs
from tactful.models.downloads import RemoteFile
from tactful_desktop.pages.examples import ExamplesPage
from tactful_desktop.pages.examples import page as page_module

RUDE, CIVIL = "Your stupid <b>invoice</b> is wrong.", "Could you check the invoice again, please?"
TOXIC = "You are a fucking idiot."


@pytest.fixture
def page(bridge, show):
    return show(ExamplesPage(bridge))


def shown(page):
    return [(example.text, example.rewrite) for _, example in page.browser.table.items]


def take_offer(page, text):
    next(button for button in page.banner.findChildren(QPushButton) if button.text() == text).click()


def test_an_example_is_added_edited_removed_and_brought_back_from_the_keyboard(page, qtbot, wait):
    form, table = page.browser.form, page.browser.table
    page.add_button.click()
    qtbot.keyClicks(page.focusWidget(), f"{RUDE}\t")
    qtbot.keyClicks(page.focusWidget(), CIVIL)
    qtbot.keyClick(page.focusWidget(), Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    wait(lambda: shown(page) == [(RUDE, CIVIL)] and not form.isVisible())
    assert "&lt;b&gt;" in table.model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    table.selectRow(0)
    page.browser.edit_button.click()
    form.rewrite.set_text(TOXIC)
    form.save_button.click()
    wait(lambda: "still flagged" in page.banner.text())
    assert (shown(page), form.rewrite.text()) == ([(RUDE, CIVIL)], TOXIC)
    take_offer(page, "Save anyway")
    wait(lambda: shown(page) == [(RUDE, TOXIC)])
    table.selectRow(0)
    qtbot.keyClick(table, Qt.Key.Key_Delete)
    wait(page.browser.empty.isVisible)
    take_offer(page, "Undo")
    wait(lambda: shown(page) == [(RUDE, TOXIC)])


def test_search_narrows_the_built_in_examples_which_cannot_be_removed(page, wait):
    browser = page.browser
    browser.source.setCurrentText("Built-in")
    wait(lambda: len(shown(page)) > 1000)
    browser.search.setText("INVOICE")
    wait(lambda: 0 < len(shown(page)) < 1000)
    assert all("invoice" in f"{one.text}{one.rewrite}{one.context}".lower() for _, one in browser.table.items)
    browser.table.selectRow(0)
    assert (browser.edit_button.text(), browser.remove_button.isEnabled()) == ("Edit a copy", False)


def test_a_half_written_example_survives_a_restart_until_text_is_erased(page, bridge, show, wait, answer_dialog):
    page.add_button.click()
    page.browser.form.text.set_text(RUDE)
    answer_dialog("Cancel")
    page.add_button.click()
    wait(lambda: bridge.profile.draft("example"))
    form = (again := show(ExamplesPage(bridge))).browser.form
    assert (form.isVisible(), form.text.text()) == (True, RUDE)
    again.erase_text()
    bridge.wait_for_store()
    assert (form.text.text(), bridge.profile.draft("example")) == ("", {})


def test_a_file_in_another_encoding_is_imported_and_exported(page, wait, tmp_path, monkeypatch):
    source, target = tmp_path / "team.csv", tmp_path / "out.csv"
    source.write_text(f'text,rewrite\nCafé {RUDE},"{CIVIL}"\n{RUDE},{TOXIC}\n', encoding="cp1252")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *arguments: (str(source), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *arguments: (str(target), ""))
    monkeypatch.setattr(QInputDialog, "getItem", lambda *arguments: ("cp1252", True))
    page.import_button.click()
    wait(lambda: "not UTF-8" in page.banner.text())
    take_offer(page, "Encoding…")
    wait(lambda: shown(page) == [(f"Café {RUDE}", CIVIL)])
    assert "Left out 1" in page.banner.text()
    page.export_button.click()
    wait(lambda: "Exported 1" in page.banner.text())
    assert read_pairs(target) == [Example(f"Café {RUDE}", CIVIL, source="file")]


def test_an_export_gets_the_chosen_kinds_suffix_and_asks_before_it_replaces(
    page, bridge, wait, tmp_path, monkeypatch, answer_dialog
):
    bridge.profile.change_examples([Example(RUDE, CIVIL, source="mine")])
    target = tmp_path / "team.jsonl"
    target.write_text("Precious")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "team"), "JSON Lines (*.jsonl)"))
    answer_dialog("Cancel")
    page.export_button.click()
    assert not page.progress.busy
    answer_dialog("Replace")
    page.export_button.click()
    wait(page.banner.text)
    assert read_pairs(target) == [Example(RUDE, CIVIL, source="file")]


def test_a_pack_is_downloaded_only_once_its_licence_is_accepted(server, bridge, show, wait, answer_dialog, monkeypatch):
    content = server.files["train.csv"] = f'Context,Utterance,Paraphrase\nHi.,{RUDE},"{CIVIL}"\n'.encode()
    pack = replace(PACKS[1], file=RemoteFile(f"{server.url}/train.csv", 0, sha256(content)))
    monkeypatch.setattr(page_module, "PACKS", [pack])
    page = show(ExamplesPage(bridge))
    page.tabs.setCurrentIndex(1)
    wait(lambda: page.packs.cards)
    button = page.packs.cards["capp"].buttons[0]
    asked = answer_dialog("Cancel")
    button.click()
    assert "CC BY-NC-SA 4.0" in asked[0]
    assert not page.progress.busy
    answer_dialog("Accept")
    button.click()
    wait(lambda: button.text() == "Remove")
    page.browser.source.setCurrentText("CAPP")
    wait(lambda: shown(page) == [(RUDE, CIVIL)])
    answer_dialog("Remove")
    button.click()
    wait(lambda: button.text() == "Install…")
    assert (bridge.profile.examples(), page.browser.source.currentText()) == ({}, "My examples")
