import pytest

from tactful.core.progress import quiet
from tactful.core.queues import ImportRequest
from tactful.moderation.reading import CommentReader
from tactful.moderation.recognising import export_files, open_export
from tactful.moderation.tally import Tally


@pytest.fixture
def read(saved):
    """`read(name, content)` gives the comments, and all that the user is told besides."""

    def read(name, content, **options):
        request, comments = ImportRequest(path=saved(name, content), **options), []
        members, notes = export_files(request.path)
        tally = Tally(notes=notes)
        for member in members:
            with open_export(member, request, tally.skip) as platform:
                reader = CommentReader(platform, request, quiet)
                for message in reader:
                    if message.skip_reason:
                        tally.skip(message.place, message.skip_reason)
                    else:
                        comments.append(message.comment._replace(file=""))
                tally.notes += reader.notes()
        return comments, " ".join(tally.lines())

    return read
