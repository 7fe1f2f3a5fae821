"""Give each comment of a file the key by which a queue knows it again in another export.

A share does not say what its ids are unique within, and holds only some of the comments that look alike. So its keys
may differ from those of the platform's export, and whichever file comes second takes the keys of the first.
"""

import itertools
from collections import defaultdict, deque

from tactful.core.queues import Comment
from tactful.moderation.platforms.base import Message
from tactful.moderation.rounded_ids import HAS_ROUNDED_IDS, likenesses, may_be_rounded, without_shortened_ids
from tactful.store.counter import DiskCounter
from tactful.store.queue import Queue
from tactful.store.queue_intake import Arrival, comment_count, digest, with_key, with_source_id

# The setting that says how many comments a queue had when it took its first share.
_FIRST_SHARED = "first_shared"


class Arrivals:
    """For the comments of one file, in order. Close it afterwards. Any queue's own export counts as a share."""

    def __init__(self, queue: Queue, is_share: bool) -> None:
        if is_share and queue.setting(_FIRST_SHARED) is None:
            queue.set_setting(_FIRST_SHARED, comment_count(queue))
        self._queue, self._is_share = queue, is_share
        self._first_shared: int | None = queue.setting(_FIRST_SHARED)
        self._has_stand_ins = bool(queue.setting(HAS_ROUNDED_IDS))
        self._seen = DiskCounter()
        self._has_made_stand_ins = False
        self._has_own_ids = True
        # For comments without ids that the queue has: the keys that this file has not taken yet, by thread.
        self._untaken: dict[bytes, dict[str, deque[bytes]]] = {}

    def of(self, message: Message) -> Arrival:
        """Without an id, a comment is known by its author, time and text, and by how often those have come."""
        comment = message.comment
        if self._is_share and comment.source_id and any(map(may_be_rounded, (comment.source_id, comment.thread))):
            return self._stand_in(comment)
        if comment.source_id:
            scope = comment.thread if message.id_scope is None else message.id_scope
            key = digest(scope, comment.source_id)
            self._has_own_ids = self._has_own_ids and self._seen.add(key) == 1
            alike = likenesses(comment) if self._has_stand_ins and not self._has_made_stand_ins else ()
            if stored := self._stored_with_id(comment, scope):
                return Arrival(stored, comment, self._has_own_ids)
            return Arrival(key, comment, self._has_own_ids, alike)
        likeness = digest(comment.author, comment.time, comment.text.split())
        stored = self._stored_alike(likeness, comment.thread)
        return Arrival(stored or digest(likeness.hex(), self._seen.add(likeness)), comment)

    def close(self) -> None:
        self._seen.close()

    def _stand_in(self, comment: Comment) -> Arrival:
        if not (self._has_stand_ins or self._has_made_stand_ins):
            self._queue.set_setting(HAS_ROUNDED_IDS, True)
        # Nothing else in this file can be the same comment.
        self._has_made_stand_ins = True
        likeness = likenesses(comment)[0]
        place = digest(likeness.hex(), comment.source_id, comment.thread, comment.link)
        key = likeness + digest(place.hex(), self._seen.add(place))
        return Arrival(key, without_shortened_ids(comment), has_own_id=False)

    def _stored_with_id(self, comment: Comment, scope: str) -> bytes | None:
        """The key of this comment, where either it or the queue's copy comes from a share."""
        if self._first_shared is None:
            return None
        if not (stored := with_source_id(self._queue, comment.source_id, comment.thread)):
            return None
        # An earlier release exported no threads, and some chats are named after their file.
        is_same_moment = stored.time is not None and (stored.author, stored.time) == (comment.author, comment.time)
        is_renamed = not (stored.thread and scope) and is_same_moment
        key = digest(stored.thread, comment.source_id)
        # A stand-in's key is longer. Its id may have ended in zeros all along, or be another's that was rounded.
        is_stand_in = len(stored.key) > len(key)
        involves_share = is_same_moment if is_stand_in else self._is_share or stored.key == key
        return stored.key if involves_share and (stored.thread == comment.thread or is_renamed) else None

    def _stored_alike(self, likeness: bytes, thread: str) -> bytes | None:
        """Take the key of one stored comment with this author, time and text, in this thread."""
        if self._first_shared is None:
            return None
        if likeness not in self._untaken and self._seen.add(digest("looked up", likeness.hex())) == 1:
            for count in itertools.count(1):
                key = digest(likeness.hex(), count)
                if not (stored := with_key(self._queue, key)):
                    break
                self._seen.add(likeness)
                # An earlier release may have named the thread otherwise, so those from before fit any.
                stored_thread = stored.thread if stored.id >= self._first_shared else ""
                self._untaken.setdefault(likeness, defaultdict(deque))[stored_thread].append(key)
        untaken = self._untaken.get(likeness, {})
        fitting = next((name for name in ((thread, "") if thread else untaken) if name in untaken), None)
        if fitting is None:
            return None
        key = untaken[fitting].popleft()
        if not untaken[fitting]:
            del untaken[fitting]
        if not untaken:
            del self._untaken[likeness]
        return key
