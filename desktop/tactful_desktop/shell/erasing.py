"""Erase every text that Tactful has stored. Models and settings stay."""

import shutil

from tactful.core import folders
from tactful.store import queue
from tactful.store.profile import Profile


def erase_stored_text(profile: Profile) -> None:
    # The last queue's name is the one setting that the user worded.
    profile.set_setting("queue", None)
    profile.erase_text()
    # An index holds no words, but its vectors were made from them.
    for folder in (folders.data() / queue.FOLDER_NAME, folders.bench_home(), folders.indexes()):
        if folder.exists():
            shutil.rmtree(folder)
    for damaged in folders.data().glob("*.damaged-*"):
        damaged.unlink()
