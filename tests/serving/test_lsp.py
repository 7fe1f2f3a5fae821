import asyncio
import contextlib

from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from editor_client import started_editor
from tactful.core.generation import Example
from tactful.serving.clients import last_connected
from tactful.serving.positions import Positions
from tactful.store.profile import Profile
from tactful.text.limits import LONGEST_DRAFT

INSULT = "Only an idiot would ship this on Friday."


def marked(text, diagnostics):
    return [Positions(text, "utf-16").span(diagnostic.range).of(text) for diagnostic in diagnostics]


def test_prose_is_checked_as_it_changes_and_code_is_not():
    async def write():
        async with started_editor() as editor:
            notes = f"# Notes\r\n\r\n```\r\nyou moron\r\n```\r\n\r\nThe logs\f are in 🎉. {INSULT}\r\n"
            [found] = await editor.open("notes.md", "markdown", notes)
            assert (found.range.start.line, found.source) == (6, "tactful")
            assert "idiot" in marked(notes, [found])[0]
            assert await editor.actions("notes.md", 0, 0) == editor.messages == []

            document = types.VersionedTextDocumentIdentifier(2, "file:///notes.md")
            change = types.TextDocumentContentChangeWholeDocument("The logs are in.")
            editor.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
            assert await editor.diagnostics() == []

            commit = f"Fix the date\n\n{INSULT}\n# You moron\n# ------ >8 ------\n+You stupid fool\n"
            [found] = await editor.open("COMMIT_EDITMSG", "gitcommit", commit)
            assert found.range.start.line == 2
            assert await editor.open("main.py", "python", INSULT) == []
            [note] = await editor.open("long.txt", "plaintext", "a" * (LONGEST_DRAFT + 1))
            assert "Not checked" in note.message

    asyncio.run(write())
    with contextlib.closing(Profile()) as profile:
        assert last_connected("editor", profile)


def test_a_code_action_takes_the_offence_out_and_leaves_the_rest(ready_home, scorer):
    text = "The logs are in 🎉. The damn printer is out of paper again.\nSee you at noon.\n"

    with contextlib.closing(Profile()) as profile:
        profile.change_examples([Example("The damn printer is out of paper again.", "The printer needs paper again.")])

    async def fix():
        async with started_editor() as editor:
            await editor.open("note.txt", "plaintext", text)
            while not (actions := await editor.actions("note.txt", 0, 0)):
                assert "still being made" in editor.messages.pop()
            return actions

    actions = asyncio.run(fix())
    assert actions[0].title == "Rewrite: The printer needs paper again."
    for action in actions:
        [edit] = action.edit.changes["file:///note.txt"]
        start, end = Positions(text, "utf-16").span(edit.range)
        fixed = text[:start] + edit.new_text + text[end:]
        assert fixed.startswith("The logs are in 🎉. ")
        assert fixed.endswith("\nSee you at noon.\n")
        assert not scorer.check(fixed).flagged


@settings(derandomize=True, deadline=None)
@given(st.text("a é🎉\n\f\u2028", max_size=30), st.sampled_from([("utf-8", 4), ("utf-16", 2), ("utf-32", 1)]))
def test_positions_count_the_editors_lines_and_units(before, unit):
    encoding, emoji_width = unit
    positions = Positions(f"{before}🎉!", encoding)
    place = positions.range(len(before), len(before) + 1)
    assert (place.start.line, place.end.character - place.start.character) == (before.count("\n"), emoji_width)
    assert positions.span(place) == (len(before), len(before) + 1)
