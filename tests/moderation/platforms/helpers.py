import io
import json
import zipfile


def fields(comments, *names):
    return [tuple(getattr(comment, name) for name in names) for comment in comments]


def texts(comments):
    return [comment.text for comment in comments]


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return file.getvalue()
